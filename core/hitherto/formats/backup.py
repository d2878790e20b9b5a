"""Hitherto's own lossless format: the change log, one change a line, between a header and a count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from hitherto.collector import collector_paused
from hitherto.errors import InvalidInputError
from hitherto.formats import files, jsonstream
from hitherto.formats.records import Unreadable
from hitherto.formats.report import Candidate, ImportReport, Preview, Tally
from hitherto.model import EVERYTHING, READABLE, Progress, State, Statement
from hitherto.store import imports
from hitherto.store.changes import Change, owner_of, pair_target, tells_of_erase
from hitherto.store.rows import to_json
from hitherto.times import now

if TYPE_CHECKING:
    from hitherto.memories import Memories

NAME = "Hitherto"
VERSION = 1
CHANGES_AT_ONCE = 10_000
HEADER = re.compile(r'\{[^{}]*"format"\s*:\s*"hitherto"')


def write(changes: Iterable[Change], stream: IO[str]) -> None:
    count = 0
    stream.write(_line({"format": "hitherto", "version": VERSION}))
    for change in changes:
        stream.write(_line(change))
        count += 1
    stream.write(_line({"changes": count}))


def _line(value: object) -> str:
    text = to_json(value)
    if "\x7f" in text or not text.isascii():
        # Some tools end a line at these, although JSON allows them in a string.
        text = re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)
    return text + "\n"


def memory_ids(change: Change) -> list[str]:
    """The memories that a change is about: one, or the two of a link."""
    return owner_of(change["target"]).split(":")


def is_backup(member: files.Member) -> bool:
    try:
        return bool(HEADER.match(files.decode_head(member.head())))
    except (InvalidInputError, *files.READ_ERRORS):
        return False  # Reported when it is read.


def among(members: Sequence[files.Member]) -> files.Member | None:
    """The backup, if a path holds that and nothing else."""
    return members[0] if len(members) == 1 and is_backup(members[0]) else None


def _batches(file: files.Member, unreadable: Tally, progress: Progress) -> Iterator[list[Change]]:
    changes = _changes(file, unreadable, progress)
    while batch := list(islice(changes, CHANGES_AT_ONCE)):
        yield batch


def _changes(file: files.Member, unreadable: Tally, progress: Progress) -> Iterator[Change]:
    from hitherto.store.change_schema import checked_change

    count, promised = 0, None
    try:
        with closing(files.chunks(file, lambda read: progress(min(read, file.size), file.size))) as chunks:
            for where, value in jsonstream.values(chunks):
                if isinstance(value, dict) and value.get("format") == "hitherto":
                    _check_version(value.get("version"), file)
                elif isinstance(value, dict) and isinstance(value.get("changes"), int):
                    promised = (promised or 0) + value["changes"]
                elif isinstance(value, Unreadable):
                    count += 1
                    unreadable.add(value.reason, f"{file.path}, {where}")
                else:
                    count += 1
                    try:
                        yield checked_change(value)
                    except InvalidInputError as error:
                        unreadable.add(error.cause, f"{file.path}, {where}")
    except files.READ_ERRORS as error:
        raise files.damaged(file, error) from None
    if promised is None or count < promised:
        unreadable.add("The backup is incomplete, so a replaced fact may show as current.", str(file.path))


def _check_version(version: Any, file: files.Member) -> None:
    if version != VERSION:
        raise InvalidInputError(
            f"{file.path} is in version {str(version)[:20]} of the format, which is unknown here.",
            "Update Hitherto.",
        )


@collector_paused()
def preview(
    memories: "Memories", path: Path | files.Pasted, file: files.Member, progress: Progress
) -> Preview:
    found = Preview(path, is_backup=True, formats=[NAME])
    erased_here = memories.log.erased_targets()
    lost = erased_here | imports.undone_adds(memories.log.db)
    erased_there: set[str] = set()
    new: dict[str, Candidate] = {}
    gone: dict[str, Candidate] = {}
    for batch in _batches(file, found.unreadable, progress):
        held = {change["id"] for change in memories.log.get([change["id"] for change in batch])}
        for change in batch:
            target, body = change["target"], change["body"]
            found.changes += change["id"] not in held
            if tells_of_erase(change):
                erased_there.add(target)
            elif change["kind"] == "add":
                statement = Statement(
                    body["text"], datetime.fromisoformat(body["written_at"]), space=body["space"]
                )
                if target not in lost and change["id"] not in held:
                    new[target] = Candidate(statement, NAME)
                elif target not in lost or memories.log.of_owners([_heir(target, lost)]):
                    found.known += 1
                else:
                    (gone if target in erased_here else new)[target] = Candidate(statement, NAME)
    found.new = [candidate for target, candidate in new.items() if target not in erased_there]
    found.new.sort(key=lambda each: each.statement.written_at or now())
    found.erased = [candidate for target, candidate in gone.items() if target not in erased_there]
    found.erases = memories.count(replace(EVERYTHING, ids=erased_there - erased_here))
    return found


@collector_paused()
def restore(
    memories: "Memories", found: Preview, report: ImportReport, restore_erased: bool, progress: Progress
) -> None:
    erased = memories.log.erased_targets()
    lost = erased | imports.undone_adds(memories.log.db)
    returning = lost if restore_erased else lost - erased
    heirs: dict[str, str] = {}
    touched: list[Change] = []
    added: list[str] = []
    with ExitStack() as stack:
        if not (file := among(files.members(found.path, stack))):
            raise InvalidInputError(f"{found.path} has changed since its preview.", "Import it again.")
        try:
            for batch in _batches(file, Tally(), progress):
                new = _receive(memories, batch, report.action)
                added += [c["target"] for c in new if c["kind"] == "add" and c["target"] not in erased]
                for change in batch:
                    if not returning.isdisjoint(memory_ids(change)):
                        touched.append(change)
                        if change["kind"] == "add" and "text" in change["body"]:
                            heirs[change["target"]] = _heir(change["target"], lost)
            if heirs:
                new = _receive(memories, list(_under_new_ids(memories, touched, heirs)), report.action)
                added += [change["target"] for change in new if change["kind"] == "add"]
        finally:
            readable = replace(EVERYTHING, states=READABLE, ids=added)
            report.added = memories.count(readable)
            report.pending = memories.count(replace(readable, states=(State.PENDING,)))
    report.changes, report.erases = found.changes, found.erases
    if restore_erased:
        report.restored, report.erased = report.erased, 0


def _receive(memories: "Memories", changes: list[Change], action: str) -> list[Change]:
    held = {change["id"] for change in memories.log.get([change["id"] for change in changes])}
    new = [change for change in changes if change["id"] not in held]
    imports.note(memories.log.db, action, (change["id"] for change in new))
    memories.log.receive(changes)
    return new


def _heir(memory_id: str, lost: set[str]) -> str:
    """An erased id stays erased. Its heir's id follows from it, so that restoring twice adds nothing."""
    while memory_id in lost:
        memory_id = _derived(memory_id)
    return memory_id


def _derived(*parts: str) -> str:
    return sha256(" ".join(("restored", *parts)).encode()).hexdigest()[:16]


def _under_new_ids(memories: "Memories", changes: list[Change], heirs: dict[str, str]) -> Iterator[Change]:
    # What replaced a memory after the backup was made replaces its heir too.
    links = (change for _, change in memories.log.read() if ":" in change["target"])
    imported = imports.change_ids(memories.log.db)
    later = [c for c in links if c["kind"] != "undo" or c["body"]["change"] not in imported]
    for change in (*changes, *later):
        old = memory_ids(change)
        new = [heirs.get(each, each) for each in old]
        if new == old or tells_of_erase(change):
            continue
        target = pair_target(*new) if len(new) == 2 else change["target"].replace(old[0], new[0])
        body = dict(change["body"])
        if change["kind"] == "edit":
            body["parents"] = [_derived(parent, *sorted(new)) for parent in body["parents"]]
        elif change["kind"] == "undo":
            body["change"] = _derived(body["change"], *sorted(new))
        yield {**change, "id": _derived(change["id"], *sorted(new)), "target": target, "body": body}
