"""A new statement beside each memory that it may concern, made ready for the judge."""

from dataclasses import dataclass

from hitherto.model import Memory
from hitherto.models.judge import Judge, Scores, from_log_odds
from hitherto.write.closeness import closeness
from hitherto.write.employment import with_employer_spelled_out
from hitherto.write.lexicon import with_kinds
from hitherto.write.ordering import old_and_new
from hitherto.write.owner import Evidence, OwnerName, as_user
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope, compare_scopes
from hitherto.write.wording import are_items_of_one_list, wording

_LONG_NOTE = 12  # Words.
_SURE_AT_NO_CLOSENESS = 2.2  # Log odds.
_MOST = 4
_MOST_UNCLEAR = 2
_LEAST_CLOSENESS = 0.1
_BEHIND_THE_CLOSEST = 0.15


@dataclass(frozen=True, slots=True)
class Candidate:
    memory: Memory
    similarity: float
    owner: OwnerName | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    old: Memory
    new: Memory
    old_text: str  # As the judge reads them.
    new_text: str
    closeness: float
    scope: Scope
    owner: Evidence | None  # Where only one of the two uses the owner's name.

    @property
    def are_long_notes(self) -> bool:
        """Which are more often two episodes than one change."""
        return all(len(wording(text).words) >= _LONG_NOTE for text in (self.old_text, self.new_text))

    @property
    def share_a_name(self) -> bool:
        return not (set(self.new.entities) - {self.new.subject}).isdisjoint(self.old.entities)

    def scores(self, judge: Judge) -> Scores:
        shared = frozenset(self.old.kinds) & frozenset(self.new.kinds)
        texts = map(with_employer_spelled_out, (self.old_text, self.new_text))
        old, new = (with_kinds(text, shared) for text in texts)
        # The closer they are, the surer the first layers must be that they are unrelated.
        sure = from_log_odds(_SURE_AT_NO_CLOSENESS + 6 * self.closeness)
        scores = judge.compare(old, new, sure)
        ordered = old_and_new(self.new, self.old)
        if ordered is None or ordered[1] is self.new:
            return scores
        # From an old chat. A merge is read in the order of storing; a conflict shows in either order.
        return scores._replace(replaces=max(scores.replaces, judge.compare(new, old, sure).replaces))


def shortlist(new: Memory, candidates: list[Candidate]) -> list[Pair]:
    """The closest first."""
    scored = [(closeness(new, each.memory, each.similarity, each.owner), each) for each in candidates]
    pairs: list[Pair] = []
    floor, unclear = _LEAST_CLOSENESS, 0
    for near, candidate in sorted(scored, key=lambda each: -each[0]):
        if near < floor or len(pairs) == _MOST:
            break
        pair = _pair(new, candidate, near)
        unclear += pair.scope is Scope.UNCLEAR
        if pair.scope is Scope.SAME and can_judge(pair.old.text):
            pairs.append(pair)
            floor = max(floor, near - _BEHIND_THE_CLOSEST)
        elif pair.scope is Scope.UNCLEAR and unclear <= _MOST_UNCLEAR and can_judge(pair.old.text):
            pairs.append(pair)
    return pairs


def _pair(new: Memory, candidate: Candidate, near: float) -> Pair:
    old, owner = candidate.memory, candidate.owner
    texts, subjects = [old.text, new.text], [old.subject, new.subject]
    evidence = None
    if owner and all(memory.topic != "name" for memory in (old, new)):
        owned = [subject.partition(" ")[0] == owner.name for subject in subjects]
        if any(owned) or owner.evidence is not Evidence.ONE_NOTE:
            texts = [as_user(text, owner.name) for text in texts]
            subjects = [
                "" if is_owner else subject for is_owner, subject in zip(owned, subjects, strict=True)
            ]
            evidence = owner.evidence if (texts[0] == old.text) != (texts[1] == new.text) else None
    scope = compare_scopes(wording(texts[0]), subjects[0], wording(texts[1]), subjects[1])
    if are_items_of_one_list(old.text, new.text):
        scope = Scope.DIFFERENT
    return Pair(old, new, texts[0], texts[1], near, scope, evidence)
