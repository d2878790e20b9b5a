"""Dates as people type them in options, and as they mention them in statements."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from hitherto.errors import InvalidInputError
from hitherto.limits import YEARS
from hitherto.times import local_day, to_local
from hitherto.write.date_phrases import MONTHS, SEASONS, WEEKDAY, Period, Phrase, find_phrases
from hitherto.write.tense import PAST_VERB, Tense, is_aside, reaches_present, tense_at

# A change from longer ago than this may have been overtaken since, so it is not news about the present.
_RECENT = timedelta(days=400)
_CONTEXT = 160

_STARTS = ("since", "as of", "as from", "starting", "beginning", "effective", "from")
_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_RECURRING = re.compile(
    r"\b(?:every|each|usually|always|normally|often|weekly|monthly|yearly|annually|per)\b"
)
_ANNIVERSARY = re.compile(
    r"\b(?:born|birth|dob|(?:birthday|bday|anniversary)(?! (?:party|dinner|trip|lunch)))\b"
)
_LABEL = re.compile(
    r"\b(?:version|release|build|api|port|ports|model|edition|revision|tag|branch|room|flat|dose|code|pin|"
    r"named|called|name is)\W+(?:\w+ )?$"
)
_WEEKDAY_SERIES = re.compile(rf"(?:{WEEKDAY})(?:,| and| or| to| through| ?[-–/]) ?(?:on )?(?:{WEEKDAY})")
_ONE_OFF = re.compile(
    r"ing\b|\b(?:have|has|got|starts?|begins?|leaves?|fly|flies|arrives?|ends?|is|are|opens|expires|"
    r"turns?|appointment|exam|interview|flight)\b"
)
_STATE_THEN = re.compile(
    r"\b(?:lived|worked|used|weighed|drove|studied|owned|taught|earned|stayed|rented|smoked|liked|loved|"
    rf"preferred|played|had|(?:was|were)(?! (?:\w+ly |just )?(?:{PAST_VERB}|laid|given|let)\b))\b"
)
_CHANGE = re.compile(
    r"\b(?:mov(?:e|es|ed|ing)|relocat\w+|switch\w*|migrat\w+|join(?:s|ed|ing)?|quit\w*|retir\w+|stop\w*|"
    r"(?:start\w*|begin\w*|began) (?:at|as|work\w*|(?:a|my|the|her|his) new)|(?:leav\w+|left)(?! for)|"
    r"bec[oa]m\w+|chang\w+|go(?:es|ing)? (?:up|down)|ris(?:es|ing)|increas\w+)\b"
)
_CORRECTION = re.compile(r"\W*(?:no|actually|correction|sorry|i meant)\b")
_LONG_AGO = re.compile(r"\b(?:when i was|as a (?:child|kid|teenager|student)|back then|growing up)\b", re.I)


@dataclass(frozen=True, slots=True)
class Timing:
    valid_from: datetime | None = None  # When the fact became true, or will.
    event_at: datetime | None = None  # An event's day. One ahead in a week or month takes the last day.
    about_present: bool = True  # False when it only tells of a finished past.


@dataclass(frozen=True, slots=True)
class _Mention:
    phrase: Phrase
    period: Period
    tense: Tense
    before: str  # The rest of its sentence, in lower case.
    after: str


def parse_date(text: str, *, forwards: bool = False) -> datetime:
    """Reads a date given as an option. A bare "Friday" or "March" is the last one, unless `forwards`."""
    typed = " ".join(text.split())
    try:
        moment = _parse(typed, forwards) if len(typed) <= 80 else None
        if moment and moment.year in YEARS:
            return moment if moment.tzinfo else to_local(moment)
    except (ValueError, OverflowError):
        pass
    raise InvalidInputError(
        f"{typed[:80]!r} is not a date.", "Write it like 2026-03-03, '3 March 2026' or 'yesterday'."
    )


def _parse(typed: str, forwards: bool) -> datetime | None:
    now = datetime.now(UTC).astimezone()
    if typed.lower() == "now":
        return now
    if re.match(r"\d{4}-\d\d|\d{8}(?:T|$)", typed):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{typed}-01" if len(typed) == 7 else typed.upper())
        if not re.match(r"\d{4}-(?:0\d|1[0-2])-\d\d? ", typed):  # dateparser would swap day and month.
            return None
    numbers = re.search(r"(?<![\d:/.-])(\d\d?)[/.-](\d\d?)(?:[/.-]\d{2,4})?(?![\d:])", typed)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise InvalidInputError(
            f"{typed!r} could have the day or the month first.",
            "Write it like 2024-02-01 or '1 February 2024'.",
        )
    bare = re.sub(r"(?i)^(?:on|since|in(?= \d{4}$| [a-z]+(?: \d{4})?$)) ", "", typed).rstrip(".")
    for phrase in find_phrases(bare):
        if phrase.match[0] == bare:
            period = phrase.period(now.date(), forwards=forwards)
            return _start_of(period.first) if period else None
    # What is left has a time of day or an unusual order. dateparser reads a date into almost any scrap.
    if not re.search(
        r"(?i)\d{4}|\d:\d\d|\d ?[ap]m\b|\d[/.-]\d+[/.-]\d|\b(?:ago|noon|hours?|minutes?)\b", typed
    ):
        return None
    import dateparser

    settings = {"PREFER_DATES_FROM": "future" if forwards else "past", "PREFER_DAY_OF_MONTH": "first"}
    parsed: datetime | None = (
        None if typed.isdigit() else dateparser.parse(typed, None, ["en"], settings=settings)
    )
    return parsed


def _start_of(day: date) -> datetime:
    return to_local(datetime.combine(day, time()))


def read_timing(text: str, said_at: datetime) -> Timing:
    """What a statement's own words say about when it holds."""
    mentions = _mentions(text, said_at)
    if not mentions:
        return Timing(about_present=not _LONG_AGO.search(text) or reaches_present(text))
    today = local_day(said_at)
    timings = [
        timing
        for mention in mentions
        if not text.startswith(("'s", "’s"), mention.phrase.match.end())  # "Last year's budget".
        and (timing := _timing(mention, today))
    ]
    starts = [timing for timing in timings if timing.valid_from]
    events = [timing.event_at for timing in timings if timing.event_at]
    ahead = [event for event in events if event.date() >= today]
    # Of "joined in 2019 and left last week", the later change is the one that holds now.
    start = max(starts, key=lambda timing: timing.valid_from or said_at, default=Timing())
    about_present = start.about_present or bool(ahead or _CORRECTION.match(text.lower()))
    return Timing(start.valid_from, (ahead or events)[-1] if events else None, about_present)


def _timing(mention: _Mention, today: date) -> Timing | None:
    period, preposition, before = mention.period, mention.phrase.preposition, mention.before
    sentence = f"{before} {mention.after}"
    first = _start_of(period.first)
    under_way = period.first <= today <= period.last
    ranged = preposition == "from" and re.match(r" (?:to|until|till|through)\b| ?[-–]", mention.after)
    if ranged and period.last < today:
        return Timing(first, about_present=False) if _STATE_THEN.search(before) else None
    if preposition.startswith(_STARTS) and not ranged:
        if preposition == "from" and period.last < today and before.strip() != "from":
            return None  # "The photos from last week".
        return Timing(None if period.first == today else first, first if period.first > today else None)
    if preposition in ("until", "till", "before", "after") and period.last < today:
        return Timing(first, about_present=False) if _STATE_THEN.search(before) else None
    if preposition in ("until", "till", "after", "of"):
        return None
    if period.last < today or (under_way and mention.tense == "past"):
        if mention.tense != "past" or re.search(r"\b(?:was|were|to|for) (?:on |in )?$", before):
            return Timing(event_at=first)  # It states an event's date, and that can be corrected later.
        if is_aside(before):
            return None
        state = _STATE_THEN.search(sentence)
        lasts = reaches_present(sentence) or (not state and today - period.last <= _RECENT)
        episode = not _CHANGE.search(sentence) and (not state or period.unit in ("day", "weekend"))
        named_period = mention.phrase.kind in ("month", "year")
        start = None if under_way and not named_period else first
        return Timing(start, first if episode and (not under_way or period.unit == "day") else None, lasts)
    if re.search(r"\b(?:might|maybe|perhaps|thinking (?:of|about)|considering)\b", before):
        return None
    if under_way and period.unit in ("week", "month", "season", "year") and mention.tense != "future":
        return None  # "I am busy this month".
    change = _CHANGE.search(f"{before.rpartition(' and ')[2]} {mention.after.partition(' and ')[0]}")
    changes = change and not change[0].endswith("ed") and preposition not in ("to", "for", "by")
    return Timing(first if changes and not under_way else None, _start_of(period.last))


def _mentions(text: str, said_at: datetime) -> list[_Mention]:
    return sorted(_read_mentions(text, said_at), key=lambda mention: mention.phrase.match.start())


def _read_mentions(text: str, said_at: datetime) -> Iterator[_Mention]:
    for phrase in find_phrases(text):
        start, end = phrase.match.span()
        before = _CLAUSE_END.split(text[max(0, start - _CONTEXT) : start])[-1].lower()
        after = _CLAUSE_END.split(text[end : end + _CONTEXT])[0].lower()
        tense = tense_at(before, after)
        if not _is_date(phrase, tense, before, after):
            continue
        if (period := _period(phrase, tense, local_day(said_at))) and period.first.year in YEARS:
            yield _Mention(phrase, period, tense, before, after)


def _period(phrase: Phrase, tense: Tense, today: date) -> Period | None:
    preposition = phrase.preposition
    if preposition.startswith(("as ", "effective")) and tense == "present":  # Either way, so the nearer.
        both = filter(None, (phrase.period(today, forwards=way) for way in (False, True)))
        return min(both, key=lambda period: abs(period.first - today), default=None)
    ahead = tense != "past" or preposition in ("for", "to", "due") or preposition.startswith("start")
    return phrase.period(today, forwards=ahead and preposition != "since")


def _is_date(phrase: Phrase, tense: Tense, before: str, after: str) -> bool:
    """Whether the phrase names one day or period here, rather than a person, a number or a routine."""
    parts, preposition, words = phrase.match.groupdict(), phrase.preposition, phrase.match[0]
    if preposition in ("the", "every", "each"):
        return False
    if before.strip() and re.match(r"To(?:day|morrow|night)|Yesterday|(?:Last|Next|This) [A-Z]", words):
        return False  # Part of a title, as in "USA Today".
    match phrase.kind:
        case "near day" | "near period" | "ago" | "past weekend":
            return True
        case "ahead":
            ahead = tense == "future" or (tense == "present" and bool(_ONE_OFF.search(before)))
            return ahead and not re.search(r"\b(?:can|could|once|twice|times|usually)\b", before)
    if parts.get("which") or parts.get("week") or parts.get("week_first"):
        return words != "this may"
    if _ANNIVERSARY.search(f"{before} {after}") and phrase.kind != "weekday":
        return False
    anchored = preposition.startswith(_STARTS) and preposition != "from"
    if not (anchored or parts.get("year")) and _RECURRING.search(f"{before} {after}"):
        return False
    if _LABEL.search(before) and preposition not in ("on", "in", "since", "is"):
        return False
    one_off = (
        anchored or preposition in ("until", "till") or tense != "present" or bool(_ONE_OFF.search(before))
    )
    match phrase.kind:
        case "weekday":
            series = _WEEKDAY_SERIES.search(f"{before}{words.lower()}{after}")
            named = preposition in ("", "is", "of", "and", "or") and not re.search(
                r"\b(?:appointment|exam|interview|flight|deadline|surgery|party|wedding|presentation|launch)\b",
                before,
            )
            return one_off and not series and not named
        case "ordinal":
            return (
                one_off
                and preposition in ("on", "by", "until")
                and not re.search(rf"\b(?:rent|paid|{'|'.join(MONTHS).lower()})\b", before)
            )
        case "year":
            if preposition == "from":
                return before.strip() == "from" or bool(
                    re.match(r" (?:on|(?:to|until) (?:19|20)\d\d)", after)
                )
            return anchored or preposition in ("in", "during", "until", "till", "by", "around")
        case "month":
            return bool(parts["year"] or parts["which_year"]) or _is_month(
                phrase, tense, before, after, one_off
            )
        case "day month" | "month day":
            verb = parts["month"] in ("may", "march", "mar")
            return not verb or bool(preposition or parts["ordinal"] or parts["year"])
    return True


def _is_month(phrase: Phrase, tense: Tense, before: str, after: str, one_off: bool) -> bool:
    words, preposition = phrase.match.string, phrase.preposition
    if not one_off or re.match(r"['’]s| (?!I\b)[A-Z]", words[phrase.match.end() : phrase.match.end() + 3]):
        return False
    if phrase.match["part"] or preposition in ("in", "during", "until", "till"):
        return True
    if preposition.startswith(_STARTS) and preposition != "from":
        return True
    if phrase.match["month"].lower() not in ("april", "may", "june", "august", "jan", "mar", "jun"):
        return preposition in ("from", "by", "for", "to", "before", "around", "due")
    if preposition == "from":
        return before.strip() == "from" or after.startswith(" onward")
    moved = re.search(r"\b(?:postponed|rescheduled|pushed|delayed|moved)(?: back)? to $", before)
    return bool(moved) or (preposition in ("by", "before", "due") and tense == "future")


def pin_dates(text: str, said_at: datetime) -> str:
    """Rewrites "tomorrow" and "last March" as dates, so that the text stays true whenever it is read."""
    for mention in reversed(_mentions(text, said_at)):
        phrase, (start, end) = mention.phrase, mention.phrase.match.span()
        if phrase.match.groupdict().get("year"):
            continue
        preposition, name = _in_words(mention.period)
        if part := phrase.match.groupdict().get("part"):
            name = part.lower() + name
        if phrase.match.groupdict().get("through"):
            name = f"{phrase.match[0]} {mention.period.first.year}"
        elif text.startswith(("'s", "’s"), end):
            if phrase.match[0].lower() == "today":  # "Today's children".
                continue
            name, end = f"the {name.removeprefix('the ')}", end + 2
        elif phrase.preposition in ("", "is", "was", "and", "or", "due", "to") and (
            phrase.preposition != "to" or phrase.kind in ("ago", "ahead")
        ):
            name = f"{preposition} {name}"
        text = text[:start] + (name[0].upper() + name[1:] if start == 0 else name) + text[end:]
    return text


def _in_words(period: Period) -> tuple[str, str]:
    month = f"{MONTHS[period.first.month - 1]} {period.first.year}"
    day = f"{period.first.day} {month}"
    preposition, name = {
        "day": ("on", day),
        "weekend": ("on", f"the weekend of {day}"),
        "week": ("in", f"the week of {day}"),
        "month": ("in", month),
        "season": ("in", f"the {SEASONS.get(period.first.month)} of {period.first.year}"),
        "year": ("in", str(period.first.year)),
    }[period.unit]
    return "around" if period.rough else preposition, name
