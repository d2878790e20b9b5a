"""Puts a question about the owner into the first person, whatever it calls them."""

import re

from hitherto.store.reader import Reader
from hitherto.write.owner import Evidence, OwnerName, find_owner_name
from hitherto.write.words import looks_like_name, split_words

_FEWEST_WORDS = 3  # Fewer are keywords, and the name among them is meant as one.
_MOST_NAMES = 2
_OTHERS = re.compile(
    r"(?i)\b(?:who|whose|whom|(?:any|some|every)(?:one|body)|people|else|others?|know|"
    r"(?:my|his|her|their|our|which|what|many) (?:\w+ )?(?!(?:doe|wa|ha|hi)s\b)\w{2,}[^\Wsui]s)\b"
)
_PICKS_AMONG_OTHERS = re.compile(
    r"(?i)\b(?:who of|who do \w+ know|(?:which|any|how many) of (?:\w+ ){1,2}"
    r"(?:friends|contacts|colleagues|co-?workers|clients|customers|relatives|neighbou?rs|students))\b"
)
_OWNER = re.compile(r"(?i)\b(?:i|me|my|mine|he|him|his|she|hers?|they|them|their|user)\b")

# Assistants ask about "the user"; most memories say "I".
_FIRST_PERSON = [
    (re.compile(rf"(?i)\b{third}\b".replace("USER", "(?:he|she|they|(?:the )?user)")), first)
    for third, first in [
        ("(?:(?:the )?user['’]s|his|her|their)", "my"),
        ("(?:does|do) USER", "do I"),
        ("(?:is|are) USER", "am I"),
        ("(?:has|have) USER", "have I"),
        ("(?:he|she|they|the user)", "I"),
        ("(?:him|them)", "me"),
    ]
]


def in_first_person(query: str) -> str:
    for third, first in _FIRST_PERSON:
        query = third.sub(first, query)
    return query


def asks_about_owner(query: str) -> bool:
    """Not "Which of my friends live in Oslo?", for all its "my"."""
    return _OWNER.search(query) is not None and not _PICKS_AMONG_OTHERS.search(query)


def asks_only_about_owner(query: str) -> bool:
    """As "Where do I live?" does, and neither "Who do I know in Oslo?" nor "Where do my clients live?"."""
    return not (_OTHERS.search(query) or names_in(query))


def names_in(query: str) -> list[str]:
    return [word.text for word in split_words(query) if looks_like_name(word)]


def without_owner_name(reader: Reader, query: str) -> str:
    """ "Where does Tane work?" would find whatever names Tane before "I work at the mill"."""
    if len(split_words(query)) < _FEWEST_WORDS or not (owner := sure_owner_name(reader, names_in(query))):
        return query
    return in_first_person(owner.replaced(query, "the user"))


def sure_owner_name(reader: Reader, names: list[str]) -> OwnerName | None:
    owner = find_owner_name(reader, names[:_MOST_NAMES], "")
    return owner if owner and owner.evidence is not Evidence.ONE_NOTE else None
