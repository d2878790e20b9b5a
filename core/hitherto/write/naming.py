"""Writes the owner's merges and renames of people and things, as the marks of `read.aliases`."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from hitherto.caller import Caller
from hitherto.model import READABLE, Filter
from hitherto.read.aliases import Mark, read_mark
from hitherto.read.directory import Directory, Entry, Mentions
from hitherto.read.readings import key_of
from hitherto.store import names
from hitherto.store.changes import new_id

# Enough that a merge outlasts the erasing of some of its memories, and few enough for recall to read.
_MARKED_PER_NAME = 12


def join(caller: Caller, directory: Directory, entries: Sequence[Entry], shown_as: str) -> str:
    spellings = {key: name for entry in entries for key, name in entry.spellings.items()}
    spellings[key_of(shown_as)] = shown_as
    group = new_id()
    marks: dict[str, list[Mark]] = defaultdict(list)
    for key, name in spellings.items():
        carriers = _carriers(directory, key)
        if not carriers and name == shown_as:  # A new name goes when the memories that it is for go.
            carriers = _ids(directory, *(entry.memories for entry in entries))
        for memory_id in carriers:
            marks[memory_id].append(Mark(group, name, chosen=name == shown_as))
    return _write(caller, directory, spellings.keys(), marks)


def separate(caller: Caller, directory: Directory, entry: Entry) -> str:
    """A group of its own also keeps a first name from joining a full one."""
    marks: dict[str, list[Mark]] = defaultdict(list)
    for key, name in entry.spellings.items():
        mark = Mark(new_id(), name, chosen=True)
        for memory_id in [] if name.startswith("my ") else _ids(directory, directory.holding.get(key)):
            marks[memory_id].append(mark)
    return _write(caller, directory, entry.spellings.keys(), marks)


def _carriers(directory: Directory, key: str) -> list[str]:
    """The memories that hold this name or, if it is one that the owner gave, its mark."""
    marked = (
        memory_id
        for memory_id, marks in directory.marks.items()
        if any(key_of(read_mark(mark).name) == key for mark in marks)
    )
    return _ids(directory, directory.holding.get(key)) or list(marked)[:_MARKED_PER_NAME]


def _ids(directory: Directory, *mentions: Mentions | None) -> list[str]:
    return [row.id for each in mentions if each for row in directory.rows(each)][:_MARKED_PER_NAME]


def _write(caller: Caller, directory: Directory, keys: Collection[str], marks: dict[str, list[Mark]]) -> str:
    """In place of the marks that these names had."""
    caller.require_person("merge or rename")
    draft = caller.draft()
    with caller.parts.db.writing():
        stored = names.aliases(caller.reader, Filter(READABLE, directory.spaces, wordings=True))
        for memory_id in stored.keys() | marks.keys():
            before = stored.get(memory_id, ())
            kept = [mark for mark in before if key_of(read_mark(mark).name) not in keys]
            if len(kept) < len(before) or memory_id in marks:
                draft.set(memory_id, aliases=[*kept, *map(str, marks.get(memory_id, ()))])
        draft.commit()
    return draft.action
