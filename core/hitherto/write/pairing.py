"""A new statement beside each memory that it may concern, made ready for the judge."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hitherto.model import Memory
from hitherto.write.closeness import closeness
from hitherto.write.endings import sounds_like_a_change, tells_of_an_end
from hitherto.write.owner import Evidence, OwnerName
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope, compare_scopes
from hitherto.write.subjects import OWNER_WORDS
from hitherto.write.wording import are_twins, wording, words_shared

_ONE_AT_A_TIME = {
    *("name", "age", "relationship", "home", "rent", "work", "pay", "manager", "car", "bank"),
    *("phone", "phone number", "mobile carrier", "email"),
}
_SAY_OF_BEFORE = 0.6
_MOST_UNCLEAR = 2
_BEHIND_THE_CLOSEST = 0.15
_SURELY_UNRELATED = 7  # The place among the candidates.
_ALWAYS_HEARD = 0.3  # The closest, even where many are as close.


class _Reach(NamedTuple):
    most_pairs: int
    least_closeness: float
    above_background: float


_USUAL = _Reach(4, 0.16, 0.04)
_FOR_A_CHANGE = _Reach(6, 0.12, -1)  # It probably ends something, so a longer look pays.


class Before(NamedTuple):
    """The fact that a candidate replaced."""

    text: str
    closer: float  # By how much the statement is more like it than like the candidate.


@dataclass(frozen=True, slots=True)
class Candidate:
    memory: Memory
    similarity: float
    owner: OwnerName | None = None
    before: Before | None = None

    @property
    def likeness(self) -> float:
        """A terse update ("bumped to 58") leaves its topic to the fact before it."""
        return self.similarity + (_SAY_OF_BEFORE * max(self.before.closer, 0) if self.before else 0)


@dataclass(frozen=True)
class Pair:
    old: Memory
    new: Memory
    old_text: str  # These three with "User" for the owner's name.
    new_text: str
    before: Before | None
    closeness: float
    lead: float  # In closeness, over its best rival.
    above_background: float  # In a large store, unrelated memories are close too.
    scope: Scope
    owner: Evidence | None  # Where only one of the two uses the owner's name.
    others: int  # How many other subjects the candidates have.

    @property
    def rests_on_a_guess(self) -> bool:
        """Without the guess at the owner's name, the two would seem to be about different people."""
        if self.owner is not Evidence.ONE_NOTE:
            return False
        unnamed = self.old if self.old_text == self.old.text else self.new
        as_said = compare_scopes(self.old.text, self.old.subject, self.new.text, self.new.subject)
        is_the_owners = not OWNER_WORDS.isdisjoint(wording(unnamed.text).lowers)
        return is_the_owners or as_said in (Scope.UNLIKELY, Scope.DIFFERENT)

    @property
    def one_at_a_time(self) -> bool:
        """They share a topic on which most people have one fact."""
        return self.new.topic == self.old.topic and self.old.topic in _ONE_AT_A_TIME

    @cached_property
    def sounds_like_a_change(self) -> bool:
        return sounds_like_a_change(self.new_text)

    @cached_property
    def tells_of_an_end(self) -> bool:
        return tells_of_an_end(self.new_text)

    @cached_property
    def are_twins(self) -> bool:
        return are_twins(wording(self.old_text), wording(self.new_text))

    @property
    def is_reordered(self) -> bool:
        """The same words: "tabs over spaces", "spaces over tabs"."""
        old, new = ([word.lower for word in wording(text).words] for text in (self.old_text, self.new_text))
        return old != new and sorted(old) == sorted(new)

    @property
    def goes_back(self) -> bool:
        """To the fact that the old one replaced, in its words: Vim, Zed, Vim."""
        return self.before is not None and wording(self.before.text).lowers == wording(self.new_text).lowers

    @property
    def share_a_name(self) -> bool:
        return not (set(self.new.entities) - {self.new.subject}).isdisjoint(self.old.entities)

    @cached_property
    def may_end_among_others(self) -> bool:
        """As "I left Acme" may end each fact that names Acme."""
        shared = words_shared(wording(self.old_text), wording(self.new_text))
        return shared > 0 and self.scope is Scope.SAME and self.tells_of_an_end

    def share_more_than_a_subject(self, apart_from: str = "") -> bool:
        old, new = wording(self.old_text), wording(self.new_text)
        return words_shared(old, new) > words_shared(old, new, wording(f"{apart_from} {self.old.subject}"))


def shortlist(new: Memory, candidates: list[Candidate]) -> list[Pair]:
    """The closest first."""
    scored = [(closeness(new, each.memory, each.likeness, each.owner), each) for each in candidates]
    scored.sort(key=lambda each: -each[0])
    nears = [near for near, _ in scored] + [0] * (_SURELY_UNRELATED + 1)
    background = nears[_SURELY_UNRELATED]
    others = len({each.memory.subject for each in candidates} - {"", new.subject})
    is_ending = tells_of_an_end(new.text)
    pairs: list[Pair] = []
    most, least, above_background = _FOR_A_CHANGE if sounds_like_a_change(new.text) else _USUAL
    floor, unclear = max(least, background + above_background), 0
    for place, (near, candidate) in enumerate(scored):
        is_behind = near < (floor if pairs else min(floor, _ALWAYS_HEARD))
        if near < least or len(pairs) == most or (is_behind and not is_ending):
            break
        lead = near - (pairs[0].closeness if pairs else max(nears[place + 1], _USUAL.least_closeness))
        pair = _pair(new, candidate, near, lead, near - background, others)
        if pair.scope is Scope.DIFFERENT or not can_judge(pair.old.text):
            continue
        if is_behind and not pair.may_end_among_others:
            continue
        if pair.scope is Scope.SAME:
            pairs.append(pair)
            floor = max(floor, near - _BEHIND_THE_CLOSEST)
        elif unclear < _MOST_UNCLEAR and (pair.scope is Scope.UNCLEAR or place == 0):
            pairs.append(pair)
            unclear += 1
    return pairs


def _pair(new: Memory, candidate: Candidate, near: float, lead: float, above: float, others: int) -> Pair:
    old, owner, before = candidate.memory, candidate.owner, candidate.before
    texts, subjects = [old.text, new.text], [old.subject, new.subject]
    evidence = None
    if owner and all(memory.topic != "name" for memory in (old, new)):
        owned = [owner.is_subject(subject) for subject in subjects]
        if any(owned) or owner.evidence is not Evidence.ONE_NOTE:
            texts = [owner.replaced(text) for text in texts]
            before = before and before._replace(text=owner.replaced(before.text))
            subjects = [
                "" if is_owner else subject for is_owner, subject in zip(owned, subjects, strict=True)
            ]
            evidence = owner.evidence if (texts[0] == old.text) != (texts[1] == new.text) else None
    scope = compare_scopes(texts[0], subjects[0], texts[1], subjects[1])
    return Pair(old, new, texts[0], texts[1], before, near, lead, above, scope, evidence, others)
