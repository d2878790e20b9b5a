"""Whether two statements are about the same person or thing, as far as their words tell."""

from enum import Enum, auto

from hitherto.write.subjects import OWNER_WORDS, RELATIONS
from hitherto.write.wording import Wording, label_different_things
from hitherto.write.words import TITLES, word_set

_TAKING_OVER = word_set("over replaced replaces replacing instead succeeded succeeds new handed place now")
_GENERIC = word_set("the service app api server project") | TITLES


class Scope(Enum):
    SAME = auto()
    UNCLEAR = auto()  # One may have taken the other's place, or be another name for them.
    DIFFERENT = auto()


def compare_scopes(one: Wording, one_subject: str, other: Wording, other_subject: str) -> Scope:
    if label_different_things(one, other):
        return Scope.DIFFERENT
    mine, theirs = _keys(one_subject), _keys(other_subject)
    if mine == theirs:
        return Scope.SAME
    if mine and theirs:
        if mine <= theirs or theirs <= mine:
            return Scope.SAME
        if _speaks_of(other, mine) or _speaks_of(one, theirs):
            return Scope.SAME
        aliases = _is_relation(mine) != _is_relation(theirs)
        return Scope.UNCLEAR if aliases or (one.lowers | other.lowers) & _TAKING_OVER else Scope.DIFFERENT
    (named, keys), unnamed = ((one, mine), other) if mine else ((other, theirs), one)
    if _speaks_of(unnamed, keys):
        return Scope.SAME
    if _is_relation(keys) and unnamed.words and unnamed.words[0].lower in ("i", "im", "ive"):
        return Scope.UNCLEAR if named.lowers & (OWNER_WORDS - {"my", "user"}) else Scope.DIFFERENT
    return Scope.UNCLEAR


def _keys(subject: str) -> frozenset[str]:
    return frozenset(subject.lower().split()) - _GENERIC


def _is_relation(keys: frozenset[str]) -> bool:
    return any(key in RELATIONS for key in keys)


def _speaks_of(text: Wording, keys: frozenset[str]) -> bool:
    return keys <= text.lowers | {RELATIONS[lower] for lower in text.lowers if lower in RELATIONS}
