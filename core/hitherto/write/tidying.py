"""Finds duplicates and conflicts that are already in the store. It only asks: the inbox has the answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hitherto.errors import CancelledError
from hitherto.model import Filter, Memory, Progress, Rank, Relation, no_progress
from hitherto.read.phrases import counted
from hitherto.store import housekeeping, terms
from hitherto.store.changes import new_id
from hitherto.write.closeness import closeness
from hitherto.write.decision import Candidate, decide
from hitherto.write.linker import may_merge

if TYPE_CHECKING:
    from hitherto.memories import Memories

MOST_PROPOSED = 100  # In one run: more than that would bury the inbox.
_DUPLICATE, _CONFLICT = "duplicate", "tidying"  # Keys of `REASONS`.
_DONE_UP_TO = "tidied"
_NEIGHBOURS = 6
_NEAR = 0.1
# Of the pairs in a whole store, most that are further apart than this and seem to conflict do not.
_CLOSE_CONFLICT = 0.4
_CLOSE_DETAIL = 0.6
_SAVED_EVERY = 200


@dataclass(frozen=True, slots=True)
class TidyReport:
    checked: int
    duplicates: int
    conflicts: int
    left: int  # For the next run.
    cancelled: bool
    action: str  # Undoing it withdraws the questions.

    @property
    def summary(self) -> str:
        if not self.checked and not self.left and not self.cancelled:
            return "Nothing has changed since the last tidying."
        kinds = {"possible duplicate": self.duplicates, "possible conflict": self.conflicts}
        asked = " and ".join(counted(count, kind) for kind, count in kinds.items() if count)
        found = f"the inbox asks about {asked}" if asked else "there is nothing to ask"
        left = f" Tidy again for the other {self.left:,}." if self.left else ""
        return f"Checked {counted(self.checked, 'memory', 'memories')}: {found}.{left}"


class Tidying:
    def __init__(self, memories: Memories) -> None:
        memories.caller.require_person("tidy")
        self._memories = memories
        self._reader = memories.caller.reader
        self._db = memories.parts.db

    def run(self, progress: Progress = no_progress, *, again: bool = False) -> TidyReport:
        """Checks what has arrived or changed since the last run; with `again`, everything."""
        action = new_id()
        found: Counter[str] = Counter()
        checked, cancelled = 0, False
        queue: list[tuple[int, str, dict[str, float]]] = []
        try:
            self._embed_the_rest(progress)
            done = "" if again else self._memories.settings.local(_DONE_UP_TO, "")
            queue = self._queue(housekeeping.seq_of(self._db, done), lambda: progress(0, 0))
            for seq, memory_id, neighbours in queue:
                if found.total() >= MOST_PROPOSED:
                    break
                found.update(self._check(memory_id, neighbours, action))
                checked += 1
                if checked % _SAVED_EVERY == 0:
                    self._note_done(seq)
                progress(checked, len(queue))
        except CancelledError:
            cancelled = True
        if checked:
            self._note_done(queue[checked - 1][0])
        return TidyReport(
            checked, found[_DUPLICATE], found[_CONFLICT], len(queue) - checked, cancelled, action
        )

    def _note_done(self, seq: int) -> None:
        self._memories.settings.set_local(_DONE_UP_TO, housekeeping.bookmark(self._db, seq))

    def _embed_the_rest(self, progress: Progress) -> None:
        if self._memories.backlog():
            self._memories.embedder.load()  # Without a model it raises, where catching up stops quietly.
            self._memories.catch_up(progress)

    def _queue(self, after: int, tick: Callable[[], None]) -> list[tuple[int, str, dict[str, float]]]:
        """Each (seq, fact, neighbours) in order of change. A pair comes up with the later of its two."""
        import numpy as np

        from hitherto.write.neighbours import nearest_earlier

        changed = housekeeping.changed_after(self._db, after)
        queue = []
        for space in self._reader.count_by("space", Filter(ids=changed.keys())):
            stored = housekeeping.with_vectors(self._reader, Filter(spaces=[space]))
            stored.sort(key=lambda row: changed.get(row[0], 0))
            if not stored:
                continue
            ids = [memory_id for memory_id, _ in stored]
            rows = np.frombuffer(b"".join(vector for _, vector in stored), np.int8).reshape(len(ids), -1)
            first = sum(memory_id not in changed for memory_id in ids)
            for index, near in nearest_earlier(rows, first, _NEIGHBOURS, _NEAR, tick).items():
                queue.append((changed[ids[index]], ids[index], {ids[other]: near[other] for other in near}))
        return sorted(queue, key=lambda entry: entry[0])

    def _check(self, memory_id: str, neighbours: dict[str, float], action: str) -> list[str]:
        """The reasons of the questions that it raised."""
        facts = self._reader.by_id([memory_id, *neighbours], Filter())
        memory = facts.pop(memory_id, None)
        if memory is None:
            return []
        others = [other for other in facts.values() if other.chain != memory.chain]
        asked = []
        for other, reason in self._doubts(
            memory, [Candidate(other, neighbours[other.id]) for other in others]
        ):
            with self._db.writing():
                if self._may_ask(memory, other, reason):
                    draft = self._memories.caller.draft(action)
                    draft.link(other.id, memory.id, Relation.PROPOSED, reason, Rank.JUDGE)
                    draft.commit()
                    asked.append(reason)
        return asked

    def _doubts(self, memory: Memory, candidates: list[Candidate]) -> list[tuple[Memory, str]]:
        """Only the embedded judge is asked: a whole store is not sent to an LLM."""
        digest = terms.digest(memory.text)
        for twin in (candidate.memory for candidate in candidates):
            if terms.digest(twin.text) == digest and twin.event_at == memory.event_at:
                return [(twin, _DUPLICATE)]
        judge = self._memories.parts.judge
        earlier = [candidate for candidate in candidates if candidate.memory.stamp < memory.stamp]
        verdicts = [(verdict.memory, verdict) for verdict in decide(memory, earlier, judge)]
        for later in candidates:
            if later.memory.stamp > memory.stamp:
                reverse = decide(later.memory, [Candidate(memory, later.similarity)], judge)
                verdicts += [(later.memory, verdict) for verdict in reverse]
        similarity = {candidate.memory.id: candidate.similarity for candidate in candidates}
        # Merging keeps the older text, so a fuller statement has to replace it instead.
        return [
            (other, _DUPLICATE if verdict.relation is Relation.SAME else _CONFLICT)
            for other, verdict in verdicts
            if _is_worth_asking(memory, other, verdict.relation, similarity[other.id])
        ]

    def _may_ask(self, memory: Memory, other: Memory, reason: str) -> bool:
        standing = self._reader.by_id([memory.id, other.id], Filter(spaces=[memory.space]))
        return (
            len(standing) == 2
            and not housekeeping.ever_linked(self._db, memory.id, other.id)
            and (reason != _DUPLICATE or may_merge(self._reader, memory, other))
        )


def _is_worth_asking(one: Memory, other: Memory, relation: Relation, similarity: float) -> bool:
    near = closeness(one, other, similarity)
    if relation is not Relation.REFINES:
        return relation is Relation.SAME or near >= _CLOSE_CONFLICT
    # The judge takes the later to arrive for the fuller one, and a yes keeps the later to be said.
    first, last = sorted((one, other), key=lambda memory: memory.stamp)
    return near >= _CLOSE_DETAIL and first.written_at <= last.written_at
