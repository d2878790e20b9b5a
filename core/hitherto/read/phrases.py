"""Dates and ids in the words that the window, the commands and assistants all use."""

from hitherto.model import Memory, Status
from hitherto.store.reader import SHORT_ID
from hitherto.times import format_day, now


def short(long_id: str) -> str:
    return long_id[:SHORT_ID]


def period(memory: Memory) -> str:
    """When it held: "since 3 May 2025", or "3 May 2025 to 14 Mar 2026"."""
    if memory.status is not Status.APPROVED and not memory.erased:
        return f"said {format_day(memory.written_at)}"
    start = format_day(memory.valid_from)
    if not (memory.valid_to or memory.expires_at):
        return f"from {start}" if memory.valid_from > now() else f"since {start}"
    end = min(filter(None, (memory.valid_to, memory.expires_at)))
    return (
        f"planned for {start}, then changed" if end < memory.valid_from else f"{start} to {format_day(end)}"
    )


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
