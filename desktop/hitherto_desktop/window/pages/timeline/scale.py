"""The stretch of time on show, and the marker within it."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from PySide6.QtCore import QObject, Signal

from hitherto.limits import YEARS
from hitherto.times import from_micros, local_day, now, through_day, to_local, to_micros

DAY = 86_400e6  # Times are microseconds here, and floats.
_NARROWEST = 14 * DAY
_SHORTEST_WHOLE = 60 * DAY
_MONTH_STEPS = (1, 3, 6, 12, 24, 60, 120, 300, 600, 1200)


class Scale(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.left, self.width = 0, 1  # Of the plot, in pixels.
        self._marked: date | None = None  # `None` is today, whichever day that becomes.
        self._whole = self._shown = (0.0, 1.0)
        self.fit(None)

    @property
    def day(self) -> date:
        return self._marked or local_day(now())

    @property
    def moment(self) -> datetime:
        """What held at the end of the marked day, as for `as_of`."""
        return now() if self._marked is None else through_day(_start_of(self._marked))

    @property
    def is_today(self) -> bool:
        return self._marked is None

    @property
    def is_zoomed(self) -> bool:
        return self._shown != self._whole

    def fit(self, span: tuple[datetime, datetime] | None) -> None:
        """Take in this span and today, leaving a zoom as it is."""
        first, last = (to_micros(each) for each in span or (now(), now()))
        today = to_micros(_start_of(local_day(now()))) + DAY
        end = max(last, today)
        start = min(first, today, end - _SHORTEST_WHOLE)
        zoomed, margin = self.is_zoomed, (end - start) * 0.02
        self._whole = start - margin, end + margin * 4  # Room to name what has just begun.
        self._show(*(self._shown if zoomed else self._whole))

    def x_of(self, moment: datetime) -> float:
        start, end = self._shown
        return self.left + (to_micros(moment) - start) / (end - start) * self.width

    def zoom(self, factor: float, x: float | None = None) -> None:
        """Around that pixel, or else the marker."""
        start, end = self._shown
        fixed = min(end, max(start, to_micros(self.moment))) if x is None else self._time_at(x)
        factor = min(factor, (end - start) / _NARROWEST)
        self._show(fixed - (fixed - start) / factor, fixed + (end - fixed) / factor)

    def pan(self, pixels: float) -> None:
        start, end = self._shown
        shift = pixels * (end - start) / self.width
        self._show(start + shift, end + shift)

    def show_all(self) -> None:
        self._show(*self._whole)

    def mark_at(self, x: float) -> None:
        self.mark(local_day(from_micros(int(self._time_at(min(max(x, self.left), self.left + self.width))))))

    def step(self, steps: int) -> None:
        start, end = self._shown
        self.mark(self.day + timedelta(days=steps * max(1, round((end - start) / DAY / 120))))

    def mark(self, day: date) -> None:
        first, last = (local_day(from_micros(int(each))) for each in self._whole)
        day = min(max(day, first, date(YEARS[0], 1, 2)), last, date(YEARS[-1], 12, 30))
        self._marked = None if day == local_day(now()) else day
        x = self.x_of(self.moment)
        self.pan(x - min(max(x, self.left), self.left + self.width))

    def ticks(self, apart: int) -> Iterator[tuple[float, str]]:
        """Round dates, at least that many pixels apart."""
        start, end = self._shown
        first, last = local_day(from_micros(int(start))), local_day(from_micros(int(end)))
        days = apart * (end - start) / DAY / self.width
        for day, label in _days(first, last, days) if days <= 14 else _months(first, last, days):
            if self.left <= (x := self.x_of(_start_of(day))) <= self.left + self.width:
                yield x, label

    def _time_at(self, x: float) -> float:
        start, end = self._shown
        return start + (x - self.left) / self.width * (end - start)

    def _show(self, start: float, end: float) -> None:
        first, last = self._whole
        if end - start >= last - first - 1:
            self._shown = self._whole
        else:
            shift = max(0, first - start) + min(0, last - end)
            self._shown = start + shift, end + shift
        self.changed.emit()


def _days(first: date, last: date, least: float) -> Iterator[tuple[date, str]]:
    step = next(each for each in (1, 2, 7, 14) if each >= least)
    for number in range(first.toordinal(), last.toordinal() + 1):
        if number % step == 1 % step:  # Weeks begin on Monday.
            day = date.fromordinal(number)
            yield day, f"{day.day} {day:%b}"


def _months(first: date, last: date, least: float) -> Iterator[tuple[date, str]]:
    step = next((each for each in _MONTH_STEPS if each * 30 >= least), _MONTH_STEPS[-1])
    for number in range(first.year * 12 // step * step, (last.year + 1) * 12, step):
        day = date(number // 12, number % 12 + 1, 1)
        yield day, str(day.year) if day.month == 1 else f"{day:%b}" if step > 1 else f"{day:%b %Y}"


def _start_of(day: date) -> datetime:
    return to_local(datetime.combine(day, time()))
