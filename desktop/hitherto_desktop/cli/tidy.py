"""`tidy` and `retention`."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from hitherto.errors import NotFoundError
from hitherto.read.phrases import counted
from hitherto_desktop.cli.output import AsJson, print_json, progress_bar, say, warn
from hitherto_desktop.cli.profile import source_line
from hitherto_desktop.cli.session import Yes, confirm, opened

if TYPE_CHECKING:
    from hitherto.write.retention import Due

retention = typer.Typer()

_SHOWN = 20


class Fate(StrEnum):
    EXPIRE = "expire"
    ERASE = "erase"


def tidy(
    again: Annotated[bool, typer.Option("--again", help="Also what earlier runs have checked.")] = False,
    as_json: AsJson = False,
) -> None:
    """Look for duplicates and conflicts, and ask about them in the inbox."""
    with opened() as memories, progress_bar("Tidying") as progress:
        report = memories.tidying.run(progress, again=again)
    if as_json:
        print_json(report)
    else:
        say(report.summary + " Answer with `hitherto inbox`." * bool(report.duplicates + report.conflicts))


@retention.callback(invoke_without_command=True)
def rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List the rules that expire or erase old memories, with what each would take now."""
    if context.invoked_subcommand is not None:
        return
    with opened() as memories:
        due, paused = memories.retention.preview(), memories.retention.paused
    if paused:
        warn(paused)
    if as_json:
        print_json(due)
    elif not due:
        say("There are no rules: everything is kept.")
    else:
        for number, each in enumerate(due, start=1):
            _preview(each, f"{number}. ")


@retention.command()
def add(
    action: Annotated[
        Fate, typer.Argument(help="Expired memories stay in the history; erased ones are gone.")
    ],
    days: Annotated[int, typer.Argument(help="How many days after a memory was last said.")],
    category: Annotated[str | None, typer.Option(help="Only this category.")] = None,
    space: Annotated[str | None, typer.Option(help="Only this space.")] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what it would take.")] = False,
    yes: Yes = False,
) -> None:
    """Add a rule, after showing what it would take."""
    from hitherto.write.retention import Rule

    with opened() as memories:
        (due,) = memories.retention.preview(
            Rule("erase" if action is Fate.ERASE else "expire", days, category, space)
        )
        _preview(due)
        if not preview:
            confirm("Add this rule?" + " Erasing cannot be undone." * (action is Fate.ERASE), yes)
            memories.retention.add(due.rule)
            say("Added. It acts while the window or an assistant runs, or now: hitherto retention apply")


@retention.command()
def remove(number: Annotated[int, typer.Argument(min=1, help="As `hitherto retention` lists it.")]) -> None:
    """Remove a rule."""
    with opened() as memories:
        listed = memories.retention.rules()
        if number > len(listed):
            raise NotFoundError(f"There is no rule {number}.", "See `hitherto retention`.")
        memories.retention.remove(listed[number - 1])
    say(f"Removed: {listed[number - 1].description}")


@retention.command()
def apply(yes: Yes = False) -> None:
    """Apply the rules now, after showing what they take."""
    with opened() as memories:
        due = memories.retention.preview()
        for each in due:
            _preview(each)
        if any(each.memories for each in due):
            confirm("Apply the rules now?", yes)
        taken = memories.retention.apply()
    for fate in Fate:
        count = sum(len(each.memories) for each in taken if each.rule.action == fate)
        say(f"{fate.title()}d {counted(count, 'memory', 'memories')}.")


def _preview(due: Due, lead: str = "") -> None:
    say(
        f"{lead}{due.rule.description} Due now: {len(due.memories):,}.",
        *map(source_line, due.memories[:_SHOWN]),
    )
    if len(due.memories) > _SHOWN:
        say(f"  and {len(due.memories) - _SHOWN:,} older")
