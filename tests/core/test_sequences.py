"""Sequences of ordinary steps that could hide, lose or leak a fact."""

from datetime import timedelta

import pytest

from hitherto import Action, Grant, Memories, Memory, Relation, State, Statement
from hitherto.errors import CancelledError, ConflictError
from hitherto.model import Rank
from hitherto.store.changes import new_id
from hitherto.times import now
from hitherto.write.decision import Verdict
from hitherto.write.linker import Linker
from tests.core.test_curation import chain, current
from tests.core.test_timelines import day, exchange, history

HEALTH = "Health and wellness"


def stored(memories, *statements):
    outcomes = memories.store_verbatim([Statement(s) if isinstance(s, str) else s for s in statements])
    return [outcome.memory for outcome in outcomes]


def close_health_to(memories, client):
    names = frozenset(category.name for category in memories.categories.list())
    memories.grants.set(client, Grant(categories=names - {HEALTH}))
    return memories.as_assistant(client)


def in_files(home, word):
    return any(word.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_correcting_a_start_does_not_turn_a_change_around(memories):
    old = memories.remember("I use Postgres", written_at=day(2025, 5)).memory
    new = memories.remember("I use ClickHouse", written_at=day(2025, 6), replaces=old.id).memory
    memories.update(new.id, valid_from=day(2025, 3))
    assert [(m.id, m.valid_from) for m in memories.current()] == [(new.id, day(2025, 3))]
    memories.undo()
    assert memories.get(old.id).valid_from == day(2025, 5)

    memories.update(new.id, valid_from=day(2015))  # Too long ago to be news.
    assert current(memories) == ["I use Postgres"]


def test_both_are_true_reaches_past_retracted_steps(memories):
    vim, zed, helix, emacs = chain(memories, "I use Vim", "I use Zed", "I use Helix", "I use Emacs")
    memories.retract([zed, helix])
    memories.link(vim, emacs, Relation.NONE)
    assert current(memories) == ["I use Emacs", "I use Vim"]


@pytest.mark.parametrize("order", [1, -1])
def test_two_facts_that_replace_the_same_one_both_stay(memories, order):
    old, *parts = stored(memories, "I have a cat and a dog", "I have two cats", "My dog has died")
    for part in parts[::order]:
        memories.link(old.id, part.id, Relation.REPLACES)
    assert current(memories) == ["I have two cats", "My dog has died"]


def test_a_fact_said_again_as_a_replacement_is_not_filed_in_the_past(memories):
    vim, _ = chain(memories, "I use Vim", "I use Zed")
    stored(memories, Statement("I use Nano", day(2024)))
    assert memories.remember("I use Nano", replaces=vim).memory.state is State.CURRENT


def test_a_fact_that_expires_does_not_end_a_lasting_one_unasked(memories):
    trip = Statement("I work from Lisbon", expires_at=now() + timedelta(30))
    usual, away = stored(memories, "I work from Leeds", trip)
    outcome = Linker(memories.caller.draft()).apply(
        away, [Verdict(usual, Relation.REPLACES, "judge_changed")]
    )
    assert (outcome.action, len(current(memories)), memories.inbox.count()) == (Action.PROPOSED, 2, 1)


def test_a_plan_is_back_when_its_cancellation_is_retracted(memories):
    (plan,) = stored(memories, Statement("I move to Nantes", valid_from=now() + timedelta(40)))
    memories.retract(memories.remember("The move to Nantes is off", replaces=plan.id).memory.id)
    assert current(memories) == ["I move to Nantes"]


def test_putting_a_step_in_order_leaves_its_successor_of_the_same_day(memories):
    texts = ("I use Vim", "I use Zed", "I use Helix")
    vim, zed, helix, nano = stored(
        memories, *(Statement(text, day(2025)) for text in texts), Statement("I use Nano", day(2020))
    )
    for old, new in ((vim, zed), (zed, helix), (zed, nano)):
        memories.link(old.id, new.id, Relation.REPLACES)
    assert "I use Helix" in current(memories)


def test_what_is_said_to_hold_still_is_not_merged_into_the_past(memories):
    text = "I have played the oboe since 2020"
    old = memories.remember(text, written_at=day(2022), force=True).memory
    memories.remember("I gave up music in 2023", written_at=day(2023, 6), replaces=old.id)
    assert memories.remember(text, written_at=day(2026), force=True).memory.state is State.CURRENT


def test_a_correction_of_case_alone_is_kept(memories):
    chain(memories, "My user name is danar", "My user name is DanaR", "My user name is DanaR")
    assert (current(memories), memories.count()) == (["My user name is DanaR"], 1)


def test_merging_never_hides_what_is_current(memories):
    vim, _ = chain(memories, "I use Vim", "I use Zed")
    lapsed, again, lasting = stored(
        memories,
        Statement("I am on call", day(2024), expires_at=day(2025)),
        "I edit in Vim",
        "I carry the pager",
    )
    with pytest.raises(ConflictError):
        memories.link(vim, again.id, Relation.SAME)
    memories.link(lapsed.id, lasting.id, Relation.SAME)
    assert current(memories) == ["I am on call", "I edit in Vim", "I use Zed"]


def test_duplicates_that_overlap_can_be_accepted_together(memories):
    a, b, c = stored(memories, "I keep bees", "I am a beekeeper", "User is an apiarist")
    draft = memories.caller.draft()
    for one, other in ((a, b), (b, c), (a, c)):
        draft.link(one.id, other.id, Relation.PROPOSED, "duplicate", Rank.JUDGE)
    draft.commit()
    memories.inbox.accept([item.id for item in memories.inbox.items()])
    assert (current(memories), memories.inbox.count()) == (["I keep bees"], 0)


@pytest.mark.parametrize("order", [1, -1])
def test_verbatim_keeps_the_same_words_for_another_time(memories, order):
    rows = [
        Statement("I use Vim", valid_from=day(2020), expires_at=day(2022)),
        Statement("I use Vim", valid_from=day(2024)),
        *(Statement("Dentist", event_at=day(year)) for year in (2030, 2031)),
    ][::order]
    for action in (Action.ADDED, Action.MERGED):
        assert {outcome.action for outcome in memories.store_verbatim(rows)} == {action}
    assert current(memories) == ["Dentist", "Dentist", "I use Vim"]


@pytest.mark.parametrize("said_again_first", [False, True])
def test_the_last_word_holds_when_devices_meet(memories, tmp_path, travel, said_again_first):
    with Memories.open(tmp_path / "other") as other:
        bees = memories.remember("Ich halte Bienen", force=True).memory
        exchange(memories, other)
        steps = [
            lambda: other.remember("Die Bienen sind verkauft", replaces=bees.id),
            lambda: memories.remember("Ich halte Bienen"),
        ]
        for step in steps[:: -1 if said_again_first else 1]:
            travel(1)
            step()
        for _ in range(2):
            exchange(other, memories)
        expected = ["Ich halte Bienen", "Die Bienen sind verkauft"] + [bees.text] * (not said_again_first)
        assert history(memories, bees) == history(other, bees) == expected
        assert current(memories) == current(other) == expected[-1:]


def test_a_closed_fact_stays_closed_through_its_history(memories):
    cursor = close_health_to(memories, "Cursor")
    _, second = chain(memories, "I see Ines on Mondays", "I see Ines on Fridays")
    memories.update(second, category=HEALTH)
    third = memories.remember("I see Ines on Sundays", replaces=second).memory
    assert third.category == HEALTH
    assert cursor.recall("Ines") == cursor.recall("Ines", as_of=memories.history(second)[0].valid_from) == []


def test_an_edit_that_makes_a_fact_private_closes_it(memories):
    cursor = close_health_to(memories, "Cursor")
    (memory,) = stored(memories, "I like jazz")
    memories.edit(memory.id, "I take insulin for my diabetes")
    assert cursor.recall("insulin") == []
    memories.edit(memory.id, "I like jazz")
    assert memories.get(memory.id).category == HEALTH


@pytest.mark.parametrize("facts", [["I keep bees"], ["I keep bees", "I take insulin for my diabetes"]])
def test_what_is_never_stored_is_not_kept_as_a_quote(memories, home, facts):
    memories.categories.edit(HEALTH, never_store=True)
    quote = "I keep bees, and I take insulin for my diabetes"
    memories.as_assistant("Cursor").remember_all([Statement(fact, quote=quote, force=True) for fact in facts])
    assert current(memories) == ["I keep bees"]
    assert not in_files(home, "insulin")


@pytest.mark.parametrize(
    ("secret", "quote", "word"),
    [
        ("User keeps the spare key under the gnome", "I keep bees and my spare keys under a gnome", "gnome"),
        ("合鍵は植木鉢の下", "蜂を飼っていて合鍵は植木鉢の下にある", "植木鉢"),
    ],
)
def test_erase_finds_a_quote_that_says_it_in_other_words(memories, home, secret, quote, word):
    doomed, _, oboe = stored(
        memories,
        secret,
        Statement("I keep bees", quote=quote),
        Statement("I play oboe", quote="I keep an oboe"),
    )
    memories.erase(doomed.id)
    assert not in_files(home, word)
    assert memories.get(oboe.id) == oboe


def test_erase_takes_the_same_words_out_of_the_past(memories, home):
    *_, again = chain(
        memories, "My locker code is zebra-42", "I have no locker", "My locker code is zebra-42"
    )
    memories.erase(again)
    assert current(memories) == []
    assert not in_files(home, "zebra")


def test_erasing_a_retracted_detail_leaves_the_fact_that_holds_again(memories):
    plain, full = stored(memories, "I have a dog", "I have a dog called Rex")
    memories.link(plain.id, full.id, Relation.REFINES)
    memories.retract(full.id)
    memories.erase(full.id)
    assert current(memories) == ["I have a dog"]


def test_undoing_an_import_leaves_what_was_said_again_since(memories):
    lines = [Statement(text, day(2024)) for text in ("I keep bees", "I play the oboe")]
    memories.store_verbatim(lines)
    assert memories.as_assistant("Cursor").remember("I keep bees").action is Action.MERGED
    memories.undo()
    assert current(memories) == ["I keep bees"]


def test_a_waiting_fact_can_still_be_told_what_it_replaces(memories):
    (old,) = stored(memories, "Ich wohne in Köln")
    memories.grants.set("Cursor", Grant(ask_first=True))
    for replaces in (None, old.id):
        (waiting,) = memories.as_assistant("Cursor").remember_all(
            [Statement("Ich wohne in Bonn", replaces=replaces, force=True)]
        )
    memories.approve(waiting.memory.id)
    assert current(memories) == ["Ich wohne in Bonn"]


@pytest.mark.parametrize(
    ("one", "other", "facts"),
    [
        ("My limit is 10 Mb", "My limit is 10 MB", 2),
        ("The repo is at /srv/App", "The repo is at /srv/app.", 2),
        ("My favourite emoji is 🎉", "My favourite emoji is 🐝", 2),
        ("My limit is 10 MB", "my limit is 10 mb", 1),
    ],
)
def test_case_and_symbols_keep_texts_apart_where_they_matter(memories, one, other, facts):
    assert len({memories.remember(text, force=True).memory.id for text in (one, other)}) == facts


@pytest.mark.parametrize("verb", ["retract", "erase"])
def test_bulk_work_is_counted_and_can_be_cancelled_whole(memories, verb):
    draft, ids = memories.caller.draft(), [new_id() for _ in range(1_001)]
    for each in ids:
        draft.add(Memory(each, f"Shelf {each}", day(2024), day(2024)))
    draft.commit()

    def cancel_at_the_end(done, total):
        if done == total:
            raise CancelledError

    with pytest.raises(CancelledError):
        getattr(memories, verb)(ids, cancel_at_the_end)
    assert memories.count() == len(ids)
    reports = []
    getattr(memories, verb)(ids, lambda *report: reports.append(report))
    assert (reports, memories.activity(1)[0].touched) == ([(1_000, 1_001), (1_001, 1_001)], 1_001)
