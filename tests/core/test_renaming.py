import pytest

from hitherto import Memories, Statement
from hitherto.errors import CancelledError, ConflictError, NotFoundError
from hitherto.model import Grant
from hitherto.store import restore, snapshots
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
    renamed = memories.activity()[0].action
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
