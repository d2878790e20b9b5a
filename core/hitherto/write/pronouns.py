"""Replaces a pronoun with what it stands for, where the clause before leaves no doubt."""

import re

from hitherto.write.subjects import RELATIONS
from hitherto.write.words import FUNCTION_WORDS, split_words, word_set

# Up to four words of a noun phrase.
NOUNS = (
    r"(?:(?!(?:and|or|but|for|to|in|on|at|with|that|who|which|is|are|has|was|be|i|so|from|as|if|when)\b)"
    r"[\w'-]+\b ?){1,4}"
)
RELATION = "|".join(RELATIONS)

_PRONOUN = re.compile(
    r"(?i)\b(?:it|its|he|she|him|his|her|they|them|their|there(?!'s| (?:is|are|was))|those|these(?! days)|"
    r"(?:one|ones|that|this|so|too)$)\b"
)
_EMPTY_IT = re.compile(
    r"(?i)\b(?:find|make|take|love|hate|like|prefer) it (?:\w+ )?(?:to|when)\b"
    r"|^it(?:'s| is| has| takes) (?:my|our|me|been \w+ \w+ since)\b"
)
_REFERENT = re.compile(r"(?i:\b(?:my|our|an?|the) )\w|\w [A-Z][a-z]|(?:\S+ ){3}(?:and|but|because|so) ")
_SOMEONE = re.compile(
    rf"\b(?i:my|our) (?:[\w-]+ )?(?:{RELATION})\b(?!'s)(?:,? [A-Z][a-z]+)?"
    r"|^(?!(?:The|This|That|It|He|She|My|Our|We|What|How|There|Today|Work)\b)"
    r"[A-Z][a-z]+(?= (?:is|has|was|just|\w+s|\w+ed)\b)"
)
_SOMETHING = re.compile(rf"(?i)\b(?:my|our) {NOUNS}")
_NOT_OWNED = re.compile(r" (?:a|an|the|to|for|in|on|at|every|last|next|some\w*|and|but)\b|\W*$")
_RUNNING = re.compile(
    r"(?i)\b(?:so far|already|in total|(?:at|on|to|up to)\b.*\bnow|(?:now|currently) (?:at|on))\b"
)
_COUNTS = word_set("two three four five six seven eight nine ten eleven twelve")
_NOT_THINGS = FUNCTION_WORDS | word_set(
    "i am 've a think so far already total up close about around just got done"
)


def leans_back(text: str) -> bool:
    """Whether a pronoun in it points outside it."""
    pronoun = _PRONOUN.search(text.rstrip(".!"))
    return bool(pronoun and not _EMPTY_IT.search(text) and not _REFERENT.search(text, 0, pronoun.start()))


def is_bare_count(text: str) -> bool:
    """ "I'm now on page 340" does not say of what."""
    words = [word.lower for word in split_words(text)]
    counts = [word for word in words if word[0].isdigit() or word in _COUNTS]
    things = [word for word in words if word not in _NOT_THINGS and not word.endswith(("ed", "ing", "ly"))]
    return bool(counts and _RUNNING.search(text)) and len(things) - len(counts) <= 1


def with_person(text: str, previous: str) -> str | None:
    people: list[str] = _SOMEONE.findall(previous)
    pronoun = re.search(r"(?i)\b(?:s?he|him|his|her)\b", text)
    # "My friend has a daughter. She ..." could be either.
    others = len(re.findall(rf"(?i)\b(?:{RELATION})\b", previous)) > 1
    if len(people) != 1 or others or not pronoun:
        return None
    word = pronoun[0].lower()
    owns = word == "his" or (word == "her" and not _NOT_OWNED.match(text, pronoun.end()))
    return _substitute(pronoun, people[0] + "'s" * owns)


def with_thing(text: str, previous: str) -> str | None:
    things: list[str] = _SOMETHING.findall(previous)
    pronoun = re.search(r"(?i)\b(?:it|them|they)\b", text)
    return _substitute(pronoun, things[0].strip()) if len(things) == 1 and pronoun else None


def _substitute(pronoun: re.Match[str], name: str) -> str:
    before, after = pronoun.string[: pronoun.start()], pronoun.string[pronoun.end() :]
    after = re.sub(r"^'s(?= (?:been|got|had)\b)", " has", after)
    after = re.sub(r"^'re", " are", re.sub(r"^'s", " is", after))
    return before + re.sub(r"^(?:My|Our) ", lambda owner: owner[0].lower(), name) + after
