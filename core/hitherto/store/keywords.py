"""Keyword search: how much of a query each memory holds, with rare words counting for more."""

import math
from collections.abc import Sequence

from hitherto.store import terms
from hitherto.store.database import Database

# A word in more memories than this tells little, and listing them would take most of a search's time.
_COMMON = 1_500


def coverage(db: Database, words: Sequence[str], *, prefix: bool = False) -> dict[int, float]:
    """From 0 to 1, by the memory's number. With `prefix`, the last word may be unfinished.

    On texts this short it ranks better than BM25, and unlike BM25 it says whether a match is good at all.
    """
    phrases = [terms.phrase(word) for word in words]
    if prefix and phrases:
        phrases[-1] += f" OR {phrases[-1]}*"
    holders = [_holders(db, phrase, _COMMON + 1) for phrase in phrases]
    telling = [numbers for numbers in holders if len(numbers) <= _COMMON]
    if len(telling) < len(holders) and not any(telling):
        telling = [_holders(db, phrase, -1) for phrase in phrases]
    total = db.value("SELECT count(*) FROM keywords_docsize")
    weights = [math.log(1 + (max(0, total - len(each)) + 0.5) / (len(each) + 0.5)) for each in telling]
    shares: dict[int, float] = {}
    for numbers, weight in zip(telling, weights, strict=True):
        share = weight / sum(weights)
        both = {n: shares[n] + share for n in shares.keys() & numbers}
        shares |= dict.fromkeys(numbers, share) | both
    return shares


def _holders(db: Database, phrase: str, most: int) -> list[int]:
    return db.numbers("SELECT rowid AS n FROM keywords WHERE keywords MATCH ? LIMIT ?", (phrase, most))
