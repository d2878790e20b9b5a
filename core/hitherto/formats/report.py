"""What an import would do, and what it did."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from hitherto.formats.files import Pasted
from hitherto.formats.ledger import Ledger
from hitherto.model import Statement

PLACES_KEPT = 3


@dataclass(slots=True)
class Reason:
    reason: str
    count: int = 0
    places: list[str] = field(default_factory=list)  # The first few, such as "notes.csv, line 4".


@dataclass(slots=True)
class Tally:
    """Things left out, grouped by why."""

    count: int = 0
    _reasons: dict[str, Reason] = field(default_factory=dict)

    def add(self, reason: str, where: str = "") -> None:
        entry = self._reasons.setdefault(reason, Reason(reason))
        self.count += 1
        entry.count += 1
        if where and where not in entry.places and len(entry.places) < PLACES_KEPT:
            entry.places.append(where)

    def __iter__(self) -> Iterator[Reason]:
        return iter(sorted(self._reasons.values(), key=lambda entry: -entry.count))


@dataclass(frozen=True, slots=True)
class Candidate:
    statement: Statement
    format: str
    from_chat: bool = False  # It waits in the inbox unless the import is approved.


@dataclass(slots=True)
class Preview:
    path: Path | Pasted
    verbatim: bool = False
    is_backup: bool = False
    formats: list[str] = field(default_factory=list)
    messages: int = 0  # The user's own messages that were read.
    new: list[Candidate] = field(default_factory=list)  # Oldest first.
    known: int = 0  # Already in the store.
    waiting: list[str] = field(default_factory=list)  # Of those, the ids that an import left in the inbox.
    erased: list[Candidate] = field(default_factory=list)  # Erased here since; left out unless asked for.
    changes: int = 0  # A backup's changes that this store lacks.
    erases: int = 0  # Memories held here that those changes erase.
    skipped: Tally = field(default_factory=Tally)
    refused: Tally = field(default_factory=Tally)
    unreadable: Tally = field(default_factory=Tally)
    ledger: Ledger = field(default_factory=Ledger, compare=False, repr=False)

    @property
    def span(self) -> tuple[datetime, datetime] | None:
        dates = [each.statement.written_at for each in self.new if each.statement.written_at]
        return (min(dates), max(dates)) if dates else None


@dataclass(slots=True)
class ImportReport:
    action: str  # `Memories.undo` takes it.
    formats: list[str]
    added: int = 0  # New memories, with those that are pending and those that replaced another.
    pending: int = 0
    merged: int = 0
    replaced: int = 0  # Memories that the import ended.
    approved: int = 0  # Left in the inbox by an earlier import.
    known: int = 0
    erased: int = 0
    restored: int = 0
    changes: int = 0
    erases: int = 0
    skipped: Tally = field(default_factory=Tally)
    refused: Tally = field(default_factory=Tally)
    unreadable: Tally = field(default_factory=Tally)
    cancelled: bool = False  # Importing the same path again goes on under the same action.

    @classmethod
    def starting(cls, action: str, preview: Preview) -> "ImportReport":
        return cls(
            action,
            preview.formats,
            known=preview.known,
            erased=len(preview.erased),
            skipped=preview.skipped,
            refused=deepcopy(preview.refused),
            unreadable=preview.unreadable,
        )
