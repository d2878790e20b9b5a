"""Finds the English phrases that name a day or a period, and works out which one they mean."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, cast

Unit = Literal["day", "weekend", "week", "month", "season", "year"]

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
# By their first month, in the northern hemisphere.
SEASONS = {3: "spring", 6: "summer", 9: "autumn", 12: "winter"}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "an": 1, "couple": 2, "few": 3, "several": 4} | {
    word: number
    for number, word in enumerate(re.findall(r"\w+", "one two three four five six seven eight nine ten"), 1)
}
_COUNTS |= {"eleven": 11, "twelve": 12, "fifteen": 15, "eighteen": 18, "twenty": 20, "thirty": 30}

WEEKDAY = "|".join(_WEEKDAYS)
_FULL_MONTH = "|".join(MONTHS)
_MONTH = rf"(?P<month>{_FULL_MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b)"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th)?(?P<through>[-–][0-3]?\d(?:st|nd|rd|th)?)?"
_LEADING_WEEKDAY = rf"(?:the (?P<span>weekend|week) of |(?:(?:this|next|last) )?(?:{WEEKDAY}),? )?"
_AMOUNT = (
    rf"(?:(?:about|around|roughly|almost|nearly|over|just) )?(?:a (?=couple|few))?"
    rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)? (?P<unit>day|week|fortnight|month|year)s?"
)
_NO_UNIT = (
    r"(?![.,:/-]?\d|%| ?(?:mg|ml|km|kg|k|m|g|ms|am|pm|px|[kmg]b|times|miles|people|steps|words|bytes|"
    r"calories|kcal|euros|dollars|pounds|rows|lines|years|hours|minutes|units|iu|tokens)\b)"
)
_HINT = re.compile(
    r"(?:19|20)\d\d|day|week|month|year|night|morning|afternoon|evening|tomorrow|\dth|1st|2nd|3rd"
    r"|spring|summer|autumn|fall|winter|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
_PREPOSITION = re.compile(
    r"\b(as of|as from|starting(?: from| on| in)?|beginning(?: on| in)?|effective(?: from)?|since|from|until|"
    r"till|by|before|after|on|in|during|around|for|to|of|at|the|every|each|is|was|due|and|or) $",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    unit: Unit = "day"
    rough: bool = False  # "Three weeks ago" gives a day, but does not mean exactly that one.

    @property
    def last(self) -> date:
        if months := {"month": 1, "season": 3, "year": 12}.get(self.unit):
            return _add_months(self.first, months) - timedelta(1)
        return self.first + timedelta({"weekend": 1, "week": 6}.get(self.unit, 0))


@dataclass(frozen=True, slots=True)
class Phrase:
    kind: str
    match: re.Match[str]
    preposition: str  # The word before it, in lower case, if it is one that governs dates.

    def period(self, today: date, *, forwards: bool) -> Period | None:
        """`forwards` picks the next "Friday" or "March" rather than the last one."""
        parts = {name: value.lower() for name, value in self.match.groupdict().items() if value}
        try:
            return _KINDS[self.kind][2](parts, today, forwards)
        except (ValueError, OverflowError):  # Such as 31 February.
            return None


Parts = dict[str, str]


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _month_number(parts: Parts) -> int:
    return [name[:3].lower() for name in MONTHS].index(parts["month"][:3]) + 1


def _iso(parts: Parts, today: date, forwards: bool) -> Period:
    return Period(date(int(parts["year"]), int(parts["month"]), int(parts["day"])))


def _numeric(parts: Parts, today: date, forwards: bool) -> Period | None:
    month, day = sorted((int(parts["one"]), int(parts["other"])))
    return Period(date(int(parts["year"]), month, day)) if day > 12 or day == month else None


def _day_of_month(parts: Parts, today: date, forwards: bool) -> Period:
    month, day = _month_number(parts), int(parts["day"])
    if "year" in parts:
        year = int(parts["year"])
    elif forwards:
        year = today.year + ((month, day) < (today.month, today.day))
    else:
        year = today.year - ((month, day) > (today.month, today.day))
    return Period(date(year, month, day), cast(Unit, parts.get("span", "day")))


def _ordinal(parts: Parts, today: date, forwards: bool) -> Period:
    day = int(parts["day"])
    months = int(day < today.day) if forwards else -int(day > today.day)
    return Period(_add_months(today, months).replace(day=day))


def _month(parts: Parts, today: date, forwards: bool) -> Period:
    month, which = _month_number(parts), parts.get("which")
    if "year" in parts:
        year = int(parts["year"])
    elif "which_year" in parts:
        year = today.year + _step(parts["which_year"])
    elif which == "last":
        year = today.year - (month >= today.month)
    elif which == "next":
        year = today.year + (month <= today.month)
    else:
        year = today.year + (month < today.month) if forwards else today.year - (month > today.month)
    return Period(date(year, month, 1), "month")


def _season(parts: Parts, today: date, forwards: bool) -> Period:
    month = 3 + 3 * [*SEASONS.values()].index(parts["season"].replace("fall", "autumn"))
    if "year" in parts:
        return Period(date(int(parts["year"]), month, 1), "season")
    latest = Period(date(today.year - (month > today.month), month, 1), "season")
    step, under_way = _step(parts["which"]), today <= latest.last
    years = -under_way if step < 0 else 1 if step > 0 or (forwards and not under_way) else 0
    return Period(_add_months(latest.first, 12 * years), "season")


def _year(parts: Parts, today: date, forwards: bool) -> Period:
    return Period(date(int(parts["year"]), 1, 1), "year")


def _near_day(parts: Parts, today: date, forwards: bool) -> Period:
    word = parts["word"]
    days = 1 if "tomorrow" in word else -1 if "yesterday" in word or word == "last night" else 0
    return Period(today + timedelta(days * (2 if word.startswith("the day") else 1)))


def _step(which: str) -> int:
    return -1 if which.endswith(("last", "past")) else int(which.endswith(("next", "coming")))


def _weekday(parts: Parts, today: date, forwards: bool) -> Period:
    ahead = _WEEKDAYS.index(parts["weekday"]) - today.weekday()
    if week := parts.get("week") or parts.get("week_first"):
        return Period(today + timedelta(ahead + 7 * _step(week)))
    step = _step(parts.get("which", ""))
    if ahead == 0 and parts.get("which") == "this":
        return Period(today)
    if step > 0 or (step == 0 and forwards):
        return Period(today + timedelta(ahead % 7 or 7))
    return Period(today - timedelta(-ahead % 7 or 7))


def _near_period(parts: Parts, today: date, forwards: bool) -> Period:
    step, monday = _step(parts["which"]), today - timedelta(today.weekday())
    match parts["unit"]:
        case "week" if step < 0:
            return Period(today - timedelta(7), rough=True)
        case "week":
            return Period(monday + timedelta(7 * step), "week")
        case "weekend":
            if today.weekday() < 5 and (parts["which"].endswith("coming") or (step == 0 and not forwards)):
                step -= 1
            return Period(monday + timedelta(5 + 7 * step), "weekend")
        case "month":
            return Period(_add_months(today.replace(day=1), step), "month")
    return Period(date(today.year + step, 1, 1), "year")


def _past_weekend(parts: Parts, today: date, forwards: bool) -> Period | None:
    return None if forwards else _near_period({"which": "this", "unit": "weekend"}, today, forwards)


def _offset(sign: int) -> Callable[[Parts, date, bool], Period]:
    def resolve(parts: Parts, today: date, forwards: bool) -> Period:
        count = sign * (_COUNTS.get(parts["count"]) or int(parts["count"]))
        if days := {"day": 1, "week": 7, "fortnight": 14}.get(parts["unit"]):
            exact = days == 1 and parts["count"] not in ("few", "couple", "several")
            return Period(today + timedelta(count * days), rough=not exact)
        if parts["unit"] == "month":
            return Period(_add_months(today.replace(day=1), count), "month", rough=True)
        return Period(date(today.year + count, 1, 1), "year", rough=True)

    return resolve


_WHICH = r"(?P<which>this (?:past|coming)|last|next|this)"
_PART = r"(?P<part>(?:early|late|mid|the (?:end|start|beginning|middle) of)[ -])?"
_ANY_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"

# Kind: (a cheap test on the lower-case text, the pattern, what it means). Earlier kinds win an overlap.
_KINDS: dict[str, tuple[str, str, Callable[[Parts, date, bool], Period | None]]] = {
    "iso": (r"\d-\d", rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)(?![\w/-]|\.\w)", _iso),
    "numeric": (r"\d[/.]\d", rf"(?P<one>\d\d?)([/.])(?P<other>\d\d?)\2{_YEAR}(?![\w/]|\.\d)", _numeric),
    "day month": (
        _ANY_MONTH,
        rf"{_LEADING_WEEKDAY}(?:the )?{_DAY}(?: of)? {_MONTH}(?:,? {_YEAR}{_NO_UNIT})?",
        _day_of_month,
    ),
    "month day": (
        _ANY_MONTH,
        rf"{_LEADING_WEEKDAY}{_MONTH}\.? (?:the )?{_DAY}(?:,? {_YEAR})?{_NO_UNIT}",
        _day_of_month,
    ),
    "month": (
        _ANY_MONTH,
        rf"{_PART}(?:{_WHICH} )?{_MONTH}"
        rf"(?:,?(?: of)? (?:{_YEAR}{_NO_UNIT}|(?P<which_year>last|next|this) year))?",
        _month,
    ),
    "near day": (
        "day|tomorrow|night|this",
        r"(?:earlier |later )?(?P<word>(?:the day (?:after|before) )?(?:tomorrow|yesterday)|today|tonight|"
        r"last night|this (?:morning|afternoon|evening))(?: (?:morning|afternoon|evening|night))?",
        _near_day,
    ),
    "weekday": (
        "day",
        rf"(?:(?P<week_first>last|next|this) week,? (?:on )?|{_WHICH} )?(?P<weekday>{WEEKDAY})"
        r"(?: (?:morning|afternoon|evening|night)\b)?(?:(?: of)? (?P<week>last|next|this) week)?",
        _weekday,
    ),
    "near period": (
        "week|month|year",
        rf"(?:earlier |later )?{_PART}{_WHICH} (?P<unit>weekend|week|month|year)(?! of\b)",
        _near_period,
    ),
    "past weekend": ("weekend", r"(?:over|at) the weekend", _past_weekend),
    "season": (
        "spring|summer|autumn|fall|winter",
        rf"(?:{_WHICH} |(?:the )?(?=\w+(?: of)? (?:19|20)\d\d\b))(?P<season>spring|summer|autumn|fall|winter)"
        rf"(?:(?: of)? {_YEAR})?",
        _season,
    ),
    "ago": ("ago|back", rf"{_AMOUNT} (?:ago|back)", _offset(-1)),
    "ahead": (
        "day|week|fortnight|month|year",
        rf"(?:in |(?=[\w ]{{1,30}} from now)){_AMOUNT}(?:['’]? time| from now)?",
        _offset(1),
    ),
    "ordinal": (
        r"the \d",
        r"the (?P<day>[0-3]?\d)(?:st|nd|rd|th)(?= ?(?:$|[.,;!?]|(?:at|and|so|but|with|for|to|in)\b))",
        _ordinal,
    ),
    "year": (r"(?:19|20)\d\d", rf"{_PART}{_YEAR}{_NO_UNIT}", _year),
}


def find_phrases(text: str) -> Iterator[Phrase]:
    """Everything shaped like a date, for the caller to weigh in its context."""
    lower = text.lower()
    if not _HINT.search(lower):
        return
    taken: set[int] = set()
    for kind, (hint, pattern, _) in _KINDS.items():
        if not re.search(hint, lower):
            continue
        # `re` compiles each pattern when it is first needed, which keeps start-up short.
        for match in re.finditer(rf"(?<![\w$£€#/.:@-]){pattern}\b", text, re.IGNORECASE):
            if taken.isdisjoint(span := range(*match.span())):
                taken.update(span)
                before = _PREPOSITION.search(text, max(0, match.start() - 16), match.start())
                yield Phrase(kind, match, before[1].lower() if before else "")
