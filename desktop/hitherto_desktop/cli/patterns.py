"""`patterns`: what recurs, how goals are going, what has just passed and what changed."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import click

from hitherto import Memory
from hitherto.read.phrases import short
from hitherto.times import format_day, now
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_sections, say, source_line
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import opened

if TYPE_CHECKING:
    from hitherto.read.patterns import CheckIn, Goal

patterns = Group(
    "patterns",
    alone="overview",
    help="Show what recurs, how goals are going, what has just passed and what changed.",
)

_RECENT = timedelta(days=30)
_IN_OVERVIEW = 8
_SOURCES_SHOWN = 10


@patterns.command("overview")
@options.space()
@options.as_json
def overview(space: str | None, as_json: bool) -> None:
    """Show recurring themes, goals and check-ins."""
    with opened() as memories:
        found = memories.patterns
        recurring, aims, passed = found.themes(space), found.goals(space), found.check_ins(space)
    if as_json:
        print_json({"themes": recurring, "goals": aims, "check_ins": passed})
        return
    parts = {
        "Check-ins": [_check_in(each) for each in passed],
        "Recurring themes": [theme.summary for theme in recurring],
        "Goals": [_goal(goal) for goal in aims],
    }
    print_sections({name: [f"  {line}" for line in lines[:_IN_OVERVIEW]] for name, lines in parts.items()})
    if any(parts.values()):
        say("For all of them, with their memories: hitherto patterns themes | goals | check-ins")
    else:
        say("No patterns yet. They show once something has come up on three days, or you mention a goal.")


@patterns.command("themes")
@options.space()
@options.as_json
def themes(space: str | None, as_json: bool) -> None:
    """Show what has come up on three days or more."""
    with opened() as memories:
        found = memories.patterns.themes(space)
    _show(found, [(theme.summary, theme.memories) for theme in found], "Nothing recurs yet.", as_json)


@patterns.command("goals")
@options.space()
@options.as_json
def goals(space: str | None, as_json: bool) -> None:
    """Show goals with their progress, and those that have gone quiet."""
    with opened() as memories:
        found = memories.patterns.goals(space)
    _show(found, [(_goal(goal), goal.steps) for goal in found], "No goals are known.", as_json)


@patterns.command("check-ins")
@click.option("--dismiss", metavar="ID", help="Have nobody ask about this one.")
@options.space()
@options.as_json
def check_ins(dismiss: str | None, space: str | None, as_json: bool) -> None:
    """Show the events that an assistant will ask about, once."""
    with opened() as memories:
        if dismiss:
            memories.patterns.dismiss(dismiss)
        found = memories.patterns.check_ins(space)
    _show(found, [(each.question, [each.memory]) for each in found], "Nothing to ask about.", as_json)


@patterns.command("changes", examples=['patterns changes --since "1 March 2025"'])
@options.date("--since", "By default, 30 days ago.")
@options.date("--until", "By default, today.", whole_day=True)
@options.limit(50, "At most this many of each kind.")
@options.space()
@options.as_json
def changes(
    since: datetime | None, until: datetime | None, limit: int, space: str | None, as_json: bool
) -> None:
    """Show what changed in a period."""
    end = until or now()
    with opened() as memories:
        found = memories.patterns.changes(since or end - _RECENT, end, space, limit)
    if as_json:
        print_json(found)
        return
    parts = {
        "Changed": [
            f"  {short(each.new.id)}  {each.old.text} -> {each.new.text}  ({format_day(each.new.valid_from)})"
            for each in found.replaced
        ],
        "New": [source_line(memory) for memory in found.added],
        "Expired": [source_line(memory) for memory in found.expired],
    }
    span = f"{format_day(found.since)} to {format_day(found.until)}"
    say(f"From {span}" if any(parts.values()) else f"Nothing changed from {span}.")
    print_sections(parts)
    if found.more:
        say(f"{found.more:,} more: raise --limit or shorten the period.")


def _show(
    found: object, entries: Sequence[tuple[str, Sequence[Memory]]], if_none: str, as_json: bool
) -> None:
    if as_json:
        print_json(found)
    elif not entries:
        say(if_none)
    for heading, sources in [] if as_json else entries:
        earlier = len(sources) - _SOURCES_SHOWN
        say(
            heading,
            *[f"  ({earlier:,} earlier)"] * (earlier > 0),
            *map(source_line, sources[-_SOURCES_SHOWN:]),
        )


def _check_in(check_in: CheckIn) -> str:
    return f"{check_in.question} ({check_in.memory.text})"


def _goal(goal: Goal) -> str:
    state = f"quiet since {format_day(goal.last_heard)}" if goal.state == "quiet" else goal.state
    return f"{goal.title} [{state}]" + (f": {goal.progress}" if goal.progress else "")
