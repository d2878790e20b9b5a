"""Assistants pass on what they have read. That must never become a memory."""

import pytest

from hitherto import Grant
from hitherto.model import EVERYTHING
from hitherto.read.frame import without_own_lines

FACTS = [
    "I use Postgres",
    "I migrated to ClickHouse",
    'My dog is called "Biscuit". He is a beagle',
    "My office is in Đà Nẵng 東京 🎉",
    "I have a dentist appointment tomorrow",
    "I am training for a marathon. " + "I run along the river every morning before work. " * 20,
]


def replies_of(client):
    replies = [client("remember", memory=[fact]) for fact in [*FACTS, FACTS[1], "ok thanks"]]
    mistake = client("remember", memory=["I am allergic to shellfish"])
    retracted, _ = client.attempt("retract", id=mistake.partition("[")[2][:8])
    return [
        *replies,
        mistake,
        retracted,
        client("recall", query="what database do I use?"),
        client("recall", query="dog office marathon dentist database", limit=4),
        client("recall", query="quantum chromodynamics"),
        client.attempt("history", query="database")[0],
        client("observe", messages=["hello"]),
        client("context"),
        client("context", budget=60),
    ]


@pytest.mark.parametrize("grant", [Grant(), Grant(ask_first=True)], ids=["free", "ask first"])
def test_replies_and_their_lines_fed_back_add_nothing(assistant, memories, grant):
    client = assistant(grant)
    replies = replies_of(client)
    pieces = list(dict.fromkeys([*replies, *(line for reply in replies for line in reply.splitlines())]))
    known, seq = set(memories.find_ids(EVERYTHING)), memories.log.last_seq()
    for tool, argument in [("remember", "memory"), ("observe", "messages")]:
        reply = client(tool, **{argument: pieces})
        client(tool, **{argument: [reply]})
        assert [(tool, m.text) for m in memories.find(EVERYTHING) if m.id not in known] == []
    assert memories.log.last_seq() == seq


def test_recall_fed_back_100_times_does_not_grow(assistant, memories):
    client = assistant()
    client("remember", memory=FACTS[:3])
    first, revision = client("recall", query="my database and my dog"), memories.revision()
    for _ in range(100):
        reply = client("recall", query="my database and my dog")
        client("remember", memory=[reply, *reply.splitlines()])
        client("observe", messages=[reply, *reply.splitlines()])
    assert (reply, memories.revision()) == (first, revision)


@pytest.mark.parametrize(("tool", "argument"), [("remember", "memory"), ("observe", "messages")])
def test_a_new_fact_beside_a_quoted_line_is_still_saved(assistant, memories, tool, argument):
    client = assistant()
    client.save("I use Vim")
    line = client("recall", query="Vim")
    client(tool, **{argument: [f"{line}\nI am allergic to peanuts", f"I live in Leeds {line}"]})
    assert {memory.text for memory in memories.current()} == {
        "I am allergic to peanuts",
        "I live in Leeds",
        "I use Vim",
    }


def test_an_erased_memory_does_not_return_through_its_line(assistant, memories):
    client = assistant()
    gone = client.save("I am allergic to peanuts")
    line = client("recall", query="peanuts")
    memories.erase(gone)
    client("remember", memory=[line])
    client("observe", messages=[line])
    assert (memories.count(), memories.refused()) == (0, [])


@pytest.mark.parametrize(
    "text",
    [
        "Our release is pinned to commit [1a2b3c4d] since 2025",
        'The fix is [1a2b3c4d]: "retry on timeout"',
        "Pinned: my favourite editor is Vim",
        "I refused (politely) to move to Leeds",
    ],
)
def test_a_fact_of_a_similar_shape_is_left_whole(text):
    assert without_own_lines(text) == text
