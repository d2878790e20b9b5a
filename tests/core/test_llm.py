import json
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
import keyring.backends.fail
import pytest
from keyring.backend import KeyringBackend

from hitherto import Memories
from hitherto.errors import CancelledError, InvalidInputError
from hitherto.model import Memory, Relation
from hitherto.models.llm import DEFAULT_PROMPT
from hitherto.write.decision import Verdict
from hitherto.write.extraction import Message
from hitherto.write.llm_help import Settler
from tests.formats.samples import chatgpt_export, day

SAID = datetime(2026, 6, 17, 12).astimezone()
MESSAGE = Message("I moved to Porto last week and I keep bees, any tips?", SAID)
EMBEDDED = ["I moved to Porto around 10 June 2026", "I keep bees"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((request, self.headers["Authorization"]))
        reply = self.server.answer(request)
        status, body = reply if isinstance(reply, tuple) else (200, completion(reply))
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def completion(content):
    content = content if isinstance(content, str) else json.dumps(content)
    return json.dumps({"choices": [{"message": {"content": content}}]})


def one_fact(fact, quote="I moved to Porto last week"):
    return {"facts": [{"fact": fact, "quote": quote}]}


class Keychain(KeyringBackend):
    priority = 0

    def __init__(self):
        self.keys = {}

    def get_password(self, service, username):
        return self.keys.get((service, username))

    def set_password(self, service, username, password):
        self.keys[service, username] = password

    def delete_password(self, service, username):
        del self.keys[service, username]


@pytest.fixture
def keychain(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend := Keychain())
    return backend


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], lambda request: "OK"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def memories(tmp_path, server):
    with Memories.open(tmp_path) as opened:
        assert opened.llm.status().state == "off"
        opened.llm.configure(server.url, "small")
        yield opened


def extracted(memories, message=MESSAGE):
    return [statement.text for statement in memories.extract([message])[0]]


def test_it_extracts_with_the_users_prompt(memories, server):
    memories.llm.set_prompt("Only where I live.")
    answer = one_fact("I have lived in Porto since last week", "I moved to Porto last week and I keep bees")
    server.answer = lambda request: f"<think>{{hm}}</think>```json\n{json.dumps(answer)}\n```"
    ((statement,),) = memories.extract([MESSAGE])
    assert statement.text == "I have lived in Porto since 10 June 2026"
    assert "bees" not in statement.quote
    assert server.requests[0][0]["messages"][0]["content"].startswith("Only where I live.")
    assert memories.llm.status().state == "working"
    memories.llm.set_prompt(None)
    assert memories.llm.prompt == DEFAULT_PROMPT


@pytest.mark.parametrize(
    "reply",
    [
        "Porto is lovely in June!",
        {"facts": "Porto"},
        {"facts": [{"fact": 7}]},
        one_fact("I moved to Lisbon last week"),
        one_fact("I moved to Porto with 3 bees"),
        one_fact("I never moved to Porto"),
        one_fact("I moved to Porto", quote="words that were not said"),
        (200, "<html>"),
        (200, "[" * 100_000),
        (200, "x" * 2_000_000),
        (500, ""),
        (401, ""),
        (307, ""),
    ],
    ids=lambda reply: str(reply)[:40],
)
def test_the_embedded_path_serves_when_it_talks_nonsense(memories, server, reply):
    server.answer = lambda request: reply
    assert extracted(memories) == EMBEDDED
    status = memories.llm.status()
    assert (status.state, status.fallbacks, len(server.requests)) == ("failing", 1, 1)
    assert "Porto" not in status.detail


def test_a_slow_one_is_given_up_on_and_rested(memories, server):
    memories.llm.configure(server.url, "small", timeout=0.2)
    released = threading.Event()
    server.answer = lambda request: released.wait(30) and "OK"
    assert extracted(memories) == extracted(memories) == EMBEDDED
    assert "took more than" in memories.llm.status().detail
    assert memories.llm.status().fallbacks == 2
    assert len(server.requests) <= 1
    released.set()
    memories.llm.configure(server.url, "small")
    assert memories.llm.check().state == "working"


def test_outcomes_say_that_it_was_down(memories, server):
    server.shutdown()
    server.server_close()
    (outcome,) = memories.observe("I keep bees")
    assert outcome.action == "added"
    assert "could not be reached" in outcome.reason


def test_a_server_that_refuses_the_options_is_asked_plainly(memories, server):
    server.answer = lambda request: (
        (400, "") if "response_format" in request else one_fact("I moved to Porto")
    )
    assert extracted(memories) == ["I moved to Porto"]


def test_credentials_and_code_are_never_sent(memories, server):
    assert extracted(memories, Message("I keep bees. My password is zx81-Spectrum")) == []
    extracted(memories, Message("I keep bees.\n```\nzx81()\n```"))
    assert memories.llm.complete("Describe them.", "I keep bees\nMy password is zx81-Spectrum") == "OK"
    assert memories.llm.complete("Describe them.", "password:\nzx81-Spectrum") is None
    assert len(server.requests) == 2
    assert "zx81" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    "message",
    [
        "I keep bees. I was diagnosed with lupus last year.",
        "I keep bees and I take sertraline, any tips for the winter?",
        "I keep bees.\n\nIs it safe to drink while on antibiotics for my infection?",
    ],
)
def test_a_message_that_touches_a_barred_category_is_read_here(memories, server, message):
    memories.categories.edit("health", never_store=True)
    memories.observe(message)
    assert [memory.text for memory in memories.current()] == ["I keep bees"]
    assert not server.requests
    memories.observe("I moved to Porto")
    assert server.requests


def test_stored_facts_of_a_barred_category_are_never_sent(memories, server):
    server.answer = lambda request: {"verdict": "replaces" if "Bruges" in json.dumps(request) else "both"}
    told = [("I have lupus", "Other"), ("I see Anneke on Fridays", "Health"), ("I keep bees", "Other")]
    *barred, bees = (memories.remember(text, category=under, force=True).memory for text, under in told)
    memories.categories.edit("health", never_store=True)
    server.requests.clear()
    doubts = [Verdict(memory, Relation.PROPOSED, "judge_unsure") for memory in barred]
    assert Settler(memories.llm, memories.categories).settle(bees, doubts) == doubts
    memories.profile.write_prose()
    sent = json.dumps(server.requests)
    assert "bees" in sent and "lupus" not in sent and "Anneke" not in sent


def test_the_key_lives_in_the_keychain_and_goes_only_to_its_endpoint(memories, server, keychain, tmp_path):
    memories.llm.configure(server.url, "small", key="open-sesame")
    memories.llm.configure(server.url, "larger")
    memories.llm.check()
    assert not any(b"open-sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    memories.llm.configure(f"{server.url}/other", "small")
    memories.llm.check()
    assert [key for _, key in server.requests] == ["Bearer open-sesame", None]
    assert keychain.keys == {}


def test_without_a_keychain_the_key_is_not_saved(memories, server, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
    with pytest.raises(InvalidInputError, match="HITHERTO_LLM_KEY"):
        memories.llm.configure(server.url, "small", key="open-sesame")


@pytest.mark.parametrize(
    "url", ["localhost:11434", "ftp://localhost", "http://me:pw@localhost", "http://[", ""]
)
def test_a_bad_address_is_refused(memories, url):
    with pytest.raises(InvalidInputError):
        memories.llm.configure(url, "small")


@pytest.mark.parametrize(
    ("answer", "relation"),
    [
        (lambda pair: "replaces" if "now" in pair["later"] else "both", Relation.REPLACES),
        (lambda pair: "replaces" if "Bruges" in pair["later"] else "both", Relation.NONE),
        (lambda pair: "replaces", Relation.PROPOSED),
        (lambda pair: "perhaps", Relation.PROPOSED),
    ],
)
def test_only_a_model_that_shows_sense_settles_doubts(memories, server, answer, relation):
    server.answer = lambda request: {"verdict": answer(json.loads(request["messages"][1]["content"]))}
    now = datetime.now(UTC)
    old = Memory("a", "I cycle to work", SAID.replace(year=2020), SAID.replace(year=2020))
    new = replace(old, id="b", text="I take the tram now", written_at=now, valid_from=now)
    (verdict,) = Settler(memories.llm, memories.categories).settle(
        new, [Verdict(old, Relation.PROPOSED, "judge_unsure")]
    )
    assert verdict.relation is relation


def test_going_on_with_an_import_asks_only_what_was_not_answered(memories, server, tmp_path):
    def stop(done, total):
        if len(server.requests) == 3:
            raise CancelledError

    texts = ["Write a poem about rain", "Make that shorter please", "Put it in French", "Make it rhyme"]
    path = chatgpt_export(tmp_path / "export.zip", *((text, day(2020 + n)) for n, text in enumerate(texts)))
    answers = iter(["nonsense", {"facts": []}])
    server.answer = lambda request: next(answers, {"facts": []})
    with pytest.raises(CancelledError):
        memories.preview_import(path, progress=stop)
    first = [request["messages"][-1] for request, _ in server.requests]
    server.requests.clear()
    memories.preview_import(path)
    again, new = (request["messages"][-1] for request, _ in server.requests)
    assert again == first[0]
    assert new not in first
