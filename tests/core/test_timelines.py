"""Which of two conflicting facts holds, and when."""

from datetime import UTC, datetime, timedelta

import pytest

from hitherto import Action, Memories, Memory, Relation, State, Statement
from hitherto.model import PERSON
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.times import now


def day(year, month=1, number=15):
    return datetime(year, month, number, 12, tzinfo=UTC)


def current(memories):
    return sorted(memory.text for memory in memories.current())


def history(memories, memory):
    return [step.text for step in memories.history(memory.id)]


def exchange(one, other):
    for source, target in ((one, other), (other, one), (one, other)):
        target.log.receive(change for _, change in source.log.read())
        target.catch_up()


def test_a_replacement_is_dated_and_recall_follows_it(memories):
    old = memories.remember("I use Postgres", written_at=day(2024)).memory
    outcome = memories.remember("I migrated to ClickHouse", written_at=day(2025))

    assert outcome.action == "replaced"
    assert [(memory.id, memory.valid_to) for memory in outcome.replaced] == [(old.id, day(2025))]
    for query in ("what database do I use?", "what did I use before?"):
        (hit,) = memories.recall(query)
        assert (hit.memory.text, [was.text for was in hit.replaced]) == (outcome.memory.text, [old.text])
    assert [hit.memory.id for hit in memories.recall("ClickHouse", as_of=day(2024, 6))] == [old.id]
    assert memories.recall("what database do I use?", as_of=day(2020)) == []


def test_going_back_is_a_third_memory(memories):
    for text in ("I use Vim", "I switched to Zed", "I use Vim"):
        last = memories.remember(text, written_at=day(2025)).memory
    assert history(memories, last) == ["I use Vim", "I switched to Zed", "I use Vim"]
    assert current(memories) == ["I use Vim"]


def test_an_old_statement_lands_in_the_past(memories):
    memories.remember("I live in Oslo")
    porto = memories.remember("I moved to Porto last week", written_at=day(2023, 5, 20)).memory
    assert (porto.valid_from.year, porto.valid_from.month, porto.state) == (2023, 5, State.PAST)
    assert current(memories) == ["I live in Oslo"]


def test_an_old_statement_does_not_end_a_fact_that_was_repeated_since(memories):
    memories.remember("I live in Oslo", written_at=day(2020))
    memories.remember("I live in Oslo", written_at=day(2026))
    porto = memories.remember("I moved to Porto", written_at=day(2023)).memory
    assert history(memories, porto) == ["I live in Oslo", "I moved to Porto", "I live in Oslo"]
    assert current(memories) == ["I live in Oslo"]


def test_a_statement_slots_into_the_middle_of_a_chain(memories):
    memories.remember("I live in Oslo", written_at=day(2020))
    memories.remember("I moved to Lisbon", written_at=day(2026))
    porto = memories.remember("I moved to Porto", written_at=day(2023)).memory
    assert (porto.valid_from, porto.valid_to) == (day(2023), day(2026))
    assert current(memories) == ["I moved to Lisbon"]


def test_news_follows_what_was_said_before_it_in_either_order_of_arrival(tmp_path):
    said = [("I live in Leeds", day(2026, 5)), ("I moved to Lisbon in March", day(2026, 6))]
    for name, statements in (("a", said), ("b", said[::-1])):
        with Memories.open(tmp_path / name) as memories:
            for text, when in statements:
                memories.remember(text, written_at=when)
            (lisbon,) = memories.current()
            assert (lisbon.text, lisbon.valid_from.astimezone().month) == (said[1][0], 3)


def test_dates_given_by_the_caller_decide(memories):
    memories.remember("I live in Oslo")
    memories.remember("I live in Porto", valid_from=day(2025))
    assert current(memories) == ["I live in Oslo"]


def test_a_change_still_ahead_ends_nothing_yet_and_can_be_called_off(memories):
    home = memories.remember("I live in Lyon", written_at=day(2025)).memory
    ahead = now() + timedelta(days=40)
    plan = memories.remember("I live in Nantes", valid_from=ahead, replaces=home.id).memory
    assert current(memories) == ["I live in Lyon", "I live in Nantes"]
    assert [hit.memory.id for hit in memories.recall("Lyon", as_of=ahead)] == [plan.id]

    memories.remember("The move to Nantes is off", replaces=plan.id)
    assert current(memories) == ["I live in Lyon", "The move to Nantes is off"]
    assert memories.get(home.id).valid_to is None


def test_the_owner_can_put_any_two_facts_in_order(memories):
    earlier = memories.remember("I keep bees", written_at=day(2020)).memory
    later = memories.remember("I play the oboe", written_at=day(2024)).memory
    memories.link(later.id, earlier.id, Relation.REPLACES)
    assert current(memories) == ["I keep bees"]
    memories.undo()
    assert [memories.get(earlier.id), memories.get(later.id)] == [earlier, later]


def test_an_expired_fact_can_be_said_again(memories):
    memories.remember("I am on call", written_at=day(2024), expires_at=day(2024, 2), force=True)
    assert current(memories) == []
    assert memories.remember("I am on call", force=True).action is Action.ADDED
    assert current(memories) == ["I am on call"]


def test_spaces_are_kept_apart(memories):
    memories.remember("I use Postgres")
    assert memories.remember("I migrated to ClickHouse", space="Work").action is Action.ADDED
    assert memories.remember("I use Postgres", space="other").action is Action.ADDED

    def found(space):
        return {(hit.memory.space, hit.memory.text) for hit in memories.recall("database", space=space)}

    assert found(None) == {("default", "I use Postgres")}
    assert found("work") == found(None) | {("work", "I migrated to ClickHouse")}


def test_a_pending_fact_ends_nothing_until_it_is_approved(memories):
    memories.remember("I use Postgres", written_at=day(2024))
    (outcome,) = memories.remember_all([Statement("I migrated to ClickHouse", pending=True)])
    assert (outcome.action, current(memories)) == (Action.PENDING, ["I use Postgres"])
    memories.approve(outcome.memory.id)
    assert current(memories) == ["I migrated to ClickHouse"]
    memories.undo()
    assert (current(memories), memories.inbox.count()) == (["I use Postgres"], 1)


def test_facts_written_apart_become_one_chain(memories, tmp_path):
    with Memories.open(tmp_path / "other") as other, Memories.open(tmp_path / "third") as third:
        old = memories.remember("I use Postgres", written_at=day(2024)).memory
        memories.remember("I prefer terse commit messages")
        other.remember("I migrated to ClickHouse", written_at=day(2025))
        other.remember("I prefer terse commit messages")
        exchange(memories, other)
        assert memories.history(old.id) == other.history(old.id)
        assert current(memories) == ["I migrated to ClickHouse", "I prefer terse commit messages"]

        third.log.receive(change for _, change in memories.log.read())
        assert third.parts.db.value("SELECT count(*) FROM unjudged") == 0


@pytest.mark.parametrize("others", [0, 600])
def test_a_write_right_after_joining_is_still_judged(memories, tmp_path, others):
    """The facts that arrived have no vectors yet, and may be too many to embed before the write."""
    draft = Draft(memories.log, PERSON)
    for text in ["I prefer terse commit messages", *(f"Shelf {n} is full" for n in range(others))]:
        draft.add(Memory(new_id(), text, day(2024), day(2024)))
    draft.commit()
    with Memories.open(tmp_path / "other") as other:
        other.log.receive(change for _, change in memories.log.read())
        other.remember("User likes commit messages to be short")
        other.catch_up()
        assert other.count() == others + 1


def test_undoing_an_approval_undoes_what_was_judged_in_the_background(memories):
    said = [("I live in Oslo", 2020), ("I moved to Porto", 2023), ("I live in Oslo", 2026)]
    memories.remember_all([Statement(text, day(year), pending=True) for text, year in said])

    def let_upkeep_go_on(done, total):
        memories.catch_up()

    memories.approve([item.id for item in memories.inbox.items()][::-1], let_upkeep_go_on)
    memories.catch_up()
    assert current(memories) == ["I live in Oslo"]
    memories.undo()
    assert current(memories) == []
    assert {event.who for event in memories.activity()} == {"You"}
