"""Events that have just passed, to ask about once."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from hitherto.caller import Caller
from hitherto.errors import StoreError
from hitherto.model import APPROVED, Filter, Memory
from hitherto.store import shelves
from hitherto.times import format_day, local_day, now, to_iso

_FRESH_FOR = timedelta(days=10)
_MOST = 200
# Shared, so that no other device asks again. It holds an id and a time, and nothing of the memory.
_OFFERED = "check-in."
_OCCASION = re.compile(
    r"(?i)\b(presentation|exam|test|interview|flight|meeting|talk|speech|review|appointment|audition|race|"
    r"marathon|demo|pitch|match|recital|gig|wedding|operation|surgery|scan|launch|trip|party|viva|defen[cs]e|"
    r"conference|workshop|hearing|concert|dinner|funeral|inspection|release|move)\b"
)
_TOLD = re.compile(
    r"(?i)\b(?:went|was|passed|failed|nailed|aced|finished|cancell?ed|postponed|gave|had|ran)\b"
)


@dataclass(frozen=True, slots=True)
class CheckIn:
    memory: Memory
    question: str  # "How did Tuesday's presentation go?"


def due(caller: Caller, space: str | None) -> list[CheckIn]:
    """Those that nobody has been offered and that the owner has not told of, the latest first."""
    spaces = caller.spaces_to_read(space)
    passed = shelves.events(caller.reader, Filter(spaces=spaces), now() - _FRESH_FOR, now(), _MOST)
    waiting = [memory for memory in reversed(passed) if _was_awaited(memory) and not _offered(caller, memory)]
    if not waiting:
        return []
    since = caller.reader.find(Filter(APPROVED, spaces, since=now() - _FRESH_FOR, wordings=True), _MOST)
    reports = [memory for memory in since if _TOLD.search(memory.text)]
    return [CheckIn(memory, _question(memory)) for memory in waiting if not _told_of(memory, reports)]


def claim(caller: Caller, memory: Memory) -> bool:
    """Mark it as offered. False if somebody else got there first."""
    with suppress(StoreError), caller.parts.db.writing():  # A full disk must not stop the context.
        if not _offered(caller, memory):
            caller.parts.settings.set_shared(_OFFERED + memory.id, to_iso(now()))
            return True
    return False


def _was_awaited(memory: Memory) -> bool:
    event = memory.event_at
    return event is not None and not memory.upcoming and local_day(memory.written_at) <= local_day(event)


def _offered(caller: Caller, memory: Memory) -> bool:
    """An event that was moved to a later day is asked about anew."""
    at = caller.parts.settings.shared(_OFFERED + memory.id)
    return at is not None and (memory.event_at is None or datetime.fromisoformat(at) >= memory.event_at)


def _told_of(memory: Memory, reports: list[Memory]) -> bool:
    occasions = _occasions(memory)
    return any(
        report.id != memory.id
        and report.written_at > max(memory.written_at, memory.event_at or memory.written_at)
        and occasions & _occasions(report)
        for report in reports
    )


def _occasions(memory: Memory) -> set[str]:
    return set(_OCCASION.findall(memory.text.lower()))


def _question(memory: Memory) -> str:
    assert memory.event_at is not None
    occasion = _OCCASION.search(memory.text)
    what = occasion[1].lower() if occasion else ""
    if re.search(r"(?i)\b(?:week|weekend|month|year)\b", memory.text):  # Its day is not known.
        return f"How did the {what} go?" if what else "How did it go?"
    day = local_day(memory.event_at)
    days_ago = (local_day(now()) - day).days
    if days_ago > 6:
        return f"How did {f'the {what}' if what else 'it'} go on {format_day(memory.event_at)}?"
    if what:
        return f"How did {'yesterday' if days_ago == 1 else f'{day:%A}'}'s {what} go?"
    return "How did it go yesterday?" if days_ago == 1 else f"How did it go on {day:%A}?"
