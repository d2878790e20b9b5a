"""What changed in a period."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from hitherto.memories import Memories
from hitherto.read.patterns import Changes
from hitherto.times import format_day, now
from hitherto_desktop.window.controls import Chips
from hitherto_desktop.window.pages.forms import Period
from hitherto_desktop.window.pages.parts import lines, memory_line, note, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part, add, boxed, row
from hitherto_desktop.window.words import dotted, quoted

_DAYS = {"Last month": 30, "Last 3 months": 91, "Last year": 365}
_OTHER = "Other dates"
_MOST_SHOWN = 30


class WhatChanged(Section[Changes]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._days, self._typed = 30, ("", "")
        self._chips = Chips(self, [*_DAYS, _OTHER], self._choose)
        self._period = Period()
        self._period.entered.connect(self._choose)
        self._dates = boxed(row(self._period, Button("Show", self._choose)))
        add(self.top, row(*self._chips.chips.values(), None, spacing=6), self._dates)
        self._dates.hide()

    def read(self, memories: Memories) -> Changes:
        since, until = Period.parsed(self._typed)
        found = memories.patterns.changes(
            since or (until or now()) - timedelta(self._days), until, self.space, _MOST_SHOWN
        )
        # To the day, or each reading would differ from the last and be drawn anew.
        return replace(found, since=_midnight(found.since), until=_midnight(found.until))

    def draw(self, found: Changes) -> Iterator[Part]:
        session = self.session
        replaced = [
            memory_line(
                session,
                each.new,
                dotted(format_day(each.new.valid_from), f"before: {quoted(each.old.text, 120)}"),
            )
            for each in found.replaced
        ]
        groups = {
            "Changed": replaced,
            "New": [memory_line(session, memory) for memory in found.added],
            "Expired": [memory_line(session, memory, faded=True) for memory in found.expired],
        }
        for title, group in groups.items():
            if group:
                yield from (4, topic(title), lines(*group))
        if found.more:
            yield Label(f"And {found.more:,} more. Choose a shorter period to see them.", "muted")
        if not any(groups.values()):
            days = f"{format_day(found.since)} to {format_day(found.until)}"
            yield note(f"Nothing changed from {days}. Try a longer period.")

    def _choose(self) -> None:
        other = self._chips.on == _OTHER
        self._dates.setVisible(other)
        self._days = _DAYS.get(self._chips.on, self._days)
        self._typed = self._period.typed if other else ("", "")
        self.refresh()


def _midnight(moment: datetime) -> datetime:
    return moment.astimezone(now().astimezone().tzinfo).replace(hour=0, minute=0, second=0, microsecond=0)
