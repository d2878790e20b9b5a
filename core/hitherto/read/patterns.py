"""Patterns over time, each with the memories behind it."""

from dataclasses import dataclass
from datetime import datetime

from hitherto.caller import Caller
from hitherto.errors import InvalidInputError
from hitherto.limits import checked_time
from hitherto.model import APPROVED, Filter, Memory
from hitherto.read import check_ins, goals, recurring, series
from hitherto.read.check_ins import CheckIn
from hitherto.read.goals import Goal
from hitherto.read.recurring import Theme
from hitherto.read.series import Series, ThemeSeries
from hitherto.store import timeline
from hitherto.times import now

__all__ = ["Changes", "CheckIn", "Goal", "Patterns", "Replacement", "Series", "Theme", "ThemeSeries"]


@dataclass(frozen=True, slots=True)
class Replacement:
    old: Memory
    new: Memory


@dataclass(frozen=True, slots=True)
class Changes:
    """By when things became true, not by when they were said. Each list has the latest first."""

    since: datetime
    until: datetime
    replaced: list[Replacement]
    added: list[Memory]
    expired: list[Memory]
    more: int  # Beyond the limit.


class Patterns:
    """Of the default space, and of `space` if one is named."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._reader = caller.reader

    def themes(self, space: str | None = None) -> list[Theme]:
        return recurring.themes(self._reader, self._where(space))

    def goals(self, space: str | None = None) -> list[Goal]:
        return goals.goals(self._reader, self._where(space))

    def check_ins(self, space: str | None = None) -> list[CheckIn]:
        """Looking uses none up: `context` and `dismiss` do."""
        return check_ins.due(self._caller, space)

    def dismiss(self, memory_id: str) -> None:
        """No assistant will be told to ask about this event."""
        check_ins.claim(self._caller, self._reader.get(memory_id))

    def changes(
        self, since: datetime, until: datetime | None = None, space: str | None = None, limit: int = 200
    ) -> Changes:
        since, until = checked_time(since), checked_time(until or now())
        if since > until:
            raise InvalidInputError("The period ends before it begins.", "Give the earlier date first.")
        reader, where = self._reader, self._where(space)
        with reader.db.reading():
            began = reader.ids(Filter(APPROVED, where.spaces, since=since, until=until))
            visible = set(began)
            pairs = [
                pair for pair in timeline.replaced_between(reader, where, since, until) if pair[1] in visible
            ]
            successors = {new for _, new in pairs}
            added = [each for each in began if each not in successors]
            expired = timeline.expired_between(reader, where, since, until)
            found = reader.by_id(
                [*added[:limit], *expired[:limit], *(e for pair in pairs[:limit] for e in pair)]
            )
        return Changes(
            since,
            until,
            [Replacement(found[old], found[new]) for old, new in pairs[:limit]],
            [found[each] for each in added[:limit]],
            [found[each] for each in expired[:limit]],
            sum(max(0, len(listed) - limit) for listed in (pairs, added, expired)),
        )

    def series(self, space: str | None = None, since: datetime | None = None) -> Series:
        return series.series(self._reader, self._where(space), since and checked_time(since))

    def _where(self, space: str | None) -> Filter:
        return Filter(APPROVED, self._caller.spaces_to_read(space))
