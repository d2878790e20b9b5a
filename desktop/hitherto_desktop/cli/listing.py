"""`list`, which must stay quick on a whole store."""

import gc
import sys
from datetime import datetime
from itertools import chain

import click

from hitherto import Filter, Memories, Memory, State
from hitherto.model import DEFAULT_SPACE, READABLE
from hitherto.read.phrases import counted, period, short
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_memories_as_json, print_table, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened

_ON_A_SCREEN = 100  # More would push the newest out of sight.


@command("list", examples=["list --limit 20", "list --state past --category Work", "list --all --json"])
@options.only_states
@click.option("--all", "everything", is_flag=True, help="Also past, pending and retracted ones.")
@options.only_space
@options.only_category
@options.only_pinned
@options.as_of
@options.limit(None, f"At most this many. By default all, or {_ON_A_SCREEN} in a table on the screen.")
@options.as_json
def list_(
    states: tuple[State, ...],
    everything: bool,
    space: str | None,
    category: str | None,
    pinned: bool,
    as_of: datetime | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """List the current memories of all spaces, newest first."""
    gc.disable()  # It makes many objects and no garbage.
    shown = (*READABLE, *states) if everything else states or (State.CURRENT,)
    screenful = _ON_A_SCREEN if sys.stdout.isatty() and not (limit or as_json) else None
    with opened() as memories:
        where = options.chosen(memories, space, category, pinned, states=shown, as_of=as_of)
        found = memories.stream(where, limit or screenful)
        if as_json:
            return print_memories_as_json(found)
        if (first := next(found, None)) is None:
            return say(_why_none(memories, where))
        rows = ([short(m.id), period(m), m.category or "", _marks(m) + m.text] for m in chain([first], found))
        print_table(["id", "when", "category", "memory"], rows)
        if screenful and (total := memories.count(where)) > screenful:
            say("", f"The newest {screenful} of {total:,}. For more, give --limit or pipe the list.")


def _why_none(memories: Memories, where: Filter) -> str:
    if where != Filter():
        return "No memories match that."
    if waiting := memories.count(Filter([State.PENDING])):
        return f"No memories are current yet. `hitherto inbox` has {counted(waiting, 'memory', 'memories')}."
    return 'No memories here. Add one with: hitherto remember "I prefer short answers"'


def _marks(memory: Memory) -> str:
    state = memory.state
    marks = "" if state is State.CURRENT else f"[{state}] "
    if memory.pinned:
        marks += "[pinned] "
    return marks if memory.space == DEFAULT_SPACE else f"{marks}[{memory.space}] "
