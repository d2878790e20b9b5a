"""Moments as the store keeps them: ISO text in changes, microseconds in tables."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = timedelta(microseconds=1)


def now() -> datetime:
    return datetime.now(UTC)


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // TICK


def from_micros(micros: int) -> datetime:
    return _EPOCH + TICK * micros


def to_iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()


@lru_cache(maxsize=8)  # Most memories became true when they were said.
def iso_to_micros(text: str) -> int:
    return to_micros(datetime.fromisoformat(text))


def to_local(moment: datetime) -> datetime:
    """One without a zone is taken to be in local time."""
    try:
        return moment.astimezone()
    except OSError:  # Windows knows local time only from 1970 to 3000.
        zone = now().astimezone().tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def local_day(moment: datetime) -> date:
    return to_local(moment).date()


def through_day(moment: datetime) -> datetime:
    """ "As of 3 March" includes what was said on 3 March, so a bare day stands for its end."""
    return moment + timedelta(days=1) - TICK if to_local(moment).time() == time.min else moment


def format_day(moment: datetime) -> str:
    return _spelled(to_local(moment).date())


@lru_cache(maxsize=64)  # Lists are in order of date.
def _spelled(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
