"""Checks on the words of two statements, for what a model may overlook: a name, a number, a date, a "not"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from hitherto.write.figures import figures
from hitherto.write.lexicon import mentions
from hitherto.write.subjects import OWNER_WORDS, is_verb
from hitherto.write.words import (
    FUNCTION_WORDS,
    TITLES,
    Word,
    is_ordinary,
    looks_like_name,
    split_words,
    word_set,
)

_NEGATIONS = word_set("not no never none nothing neither nor cannot dont cant wont doesnt isnt")
# What a negation in the other statement may be rewording: "avoids dairy", "no dairy".
_EXCLUSIONS = word_set(
    "without avoid avoids dislike dislikes hate hates allergic allergy intolerant only free non quit stopped "
    "vegan vegetarian pescatarian teetotal sober rather instead off unable refuses deaf blind banned"
)
_EMPTY_WORDS = (
    FUNCTION_WORDS | OWNER_WORDS | word_set("all any who which when there them him than into about")
)
_HELD_TOGETHER = word_set(
    "allergy allergies allergen intolerance like dislike love hate hobby hobbies interest language skill pet "
    "child children kid friend medication medicine meds condition goal sport certification subscription"
)
_NOT_NAMES = TITLES | word_set("mum mom dad")
_LABEL = re.compile(r"([^:]{1,40}): ")
_IDENTIFIER = re.compile(r"[a-z]{2}[._][a-z]{2}")  # "fern.dev", "user_id".
_INFLECTIONS = ("s", "ed", "ing", "ly", "er")
_STEM = 4
_LONGEST_LABEL = 4


@dataclass(frozen=True, slots=True)
class Wording:
    words: tuple[Word, ...]
    lowers: frozenset[str]  # With the usual name of each known thing, so that aliases match.
    names: tuple[tuple[str, str], ...]  # Each with its kind, in order.
    figures: frozenset[str]  # Numbers, months and weekdays.
    negated: bool


@lru_cache(maxsize=256)
def wording(text: str) -> Wording:
    words = split_words(text)
    known = mentions(words)
    covered = {index for mention in known for index in range(mention.first, mention.last + 1)}
    names = {mention.first: (mention.display.lower(), mention.kinds[0]) for mention in known} | {
        index: (word.lower, "") for index, word in enumerate(words) if index not in covered and _is_name(word)
    }
    ordered = tuple(dict.fromkeys(names[index] for index in sorted(names)))
    lowers = frozenset(word.lower for word in words)
    return Wording(
        words=tuple(words),
        lowers=lowers | {name for name, _ in ordered},
        names=ordered,
        figures=figures([word for index, word in enumerate(words) if index not in covered]),
        negated=any(lower in _NEGATIONS or lower.endswith("n't") for lower in lowers),
    )


def _is_name(word: Word) -> bool:
    return (looks_like_name(word) or bool(_IDENTIFIER.search(word.text))) and word.lower not in _NOT_NAMES


def covers(kept: Wording, hidden: Wording, *, surely_alike: bool = False) -> bool:
    """Whether `kept` has each name, number, date and negation of `hidden`, and its names in that order.

    A sure judge is trusted where the sentences are built differently: "is deaf", "cannot hear".
    """
    rebuilt = surely_alike and words_lost(kept, hidden) > 1 and words_lost(hidden, kept) > 0
    if hidden.negated and not (rebuilt or kept.negated or kept.lowers & _EXCLUSIONS):
        return False
    if kept.negated != hidden.negated and are_twins(kept, hidden):
        return False
    if _rare_words(hidden) - _stems(kept) and _rare_words(kept) - _stems(hidden):
        return False  # Names typed in lower case: "furosemide", "bumetanide".
    return (
        hidden.figures <= figures(kept.words)
        and all(_has_name(kept, name) for name, _ in hidden.names)
        and (rebuilt or not _reordered(kept, hidden))
    )


def words_lost(kept: Wording, hidden: Wording) -> int:
    """How many of the words that carry the meaning of `hidden` are not in `kept`."""
    return len(_stems(hidden) - _stems(kept))


def words_shared(*texts: Wording) -> int:
    return len(set.intersection(*map(_stems, texts)))


def _stems(text: Wording) -> set[str]:
    telling = (word.lower for word in text.words if word.lower not in _EMPTY_WORDS and len(word.lower) > 2)
    return set(map(_stem, telling))


def _rare_words(text: Wording) -> set[str]:
    lowers = (word.text for word in text.words if word.text.isalpha() and word.text.islower())
    nouns = (lower for lower in lowers if len(lower) > 6 and not lower.endswith(_INFLECTIONS))
    return {_stem(noun) for noun in nouns if not is_ordinary(noun)}


def _stem(lower: str) -> str:
    return lower.removesuffix("s").removesuffix("ing").removesuffix("e")[:_STEM]


def _has_name(text: Wording, name: str) -> bool:
    if name in text.lowers or not text.lowers.isdisjoint((name.removesuffix("s"), f"{name}s")):
        return True
    return len(name) > 1 and name in "".join(_initials(text, capitals=len(name) == 2))


def _initials(text: Wording, *, capitals: bool) -> list[str]:
    """In which "SRE" is found for "site reliability engineer", and "NB" for "New Brunswick"."""
    return [word.lower[0] if word.text.istitle() or not capitals else " " for word in text.words]


def _reordered(one: Wording, other: Wording) -> bool:
    """Only names of one kind can take each other's places."""
    shared = set(one.names) & set(other.names)
    return any(
        [name for name in one.names if name in shared and name[1] == kind]
        != [name for name in other.names if name in shared and name[1] == kind]
        for _, kind in shared
    )


def are_twins(one: Wording, other: Wording) -> bool:
    """Whether they are the same sentence but for a word or two."""
    mine, theirs = ({word.lower for word in each.words} for each in (one, other))
    return max(len(mine - theirs), len(theirs - mine)) <= (1 if len(mine) < 6 else 2)


def are_items_of_one_list(old: str, new: str) -> bool:
    """As "Allergies: peanuts" and "Allergies: latex" are, and "Allergies: none" is not."""
    labels = {found[1].lower() if (found := _LABEL.match(text)) else "" for text in (old, new)}
    heading = labels.pop().rpartition(" ")[2]
    if labels or _HELD_TOGETHER.isdisjoint((heading, heading.removesuffix("s"))):
        return False
    one, other = (wording(text.partition(": ")[2]) for text in (old, new))
    return not (one.negated or other.negated) and _stems(one).isdisjoint(_stems(other))


def label_different_things(one: Wording, other: Wording) -> bool:
    """One pattern with another label in its subject: "Invoice 1042 is ...", "Invoice 1043 is ..."."""
    for index, (mine, theirs) in enumerate(zip(one.words[:_LONGEST_LABEL], other.words, strict=False)):
        if mine.lower != theirs.lower:
            verb_follows = all(any(map(is_verb, each.words[index + 1 : index + 3])) for each in (one, other))
            return index > 0 and verb_follows and _is_label(mine) and _is_label(theirs)
        if mine.lower not in ("the", "our", "my") and (
            is_verb(mine) or mine.lower in FUNCTION_WORDS or mine.lower in OWNER_WORDS
        ):
            break
    return False


def _is_label(word: Word) -> bool:
    return looks_like_name(word) or any(character.isdigit() for character in word.text)
