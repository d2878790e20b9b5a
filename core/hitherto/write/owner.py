"""Whether a name is the owner's, so that "Tane has moved" can follow "I live in Rotorua"."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hitherto.store.mentions import Usage, about_own_name, first_usages
from hitherto.store.reader import Reader
from hitherto.write.subjects import NAME_PARTICLES, OWNER_WORDS, RELATIONS, is_verb, subject_of
from hitherto.write.words import Word, is_ordinary, looks_like_name, split_words, word_set

_USAGES_READ = 16
_NOTE_WORDS = 9
_NOTES_TO_BE_SURE = 2
_MORE_OF_A_NAME = rf"(?:-\w+| (?:(?:{'|'.join(sorted(NAME_PARTICLES))}) )*[A-ZÀ-ÞĀ-Ž]\w+)"
_DECLARATION = re.compile(
    r"(?m)(?i:\b(?:my (?:\w+ )?name(?: is|['’]s)|user['’]s (?:\w+ )?name is|^name(?: is|:)|call me|"
    r"(?:^|i |user |he |she |they )go(?:es)? by|user is (?:called|named)|"
    r"to be (?:called|addressed as)) )(\w+)"
)
_PRONOUNS = word_set("he she his her")
_LEADING_TO = word_set("in at to from on near for with by the a of")
_INTRODUCING = {"called", "named", "hubby", "wee", *RELATIONS, *(f"{each}s" for each in RELATIONS)}


class Evidence(Enum):
    DECLARED = auto()
    NOTES = auto()
    ONE_NOTE = auto()  # Enough to ask on, never to act on.


class OwnerName(NamedTuple):
    name: str
    evidence: Evidence
    rest: str = ""  # Of the whole name, where it is known: " Weber", "-ho Park".

    def is_subject(self, subject: str) -> bool:
        parts = re.findall(r"\w+", subject)
        return bool(parts) and parts == re.findall(r"\w+", self.name + self.rest)[: len(parts)]

    def replaced(self, text: str, user: str = "User") -> str:
        """The judge knows the owner as "User". Anna Schmidt and Anna-Lena are not Anna Weber."""
        rest = "".join(f"(?:{re.escape(part)})?" for part in re.findall(r"\W\w+", self.rest))
        return re.sub(rf"\b{re.escape(self.name)}{rest}\b(?!{_MORE_OF_A_NAME})", user, text)


def find_owner_name(reader: Reader, names: list[str], new_text: str) -> OwnerName | None:
    """The one of these first names that is the owner's.

    A name that the owner has given settles it. Otherwise it is one that assistants use in full notes,
    between the owner's own statements, and that nobody has introduced or set beside "I".
    """
    if not names:
        return None
    said = "\n".join(about_own_name(reader, _USAGES_READ))
    if declared := {match[1].casefold() for match in _DECLARATION.finditer(said)}:
        given = [name for name in names if name.casefold() in declared]
        return OwnerName(given[0], Evidence.DECLARED, _rest(given[0], said)) if given else None
    usages = {name: first_usages(reader, name, _USAGES_READ) for name in names}
    notes = {name: _notes(name, usages[name], new_text) for name in names}
    best, *others = sorted(names, key=lambda name: -notes[name])
    if not notes[best]:
        return None
    is_sure = notes[best] >= _NOTES_TO_BE_SURE and all(notes[other] * 2 < notes[best] for other in others)
    first_said = usages[best][0].text if usages[best] else new_text
    return OwnerName(best, Evidence.NOTES if is_sure else Evidence.ONE_NOTE, _rest(best, first_said))


def _rest(name: str, text: str) -> str:
    return max(re.findall(rf"\b{re.escape(name)}({_MORE_OF_A_NAME}*)", text), key=len, default="")


def _notes(name: str, usages: list[Usage], new_text: str) -> int:
    """How many read as an assistant's notes on its user; none if anything shows that this is someone else."""
    if is_ordinary(name.lower()):
        return 0
    if all(usage.text != new_text for usage in usages):
        usages = [*usages, Usage(new_text, follows_owner=True)]
    notes = seen = amid_owners = 0
    is_ever_subject = False
    for text, amid in usages:
        use = _use_of(name, text)
        is_note = text.count(" ") + 1 >= _NOTE_WORDS and text.endswith(".")
        is_first_mention = use not in (None, _Use.ACTS) and not seen
        is_ever_subject |= use is _Use.ACTS
        if use is _Use.SOMEONE_ELSE or (is_first_mention and not (is_note and use is _Use.MENTIONED)):
            return 0
        if use is not None:
            seen += 1
            amid_owners += amid
            notes += amid and is_note and not is_first_mention
    return notes if is_ever_subject and amid_owners * 2 > seen else 0


class _Use(Enum):
    ACTS = auto()
    MENTIONED = auto()
    BESIDE_THE_OWNER = auto()
    SOMEONE_ELSE = auto()


@lru_cache(maxsize=256)
def _use_of(name: str, text: str) -> _Use | None:
    words = split_words(text)
    index = next((index for index, word in enumerate(words) if word.lower == name.lower()), None)
    if index is None:
        return None
    speakers = {word.lower for word in words if word.text != "US"} & OWNER_WORDS
    following = words[index + 1 + text.startswith("-", words[index].end) :]  # "Joon-ho" is one name.
    after = [word for word in following if not looks_like_name(word)][:2]
    if (
        speakers - {"user"}
        or words[index].text.islower()
        or _is_introduced(text, words, index)
        or [word.lower for word in after[1:]] == ["its"]  # "Slotwise takes its payments by card".
    ):
        return _Use.SOMEONE_ELSE
    if after and is_verb(after[0]) and not speakers and not (index and words[index - 1].lower in _LEADING_TO):
        return _Use.ACTS
    # "Reports to Chidi", "User and Chidi" and "Tane founded Chidi" already have the owner in them.
    starts_with_verb = is_ordinary(words[0].lower) and words[0].lower.endswith(("s", "ed"))
    has_subject = index > 0 and (words[0].lower in _PRONOUNS or subject_of(words, set()).istitle())
    return _Use.BESIDE_THE_OWNER if speakers or starts_with_verb or has_subject else _Use.MENTIONED


def _is_introduced(text: str, words: list[Word], index: int) -> bool:
    before = [word.lower for word in words[max(0, index - 2) : index]]
    adjoins = bool(before) and text[words[index - 1].end : words[index].start] in (" ", ", ")
    return adjoins and (before[-1] in _INTRODUCING or before == ["name", "is"])
