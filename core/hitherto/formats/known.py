"""What the store has been told before. It is read from the log, so edits and sync do not blur it."""

from array import array
from collections import defaultdict
from datetime import datetime, time
from functools import cached_property
from typing import TYPE_CHECKING

from hitherto.formats.erased_lines import ErasedLines
from hitherto.model import DEFAULT_SPACE, IMPORT_SUFFIX, Filter, State, Statement
from hitherto.store.terms import digest
from hitherto.times import to_local

if TYPE_CHECKING:
    from hitherto.memories import Memories


class Known:
    def __init__(self, memories: "Memories") -> None:
        # Hashes and joined ids, since these span the store: tuples and lists took three times the memory.
        self._ids: dict[int, str] = defaultdict(str)
        self._imported: set[str] = set()
        self._erased_at: set[datetime] = set()
        retracted = memories.find(Filter(states=(State.RETRACTED,), wordings=True))
        undone = {memory.id for memory in retracted if memory.undone}
        # What the owner once retracted waits for their own word, not for a blanket approval.
        denied = {digest(memory.text) for memory in retracted if not memory.undone}
        pending = memories.find(Filter(states=(State.PENDING,)))
        self._pending = {memory.id for memory in pending if digest(memory.text) not in denied}
        self._tellings = array("q")  # The hash of each change that says a memory, then of what and when.
        self._taken_back: set[int] = set()
        erased = memories.log.erased_targets()
        in_order: list[tuple[str, int, str]] = []
        erased_at: dict[str, datetime] = {}
        for _, change in memories.log.read():
            kind, target, body = change["kind"], change["target"], change["body"]
            by_import = change["author"].endswith(IMPORT_SUFFIX)
            if kind == "undo":
                self._taken_back.add(hash(body["change"]))
            elif kind in {"add", "said"} and target not in undone:
                at = datetime.fromisoformat(body["written_at" if kind == "add" else "at"])
                self._tellings.extend((hash(change["id"]), hash((target, at))))
                if by_import and target in erased:
                    self._erased_at.add(at)
                if by_import and erased and kind == "add":
                    in_order.append((change["action"], change["stamp"], target))
                    if target in erased:
                        erased_at[target] = at
                if kind == "add" and "text" in body:
                    self._ids[hash((body["space"], digest(body["text"])))] += f" {target}"
                    if by_import:
                        self._imported.add(target)
        self.erased_lines = ErasedLines(in_order if erased_at else [], erased_at)

    @cached_property
    def _said(self) -> set[int]:
        each = iter(self._tellings)
        return {said for change, said in zip(each, each, strict=True) if change not in self._taken_back}

    def find(self, statement: Statement, *, dated: bool) -> str | None:
        """The memory that already holds it. The same words on another date are news, as in "back to Vim"."""
        ids = self._ids.get(hash((statement.space or DEFAULT_SPACE, digest(statement.text))), "").split()
        return next(
            (each for each in ids if not dated or hash((each, statement.written_at)) in self._said), None
        )

    def holds(self, statement: Statement) -> bool:
        return self.find(statement, dated=True) is not None

    def is_waiting(self, memory_id: str) -> bool:
        return memory_id in self._pending and memory_id in self._imported

    def was_erased(self, said_at: datetime) -> bool:
        """An erase leaves only dates. An exact time tells which message it was; a bare day does not."""
        return said_at in self._erased_at and time.min not in (said_at.time(), to_local(said_at).time())
