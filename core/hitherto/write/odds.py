"""The chance that a statement replaces or repeats a fact, from the judge's scores and what it cannot see.

The judge reads two sentences. It does not know how close they are, nor whether another fact accounts for the
statement better. The weights are rounded from a logistic regression on the development lives.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hitherto.models.judge import Scores, from_log_odds
from hitherto.write.pairing import Pair
from hitherto.write.scope import Scope


class _Weights(NamedTuple):
    base: float
    judge: float
    closeness: float
    closer_rival: float
    further_rival: float
    shared_name: float
    # These two are set by hand, since the lives have few other people's facts and few long episodes.
    unclear_subject: float
    two_long_notes: float


_CHANGE = _Weights(0.35, 1, 1.4, -4.1, -3.6, -1.2, -1.5, -0.5)
_REPEAT = _Weights(0.1, 1.15, 1.5, -4.5, -1.7, 0, -1.5, -2.5)


class Chances(NamedTuple):
    change: float
    repeat: float


def chances(pair: Pair, scores: Scores, shortlist: Sequence[tuple[Pair, Scores]] = ()) -> Chances:
    rivals = [0.0, 0.0]  # How surely the statement concerns a closer fact, and a further one.
    for other, its in shortlist:
        if other is not pair and _competes(other, pair):
            further = other.closeness < pair.closeness
            rivals[further] = max(rivals[further], 1 - its.both)
    circumstances = (pair.share_a_name, pair.scope is Scope.UNCLEAR, pair.are_long_notes)

    def chance(weights: _Weights, probability: float) -> float:
        log_odds = math.log((probability + 1e-4) / (1 - probability + 1e-4))
        evidence = (1, log_odds, pair.closeness, *rivals, *circumstances)
        return from_log_odds(sum(a * b for a, b in zip(weights, evidence, strict=True)))

    return Chances(chance(_CHANGE, scores.replaces), chance(_REPEAT, scores.same + scores.refines))


def _competes(other: Pair, pair: Pair) -> bool:
    if other.share_a_name and pair.share_a_name:  # "I left Acme" may end each fact that names Acme.
        return False
    # A fact that may be somebody else's takes nothing from one that is surely this subject's.
    return other.scope is Scope.SAME or pair.scope is Scope.UNCLEAR
