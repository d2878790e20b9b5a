from datetime import datetime
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitherto import Filter, Grant, Statement
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.store.search import search
from hitherto.store.terms import search_terms


def texts(hits):
    return [hit.memory.text for hit in hits]


def store(memories, *lines, **fields):
    return [outcome.memory for outcome in memories.store_verbatim([Statement(x, **fields) for x in lines])]


def test_finds_by_meaning_and_returns_nothing_about_the_unknown(memories):
    store(memories, "I am allergic to peanuts", "I cycle to the office", "My dog is called Biscuit")
    assert texts(memories.recall("which foods must I avoid?"))[0] == "I am allergic to peanuts"
    assert memories.recall("what is the capital of Peru?") == []
    assert memories.recall("which bank do I use?") == []


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("東京", "Office in Đà Nẵng 東京 🎉"),
        ("東京", "来月から東京の本社で働きます"),
        ("Köln", "Ich wohne in Koln"),
        ("blue-green AND deploy", "We use blue-green deploys"),
        ("C++", "I write C++ at work"),
        ('status: "done', "Tickets end in the status done"),
        ("zx81", "The old machine in the attic, which I got from an uncle long ago, is a ZX81"),
    ],
)
def test_finds_by_keyword(memories, query, text):
    store(memories, text, "My dog is called Biscuit")
    assert texts(memories.recall(query))[0] == text


def test_no_query_is_search_syntax(memories):
    store(memories, "I keep bees")

    @given(st.text(st.sampled_from("\"'*^:()+-{}, \\東́🎉") | st.characters(codec="utf-8"), max_size=12))
    def finds(noise):
        words = search_terms(f"bees NEAR {noise} NOT")
        assert len(search(memories.caller.reader, Filter(), 8, words=words, prefix=True)) == 1

    finds()


def test_filters_apply_before_the_cut(memories):
    store(memories, *(f"Cat number {n} likes to eat fish" for n in range(300)), space="shelter")
    store(memories, "My kitten adores salmon")
    assert texts(memories.recall("what does a cat like to eat?")) == ["My kitten adores salmon"]
    memories.grants.set("Cursor", Grant(spaces=frozenset({"default"})))
    hits = memories.as_assistant("Cursor").recall("what does a cat like to eat?", space="shelter")
    assert texts(hits) == ["My kitten adores salmon"]


def test_a_long_history_does_not_crowd_out_other_facts(memories):
    last = None
    for kilos in range(60, 130):
        last = memories.remember(f"I weigh {kilos} kg", replaces=last).memory.id
    store(memories, "My target weight is that of my student days")
    hits = memories.recall("how much do I weigh?")
    assert texts(hits) == ["I weigh 129 kg", "My target weight is that of my student days"]
    assert len(hits[0].replaced) <= 4


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda m: m.remember(" \n\u200b"), "empty"),
        (lambda m: m.remember("a" * 10_001), "limit is 10,000"),
        (lambda m: m.remember("half a pair \ud83d"), "not text"),
        (lambda m: m.remember("I keep bees", written_at=datetime.fromisoformat("2024-01-01")), "time zone"),
        (lambda m: m.remember("I keep bees", replaces="ffffffff"), "No memory has the id"),
        (lambda m: m.recall(""), "empty"),
        (lambda m: m.recall("bees", limit=0), "limit"),
        (lambda m: m.history("%"), "No memory has the id"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(memories, attempt, cause):
    with pytest.raises((InvalidInputError, NotFoundError), match=cause):
        attempt(memories)
    assert memories.log.last_seq() == 0


def test_other_peoples_facts_do_not_crowd_out_the_owners(memories):
    store(memories, "My flat is in the old town of Graz")
    names = (
        f"{a}{b}{c}".title() for a in "zjqvw" for b in ("ar", "en", "ol", "is") for c in ("o", "ix", "un")
    )
    store(memories, *(f"{name} Varga lives in Oslo" for name in names))
    assert texts(memories.recall("where do I live?"))[0] == "My flat is in the old town of Graz"


def test_a_familiar_persons_fact_leads_a_crowd(memories):
    names = ["".join(parts).title() for parts in permutations(["ka", "lo", "mi", "ren", "tav"], 4)]
    crowd = [f"{name} follows a {'vegan' if name.startswith('Ka') else 'keto'} diet" for name in names]
    hers = ["Greta teaches the oboe", "Greta has a green bicycle", "Greta gave up meat and fish in 2020"]
    memories.store_verbatim([Statement(text) for text in crowd + hers])
    assert memories.recall("What diet is Greta on?")[0].memory.text == hers[-1]


def test_the_owners_fact_leads_a_crowd_and_the_crowd_can_still_be_asked_for(memories):
    names = ["".join(parts).title() for parts in permutations(["ka", "lo", "mi", "ren", "tav"], 3)]
    crowd = [f"{name} lives in {'Oslo' if name.startswith('Ka') else 'Lima'}" for name in names]
    own = ["We bought a farmhouse outside Tartu and moved in", "I keep bees", "I like long walks"]
    memories.store_verbatim([Statement(text) for text in own + crowd])
    assert memories.recall("Where do I live?")[0].memory.text == own[0]
    for query in ("Who do I know in Oslo?", "which of my contacts live in oslo?"):
        assert [hit.memory.text.split()[-1] for hit in memories.recall(query)[:3]] == ["Oslo"] * 3
