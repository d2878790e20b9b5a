"""What a statement is about, by its words and by its stored vector."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.model import Memory
from hitherto.store import vectors
from hitherto.store.database import Database
from hitherto.store.terms import STOP_WORDS
from hitherto.write.words import CALENDAR, word_set

if TYPE_CHECKING:
    from hitherto.models.embedder import Vectors

_WORD = re.compile(r"[^\W\d_]{3,}")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<![su])s|ations?|ing|ed)$")
_DOUBLED_OR_SILENT = re.compile(r"(?<=(\w))\1$|(?<=\w{3})[eyi]$|(?<=\w{2})ie$")
_IRREGULAR = {
    "ran": "run",
    "slept": "sleep",
    "asleep": "sleep",
    "swam": "swim",
    "wrote": "writ",
    "lost": "los",
}
_READ = 400  # Characters.
_COMMON = word_set(
    "again after all already also always another back before big both day days down during each even ever "
    "every feel feeling feels felt few first get gets getting goes going gone good got just keep keeps last "
    "like likes little long lot made make makes many month months more morning most much need needs never "
    "new next night not now off often old once one only other out over own per pretty quite really right "
    "same since start started still such take takes taking thing things three through time times today "
    "tomorrow tonight too two until upcoming use used uses using usually very want wants way week weeks well "
    "went while won year years yesterday yet around because between into without whenever coming called "
    "named bit super live lives living work works"
)
_EMPTY = STOP_WORDS | CALENDAR | _COMMON


def telling_words(text: str) -> dict[str, str]:
    """Each by its stem."""
    words = (word for word in _WORD.findall(text[:_READ]) if word.lower() not in _EMPTY)
    return {stem(word.lower()): word for word in words}


def stem(word: str) -> str:
    return _IRREGULAR.get(word) or _DOUBLED_OR_SILENT.sub("", _ENDING.sub("", word))


def shortened(text: str, most: int = 60) -> str:
    text = " ".join(text.split()).rstrip(".")
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def matrix(db: Database, memories: Sequence[Memory]) -> Vectors:
    """One unit row each; zeros for a memory that has no vector yet."""
    import numpy as np

    stored = vectors.load(db, [memory.id for memory in memories])
    zeros = np.zeros(vectors.dimensions(db) or 1, np.float32)
    return np.array([stored.get(memory.id, zeros) for memory in memories], np.float32).reshape(-1, len(zeros))
