from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.errors import InvalidInputError
from hitherto.write.dates import Timing, parse_date, pin_dates, read_timing

SAID = datetime(2026, 6, 17, 12).astimezone()  # A Wednesday.


def day(moment):
    return moment and moment.astimezone().date().isoformat()


@pytest.mark.parametrize(
    ("text", "valid_from", "event_at", "about_present"),
    [
        ("I moved to Porto last week", "2026-06-10", None, True),
        ("I moved to Lisbon in March", "2026-03-01", None, True),
        ("Last September we switched to Linear", "2025-09-01", None, True),
        ("I quit smoking three months ago", "2026-03-01", None, True),
        ("I have worked at Acme since 2019", "2019-01-01", None, True),
        ("Starting Monday I work from the Leeds office", "2026-06-22", "2026-06-22", True),
        ("I'm moving to Nantes next month", "2026-07-01", "2026-07-31", True),
        ("I lived in Rome in 2015", "2015-01-01", None, False),
        ("I worked at Initech from 2012 to 2016", "2012-01-01", None, False),
        ("I moved to Berlin in 2010", "2010-01-01", None, False),
        ("I moved to Berlin in 2010 and still live there", "2010-01-01", None, True),
        ("I joined Acme in 2019 and left in May", "2026-05-01", None, True),
        ("I was promoted on Monday", "2026-06-15", "2026-06-15", True),
        ("The launch is on 3 March", None, "2027-03-03", True),
        ("The launch moved to April 9th", None, "2027-04-09", True),
        ("The launch moved from 3 July to 9 August", None, "2026-08-09", True),
        ("The wedding was on 3 March", None, "2026-03-03", True),
        ("My presentation is tomorrow", None, "2026-06-18", True),
        ("I have a dentist appointment on Friday", None, "2026-06-19", True),
        ("I booked a flight for 2 July", None, "2026-07-02", True),
        ("My exam is in two days", None, "2026-06-19", True),
        ("The lease ends on 2026-11-30", None, "2026-11-30", True),
        ("I moved here last winter", "2025-12-01", None, True),
        ("I got engaged over the weekend", "2026-06-13", "2026-06-13", True),
        ("The trade fair is 14-16 October", None, "2026-10-14", True),
        ("I am single as of Tuesday", "2026-06-16", None, True),
        ("They moved the deadline from 1 October to 15 January", None, "2027-01-15", True),
        ("I switched to Zed today", None, None, True),
        ("When I was a child we lived in Cork", None, None, False),
    ],
)
def test_timing(text, valid_from, event_at, about_present):
    timing = read_timing(text, SAID)
    assert (day(timing.valid_from), day(timing.event_at), timing.about_present) == (
        valid_from,
        event_at,
        about_present,
    )


@pytest.mark.parametrize(
    "text",
    [
        "Service s07 listens on port 2019",
        "We changed the port from 2020 to 2022",
        "I take 2000 IU of vitamin D",
        "My dose went from 1950 to 2000 mg",
        "We use Python 3.12 and Ubuntu 24.04",
        "We pin API version 2024-06-01",
        "I drive a 2015 Honda",
        "My birthday is on 3 March",
        "I was born on 12 May 1990",
        "My sister May is a nurse",
        "I got a letter from June",
        "The cover was painted by April",
        "I am staying in May's flat",
        "Option 3 may be better",
        "I swim on Mondays",
        "I read USA Today",
        "I live in a house built in 1920",
        "I go hiking at the weekend",
        "I have had it for nine months",
        "I play tennis on Monday and Thursday",
        "We deploy every Friday",
        "My day off is Friday",
        "Rent is due on the 1st",
        "I live on the 3rd floor",
        "I read the book in two days",
        "I look after last year's budget",
        "The invoice is dated 01/02/2024",
        "The party is on 31 February",
    ],
)
def test_no_false_dates(text):
    assert read_timing(text, SAID) == Timing()


@pytest.mark.parametrize(
    ("text", "pinned"),
    [
        ("My presentation is tomorrow", "My presentation is on 18 June 2026"),
        ("I moved to Porto last week", "I moved to Porto around 10 June 2026"),
        ("I have been vegan since last March", "I have been vegan since March 2026"),
        ("Yesterday I adopted a cat", "On 16 June 2026 I adopted a cat"),
        ("We fly to Oslo next week", "We fly to Oslo in the week of 22 June 2026"),
        ("I want it done by the end of this year", "I want it done by the end of 2026"),
        ("The mill burned in the summer of 1850", "The mill burned in the summer of 1850"),
        ("Rent in winter 1200, in spring 20000", "Rent in winter 1200, in spring 20000"),
        ("I went to Rome last summer", "I went to Rome in the summer of 2025"),
        ("I am in Lisbon until Friday", "I am in Lisbon until 19 June 2026"),
        ("I swim on Mondays", "I swim on Mondays"),
    ],
)
def test_pinned_words_mean_the_same_day_later(text, pinned):
    assert pin_dates(text, SAID) == pinned
    assert pin_dates(pinned, SAID + timedelta(days=500)) == pinned


@pytest.mark.parametrize(
    "typed", ["2026-03-25", "25 March 2026", " March 25th,  2026", "25/03/2026", "03/25/2026", "2026/03/25"]
)
def test_a_bare_day_starts_at_local_midnight(typed):
    assert parse_date(typed) == datetime(2026, 3, 25).astimezone()


def test_options_take_times_zones_and_relative_days():
    today = datetime.now(UTC).astimezone().date()
    assert parse_date("2026-03-03T10:00:00Z") == datetime(2026, 3, 3, 10, tzinfo=UTC)
    assert parse_date("3 March 2026 14:30") == datetime(2026, 3, 3, 14, 30).astimezone()
    assert parse_date("2019").date() == date(2019, 1, 1)
    assert parse_date("yesterday").date() == today - timedelta(1)
    assert parse_date("last March").month == 3
    assert parse_date("Friday").date() < today < parse_date("Friday", forwards=True).date()


@pytest.mark.parametrize(
    "typed", ["", "soon", "a", "12", "2026-13-01", "31 February 2026", "0001-01-01", "x" * 999]
)
def test_nonsense_is_refused(typed):
    with pytest.raises(InvalidInputError, match="not a date"):
        parse_date(typed)


def test_an_ambiguous_date_is_refused_with_the_cause():
    with pytest.raises(InvalidInputError, match="day or the month"):
        parse_date("01/02/2024")


WORDS = "I moved will on in since from to last next the 31st 0 999 2019 February May years ago Friday week's"
WORDS += " summer of 1850"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))
def test_any_jumble_gives_aware_dates(text):
    timing = read_timing(pin_dates(text, SAID), SAID)
    assert all(moment.tzinfo for moment in (timing.valid_from, timing.event_at) if moment)
