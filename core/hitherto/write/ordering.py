"""Of two statements that conflict, which one follows the other."""

from datetime import timedelta

from hitherto.model import Memory
from hitherto.times import local_day
from hitherto.write.dates import read_timing
from hitherto.write.tense import reaches_present

# "I moved last year" can still be news. A date further back than this may be a piece of history.
_STILL_NEWS = timedelta(days=2 * 366)


def old_and_new(one: Memory, other: Memory) -> tuple[Memory, Memory] | None:
    """`None` where the order of their dates and the order in which they were said leave it open."""
    first, last = sorted((one, other), key=lambda memory: (memory.written_at, memory.stamp))
    if first.order < last.order:
        return first, last
    # From here on, the one said last is dated earlier.
    timing = read_timing(last.text, last.written_at)
    if not timing.about_present:
        return last, first
    if first.valid_from > last.written_at:
        corrects_a_plan = last.valid_from > last.written_at
        return (first, last) if corrects_a_plan else None
    # An undated fact starts when it was said, which is only a guess: "I moved in March" may overrule it.
    may_follow = first.valid_from == first.written_at and first.valid_from - last.valid_from < _STILL_NEWS
    if timing.valid_from is not None or last.source.quote:
        return (first, last) if may_follow else None
    # The caller gave the date. Within one day, that is somebody filling in their past.
    said_later = local_day(last.written_at) > local_day(first.written_at)
    return (first, last) if may_follow and said_later else (last, first)


def holds_when_said(memory: Memory) -> bool:
    """Whether its words date it back, and yet say that it still holds: "I have used Vim since 2020"."""
    if memory.valid_from >= memory.written_at or not reaches_present(memory.text):
        return False
    timing = read_timing(memory.text, memory.written_at)
    return timing.valid_from is not None and timing.about_present
