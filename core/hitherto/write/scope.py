"""Whether two statements are about the same person or thing, as far as their words tell."""

import re
from enum import Enum, auto

from hitherto.write.subjects import OWNER_WORDS, RELATIONS
from hitherto.write.topics import touched_topics
from hitherto.write.wording import (
    Wording,
    are_items_of_one_list,
    label_different_things,
    wording,
    words_shared,
)
from hitherto.write.words import TITLES, word_set

_TAKING_OVER = word_set("over replaced replaces replacing instead succeeded succeeds new handed place now")
_PERSONAL = word_set(
    "allergy medication home car diet drink smoking age exercise phone bank sport university"
)
_MARK_OF_CODE = re.compile(r"[<>{}[\]=*|\\]|`(?=`)|(?<![A-Za-z+])[+#]")  # Not those of C++ and C#.
_FEWEST_MARKS = 2
_CHARACTERS_PER_MARK = 5
_GENERIC = word_set("the service app api server project") | TITLES


class Scope(Enum):
    SAME = auto()
    UNCLEAR = auto()  # One may have taken the other's place, or be another name for them.
    UNLIKELY = auto()  # Two subjects, but a sentence may be about more than its subject.
    DIFFERENT = auto()


def compare_scopes(one_text: str, one_subject: str, other_text: str, other_subject: str) -> Scope:
    one, other = wording(one_text), wording(other_text)
    if label_different_things(one, other) or are_items_of_one_list(one_text, other_text):
        return Scope.DIFFERENT
    if (_is_snippet(one_text) or _is_snippet(other_text)) and not words_shared(one, other):
        return Scope.DIFFERENT
    mine, theirs = subject_keys(one_subject), subject_keys(other_subject)
    if mine == theirs:
        return Scope.SAME
    if mine and theirs:
        return _of_two_subjects(one, mine, other, theirs)
    return _of_one_subject(one, mine, other) if mine else _of_one_subject(other, theirs, one)


def _is_snippet(text: str) -> bool:
    """Code, markup or a formula, in which the judge sees changes at random."""
    marks = len(_MARK_OF_CODE.findall(text))
    return marks >= _FEWEST_MARKS and marks * _CHARACTERS_PER_MARK > len(text)


def _of_two_subjects(one: Wording, mine: frozenset[str], other: Wording, theirs: frozenset[str]) -> Scope:
    if mine <= theirs or theirs <= mine or _speaks_of(other, mine) or _speaks_of(one, theirs):
        return Scope.SAME
    if _is_relation(mine) != _is_relation(theirs):
        return Scope.UNCLEAR
    if _tells_of_own_life(one, mine) and _tells_of_own_life(other, theirs):
        return Scope.DIFFERENT
    return Scope.UNCLEAR if (one.lowers | other.lowers) & _TAKING_OVER else Scope.UNLIKELY


def _of_one_subject(named: Wording, keys: frozenset[str], unnamed: Wording) -> Scope:
    if _speaks_of(unnamed, keys):
        return Scope.SAME
    if _tells_of_own_life(named, keys):
        return Scope.UNLIKELY
    if _is_relation(keys) and unnamed.words and unnamed.words[0].lower in ("i", "im", "ive"):
        return Scope.UNCLEAR if named.lowers & (OWNER_WORDS - {"my", "user"}) else Scope.UNLIKELY
    return Scope.UNCLEAR


def _tells_of_own_life(text: Wording, subject: frozenset[str]) -> bool:
    """Where a named person lives or what they take is nobody else's, as a role that they hold may be."""
    if not text.lowers.isdisjoint(OWNER_WORDS) or not any((key, "") in text.names for key in subject):
        return False
    kinds = tuple(kind for _, kind in text.names if kind)
    return not _PERSONAL.isdisjoint([*touched_topics(text.words, kinds), *kinds]) and not _is_relation(
        subject
    )


def subject_keys(subject: str) -> frozenset[str]:
    return frozenset(subject.lower().split()) - _GENERIC


def _is_relation(keys: frozenset[str]) -> bool:
    return any(key in RELATIONS for key in keys)


def _speaks_of(text: Wording, keys: frozenset[str]) -> bool:
    return keys <= text.lowers | {RELATIONS[lower] for lower in text.lowers if lower in RELATIONS}
