from datetime import timedelta

import pytest

from hitherto.errors import InvalidInputError
from hitherto.model import Grant
from hitherto.times import now
from tests.core.living import change, tell, texts


def test_an_empty_store_has_no_patterns(memories):
    patterns = memories.patterns
    assert (patterns.themes(), patterns.goals(), patterns.check_ins()) == ([], [], [])
    assert not any(patterns.series().added)


def test_a_worry_that_returns_is_a_theme(memories):
    worries = {
        200: "I am stressed about presentations",
        120: "Presenting to the board makes me anxious",
        60: "I could not eat, I was so nervous before the sales presentation",
        5: "I dread the quarterly presentation",
    }
    for days_ago, text in worries.items():
        tell(memories, text, days_ago, category="Problems")
    tell(memories, "My sister is nervous about her presentation", 30)
    tell(memories, "I am not worried about presentations of code", 31)

    (theme,) = memories.patterns.themes()

    month = f"{(now() - timedelta(200)).astimezone():%B}"
    assert theme.summary == f"stress about presentations: 4 times since {month}"
    assert texts(theme.memories) == list(worries.values())
    memories.grants.set("Cursor", Grant(categories=frozenset({"Preferences"})))
    assert not memories.as_assistant("Cursor").patterns.themes()
    memories.erase(theme.memories[0].id)
    memories.retract(theme.memories[1].id)
    assert not any(theme.label.startswith("stress") for theme in memories.patterns.themes())


def test_repeats_of_one_fact_count_by_the_day(memories):
    for days_ago in (90, 50, 50.01, 10):
        memories.observe("I'm stressed about my exam tomorrow", written_at=now() - timedelta(days_ago))
    assert "stress about exams: 3 times" in memories.patterns.themes()[0].summary


def test_a_history_a_batch_and_a_person_are_not_themes(memories):
    dose = change(
        memories, tell(memories, "I take 10 mg of lisinopril", 90), "I take 20 mg of lisinopril", 60
    )
    change(memories, dose, "I take 40 mg of lisinopril", 30)
    for n in range(9):
        tell(memories, f"Service s{n} listens on port 800{n}", 10)
    for days_ago, text in enumerate(["Aoife drives a Kia", "Aoife plays hurling", "Aoife hates olives"]):
        tell(memories, text, days_ago * 9)
    assert not memories.patterns.themes()


@pytest.mark.parametrize("linked", [False, True])
def test_a_goal_shows_its_progress(memories, linked):
    step = tell(memories, "My goal is to run 5 km", 300)
    for text, days_ago in [("I can now run 10 km", 150), ("I'm training for a half marathon", 10)]:
        step = change(memories, step, text, days_ago) if linked else tell(memories, text, days_ago)
    tell(memories, "My sister is training for a marathon", 5)
    (goal,) = memories.patterns.goals()
    assert (goal.progress, goal.state, len(goal.steps)) == ("5 km -> 10 km -> half marathon", "active", 3)


def test_goals_go_quiet_are_reached_or_dropped(memories):
    for text, days_ago in [
        ("I am learning Spanish", 200),
        ("I am learning French", 3),
        ("I'm trying to lose 10 kg", 300),
        ("I have lost 10 kg and reached my target", 100),
        ("I am saving for a €9,000 boat", 300),
        ("I have saved €4,000 for the boat so far", 10),
        ("I'm learning the guitar", 300),
        ("I gave up on the guitar", 200),
        ("I like window seats", 200),
    ]:
        tell(memories, text, days_ago)
    assert {goal.title: goal.state for goal in memories.patterns.goals()} == {
        "I am learning French": "active",
        "I am saving for a €9,000 boat": "active",
        "I am learning Spanish": "quiet",
        "I'm trying to lose 10 kg": "reached",
        "I'm learning the guitar": "dropped",
    }


def test_what_changed_in_a_period(memories):
    change(memories, tell(memories, "I live in Leeds", 400), "I live in Lisbon", 20)
    change(memories, tell(memories, "I use Vim", 400), "I use Zed", 200)
    tell(memories, "I keep bees", 10)
    tell(memories, "I have a cold", 50, expires_at=now() - timedelta(25))
    tell(memories, "Ledger uses Go", 10, space="ledger")

    changes = memories.patterns.changes(now() - timedelta(30))

    assert [(each.old.text, each.new.text) for each in changes.replaced] == [
        ("I live in Leeds", "I live in Lisbon")
    ]
    assert (texts(changes.added), texts(changes.expired), changes.more) == (
        ["I keep bees"],
        ["I have a cold"],
        0,
    )
    assert memories.patterns.changes(now() - timedelta(30), space="ledger", limit=1).more == 1
    with pytest.raises(InvalidInputError):
        memories.patterns.changes(now(), now() - timedelta(1))


def test_a_change_does_not_show_a_step_beyond_the_grant(memories):
    old = tell(memories, "I work at Acme", 90, category="Work")
    change(memories, old, "I am on sick leave", 5, category="Health")
    memories.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
    assert "sick" not in repr(memories.as_assistant("Cursor").patterns.changes(now() - timedelta(100)))


@pytest.mark.parametrize(("span", "unit"), [(20, "day"), (150, "week"), (900, "month"), (4_000, "year")])
def test_the_series_counts_everything_once(memories, span, unit):
    for n, text in enumerate(["The boiler broke", "The boiler leaks again", "The boiler is dead"]):
        tell(memories, text, span * (1 - n / 2))
    change(memories, tell(memories, "I use Vim", span), "I use Zed", 1)

    series = memories.patterns.series()

    assert (series.unit, sum(series.added), sum(series.replaced)) == (unit, 5, 1)
    assert [sum(column) for column in zip(*series.categories.values(), strict=True)] == series.added
    (boiler,) = series.themes
    assert (boiler.theme.label, sum(boiler.counts)) == ("boiler", 3)
    assert len(boiler.counts) == len(series.starts) == len(series.labels) <= 60
