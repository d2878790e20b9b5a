"""Assistants pass on what they have read. That must never become a memory."""

import pytest

from hitherto import Grant
from hitherto.model import EVERYTHING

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


def test_a_new_fact_beside_a_quoted_line_is_still_saved(assistant, memories):
    client = assistant()
    client.save("I use Vim")
    client("observe", messages=[f"{client('recall', query='Vim')}\nAlso, I am allergic to peanuts."])
    assert sorted(memory.text for memory in memories.current()) == ["I am allergic to peanuts", "I use Vim"]
