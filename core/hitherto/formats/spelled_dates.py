"""Dates as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

from hitherto.errors import InvalidInputError
from hitherto.formats.records import BadRecordError, timestamp
from hitherto.write.dates import parse_date

DateOrder = Literal["day-first", "month-first"]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)|{_DAY}[ -]{_MONTH},?[ -]\d{{2,4}}"
    rf"|{_MONTH} (?:{_DAY},? )?\d{{4}}|\d{{4}}-\d\d)"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?)?"
)
_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b(.*)")
_NAMED_MONTH = re.compile(rf"(\d\d?)[ -]({_MONTH})[ -](\d{{4}}|\d\d)\b(.*)", re.IGNORECASE)
_SERIAL = re.compile(r"[34]\d{4}(?:\.\d+)?")  # A spreadsheet's count of days, from 1982 to 2036.
_SERIAL_ZERO = datetime.fromisoformat("1899-12-30")
_UNIX = re.compile(r"\d{9,13}(?:\.\d+)?")
_UNKNOWN = {
    "",
    "-",
    "?",
    "n/a",
    "na",
    "none",
    "null",
    "unknown",
    "date unknown",
    "no date",
    "undated",
    "date",
}


def is_unknown(value: str) -> bool:
    return value.strip().casefold() in _UNKNOWN


def settle_order(values: Iterable[tuple[str, str]], given: DateOrder | None) -> DateOrder:
    """How a file's (where, date) pairs are to be read: one date such as 13/02/2024 settles them all."""
    if given:
        return given
    orders: set[DateOrder] = set()
    doubtful = None
    for where, value in values:
        if match := _NUMERIC.fullmatch(value.strip()):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12 or match[2] == ".":
                orders.add("month-first" if second > 12 else "day-first")
            elif first != second:
                doubtful = doubtful or (where, value)
    if len(orders) > 1 or (doubtful and not orders):
        cause = f"The date {doubtful[1]} on {doubtful[0]}" if doubtful else "The file's dates"
        raise AmbiguousDateError(
            f"{cause} could have the day or the month first.",
            "Say which with --date-order day-first or month-first, or write dates as 2024-02-01.",
        )
    return orders.pop() if orders else "day-first"


class AmbiguousDateError(InvalidInputError):
    """The import can go on once the order of day and month is given."""


@lru_cache(maxsize=4096)
def spelled(value: str, order: DateOrder) -> datetime | None:
    value = value.strip()
    if is_unknown(value):
        return None
    if _UNIX.fullmatch(value):
        return timestamp(value)
    if match := _NUMERIC.fullmatch(value):
        day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
        value = f"{_full_year(match[4])}-{month:0>2}-{day:0>2}{match[5]}"
    elif match := _NAMED_MONTH.fullmatch(value):
        value = f"{match[1]} {match[2]} {_full_year(match[3])}{match[4]}"
    elif _SERIAL.fullmatch(value):
        return (_SERIAL_ZERO + timedelta(days=float(value))).astimezone()
    # Without a year, a date would be taken to be this year's.
    if re.search(r"\d{4}", value):
        with suppress(InvalidInputError):
            return parse_date(value)
    raise BadRecordError("The date cannot be read. Write it as 2024-02-01.")


def _full_year(year: str) -> str:
    return year if len(year) == 4 else ("19" if year >= "69" else "20") + year
