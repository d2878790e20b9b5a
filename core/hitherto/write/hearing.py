"""Puts a statement's pairs before the judge."""

from typing import NamedTuple

from hitherto.models.judge import Judge, Reading, Scores
from hitherto.write.employment import with_employer_spelled_out
from hitherto.write.lexicon import with_kinds
from hitherto.write.ordering import old_and_new
from hitherto.write.pairing import Pair
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope

# The more a pair stands out, the surer the first layers must be that it is unrelated. In log odds.
_SURE = 2.7
_SURER_IF_CLOSE = 8
_LESS_SURE_IF_BEHIND = 15
_SURER_FOR_A_CHANGE = 1.5
_HEARD_FIRST = 2
_ACCOUNTED_FOR = 0.1
_MAY_BE_A_CHANGE = (0.003, 0.97)


class Heard(NamedTuple):
    pair: Pair
    reading: Reading
    against_before: Scores | None  # Asked only in doubt.


def hear(pairs: list[Pair], judge: Judge) -> list[Heard]:
    """Without those that are plainly unrelated."""

    def side_by_side(some: list[Pair]) -> list[Heard]:
        return [heard for heard in judge.threads.map(lambda pair: _hear(pair, judge), some) if heard]

    first, rest = side_by_side(pairs[:_HEARD_FIRST]), pairs[_HEARD_FIRST:]
    if any(heard.pair.scope is Scope.SAME and heard.reading.scores.both < _ACCOUNTED_FOR for heard in first):
        rest = [pair for pair in rest if pair.may_end_among_others]
    return first + side_by_side(rest)


def _hear(pair: Pair, judge: Judge) -> Heard | None:
    shared = frozenset(pair.old.kinds) & frozenset(pair.new.kinds)
    behind = 0 if pair.may_end_among_others else max(-pair.lead, 0)
    sure = _SURE + _SURER_IF_CLOSE * pair.above_background - _LESS_SURE_IF_BEHIND * behind
    sure += _SURER_FOR_A_CHANGE * pair.sounds_like_a_change

    def compare(earlier: str, later: str) -> Reading | None:
        old, new = (with_kinds(with_employer_spelled_out(text), shared) for text in (earlier, later))
        return judge.compare(old, new, sure)

    reading = compare(pair.old_text, pair.new_text)
    ordered = old_and_new(pair.new, pair.old)
    if ordered is not None and ordered[1] is not pair.new:
        # From an old chat. A merge is read in the order of storing; a conflict shows in either order.
        reverse = compare(pair.new_text, pair.old_text)
        if reverse and reverse.scores.replaces > max(reading.scores[:3] if reading else [0.5]):
            reading = reverse
    if reading is None:
        return None
    least, most = _MAY_BE_A_CHANGE
    if not (pair.before and can_judge(pair.before.text) and least < reading.scores.replaces < most):
        return Heard(pair, reading, None)
    second = compare(pair.before.text, pair.new_text)
    return Heard(pair, reading, second.scores if second else Scores(0, 0, 0, 1))
