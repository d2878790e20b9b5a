"""Activity and themes over time, counted for a chart."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from hitherto.model import APPROVED, Filter
from hitherto.read.recurring import Theme, themes
from hitherto.store import timeline
from hitherto.store.reader import Reader
from hitherto.times import local_day, now
from hitherto.write.categories import OTHER

_MOST_PERIODS = 60
_FEWEST_DAYS = 7
_MOST_THEMES = 6
_LONGEST_SPAN = {"day": 31, "week": 182, "month": 5 * 365 - 31}  # In days.


@dataclass(frozen=True, slots=True)
class ThemeSeries:
    theme: Theme
    counts: list[int]


@dataclass(frozen=True, slots=True)
class Series:
    """Each list has one entry for each period, up to today's."""

    unit: str  # "day", "week", "month" or "year".
    starts: list[date]
    labels: list[str]
    added: list[int]
    replaced: list[int]
    categories: dict[str, list[int]]  # They add up to `added`.
    themes: list[ThemeSeries]


def series(reader: Reader, where: Filter, since: datetime | None) -> Series:
    where, today = Filter(APPROVED, where.spaces), local_day(now())
    with reader.db.reading():
        added, replaced = timeline.added_by_day(reader, where), timeline.replaced_by_day(reader, where)
    first = local_day(since) if since else min((day for day, _, _ in added), default=today)
    first = min(first, today - timedelta(_FEWEST_DAYS - 1))
    unit = next((unit for unit, days in _LONGEST_SPAN.items() if (today - first).days <= days), "year")
    starts = [_start(today, unit)]
    while starts[0] > first and len(starts) < _MOST_PERIODS:
        starts.insert(0, _start(starts[0] - timedelta(1), unit))

    def counted(days: Iterable[tuple[date, int]]) -> list[int]:
        counts = [0] * len(starts)
        for day, count in days:
            if starts[0] <= day <= today:
                counts[bisect_right(starts, day) - 1] += count
        return counts

    by_category = defaultdict(list)
    for day, category, count in added:
        by_category[category or OTHER.name].append((day, count))
    categories = {name: counts for name in sorted(by_category) if any(counts := counted(by_category[name]))}
    recurring = (
        ThemeSeries(theme, counted((day, 1) for day in theme.days)) for theme in themes(reader, where)
    )
    return Series(
        unit=unit,
        starts=starts,
        labels=[_label(start, unit) for start in starts],
        added=[sum(counts[index] for counts in categories.values()) for index in range(len(starts))],
        replaced=counted(replaced),
        categories=categories,
        themes=[each for each in recurring if any(each.counts)][:_MOST_THEMES],
    )


def _start(day: date, unit: str) -> date:
    week, month = day - timedelta(day.weekday()), day.replace(day=1)
    return {"day": day, "week": week, "month": month, "year": month.replace(month=1)}[unit]


def _label(start: date, unit: str) -> str:
    return {"month": f"{start:%b %Y}", "year": str(start.year)}.get(unit, f"{start.day} {start:%b}")
