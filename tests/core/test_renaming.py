from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto import Filter, Memories, Statement
from hitherto.errors import CancelledError, ConflictError, InvalidInputError, NotFoundError
from hitherto.model import Grant, Memory
from hitherto.store import checks, journal, restore, snapshots
from hitherto.store.changes import new_id
from hitherto.times import now
from hitherto.write.retention import Rule

HEALTH = "Health and wellness"


def file(memories, text, category):
    (outcome,) = memories.store_verbatim([Statement(text)])
    memories.update([outcome.memory.id], category=category)
    return outcome.memory.id


def names(memories, memory_id):
    """Of the category, on the memory, in the grant and in the rule."""
    (granted,) = memories.grants.get("Cursor").categories
    (rule,) = memories.retention.rules()
    return {memories.categories.list()[1].name, memories.get(memory_id).category, granted, rule.category}


@pytest.fixture
def job(memories):
    memories.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
    memories.retention.add(Rule("expire", 900, "Work"))
    return file(memories, "I work at Acme as an engineer", "Work")


def test_the_command_takes_back_a_whole_rename(memories, job, hitherto):
    hitherto("categories", "rename", "work", "Day job")
    assert names(memories, job) == {"Day job"}
    hitherto("undo")
    assert names(memories, job) == {"Work"}


def test_renames_are_undone_one_by_one_and_then_what_came_before(memories, job):
    memories.pin([job])
    memories.categories.rename("Work", "Job")
    memories.categories.rename("Job", "Career")
    for name in ("Job", "Work", "Work"):
        assert memories.get(job).pinned
        memories.undo()
        assert names(memories, job) == {name}
    assert not memories.get(job).pinned


def test_what_was_filed_since_moves_back_too(memories, job):
    memories.categories.rename("Work", "Job")
    renamed = next(journal.own_actions(memories.parts.db))
    later = file(memories, "My manager is Priya", "Job")
    memories.undo(renamed)
    assert names(memories, job) == names(memories, later) == {"Work"}
    with pytest.raises(ConflictError):
        memories.undo(renamed)


def test_the_memories_of_a_removed_namesake_stay(memories, job):
    private = file(memories, "I take insulin", HEALTH)
    memories.categories.remove(HEALTH)
    memories.categories.rename("Work", HEALTH)
    memories.undo()
    assert names(memories, job) == {"Work"}
    assert memories.get(private).category == HEALTH


def test_an_empty_category_is_renamed_back(memories):
    memories.categories.rename("Work", "Job")
    memories.undo()
    assert memories.categories.get("Work")
    with pytest.raises(NotFoundError):
        memories.undo()


def test_a_name_that_is_taken_again_is_refused(memories, job):
    memories.categories.rename("Work", "Job")
    memories.categories.add("work")
    with pytest.raises(ConflictError, match="another category"):
        memories.undo()
    assert names(memories, job) == {"Job"}


def test_undoing_an_earlier_move_brings_no_former_name_back(memories, job):
    moved = memories.update([job], category=HEALTH)
    memories.categories.rename("Work", "Job")
    memories.undo(moved)
    assert names(memories, job) == {"Job"}


def test_a_cancelled_rename_changes_nothing(memories, job):
    def cancel(done, total):
        raise CancelledError

    with pytest.raises(CancelledError):
        memories.categories.rename("Work", "Job", cancel)
    assert names(memories, job) == {"Work"}


def test_going_back_to_a_snapshot_keeps_a_rename_whole(memories, job, home):
    snapshots.take(memories.caller.parts.db)
    memories.categories.rename("Work", "Job")
    memories.close()
    restore.restore(home)
    with Memories.open(home) as restored:
        assert names(restored, job) == {"Job"}


def send(source, target):
    target.log.receive(change for _, change in source.log.read())


def seen(memories, client="Cursor"):
    return sorted(memory.id for memory in memories.as_assistant(client).current())


@pytest.fixture
def other(tmp_path):
    with Memories.open(tmp_path / "other") as opened:
        yield opened


def test_a_rename_on_another_device_suspends_grants_and_keeps_rules(memories, job, other):
    send(memories, other)
    other.categories.rename("Work", "Job")
    apart = file(memories, "My manager is Priya", "Work")
    send(other, memories)
    assert seen(memories) == []
    other.undo()
    send(other, memories)
    assert names(memories, job) == names(memories, apart) == {"Work"}
    other.categories.rename("Work", "Job")
    send(other, memories)
    memories.grants.set("Cursor", Grant(categories=frozenset({"Job"})))
    assert names(memories, job) == names(memories, apart) == {"Job"}
    assert seen(memories) == sorted([job, apart])


@pytest.mark.parametrize("name", ["Notes", "Goals and progress"])
def test_a_category_put_to_another_use_elsewhere_opens_nothing(memories, other, tmp_path, name):
    for store in (memories, other):
        store.categories.add("Notes")
    memories.grants.set("Cursor", Grant(categories=frozenset({name})))
    other.categories.rename(name, "Therapy")
    secret = file(other, "I see a therapist for PTSD", "Therapy")
    other.export(path := tmp_path / "all.jsonl")
    memories.import_file(path)
    assert (memories.get(secret).category, seen(memories)) == ("Therapy", [])


def test_a_rule_waits_for_the_owner_after_a_rename_elsewhere(memories, other, travel):
    memories.retention.add(Rule("erase", 5, "Work"))
    other.categories.rename("Work", "Therapy")
    kept = file(other, "I see a therapist on Mondays", "Therapy")
    send(other, memories)
    for day in range(1, 15):
        travel(day)
        memories.retention.run_unattended()
    assert memories.get(kept).text
    assert "Therapy" in memories.retention.paused
    memories.retention.apply()
    assert (memories.get(kept).erased, memories.retention.paused) == (True, None)


def test_a_category_that_takes_a_name_over_gets_neither_its_grants_nor_its_rules(
    memories, job, other, travel
):
    private = file(memories, "I take insulin", HEALTH)
    send(memories, other)
    other.categories.rename("Work", "Job")
    other.categories.rename(HEALTH, "Work")
    travel(1000)
    for _, change in reversed(list(other.log.read())):
        memories.log.receive([change])
        assert seen(memories) in ([job], [])
        assert [memory.id for memory in memories.retention.preview()[0].memories] == [job]
    assert memories.get(private).category == "Work"


def test_a_new_category_under_a_name_that_was_given_up_is_not_granted(memories, job, other):
    other.categories.rename("Work", "Job")
    other.categories.add("Work", "Undercover assignments")
    secret = file(other, "My cover name is Wren", "Work")
    send(other, memories)
    assert (seen(memories), memories.get(secret).category) == ([], "Work")


def test_the_name_of_a_removed_category_opens_none_of_its_memories(memories, job):
    file(memories, "I take insulin", HEALTH)
    file(memories, "I dread reviews", "worries")
    memories.categories.rename("worries", "Private")
    for name in ("Private", HEALTH):
        memories.categories.remove(name)
        memories.categories.rename(memories.get(job).category, name)
        assert (seen(memories), names(memories, job)) == ([job], {name})


def test_two_categories_given_one_name_while_apart_stay_two(memories, job, other):
    memories.categories.rename("Work", "Private")
    file(other, "I take insulin", HEALTH)
    other.categories.rename(HEALTH, "Private")
    send(other, memories)
    assert seen(memories) == [job]
    assert memories.count_by("category") == {"Private": 1, "Private (other)": 1}


def test_a_rename_does_not_overrule_a_move_made_elsewhere(memories, job, other):
    send(memories, other)
    memories.update([job], category=HEALTH)
    other.categories.rename("Work", "Job")
    send(other, memories)
    assert (memories.get(job).category, seen(memories)) == (HEALTH, [])


def test_never_store_follows_a_rename_on_another_device(memories, other):
    memories.categories.edit(HEALTH, never_store=True)
    other.categories.rename(HEALTH, "Body")
    send(other, memories)
    assert "Body" in memories.as_assistant("Cursor").remember("I take insulin for my diabetes").reason
    assert not memories.count()


def test_edits_and_requests_keep_to_the_category_after_names_are_swapped(memories, job):
    memories.categories.rename("Work", "Job")
    memories.categories.rename(HEALTH, "Work")
    memories.categories.rename("Job", HEALTH)
    written = memories.remember("I work at Initech as a tester", category=HEALTH, space="side").memory.id
    grant = memories.grants.get("Cursor")
    memories.grants.set("Cursor", None)  # Or the edit could file it more privately.
    memories.edit(written, "I work at Initech as a senior tester")
    memories.grants.set("Cursor", grant)
    memories.as_assistant("Claude").update([job], category="Work")
    (request,) = memories.inbox.items()
    assert request.proposal == "Set its category to Work"
    memories.inbox.decline([request.id])
    assert seen(memories) == sorted([job, written])


def test_a_partial_export_holds_the_names_of_its_own_categories(memories, job, other, tmp_path):
    memories.categories.rename("Work", "Job")
    memories.categories.rename(HEALTH, "Fertility")
    memories.export(path := tmp_path / "job.jsonl", only=Filter(categories=["Job"]))
    other.import_file(path)
    assert other.get(job).category == "Job"
    assert "Fertility" not in path.read_text(encoding="utf-8")


NAMES = st.sampled_from(["Work", "work", "Work (other)", "Job", HEALTH])
STEPS = st.tuples(st.integers(0, 1), st.sampled_from(["rename", "add", "remove"]), NAMES, NAMES)


@settings(max_examples=40)
@given(st.lists(STEPS, max_size=10), st.randoms())
def test_no_renames_in_any_order_widen_a_grant(tmp_path_factory, steps, random):
    def add(device, category):
        draft = device.caller.draft()
        draft.add(memory := Memory(new_id(), "A fact", now(), now(), category=category))
        draft.commit()
        return memory.id

    folder = tmp_path_factory.mktemp("renames")
    with Memories.open(folder / "a") as a, Memories.open(folder / "b") as b, Memories.open(folder / "c") as c:
        c.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
        job, _ = add(c, "Work"), add(c, HEALTH)
        for which, verb, name, new_name in steps:
            device = (a, b)[which]
            with suppress(InvalidInputError, NotFoundError):
                done = getattr(device.categories, verb)(*[name, new_name][: 1 + (verb == "rename")])
                assert done is None or done in device.categories.list()
        changes = [change for device in (a, b) for _, change in device.log.read()]
        random.shuffle(changes)
        for change in changes:
            c.log.receive([change])
            assert seen(c) in ([job], [])
        assert checks.tables_unlike_the_log(c.parts.db) == []
