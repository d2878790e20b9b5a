"""From the judge's scores to what happens to the memories that a new statement meets."""

from dataclasses import dataclass

from hitherto.model import Memory, Relation
from hitherto.models.judge import Judge
from hitherto.write.lexicon import with_kinds
from hitherto.write.policy import can_judge


@dataclass(frozen=True, slots=True)
class Candidate:
    memory: Memory
    similarity: float


@dataclass(frozen=True, slots=True)
class Verdict:
    memory: Memory
    relation: Relation
    reason: str  # A key of `REASONS`.


def decide(new: Memory, candidates: list[Candidate], judge: Judge) -> list[Verdict]:
    """One SAME, or one REFINES, or any REPLACES and PROPOSED. Empty: just add it."""
    if not can_judge(new.text):
        return []

    def closeness(candidate: Candidate) -> float:
        return candidate.similarity + 0.2 * bool(set(candidate.memory.kinds) & set(new.kinds))

    verdicts = []
    for candidate in sorted(candidates, key=closeness, reverse=True)[:4]:
        old = candidate.memory
        if closeness(candidate) < 0.3 or not can_judge(old.text):
            continue
        earlier, later = sorted((old, new), key=lambda memory: (memory.valid_from, memory.written_at))
        scores = judge.compare(with_kinds(earlier.text), with_kinds(later.text))
        if scores.same > 0.8:
            return [Verdict(old, Relation.SAME, "judge_same")]
        if scores.refines > 0.8 and later is new:
            return [Verdict(old, Relation.REFINES, "judge_detail")]
        if scores.replaces > 0.85:
            return [Verdict(old, Relation.REPLACES, "judge_changed")]
        if scores.replaces > 0.3:
            verdicts.append(Verdict(old, Relation.PROPOSED, "judge_unsure"))
    return verdicts
