"""Whether a name is the owner's, so that "Tane has moved" can follow "I live in Rotorua"."""

import re
from typing import NamedTuple

from hitherto.store.mentions import Usage, about_own_name, first_usages
from hitherto.store.reader import Reader
from hitherto.write.subjects import OWNER_WORDS, RELATIONS, is_verb
from hitherto.write.words import looks_like_name, split_words

_USAGES_READ = 16
_NOTE_WORDS = 9
_NOTES_TO_BE_SURE = 2
_DECLARATION = re.compile(
    r"(?i:\b(?:my (?:\w+ )?name(?: is|['’]s)|user['’]s (?:\w+ )?name is|^name(?: is|:)|call me|go(?:es)? by|"
    r"user is (?:called|named)|to be (?:called|addressed as)) )(\w+)"
)
_INTRODUCING = {"called", "named", *RELATIONS}


class OwnerName(NamedTuple):
    name: str
    sure: bool


def find_owner_name(reader: Reader, names: list[str], new_text: str) -> OwnerName | None:
    """The one of these first names that is the owner's.

    A name that the owner has given settles it. Otherwise it is one that assistants use in full sentences, between
    the owner's own statements, and that nobody has introduced or set beside "I".
    """
    if not names:
        return None
    declared = {
        match[1].casefold()
        for text in about_own_name(reader, _USAGES_READ)
        for match in _DECLARATION.finditer(text)
    }
    if declared:
        return next((OwnerName(name, True) for name in names if name.casefold() in declared), None)
    notes = {name: _notes(name, first_usages(reader, name, _USAGES_READ), new_text) for name in names}
    best, *others = sorted(names, key=lambda name: -notes[name])
    if not notes[best]:
        return None
    return OwnerName(
        best, notes[best] >= _NOTES_TO_BE_SURE and all(notes[other] * 2 < notes[best] for other in others)
    )


def _notes(name: str, usages: list[Usage], new_text: str) -> int:
    """How many notes read as an assistant's about its user; none if anything shows that this is someone else."""
    if all(usage.text != new_text for usage in usages):
        usages = [*usages, Usage(new_text, follows_owner=True)]
    notes = seen = amid_owners = 0
    for text, follows_owner in usages:
        words = split_words(text)
        index = next((index for index, word in enumerate(words) if word.text == name), None)
        if index is None:
            continue
        speakers = {word.lower for word in words} & OWNER_WORDS
        after = next((word for word in words[index + 1 :] if not looks_like_name(word)), None)
        acts = after is not None and is_verb(after)
        if speakers - {"user"} or (index and words[index - 1].lower in _INTRODUCING):
            return 0
        if not seen and (speakers or not acts):
            return 0
        seen += 1
        amid_owners += follows_owner
        notes += follows_owner and len(words) >= _NOTE_WORDS and text.endswith(".")
    return notes if amid_owners * 2 > seen else 0


def as_user(text: str, name: str) -> str:
    """The judge knows the owner as "User"."""
    return re.sub(rf"\b{re.escape(name)}(?: [A-Z][a-z]+)?\b", "User", text)
