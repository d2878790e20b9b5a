"""Work that waited for a model: embedding, and judging what was stored or synced unjudged."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from hitherto.caller import Parts
from hitherto.errors import StoreError
from hitherto.model import Author, Memory, Progress, Rank, Status, no_progress
from hitherto.store import unjudged, vectors
from hitherto.store.draft import Draft
from hitherto.store.links import links_of
from hitherto.store.reader import Reader
from hitherto.write.candidates import find_candidates
from hitherto.write.decision import Candidate, Verdict
from hitherto.write.lexicon import with_kinds
from hitherto.write.linker import Linker
from hitherto.write.writer import Decide

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_BATCH = 128
_FEW_TO_EMBED = 512
_FEW_TO_JUDGE = 32
_JUDGE = Author(Rank.JUDGE)


class CatchUp:
    """Each step is saved as it ends, so it can stop at any point and go on later."""

    def __init__(self, parts: Parts, decide: Decide) -> None:
        self._parts = parts
        self._db = parts.db
        self._all = Reader(parts.db)
        self._decide = decide

    def run_if_small(self) -> None:
        """Before a read or write, so that a process without `Upkeep` knows what has just arrived."""
        unembedded = vectors.count_missing(self._db, _FEW_TO_EMBED + 1)
        waiting = unjudged.count(self._db, _FEW_TO_JUDGE + 1)
        if (unembedded or waiting) and unembedded <= _FEW_TO_EMBED and waiting <= _FEW_TO_JUDGE:
            with suppress(StoreError):  # A full disk must not stop recall.
                self.run()

    def run(self, progress: Progress = no_progress) -> None:
        """Stops quietly when there is no model; `Embedder.problem` says why."""
        done, total = 0, self._parts.backlog()
        while embedded := self.embed(_BATCH):
            done += embedded
            progress(done, max(done, total))
        while not vectors.count_missing(self._db, 1) and (waiting := unjudged.waiting(self._db, _BATCH)):
            for memory_id, only_unmet in waiting:
                # Undoing the write or approval that waited must also undo what came of it.
                action = None if only_unmet else unjudged.cause(self._db, memory_id)
                self.judge(memory_id, Draft(self._parts.log, _JUDGE, action), only_unmet=only_unmet)
                done += 1
                progress(done, max(done, total))

    def embed(self, most: int) -> int:
        missing = vectors.missing(self._db, most)
        embedder = self._parts.embedder
        model = embedder.name
        rows = embedder.try_embed([with_kinds(text) for _, text in missing])
        if rows is None:
            return 0
        with self._db.writing():
            if model == embedder.name:
                vectors.save(self._db, [(*memory, row) for memory, row in zip(missing, rows, strict=True)])
        return len(missing)

    def judge(self, memory_id: str, draft: Draft, *, only_unmet: bool = False) -> None:
        """Leaves it waiting if it has no vector yet, or if its candidates change meanwhile."""
        with self._db.reading():
            state = self._state()
            memory = self._all.get(memory_id)
            vector = vectors.load(self._db, [memory_id]).get(memory_id)
            candidates = self._candidates(memory, vector, only_unmet)
        if vector is None and vectors.count_missing(self._db, 1) and not memory.erased:
            return
        verdicts = self._verdicts(memory, candidates)
        with self._db.writing():
            if state == self._state() or (
                memory == self._all.get(memory_id)
                and candidates == self._candidates(memory, vector, only_unmet)
            ):
                linker = Linker(draft)
                if only_unmet:
                    linker.revive_if_said_apart(memory)
                linker.apply(memory, verdicts)
                # While any memory lacks its vector, the one that this replaces may have been missed.
                if not vectors.count_missing(self._db, 1):
                    unjudged.remove(self._db, memory_id)

    def _state(self) -> tuple[int, int]:
        """While it stays the same, so do the candidates."""
        return self._parts.log.last_seq(), vectors.count_missing(self._db, 1)

    def _candidates(self, memory: Memory, vector: Vector | None, only_unmet: bool) -> list[Candidate]:
        if vector is None or memory.status is not Status.APPROVED or memory.merged_into:
            return []
        candidates = find_candidates(self._all, memory, vector, self._parts.embedder)
        ids = {c.memory.id for c in candidates if c.memory.status is Status.APPROVED}
        if only_unmet:
            ids = unjudged.unmet(self._db, memory.id, ids)
        # A later one that waits too will meet this one in its own turn.
        ids -= unjudged.among(self._db, [c.memory.id for c in candidates if c.memory.stamp > memory.stamp])
        ids -= {end for link in links_of(self._db, [memory.id]) for end in (link.a, link.b)}
        return [candidate for candidate in candidates if candidate.memory.id in ids]

    def _verdicts(self, memory: Memory, candidates: list[Candidate]) -> list[Verdict]:
        """A merge hides the memory that was added later, so that one must be judged as the new one."""
        earlier = [candidate for candidate in candidates if candidate.memory.stamp < memory.stamp]
        verdicts = self._decide(memory, earlier) if earlier else []
        for later in candidates:
            if later not in earlier:
                reverse = self._decide(later.memory, [Candidate(memory, later.similarity)])
                verdicts += [Verdict(later.memory, verdict.relation, verdict.reason) for verdict in reverse]
        return verdicts
