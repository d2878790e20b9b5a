"""What is outside a grant must not show in any reply, and must not be changed by any call."""

from datetime import timedelta

import pytest

from hitherto import Filter, Grant, Relation, State
from hitherto.mcp.server import CONTEXT_URI
from hitherto.model import EVERYTHING
from hitherto.times import now
from tests.mcp.talking import ids

UNKNOWN = "00000001"
LIMITS = {
    "spaces": (Grant(spaces=frozenset({"work"})), {"space": "work"}, {"space": "private"}),
    "default hidden": (Grant(spaces=frozenset({"work"})), {"space": "work"}, {}),
    "categories": (Grant(categories=frozenset({"Work"})), {"category": "Work"}, {"category": "health"}),
}
SECRETS = [
    "I use MariaDB",
    "My dog is called Biscuit",
    "Biscuit cannot eat chicken",
    "I take 10 mg of lisinopril",
    "I have a biopsy tomorrow",
]
SECRET_WORDS = ["MariaDB", "Biscuit", "chicken", "10 mg", "biopsy", "colonoscopy"]


@pytest.fixture(params=LIMITS.values(), ids=LIMITS)
def limited(request, memories, assistant):
    """A client, a fact that it may see, and those that it may not."""
    grant, inside, outside = request.param
    seen = memories.remember("I deploy with Terraform", force=True, **inside).memory
    hidden = [memories.remember(text, force=True, **outside).memory for text in SECRETS]
    long_ago = now() - timedelta(days=3)
    hidden.append(memories.remember("I have a colonoscopy tomorrow", written_at=long_ago, **outside).memory)
    memories.pin(hidden[3].id)
    if "category" in inside:
        memories.link(hidden[0].id, seen.id, Relation.PROPOSED)
    return assistant(grant), seen, [memories.get(memory.id) for memory in hidden]


def assert_tells_nothing(reply, hidden, said=""):
    for word in [*SECRET_WORDS, *(memory.id[:8] for memory in hidden)]:
        assert word in said or word not in reply


def test_no_read_shows_what_is_hidden(limited, memories):
    client, seen, hidden = limited
    replies = [
        client("history", id=seen.id),
        client("revise", id=seen.id, pinned=True),
        client.ask("read_resource", CONTEXT_URI).contents[0].text,
        client.ask("get_prompt", "context", {"query": "my dog"}).messages[0].content.text,
    ]
    for space in (None, "default", "private", "work"):
        replies.append(client("context", space=space, budget=5000))
        for query in (*SECRETS, "what should I not feed my dog?", "what did I use before?", "Terraform"):
            replies += [
                client("recall", query=query, space=space, limit=50),
                client("recall", query=query, space=space, as_of="2100-01-01"),
                client("context", query=query, space=space),
                client.attempt("history", query=query, space=space)[0],
            ]
    everything = "\n".join(replies)
    assert_tells_nothing(everything, hidden)
    assert "Terraform" in everything and "Health" not in everything and "more" not in everything
    assert {each for read in memories.reads.recent(1000, "editor") for each in read.ids} == {seen.id}


def test_a_hidden_id_is_as_unknown_as_any_other(limited, memories):
    client, seen, hidden = limited
    secret, seq = hidden[3].id[:8], memories.log.last_seq()
    for tool, arguments in [
        ("history", lambda id: {"id": id}),
        ("retract", lambda id: {"id": id}),
        ("revise", lambda id: {"id": id, "text": "I take nothing"}),
        ("revise", lambda id: {"id": id, "pinned": False}),
        ("revise", lambda id: {"id": seen.id, "replaces": id}),
        ("revise", lambda id: {"id": seen.id, "both_true": id}),
        ("remember", lambda id: {"memory": ["I deploy with Pulumi"], "replaces": id}),
        ("remember", lambda id: {"memory": ["I deploy with Pulumi"], "replaces": id, "space": seen.space}),
    ]:
        answer = client.error(tool, **arguments(secret))
        assert answer.replace(secret, UNKNOWN) == client.error(tool, **arguments(UNKNOWN))
    assert memories.log.last_seq() == seq


@pytest.mark.parametrize("tool", ["remember", "observe"])
def test_no_write_meets_or_changes_what_is_hidden(limited, memories, tool):
    client, _, hidden = limited
    for text in ("I migrated to ClickHouse", "I take 20 mg of lisinopril", "I use MariaDB", SECRETS[3]):
        reply = client(tool, **{"memory" if tool == "remember" else "messages": [text]})
        assert_tells_nothing(reply, hidden, said=f"{text} 10 mg" if text == SECRETS[3] else text)
    memories.catch_up()
    assert [memories.get(memory.id) for memory in hidden] == hidden


def test_a_space_outside_the_grant_cannot_be_written(assistant, memories):
    client = assistant(Grant(spaces=frozenset({"work"})))
    for space in ("default", "private"):
        assert "may not write" in client.error("remember", memory=["I use Vim"], space=space)
        assert "may not write" in client.error("observe", messages=["I use Vim"], space=space)
    assert memories.get(client.save("I use Vim")).space == "work"


def test_a_hidden_step_or_wording_does_not_show_through_its_history(assistant, memories):
    steps = [
        memories.remember(text, category=category, force=True).memory
        for text, category in [
            ("Ich bin Koch", "Work"),
            ("Ich bin krank", "health"),
            ("Ich bin Bäcker", "Work"),
        ]
    ]
    wording = memories.remember("Nach der Reha backe ich", category="health", force=True).memory
    memories.link(steps[0].id, steps[1].id, Relation.REPLACES)
    memories.link(steps[1].id, steps[2].id, Relation.REPLACES)
    memories.link(steps[2].id, wording.id, Relation.SAME)
    client = assistant(Grant(categories=frozenset({"Work"})))
    replies = [client("history", id=steps[0].id), client("history", id=steps[2].id), client("context")]
    replies += [client("recall", query=word) for word in ("Koch", "Bäcker", "krank", "Reha")]
    for reply in replies:
        assert "krank" not in reply and "Reha" not in reply and steps[1].id[:8] not in reply
    assert ids(replies[-1]) == ids(replies[-2]) == []


def test_a_correction_cannot_move_a_fact_into_a_hidden_category(assistant, memories):
    client = assistant(Grant(categories=frozenset({"Work"})))
    memory = client.save("I deploy our services with Terraform")
    client.attempt("revise", id=memory, text="I take 20 mg of lisinopril for my blood pressure")
    assert memories.count(Filter(categories=[memories.categories.get("health").name])) == 0


def test_a_fact_outside_the_granted_categories_waits_for_the_owner(assistant, memories):
    client = assistant(Grant(categories=frozenset({"Work"})))
    assert client("remember", memory=["I take 20 mg of lisinopril"]).startswith("pending")
    assert memories.count() == 0


def test_read_only(assistant, memories):
    memory = memories.remember("I use Vim").memory
    client, revision = assistant(Grant(read_only=True)), memories.revision()
    for tool, arguments in [
        ("remember", {"memory": ["I switched to Zed"]}),
        ("remember", {"memory": ["ok thanks"]}),
        ("observe", {"messages": ["I switched to Zed"]}),
        ("revise", {"id": memory.id, "pinned": True}),
        ("revise", {"id": memory.id, "text": "I use Zed"}),
        ("retract", {"id": memory.id}),
    ]:
        assert "may only read" in client.error(tool, **arguments)
    assert "Vim" in client("recall", query="Vim") and "Vim" in client("context")
    assert memories.revision() == revision


def test_ask_first_changes_nothing_until_the_owner_agrees(assistant, memories):
    free, careful = assistant(name="free"), assistant(Grant(ask_first=True))
    vim, leeds = free.save("I use Vim"), free.save("I live in Leeds")
    before = list(memories.current())
    reply = careful("remember", memory=["I switched to Zed"], replaces=vim)
    (pending,) = ids(reply)
    assert reply.startswith("pending") and careful("observe", messages=["I moved to York"]).startswith(
        "pending"
    )
    for tool, change in [
        ("retract", {}),
        ("revise", {"text": "I use Nano"}),
        ("revise", {"pinned": True}),
        ("revise", {"valid_from": "2020-01-01"}),
        ("revise", {"replaces": leeds}),
    ]:
        assert careful(tool, id=vim, **change).startswith("unchanged")
    assert list(memories.current()) == before
    for client in (free, careful):
        shown = client("recall", query="Zed York Nano") + client("context") + client("history", id=vim)
        assert not any(word in shown for word in ("Zed", "York", "Nano"))
        assert "No memory" in client.error("revise", id=pending, pinned=True)
    memories.approve(pending)
    assert ids(careful("recall", query="Zed"))[:2] == [pending, vim]


def test_retracted_and_erased_facts_are_out_of_reach(assistant, memories):
    client = assistant()
    wrong, gone = client.save("I am allergic to peanuts"), client.save("My locker number is zebra-42")
    memories.retract(wrong)
    memories.erase(gone)
    for memory_id in (wrong, gone):
        assert "No memory" in client.error("history", id=memory_id)
    assert not client("remember", memory=["I am allergic to peanuts"]).startswith(("added", "merged"))
    assert {memory.state for memory in memories.find(EVERYTHING)}.isdisjoint({State.CURRENT})


def test_a_changed_grant_holds_from_the_next_call(assistant, memories):
    client = assistant()
    client.save("I use Vim")
    memories.grants.set("EDITOR", Grant(spaces=frozenset()))
    assert "Vim" not in client("recall", query="Vim") + client("context")
