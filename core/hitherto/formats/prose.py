"""Making statements that stand alone out of paragraphs, labels and fragments."""

import re

from hitherto.write.subjects import RELATIONS

LONGEST_JOINED = 400

_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-Þ])|(?<=[。！？])(?=\S)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|No|vs|approx|incl)|(?<![\w+#])[A-Za-z]|^\d+)\.$"
)
_POINTS_BACK = re.compile(r"(?:It|Its|This|That|These|Those|Otherwise|Instead|Both|But|So|Then)\b")
_DEFINITE = re.compile(r"The (?![Uu]ser\b)")
_INDEFINITE = re.compile(r" an? ")
_PERSONAL = re.compile(r"(?:He|She|They|His|Her|Their)\b")
_SOMEONE_ELSE = re.compile(rf"\b(?:named|called|{'|'.join(RELATIONS)})s?\b", re.IGNORECASE)
_VERB_FIRST = re.compile(
    r"(?:(?:currently|now|also|often|usually|always|never|recently)\s+)?"
    r"(?:is|was|has|had|does|\w{3,}ed|(?:live|work|use|like|love|hate|dislike|prefer|enjoy|speak|play|own|drive"
    r"|take|want|need|run|lead|manage|teache|studie|eat|drink|report|know|specialize|specialise|goe)s)\s",
    re.IGNORECASE,
)
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_OWNER = {"user", "the user", "default user", "me", "myself", "self", "i", "owner", "human"}


def sentences(paragraph: str) -> list[str]:
    """A sentence that leans on the one before ("His name is Rex") stays with it."""
    found: list[str] = []
    for piece in _BOUNDARY.split(paragraph):
        if found and len(found[-1]) < LONGEST_JOINED and _continues(found[-1], piece):
            found[-1] += " " + piece
        else:
            found.append(piece)
    return found


def _continues(before: str, piece: str) -> bool:
    if _ABBREVIATION.search(before[-12:]) or _POINTS_BACK.match(piece):
        return True
    if _DEFINITE.match(piece) and _INDEFINITE.search(before):  # "Writes a novel. The hero is a vet."
        return True
    return bool(_PERSONAL.match(piece) and _SOMEONE_ELSE.search(before))


def spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


def one_line(text: str) -> str:
    """Without line breaks, terminal codes or marks that turn the text around."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def is_owner(name: str) -> bool:
    return name.casefold() in _OWNER


def lacks_subject(text: str) -> bool:
    return bool(_VERB_FIRST.match(text))


def about(name: str, text: str) -> str:
    """Name the subject, or "Lives in Oslo" would be taken to be about the owner."""
    text = text.strip()
    if is_owner(name) or spaced(text).casefold().startswith(name.casefold()):
        return text
    return f"{name} {text[0].lower()}{text[1:]}" if lacks_subject(text) else f"{name}: {text}"
