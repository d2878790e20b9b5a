import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from mcp.types import Implementation

from hitherto import Memories
from hitherto.mcp.assistants import Assistants
from hitherto.times import format_day, now
from hitherto_sync import Sync
from tests.mcp.talking import COMMAND, ids, over_stdio

PASSPHRASE = "four quiet herons crossed the estuary"
ABROAD = "My office is in Đà Nẵng 東京 🎉"
TERSE = [
    "I prefer terse commit messages",
    "I like my commit messages terse",
    "I prefer my commit messages to be terse",
]


def answers(assistant):
    return [
        assistant("recall", query="what database do I use?"),
        assistant("recall", query="what did I use before?"),
        assistant("history", query="which database?"),
    ]


def test_the_story_across_restarts_protocol_eras_and_laptops(memories, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    Sync(memories).init(folder, PASSPHRASE)

    with over_stdio("--client", "desktop", mode="legacy", PYTHONIOENCODING="cp1252") as first:
        assert first.client.protocol_version < "2026"
        first("remember", memory=["I am allergic to penicillin", "I use Postgres", ABROAD])
        refusal = first("remember", memory=["Can you make that shorter"])
        assert refusal.startswith("refused") and "request" in refusal
        assert len({first.save(wording) for wording in TERSE}) == 1

    named = Implementation(name="editor", version="1")
    with over_stdio(client_info=named, PYTHONIOENCODING="cp1252") as second:
        assert second.client.protocol_version >= "2026"
        assert "penicillin" in second("recall", query="which medicines must I avoid?").splitlines()[0]
        assert json.dumps(ABROAD, ensure_ascii=False) in second("recall", query="東京")
        assert "Postgres" in second("remember", memory=["I migrated to ClickHouse"])
        said = now_used, used_before, timeline = answers(second)

    current, replaced = now_used.splitlines()[:2]
    assert "ClickHouse" in current and f"since {format_day(now())}" in current
    assert replaced.startswith("  replaced") and "Postgres" in replaced
    assert "Postgres" in used_before
    assert ids(timeline) == ids(now_used)[:2][::-1]
    assert memories.count_by("client") == {"desktop": 3, "editor": 1}
    assert [each.name for each in Assistants(memories).all() if each.last_seen] == ["desktop", "editor"]

    with Memories.open(tmp_path / "laptop") as laptop:
        Sync(laptop).join(folder, PASSPHRASE)
    with over_stdio(mode="legacy", HITHERTO_HOME=tmp_path / "laptop") as elsewhere:
        assert answers(elsewhere) == said


def test_a_store_that_cannot_be_opened_gives_the_remedy_until_it_is_mended(home):
    home.mkdir()
    (home / "memories.db").write_bytes(b"not a store" * 100)
    with over_stdio() as assistant:
        assert len(assistant.ask("list_tools").tools) == 7
        assert "hitherto doctor" in assistant.error("recall", query="anything")
        (home / "memories.db").unlink()
        assert "Nothing is known" in assistant("recall", query="anything")


@contextmanager
def by_hand():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:

        def ask(method, **params):
            message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        ask(
            "initialize",
            protocolVersion="2024-11-05",
            capabilities={},
            clientInfo={"name": "old", "version": "1"},
        )
        yield server, ask


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
def test_a_signal_flushes_what_was_written_and_read(memories, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    Sync(memories).init(folder, PASSPHRASE)
    with by_hand() as (server, ask):
        ask("tools/call", name="remember", arguments={"memory": ["I live in Leeds"]})
        ask("tools/call", name="recall", arguments={"query": "Leeds"})
        server.send_signal(signal.SIGTERM)
        assert server.wait(20) == 0
    assert Sync(memories).status().unsent == 0
    assert [read.client for read in memories.reads.recent()] == ["old"]


def test_a_script_that_closes_its_output_still_gets_every_reply(memories):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": "1"}}
    calls = [("initialize", hello), ("tools/call", {"name": "context"}), ("tools/list", {})]
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": n, "method": m, "params": p}) for n, (m, p) in enumerate(calls)
    ]
    done = subprocess.run(COMMAND, input="\n".join(lines), capture_output=True, encoding="utf-8", check=True)
    assert sorted(
        reply["id"] for reply in map(json.loads, done.stdout.splitlines()) if "result" in reply
    ) == [0, 1, 2]


def test_a_client_may_send_more_than_a_pipe_holds_before_it_reads(memories):
    asked = [{"jsonrpc": "2.0", "id": f"{n:0400}", "method": "tools/list"} for n in range(400)]
    with by_hand() as (server, _):
        print(*map(json.dumps, asked), sep="\n", file=server.stdin, flush=True)
        answered = {json.loads(server.stdout.readline())["id"] for _ in asked}
    assert answered == {message["id"] for message in asked}


def test_stray_output_and_input_miss_the_client():
    program = """
import asyncio, os, sys
from hitherto.mcp import wire
async def echo(lines, output):
    print("stray", os.read(0, 99), flush=True)
    async for line in lines:
        await output.write(line)
    await output.flush()
asyncio.run(echo(wire.Input(), wire.Output()))
"""
    done = subprocess.run([sys.executable, "-c", program], input=b"caf\xc3\xa9\r\n\xff", capture_output=True)
    assert (done.stdout.decode(), done.stderr.strip()) == ("café\n\ufffd", b"stray b''")
