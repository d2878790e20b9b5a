"""From the judge's scores to what happens to the memories that a new statement meets.

Hiding a true fact is the worst error, and a question is cheap: every doubt lowers a verdict to a question.
"""

from dataclasses import dataclass

from hitherto.model import Memory, Relation
from hitherto.models.judge import Judge, Scores
from hitherto.times import local_day
from hitherto.write.closeness import closeness, reach_of
from hitherto.write.lexicon import with_kinds
from hitherto.write.ordering import old_and_new
from hitherto.write.owner import Evidence, OwnerName, as_user
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope, compare_scopes
from hitherto.write.wording import are_twins, covers, wording, words_lost

MERGE = 0.8
MERGE_ANY_WORDS = 0.97
MOST_LOST_IN_MERGE = 3
MOST_LOST_IN_REFINING = 2
REPLACE = 0.7
REPLACE_DISTANT = 0.9
CLOSE = 0.4
REPLACE_UNCLEAR = 0.95
REPLACE_ANOTHER = 0.95
ASK = 0.3
_MOST_ASKED = 2


@dataclass(frozen=True, slots=True)
class Candidate:
    memory: Memory
    similarity: float
    owner: OwnerName | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    memory: Memory
    relation: Relation
    reason: str  # A key of `REASONS`.


@dataclass(frozen=True, slots=True)
class _Pair:
    old: Memory
    new: Memory
    old_text: str  # As the judge reads them.
    new_text: str
    closeness: float
    scope: Scope
    owner: Evidence | None  # Where only one of the two uses the owner's name.


def decide(new: Memory, candidates: list[Candidate], judge: Judge) -> list[Verdict]:
    """One SAME, or one REFINES, or any REPLACES and PROPOSED. Empty: just add it."""
    if not can_judge(new.text):
        return []
    changes: list[tuple[float, _Pair]] = []
    merge = None
    for pair in _shortlist(new, candidates):
        scores = _compare(pair, judge)
        if (verdict := _merge(pair, scores)) and merge is None:
            merge = verdict
        elif (chance := _chance_of_change(pair, scores)) >= ASK:
            changes.append((chance, pair))
    verdicts = _changes(changes)
    replaces = any(verdict.relation is Relation.REPLACES for verdict in verdicts)
    return [merge] if merge and not replaces else verdicts


def _shortlist(new: Memory, candidates: list[Candidate]) -> list[_Pair]:
    reach = reach_of(new)
    scored = [(closeness(new, each.memory, each.similarity, each.owner), each) for each in candidates]
    pairs: list[_Pair] = []
    for near, candidate in sorted(scored, key=lambda each: -each[0]):
        floor = max(reach.least, pairs[0].closeness - reach.behind_best) if pairs else reach.least
        if near < floor or len(pairs) == reach.most:
            break
        pair = _pair(new, candidate, near)
        if pair.scope is not Scope.DIFFERENT and can_judge(pair.old.text):
            pairs.append(pair)
    return pairs


def _pair(new: Memory, candidate: Candidate, near: float) -> _Pair:
    old, owner = candidate.memory, candidate.owner
    texts, subjects = [old.text, new.text], [old.subject, new.subject]
    evidence = None
    if owner and all(memory.topic != "name" for memory in (old, new)):
        texts = [as_user(text, owner.name) for text in texts]
        subjects = ["" if subject.split()[:1] == [owner.name] else subject for subject in subjects]
        evidence = owner.evidence if (texts[0] == old.text) != (texts[1] == new.text) else None
    scope = compare_scopes(wording(texts[0]), subjects[0], wording(texts[1]), subjects[1])
    return _Pair(old, new, texts[0], texts[1], near, scope, evidence)


def _compare(pair: _Pair, judge: Judge) -> Scores:
    old, new = with_kinds(pair.old_text), with_kinds(pair.new_text)
    ordered = old_and_new(pair.new, pair.old)
    if ordered is None or ordered[1] is pair.new:
        return judge.compare(old, new)
    # From an old chat. A merge is read in the order of storing; a conflict shows in either order.
    scores = judge.compare(old, new)
    return scores._replace(replaces=max(scores.replaces, judge.compare(new, old).replaces))


def _merge(pair: _Pair, scores: Scores) -> Verdict | None:
    days = {local_day(memory.event_at) for memory in (pair.old, pair.new) if memory.event_at}
    if scores.same + scores.refines < MERGE or len(days) > 1 or pair.owner is Evidence.ONE_NOTE:
        return None
    old, new = wording(pair.old_text), wording(pair.new_text)
    loses_little = words_lost(old, new) <= MOST_LOST_IN_MERGE or scores.same >= MERGE_ANY_WORDS
    if scores.same >= scores.refines and loses_little and covers(old, new):
        return Verdict(pair.old, Relation.SAME, "judge_same")
    says_more = scores.refines > scores.same or len(new.words) >= len(old.words)
    if says_more and words_lost(new, old) <= MOST_LOST_IN_REFINING and covers(new, old):
        return Verdict(pair.old, Relation.REFINES, "judge_detail")
    return None


def _chance_of_change(pair: _Pair, scores: Scores) -> float:
    """Near twins that cannot merge ("Reed" and "Reid", or two names swapped) are at least asked about."""
    old, new = wording(pair.old_text), wording(pair.new_text)
    alike = scores.same + scores.refines >= MERGE or old.lowers == new.lowers
    return (
        max(scores.replaces, ASK)
        if alike and are_twins(old, new) and not covers(old, new)
        else scores.replaces
    )


def _changes(changes: list[tuple[float, _Pair]]) -> list[Verdict]:
    replaced: list[Verdict] = []
    asked: list[Verdict] = []
    for chance, pair in sorted(changes, key=lambda each: -each[0] - each[1].closeness / 2):
        if chance >= _needed(pair, another=bool(replaced)):
            replaced.append(Verdict(pair.old, Relation.REPLACES, "judge_changed"))
        elif not replaced or chance >= REPLACE:
            asked.append(Verdict(pair.old, Relation.PROPOSED, "judge_unsure"))
    return replaced + asked[:_MOST_ASKED]


def _needed(pair: _Pair, *, another: bool) -> float:
    if pair.owner is Evidence.ONE_NOTE or (another and pair.owner is Evidence.NOTES):
        return 2
    return max(
        REPLACE if pair.closeness >= CLOSE else REPLACE_DISTANT,
        REPLACE_UNCLEAR * (pair.scope is Scope.UNCLEAR),
        REPLACE_ANOTHER * another,
    )
