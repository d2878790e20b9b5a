"""Checks on the words of two statements, for what a model may overlook: a name, a number, a date, a "not"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from hitherto.write.lexicon import mentions
from hitherto.write.subjects import OWNER_WORDS, is_verb
from hitherto.write.words import (
    CALENDAR,
    FUNCTION_WORDS,
    TITLES,
    Word,
    looks_like_name,
    split_words,
    word_set,
)

_NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_UNITS = (
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen"]
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate([*_UNITS, "seventeen", "eighteen", "nineteen"], 2)}
    | {word: f"{value}0" for value, word in enumerate(_TENS, 2)}
    | {"twice": "2", "noon": "12", "dozen": "12", "hundred": "100", "thousand": "1000"}
)
_NEGATIONS = word_set("not no never none nothing neither nor cannot dont cant wont doesnt isnt")
# What a negation in the other statement may be rewording: "avoids dairy", "no dairy".
_EXCLUSIONS = word_set(
    "without avoid avoids dislike dislikes hate hates allergic allergy intolerant only free non quit stopped "
    "vegan vegetarian pescatarian teetotal sober rather instead off unable refuses deaf blind banned"
)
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
    names = {mention.first: (mention.display.lower(), mention.kinds[0]) for mention in known}
    figures: set[str] = set()
    for index, word in enumerate(words):
        if index in covered:
            continue
        if looks_like_name(word) and word.lower not in TITLES:
            names[index] = (word.lower, "")
        elif word.lower in CALENDAR and word.text != "may":
            figures.add(word.lower[:3])
        elif word.lower in _NUMBER_WORDS:
            figures.add(_NUMBER_WORDS[word.lower])
        figures.update(
            number.removesuffix(":00").lstrip("0") for number in _NUMBER.findall(word.lower.replace(",", ""))
        )
    ordered = tuple(dict.fromkeys(names[index] for index in sorted(names)))
    lowers = frozenset(word.lower for word in words)
    negated = any(lower in _NEGATIONS or lower.endswith("n't") for lower in lowers)
    return Wording(tuple(words), lowers | {name for name, _ in ordered}, ordered, frozenset(figures), negated)


def covers(kept: Wording, hidden: Wording) -> bool:
    """Whether `kept` has every name, number, date and negation of `hidden`, with its names in the same order."""
    if hidden.negated and not (kept.negated or kept.lowers & _EXCLUSIONS):
        return False
    if kept.negated != hidden.negated and are_twins(kept, hidden):
        return False
    return (
        hidden.figures <= kept.figures
        and all(name in kept.lowers or name.removesuffix("s") in kept.lowers for name, _ in hidden.names)
        and not _reordered(kept, hidden)
    )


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


def label_different_things(one: Wording, other: Wording) -> bool:
    """ "Invoice 1042 is due ..." and "Invoice 1043 is due ...": one pattern, with another label in its subject."""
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
