"""`patterns`: what recurs, how goals are going, what has just passed and what changed."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from hitherto import Memory
from hitherto.read.phrases import short
from hitherto.times import format_day, now, through_day
from hitherto_desktop.cli.output import AsJson, print_json, say
from hitherto_desktop.cli.profile import source_line
from hitherto_desktop.cli.session import Space, date_option, opened

if TYPE_CHECKING:
    from hitherto.read.patterns import CheckIn, Goal

app = typer.Typer()

_RECENT = timedelta(days=30)
_IN_OVERVIEW = 8
_SOURCES_SHOWN = 10


@app.callback(invoke_without_command=True)
def patterns(context: typer.Context, space: Space = None, as_json: AsJson = False) -> None:
    """Show recurring themes, goals and check-ins."""
    if context.invoked_subcommand is not None:
        return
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
    for heading, lines in parts.items():
        if lines:
            say(heading, *(f"  {line}" for line in lines[:_IN_OVERVIEW]))
    if any(parts.values()):
        say("For all of them, with their memories: hitherto patterns themes | goals | check-ins")
    else:
        say("No patterns yet. They show once something has come up on three days, or you mention a goal.")


@app.command()
def themes(space: Space = None, as_json: AsJson = False) -> None:
    """Show what has come up on three days or more."""
    with opened() as memories:
        found = memories.patterns.themes(space)
    _show(found, [(theme.summary, theme.memories) for theme in found], "Nothing recurs yet.", as_json)


@app.command()
def goals(space: Space = None, as_json: AsJson = False) -> None:
    """Show goals with their progress, and those that have gone quiet."""
    with opened() as memories:
        found = memories.patterns.goals(space)
    _show(found, [(_goal(goal), goal.steps) for goal in found], "No goals are known.", as_json)


@app.command("check-ins")
def check_ins(
    dismiss: Annotated[str | None, typer.Option(metavar="ID", help="Have nobody ask about this one.")] = None,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Show the events that an assistant will ask about, once."""
    with opened() as memories:
        if dismiss:
            memories.patterns.dismiss(dismiss)
        found = memories.patterns.check_ins(space)
    _show(found, [(each.question, [each.memory]) for each in found], "Nothing to ask about.", as_json)


@app.command()
def changes(
    since: Annotated[str | None, typer.Option(metavar="DATE", help="By default, 30 days ago.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="By default, today.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many of each kind.")] = 50,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed in a period."""
    end = through_day(day) if (day := date_option(until)) else now()
    with opened() as memories:
        found = memories.patterns.changes(date_option(since) or end - _RECENT, end, space, limit)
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
    for heading, lines in parts.items():
        if lines:
            say(heading, *lines)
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
