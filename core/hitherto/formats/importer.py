"""The second half of an import: write what a preview found, as one action."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from hitherto.errors import CancelledError
from hitherto.formats import backup
from hitherto.formats.report import Candidate, ImportReport, Preview
from hitherto.model import IMPORT_SUFFIX, Action, Author, Outcome, Progress, Rank, Relation, Statement
from hitherto.store.changes import new_id
from hitherto.times import now

if TYPE_CHECKING:
    from hitherto.memories import Memories

JUDGED_AT_ONCE = 64
VERBATIM_AT_ONCE = 512
_UNFINISHED = "import.unfinished"


def run(
    memories: "Memories", preview: Preview, *, approve: bool, restore_erased: bool, progress: Progress
) -> ImportReport:
    report = ImportReport.starting(_begin(memories, preview), preview)
    try:
        if preview.is_backup:
            backup.restore(memories, preview, report, restore_erased, progress)
        else:
            _write(memories, preview, report, approve, restore_erased, progress)
    except CancelledError:
        report.cancelled = True
    else:
        memories.settings.set_local(_UNFINISHED, None)
        preview.ledger.close(memories)
    return report


def _begin(memories: "Memories", preview: Preview) -> str:
    """An import that was cut short goes on under its old action, so that one undo takes back all of it."""
    source = preview.path.resolve() if isinstance(preview.path, Path) else preview.path.id
    path = str(source).encode(errors="replace").decode()
    unfinished = memories.settings.local(_UNFINISHED, {})
    resumed = unfinished.get("path") == path and (preview.known or preview.is_backup)
    action: str = unfinished["action"] if resumed else new_id()
    memories.settings.set_local(_UNFINISHED, {"path": path, "action": action})
    return action


def _write(
    memories: "Memories",
    preview: Preview,
    report: ImportReport,
    approve: bool,
    restore_erased: bool,
    progress: Progress,
) -> None:
    preview.ledger.save(memories)
    candidates = preview.new
    if restore_erased:
        candidates = sorted(
            [*candidates, *preview.erased], key=lambda each: each.statement.written_at or now()
        )
        report.restored, report.erased = report.erased, 0
    waiting = list(dict.fromkeys(preview.waiting)) if approve else []
    done, total = 0, len(waiting) + len(candidates)
    progress(done, total)
    for start in range(0, len(waiting), JUDGED_AT_ONCE):
        ids = waiting[start : start + JUDGED_AT_ONCE]
        memories.approve(ids, action=report.action)
        report.approved += len(ids)
        progress(done := done + len(ids), total)
    for batch in _batches(candidates, VERBATIM_AT_ONCE if preview.verbatim else JUDGED_AT_ONCE):
        view = memories.acting_as(Author(Rank.ASSISTANT, batch[0].format + IMPORT_SUFFIX))
        statements = [
            replace(each.statement, pending=True) if each.from_chat and not approve else each.statement
            for each in batch
        ]
        save = view.store_verbatim if preview.verbatim else view.remember_all
        for statement, outcome in zip(statements, save(statements, action=report.action), strict=True):
            _count(statement, _keeping_siblings(view, outcome, report.action), report)
        preview.ledger.note_stored(memories, statements)
        preview.ledger.save(memories)
        progress(done := done + len(batch), total)


def _batches(candidates: Sequence[Candidate], size: int) -> Iterator[list[Candidate]]:
    for _, group in groupby(candidates, key=lambda each: each.format):
        alike = list(group)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _keeping_siblings(view: "Memories", outcome: Outcome, action: str) -> Outcome:
    """Items under one heading are true together, although "Allergies: Nuts" reads like a new value."""
    if (new := outcome.memory) is None or ": " not in new.text:
        return outcome
    label = new.text[: new.text.index(": ") + 2]
    siblings = [
        old
        for old in (*outcome.replaced, *outcome.rivals)
        if old.written_at == new.written_at and old.text.startswith(label)
    ]
    for old in siblings:
        view.link(old.id, new.id, Relation.NONE, action)
    return replace(outcome, replaced=[old for old in outcome.replaced if old not in siblings])


def _count(statement: Statement, outcome: Outcome, report: ImportReport) -> None:
    if outcome.action is Action.REFUSED:
        report.refused.add(outcome.reason)
    elif outcome.action is Action.MERGED or (
        outcome.memory and outcome.memory.written_at != statement.written_at
    ):
        report.merged += 1
    else:
        report.added += 1
        report.pending += outcome.action is Action.PENDING
        report.replaced += len(outcome.replaced)
