"""Which name stands for the owner, and which is somebody else's."""

import pytest

from tests.core.test_cases import current, say


def test_the_owners_name_stands_for_the_owner(memories):
    say(memories, "My name is Tane Walker", "I live in Rotorua", "Tane has moved to Taupō")
    assert current(memories) == {"My name is Tane Walker", "Tane has moved to Taupō"}


def test_notes_about_someone_else_are_not_taken_for_the_owners(memories):
    texts = (
        "My colleague Priya joined in March",
        "I have a standing desk",
        "Priya prefers written feedback and likes a day or two to think it over.",
        "I live in Lyon",
        "Priya has moved to Rome, where she found a flat with a roof terrace.",
    )
    say(memories, *texts)
    assert current(memories) == set(texts)


@pytest.mark.parametrize(
    "first",
    [
        "Parcels go by Priya",
        "Reports to Priya, who runs the payments group and likes a weekly summary.",
        "The user shares an office with Priya, who sits by the window.",
    ],
)
def test_a_name_beside_the_owner_is_not_the_owners(memories, first):
    notes = (
        "Priya prefers written feedback and likes a day or two to think it over.",
        "I live in Lyon",
        "Priya has moved to Rome, where she found a flat with a roof terrace.",
    )
    say(memories, "I have a standing desk", first, *notes)
    assert current(memories) >= set(notes)


def test_notes_in_a_row_show_the_owners_name(memories):
    say(
        memories,
        "I live in Rotorua",
        "The board has made Tane its treasurer, and he keeps the books on Sundays.",
        "Tane wants prices in US dollars, since most of his clients are abroad.",
        "Tane is allergic to shellfish and carries an adrenaline pen at all times.",
        "Tane has moved to Dunedin, and the old house was sold in the spring.",
    )
    assert "I live in Rotorua" not in current(memories)
    say(memories, "My sister lives in Nelson", "I grew up in Gisborne")
    assert memories.recall("where do I live?")[0].memory.text.startswith("Tane has moved to Dunedin")


@pytest.mark.parametrize(
    "notes",
    [
        [
            "Has two elderly cats, Gilbert and Bertrand, who roam outdoors as they please.",
            "Bertrand has an overactive thyroid, which is treated with a gel twice a day.",
            "Bertrand sleeps on the boiler and will not go out when it rains.",
        ],
        [
            "Neighbours Bertrand and Jo have started fostering a teenager this spring.",
            "Bertrand has been given a new social worker by the council this month.",
            "Bertrand keeps a van in the lane and lends it out at weekends.",
        ],
    ],
)
def test_a_pet_or_neighbour_is_not_taken_for_the_owner(memories, notes):
    say(memories, "I live in Leeds", *notes, "Bertrand has moved to Harrogate, and likes the garden there.")
    assert "I live in Leeds" in current(memories)


def test_a_question_may_call_the_owner_by_name(memories):
    notes = ["Tane plays the cello in an amateur quartet", "Tane's bicycle is green", "Tane hates coriander"]
    say(memories, "My name is Tane Walker", *notes, "Started at Fonterra as a lab technician")
    assert memories.recall("Where does Tane work?")[0].memory.text.startswith("Started at Fonterra")
    assert {hit.memory.text for hit in memories.recall("Tane")} >= set(notes)


@pytest.mark.parametrize(
    "namesake", ["Anna Schmidt lives in Kiel", "Anna-Lena lives in Mainz", "Anna van Dijk has moved to Delft"]
)
def test_a_namesake_is_not_the_owner(memories, namesake):
    say(memories, "My name is Anna Weber", "I live in Bremen", namesake)
    assert {"I live in Bremen", namesake} <= current(memories)
    name = namesake.partition(" lives")[0].partition(" has")[0]
    assert memories.recall(f"Where does {name} live?")[0].memory.text == namesake
    assert [old.text for old in memories.remember("Anna Weber has moved to Ulm").replaced] == [
        "I live in Bremen"
    ]
