"""Dates and ids in the words that the window, the commands and assistants all use."""

from hitherto.model import Memory, State
from hitherto.store.reader import SHORT_ID
from hitherto.times import format_day, now


def short(long_id: str) -> str:
    return long_id[:SHORT_ID]


def period(memory: Memory) -> str:
    """When it held: "since 3 May 2025", or "3 May 2025 to 14 Mar 2026"."""
    start = format_day(memory.valid_from)
    ends = [end for end in (memory.valid_to, memory.expires_at) if end is not None]
    if memory.state in (State.PENDING, State.RETRACTED):
        return f"said {format_day(memory.written_at)}"
    if ends and min(ends) < memory.valid_from:
        return f"planned for {start}, then changed"
    if ends:
        return f"{start} to {format_day(min(ends))}"
    return f"from {start}" if memory.valid_from > now() else f"since {start}"


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
