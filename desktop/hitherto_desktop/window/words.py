"""Memories, times and events in the window's plain words."""

from __future__ import annotations

import re
from datetime import datetime
from typing import TYPE_CHECKING

from hitherto.read.phrases import counted
from hitherto.times import format_day, local_day, now, to_local

if TYPE_CHECKING:
    from hitherto.read.activity import Event

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_DAYS_IN_MONTH = 30.44
_PAIRS = {
    "replaced": "Replaced {old} with {new}",
    "refined": "Refined {old} to {new}",
    "merged": "Merged {new} into {old}",
    "asked about": "Asked whether {new} replaces {old}",
}


def dotted(*parts: str | None) -> str:
    return " · ".join(isolated(part) for part in parts if part)


def isolated(text: str) -> str:
    """So that right-to-left words do not reorder the sentence around them."""
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def one_line(text: str, most: int = 300) -> str:
    line = " ".join(text[: most * 2].split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def quoted(text: str, most: int = 60) -> str:
    return f"“{isolated(one_line(text, most))}”" if text else "an erased memory"


def memories_counted(number: int) -> str:
    return counted(number, "memory", "memories")


def times_said(times: int) -> str:
    return {1: "", 2: "said twice"}.get(times, f"said {times:,} times")


def ago(moment: datetime) -> str:
    minutes = int((now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{counted(minutes, 'minute')} ago"
    if minutes < 24 * 60:
        return f"{counted(minutes // 60, 'hour')} ago"
    days = (local_day(now()) - local_day(moment)).days
    return "yesterday" if days <= 1 else f"{days} days ago" if days < 14 else f"on {format_day(moment)}"


def day_and_time(moment: datetime) -> str:
    days = (local_day(now()) - local_day(moment)).days
    day = {0: "today", 1: "yesterday"}.get(days) or format_day(moment)
    return f"{day}, {to_local(moment):%H:%M}"


def lasting(start: datetime, end: datetime) -> str:
    return span((end - start).days)


def span(days: int) -> str:
    if days < 60:
        return counted(days, "day") if days > 0 else ""
    months = round(days / _DAYS_IN_MONTH)
    return counted(months, "month") if months < 24 else counted(round(months / 12), "year")


def told(event: Event, most: int = 60) -> str:
    """Such as: Replaced “I use Postgres” with “I migrated to ClickHouse”."""
    verb = event.verb.capitalize()
    if event.added > 1:
        return f"{'Suggested' if event.verb == 'suggested' else 'Added'} {memories_counted(event.added)}"
    if event.touched > 1 and not event.added and event.other is None:
        return f"{verb} {memories_counted(event.touched)}, such as {quoted(event.memory.text, most // 2)}"
    new = quoted(event.memory.text, most)
    if event.other is None:
        return f"{verb} {new}"
    old = quoted(event.other.text, min(most, 60))
    return _PAIRS.get(event.verb, "{verb} {old} and {new}").format(verb=verb, old=old, new=new)


def undone(event: Event | None) -> str:
    return "Undone" if event is None else f"Undone: {told(event)}"
