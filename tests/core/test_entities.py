from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitherto import Memories, Statement
from hitherto.errors import InvalidInputError, NotAllowedError, NotFoundError
from hitherto.model import Grant
from hitherto.read.roles import namings, roles_in
from hitherto.times import now
from tests.core.living import change, is_on_disk, send, tell, texts


def named(memories, space=None):
    return {entity.name: entity for entity in memories.entities.list(space)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My dog is called Biscuit", [("dog", "Biscuit")]),
        ("my puppy’s name is biscuit", [("dog", "Biscuit")]),
        ("Biscuit is my dog", [("dog", "Biscuit")]),
        ("Our beagle, Biscuit, snores", [("dog", "Biscuit")]),
        ("User has two cats, Miso and Tofu.", [("cat", "Miso"), ("cat", "Tofu")]),
        ("User's older sister Aroha studies law", [("sister", "Aroha")]),
        ("My sister's dog is named Rex", [("sister's dog", "Rex")]),
        ("My former boss Ines moved away", [("former manager", "Ines")]),
        ("I report to Chidi Okafor", [("manager", "Chidi Okafor")]),
        ("My GP is Dr Shah", [("doctor", "Dr Shah")]),
        ("My boat is called Serenity", [("boat", "Serenity")]),
        ("My sister lives in Leeds", []),
        ("My wife is Irish", []),
        ("My sister called yesterday", []),
        ("Actually, my sister is a nurse", []),
        ("My name is Dana", []),
        ("Anna reports to Ben", []),
        ("My sister Anna's dog barks", [("sister", "Anna")]),
        ("My dog is Anna's favourite", []),
        ("Rex is my sister's dog", [("sister's dog", "Rex")]),
        ("Paris is my sister's favourite city", []),
    ],
)
def test_introductions(text, expected):
    assert [naming[:2] for naming in namings(text)] == expected


@given(
    st.lists(
        st.sampled_from(["my", "dog", "'s", "is", "called", "Rex", ",", "and", "Dr.", "(", "\n", "I have a"])
    )
)
def test_any_order_of_words_can_be_read(words):
    text = " ".join(words).replace(" 's", "'s").replace(" ,", ",")
    assert all(naming.role and naming.name.lower() in text.lower() for naming in namings(text))
    assert all(roles_in(text, any_noun=True))


def test_a_page_has_facts_history_and_relations(memories):
    tell(memories, "My dog is called Biscuit", 90)
    change(memories, tell(memories, "Biscuit weighs 9 kg", 80), "Biscuit weighs 12 kg", 9)
    tell(memories, "My dog gets carsick", 8)
    tell(memories, "Biscuit plays with Rex", 7)
    tell(memories, "I had a biscuit with my tea", 6)

    page = memories.entities.page("my dog")

    assert (page.entity.name, page.entity.kind, page.entity.aliases) == ("Biscuit", "pet", ("my dog",))
    assert texts(page.history) == ["Biscuit weighs 9 kg"]
    assert texts(page.facts) == [
        "Biscuit plays with Rex",
        "My dog gets carsick",
        "Biscuit weighs 12 kg",
        "My dog is called Biscuit",
    ]
    edges = [(edge.source, edge.label, edge.target) for edge in page.graph.edges]
    assert edges == [("You", "dog", "Biscuit"), ("Biscuit", "plays with", "Rex")]
    assert [node.name for node in page.graph.nodes] == ["Biscuit", "You", "Rex"]


def test_a_role_means_whoever_held_it_then(memories):
    tom = tell(memories, "My manager is Tom Ferris", 400)
    tell(memories, "My manager hates slides", 300)
    change(memories, tom, "My manager is Ines", 200)
    tell(memories, "My boss likes diagrams", 100)
    for text in ("My sister Anna sings", "My sister Bea paints", "My sister is moving house"):
        tell(memories, text)

    assert "My manager hates slides" in texts(memories.entities.page("Tom Ferris").facts)
    assert texts(memories.entities.page("my boss").facts) == ["My boss likes diagrams", "My manager is Ines"]
    assert named(memories)["Tom Ferris"].roles == ()
    assert texts(memories.entities.page("my sister").facts) == ["My sister is moving house"]


def test_first_names_join_full_ones_until_separated(memories):
    for text in ("My colleague Declan Fahy runs the rota", "Declan is off on Fridays"):
        tell(memories, text)
    assert named(memories)["Declan Fahy"].count == 2
    memories.entities.separate("Declan")
    assert {"Declan", "Declan Fahy"} <= named(memories).keys()


def test_merges_and_renames_last_sync_and_undo(memories, tmp_path):
    tell(memories, "I play squash with Bobby")
    typo = tell(memories, "I share an ofice with Robert Smith")
    memories.entities.merge("bobby", "Robert Smith")
    memories.edit(typo.id, "I share an office with Robert Smith")
    tell(memories, "I lent my drill to Bobby")
    memories.entities.rename("Bobby", "Rob")

    with Memories.open(tmp_path / "other") as other:
        send(memories, other)
        for device in (memories, other):
            (entity,) = (e for e in device.entities.list() if e.name.startswith(("Rob", "Bob")))
            assert (entity.name, set(entity.aliases), entity.count) == ("Rob", {"Bobby", "Robert Smith"}, 3)
    assert "I lent my drill to Bobby" in texts(memories.recall("what has Rob borrowed?"))
    memories.undo()
    assert named(memories)["Robert Smith"].count == 3
    memories.entities.separate("Bobby")
    assert named(memories)["Bobby"].count == 2


def test_a_role_can_be_merged_into_a_name(memories):
    tell(memories, "My mum lives by the sea")
    tell(memories, "Nanay takes warfarin")
    memories.entities.merge("my mum", "Nanay")
    assert named(memories)["Nanay"].count == 2 and "my mother" not in named(memories)
    assert "Nanay takes warfarin" in texts(memories.recall("what does my mum take?"))


def test_erasing_leaves_no_trace_of_a_merged_or_given_name(memories, home):
    kept = tell(memories, "I play squash with Bobby")
    doomed = tell(memories, "I owe money to Zebulon")
    memories.entities.merge("Bobby", "Zebulon")
    memories.entities.rename("Zebulon", "ZEBULON")
    memories.erase(doomed.id)
    assert not is_on_disk(home, "zebulon") and "Bobby" in named(memories)
    memories.entities.rename("Bobby", "Quillfeather")
    memories.erase(kept.id)
    assert not is_on_disk(home, "quillfeather") and not is_on_disk(home, "bobby")


def test_bad_merges_and_renames_say_why(memories):
    tell(memories, "I met Anna and Bea")
    with pytest.raises(NotFoundError, match="Cy"):
        memories.entities.merge("Cy", "Anna")
    with pytest.raises(InvalidInputError, match="already"):
        memories.entities.merge("anna", "Anna")
    with pytest.raises(InvalidInputError, match="Merge the two"):
        memories.entities.rename("Anna", "bea")
    with pytest.raises(NotAllowedError):
        memories.as_assistant("Claude").entities.merge("Anna", "Bea")


@pytest.mark.parametrize(
    ("bridge", "fact", "question"),
    [
        ("My dog is called Biscuit", "Biscuit cannot eat chicken", "what should I not feed my dog?"),
        (
            "Our beagle Pepper is nine",
            "Pepper needs insulin twice a day",
            "what medicine does the user's dog get?",
        ),
        ("My daughter is named Hope", "Hope is allergic to sesame", "what can't my kids eat?"),
        ("My manager is Declan Fahy", "Declan is off on Fridays", "when is my boss away?"),
        ("I work at Fernlight", "Fernlight is based in Leeds", "where is my employer based?"),
        ("My boat is called Serenity", "Serenity is moored at Hamble", "where is my boat kept?"),
        ("Miso is my cat", "My cat gets carsick", "can Miso travel by car?"),
    ],
)
def test_recall_follows_one_hop(memories, bridge, fact, question):
    tell(memories, bridge, 30)
    tell(memories, fact, 20)
    noise = ["My sister's dog is called Rex", "Rex cannot eat beef", "I feed the birds", "I live in York"]
    memories.store_verbatim([Statement(text) for text in noise])
    hits = memories.recall(question, 3)
    assert {bridge, fact} <= set(texts(hits))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_the_hop_finds_an_old_fact_among_many(memories):
    tell(memories, "My dog is called Biscuit", 90)
    tell(memories, "Biscuit cannot eat chicken", 80)
    frames = ("Biscuit chased ball number {}", "I walked my dog for {} minutes in Leeds")
    memories.store_verbatim([Statement(frame.format(n)) for frame in frames for n in range(80)])
    assert "Biscuit cannot eat chicken" in texts(memories.recall("what should I not feed my dog?"))


def test_the_hop_follows_who_held_the_role_then_and_who_still_does(memories):
    change(memories, tell(memories, "My manager is Tom", 400), "My manager is Ines", 100)
    change(memories, tell(memories, "My sister Funke is a teller", 400), "Funke is a fraud analyst", 100)
    for text in ("Tom lives in Bergen", "Ines lives in Porto", "Funke lives in Ibadan"):
        tell(memories, text, 300)

    def first_place(question, as_of=None):
        return next(text for text in texts(memories.recall(question, as_of=as_of)) if "lives" in text)

    assert first_place("where does my manager live?") == "Ines lives in Porto"
    assert first_place("where does my manager live?", now() - timedelta(200)) == "Tom lives in Bergen"
    assert first_place("where does my sister live?") == "Funke lives in Ibadan"


def test_grants_and_spaces_hold_for_names_aliases_and_the_hop(memories):
    tell(memories, "My therapist is Orla", category="Health")
    tell(memories, "Orla swears by Zed", category="Work")
    tell(memories, "Orla signs off my leave", category="Work", space="clinic")
    tell(memories, "I pay Quillfeather monthly", category="Health")
    memories.entities.merge("Orla", "Quillfeather")
    memories.grants.set("Cursor", Grant(frozenset({"default"}), frozenset({"Work"})))
    assistant = memories.as_assistant("Cursor")

    page = assistant.entities.page("Orla", "clinic")

    assert (page.entity.name, page.entity.aliases, texts(page.facts)) == ("Orla", (), ["Orla swears by Zed"])
    for hidden in ("my therapist", "Quillfeather"):
        assert "Orla swears by Zed" in texts(memories.recall(f"tell me about {hidden}"))
        assert not assistant.recall(f"tell me about {hidden}")
        with pytest.raises(NotFoundError):
            assistant.entities.page(hidden)


def test_a_list_read_before_a_change_does_not_linger(memories):
    edited, erased = (tell(memories, text) for text in ("My dog is called Biscuit", "My sister Anna sings"))
    assert named(memories).keys() == {"Biscuit", "Anna"}
    memories.edit(edited.id, "My cat is called Pepper")
    memories.erase(erased.id)
    assert {name: entity.roles for name, entity in named(memories).items()} == {"Pepper": ("cat",)}
