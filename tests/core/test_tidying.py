import numpy as np
import pytest

from hitherto import Filter, Memories, State, Statement
from hitherto.errors import CancelledError, InvalidInputError, NotAllowedError
from hitherto.inbox import InboxKind
from hitherto.model import READABLE, Relation
from hitherto.store import snapshots
from hitherto.store.restore import restore
from hitherto.write.neighbours import nearest_earlier
from hitherto.write.retention import Rule
from tests.core.living import change, is_on_disk, send, tell, texts


def asked(memories):
    return {(item.kind, item.other.text, item.memory.text) for item in memories.inbox.items()}


def current(memories):
    return set(texts(memories.current()))


@pytest.fixture
def untidy(memories):
    for days_ago, text in [
        (90, "I live in Leeds"),
        (80, "I prefer short commit messages"),
        (70, "I am allergic to penicillin"),
        (60, "I like my commit messages short"),
        (50, "I am allergic to peanuts"),
        (40, "I moved to Lisbon"),
    ]:
        tell(memories, text, days_ago)
    tell(memories, "I live in Oslo", space="novel")
    return memories


def test_tidying_only_asks_and_the_answers_settle_it(untidy):
    before = current(untidy)
    report = untidy.tidying.run()

    assert (report.checked, report.duplicates, report.conflicts, current(untidy)) == (7, 1, 1, before)
    assert asked(untidy) == {
        (InboxKind.QUESTION, "I live in Leeds", "I moved to Lisbon"),
        (InboxKind.DUPLICATE, "I prefer short commit messages", "I like my commit messages short"),
    }
    untidy.inbox.accept([item.id for item in untidy.inbox.items()])
    assert before - current(untidy) == {"I live in Leeds", "I like my commit messages short"}


def test_a_settled_pair_is_not_asked_again_on_any_device(untidy, tmp_path):
    untidy.tidying.run()
    untidy.inbox.decline([item.id for item in untidy.inbox.items()])
    assert untidy.tidying.run().checked == 0
    assert untidy.tidying.run(again=True).checked == 7 and not asked(untidy)
    with Memories.open(tmp_path / "other") as other:
        send(untidy, other)
        assert other.tidying.run().checked == 7 and not asked(other)


def test_a_cancelled_run_goes_on_and_an_edit_is_checked_anew(untidy):
    def stop_at_four(done, total):
        if done == 4:
            raise CancelledError

    first = untidy.tidying.run(stop_at_four)
    assert (first.cancelled, first.checked, first.left, len(asked(untidy))) == (True, 4, 3, 1)
    assert (untidy.tidying.run().checked, len(asked(untidy))) == (3, 2)
    untidy.edit(untidy.locate("penicillin").id, "I am allergic to peanuts.")
    assert untidy.tidying.run().duplicates == 1


def test_a_run_does_not_bury_the_inbox(memories, monkeypatch):
    monkeypatch.setattr("hitherto.write.tidying.MOST_PROPOSED", 2)
    words = ["東京に住んでいます", "犬を飼っています", "Ich wohne in Köln"]
    memories.store_verbatim([Statement(text + end) for text in words for end in ("", ".")])
    assert (memories.tidying.run().duplicates, memories.tidying.run().duplicates) == (2, 1)


def test_the_forest_finds_close_pairs_in_a_large_store():
    random = np.random.default_rng(1)
    originals = random.normal(0, 30, (4_000, 64))
    copies = originals[:500] + random.normal(0, 12, (500, 64))
    rows = np.vstack([originals, copies]).clip(-127, 127).astype(np.int8)
    found = nearest_earlier(rows, 4_000, 3, 0.5, lambda: None)
    assert found.keys() == set(range(4_000, 4_500))
    assert sum(row - 4_000 in near for row, near in found.items()) > 495


@pytest.fixture
def pass_days(memories, travel):
    def each_with_its_chores(days):
        for _ in range(days):
            travel(1.001)
            memories.retention.run_unattended()

    return each_with_its_chores


def test_nothing_goes_without_a_rule_and_a_preview_takes_nothing(memories):
    tell(memories, "I had a cold", 5_000, category="Health")
    (due,) = memories.retention.preview(Rule("erase", 30, "health"))
    memories.do_chores()
    assert (texts(due.memories), due.rule.category) == (["I had a cold"], "Health and wellness")
    assert current(memories) == {"I had a cold"} and not memories.retention.rules()


def test_a_rule_takes_only_what_is_old_in_its_place_and_not_pinned(memories, home):
    tell(memories, "I have zebra fever", 50, category="Health")
    memories.pin(tell(memories, "I am allergic to penicillin", 50, category="Health").id)
    tell(memories, "I have surgery in six months", 50, category="Health")
    tell(memories, "I take iron tablets", 50, category="Health")
    memories.remember("I take iron tablets")
    tell(memories, "I use Vim", 50, category="Work")
    tell(memories, "Ledger uses Go", 50, category="Work", space="ledger")
    before = current(memories)
    memories.retention.add(Rule("erase", 30, category="Health"))
    memories.retention.add(Rule("expire", 30, space="Ledger"))

    memories.as_assistant("Claude").do_chores()

    assert before - current(memories) == {"I have zebra fever", "Ledger uses Go"}
    assert not is_on_disk(home, "zebra")
    assert texts(memories.find(Filter([State.PAST]))) == ["Ledger uses Go"]


def test_a_rule_erases_what_its_preview_lists_and_no_twin(memories):
    first = tell(memories, "I take iron tablets", 400, category="Health")
    stop = change(memories, first, "I stopped the iron tablets", 300, category="Health")
    again = memories.remember("I take iron tablets", category="Health", replaces=stop.id).memory
    last = change(memories, again, "I am done with iron for good", category="Health")
    cold = tell(memories, "I had a cold", 200, category="Health")
    wording = tell(memories, "Sniffles kept me in bed", 100, category="Health")
    memories.link(cold.id, wording.id, Relation.SAME)

    (due,) = memories.retention.preview(memories.retention.add(Rule("erase", 30, "Health")))
    memories.retention.apply()

    assert {memory.id for memory in due.memories} == {first.id, stop.id, cold.id, wording.id}
    assert set(memories.find_ids(Filter(READABLE, wordings=True))) == {again.id, last.id}


def test_what_arrives_or_is_unpinned_later_gets_its_full_time(memories, pass_days):
    memories.pin((pinned := tell(memories, "I had mumps", 900, category="Health")).id)
    memories.retention.add(Rule("erase", 10, category="Health"))
    tell(memories, "I had measles", 900, category="Health")
    memories.pin(pinned.id, False)
    pass_days(10)
    assert len(current(memories)) == 2
    pass_days(3)
    assert not current(memories)


def test_what_the_owner_brings_back_stays(memories, pass_days):
    tell(memories, "I had measles", 900, category="Health")
    memories.retention.add(Rule("expire", 2, category="Health"))
    memories.do_chores()
    assert not current(memories)
    memories.undo(memories.activity(1)[0].action)
    pass_days(6)
    assert current(memories) == {"I had measles"}


@pytest.mark.parametrize("jump", [15, 400, -400])
def test_a_wrong_clock_erases_nothing(memories, travel, pass_days, jump):
    tell(memories, "I had measles", category="Health")
    memories.retention.add(Rule("erase", 10, category="Health"))
    travel(jump)
    for _ in range(3):
        memories.do_chores()
    travel(-jump)
    pass_days(9)
    assert current(memories) and not memories.retention.paused
    pass_days(3)
    assert not current(memories)


def test_after_a_long_gap_it_waits_for_the_owner(memories, travel, pass_days):
    tell(memories, "I had measles", category="Health")
    memories.retention.add(Rule("erase", 10, category="Health"))
    travel(400)
    pass_days(5)
    assert current(memories) and "paused" in memories.retention.paused
    assert texts(memories.retention.apply()[0].memories) == ["I had measles"]
    assert not current(memories) and not memories.retention.paused


def test_rules_stay_on_their_device_and_follow_a_renamed_category(memories, tmp_path):
    memories.retention.add(Rule("erase", 30, category="Health"))
    memories.retention.add(Rule("erase", 60, category="Health"))
    memories.categories.rename("Health", "Body")
    assert memories.retention.rules() == [Rule("erase", 60, "Body")]
    with Memories.open(tmp_path / "other") as other:
        send(memories, other)
        assert not other.retention.rules()


@pytest.mark.parametrize("rule", [Rule("erase", 0, "Work"), Rule("erase", 9), Rule("shred", 9, "Work")])
def test_an_unusable_rule_is_refused(memories, rule):
    with pytest.raises(InvalidInputError):
        memories.retention.add(rule)


def test_assistants_neither_tidy_nor_set_rules(memories):
    assistant = memories.as_assistant("Claude")
    for attempt in (lambda: assistant.tidying, lambda: assistant.retention.add(Rule("erase", 1, "Work"))):
        with pytest.raises(NotAllowedError):
            attempt()


def test_a_restored_snapshot_does_not_pass_for_what_was_previewed(home):
    with Memories.open(home) as memories:
        fact = tell(memories, "I had mumps", 900, category="Health")
        snapshot = snapshots.take(memories.parts.db)
        memories.pin(fact.id)
        memories.retention.add(Rule("erase", 10, category="Health"))
    restore(home, snapshot.number)
    with Memories.open(home) as memories:
        memories.retention.run_unattended()
        assert current(memories) == {"I had mumps"}
