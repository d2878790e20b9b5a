"""`retention`: rules that expire or erase old memories."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

import click

from hitherto.errors import NotFoundError
from hitherto.read.phrases import counted
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say, source_line, warn
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.prompts import confirm
from hitherto_desktop.cli.session import opened

if TYPE_CHECKING:
    from hitherto.write.retention import Due

retention = Group(
    "retention", alone="list", help="Expire or erase old memories by rule. Without rules, everything is kept."
)

_SHOWN = 20


class Fate(StrEnum):
    EXPIRE = "expire"
    ERASE = "erase"


@retention.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the rules that expire or erase old memories, with what each would take now."""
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


@retention.command(
    "add",
    examples=["retention add expire 90 --space shop", "retention add erase 365 --category Health --preview"],
)
@click.argument(
    "action",
    type=click.Choice(Fate, case_sensitive=False),
    help="Expired memories stay in the history; erased ones are gone.",
)
@click.argument("days", type=int, help="How many days after a memory was last said.")
@options.only_category
@options.only_space
@click.option("--preview", is_flag=True, help="Only show what it would take.")
@options.yes
@options.as_json
def add(
    action: Fate, days: int, category: str | None, space: str | None, preview: bool, yes: bool, as_json: bool
) -> None:
    """Add a rule for a category or a space, after showing what it would take."""
    from hitherto.write.retention import Rule

    with opened() as memories:
        (due,) = memories.retention.preview(
            Rule("erase" if action is Fate.ERASE else "expire", days, category, space)
        )
        _preview(due, aside=as_json)
        if not preview:
            confirm("Add this rule?" + " Erasing cannot be undone." * (action is Fate.ERASE), yes)
            memories.retention.add(due.rule)
    if as_json:
        print_json(due)
    elif not preview:
        say("Added. It acts while the window or an assistant runs, or now: hitherto retention apply")


@retention.command("remove")
@click.argument("number", type=click.IntRange(min=1), help="As `hitherto retention` lists it.")
def remove(number: int) -> None:
    """Remove a rule."""
    with opened() as memories:
        listed = memories.retention.rules()
        if number > len(listed):
            raise NotFoundError(f"There is no rule {number}.", "See `hitherto retention`.")
        memories.retention.remove(listed[number - 1])
    say(f"Removed: {listed[number - 1].description}")


@retention.command("apply")
@options.yes
@options.as_json
def apply(yes: bool, as_json: bool) -> None:
    """Apply the rules now, after showing what they take."""
    with opened() as memories:
        due = memories.retention.preview()
        for each in due:
            _preview(each, aside=as_json)
        if any(each.memories for each in due):
            confirm("Apply the rules now?", yes)
        taken = memories.retention.apply()
    if as_json:
        return print_json(taken)
    for fate in Fate:
        count = sum(len(each.memories) for each in taken if each.rule.action == fate)
        say(f"{fate.title()}d {counted(count, 'memory', 'memories')}.")


def _preview(due: Due, lead: str = "", *, aside: bool = False) -> None:
    lines = [
        f"{lead}{due.rule.description} Due now: {len(due.memories):,}.",
        *map(source_line, due.memories[:_SHOWN]),
    ]
    if len(due.memories) > _SHOWN:
        lines.append(f"  and {len(due.memories) - _SHOWN:,} older")
    (warn if aside else say)(*lines)
