"""`recall`, `history`, `list` and `activity`."""

from typing import Annotated

import typer

from hitherto import Filter, Memory, State
from hitherto.limits import checked_space
from hitherto.model import DEFAULT_SPACE, READABLE
from hitherto.read.activity import Event
from hitherto.read.phrases import counted, period, short
from hitherto.times import format_day, through_day
from hitherto_desktop.cli.output import AsJson, print_json, print_table, say
from hitherto_desktop.cli.session import Space, date_option, opened

AsOf = Annotated[str | None, typer.Option(metavar="DATE", help="What was true on that day.")]


def recall(
    query: Annotated[str, typer.Argument(help="A question, or a few words.")],
    as_of: AsOf = None,
    limit: Annotated[int, typer.Option(help="At most this many.")] = 8,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Find current facts by meaning and keyword, with what each replaced."""
    day = date_option(as_of)
    with opened() as memories:
        hits = memories.recall(query, limit, day and through_day(day), space=space)
    if as_json:
        return print_json(hits)
    if not hits:
        return say("Nothing is known about that.")
    rows = []
    for hit in hits:
        rows.append(_row(hit.memory))
        rows += [_row(old, "  replaced: ") for old in hit.replaced]
        rows += [_row(rival, "  may conflict with: ") for rival in hit.rivals]
    print_table(["id", "when", "memory"], rows)


def history(
    id_or_query: Annotated[str, typer.Argument(metavar="ID|QUERY", help="A memory, or words that find it.")],
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Show how a fact changed over time, oldest first."""
    with opened() as memories:
        steps = memories.steps(memories.locate(id_or_query, space=space).id)
        if as_json:
            return print_json([step.memory for step in steps])
        rows = []
        for step in steps:
            memory = step.memory
            rows.append([short(memory.id), memory.state, period(memory), memory.text or "(erased)"])
            rows += [["", "", "", f"  {step.reason}"]] if step.reason else []
            rows += [[short(w.id), "", "", f"  also said as: {w.text}"] for w in memories.wordings(memory.id)]
    print_table(["id", "state", "when", "memory"], rows)


def list_(
    state: Annotated[
        list[State] | None, typer.Option(case_sensitive=False, help="Instead of the current ones.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also past, pending and retracted ones.")] = False,
    space: Space = None,
    category: Annotated[str | None, typer.Option(help="Only this category.")] = None,
    pinned: Annotated[bool, typer.Option("--pinned", help="Only pinned ones.")] = False,
    as_of: AsOf = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the current memories of all spaces, newest first."""
    day = date_option(as_of)
    with opened() as memories:
        where = Filter(
            states=READABLE if everything else state or [State.CURRENT],
            spaces=[checked_space(space)] if space else None,
            categories=[memories.categories.get(category).name] if category else None,
            pinned=pinned or None,
            as_of=day and through_day(day),
        )
        found = memories.find(where, limit)
    if as_json:
        return print_json(found)
    if not found:
        return say('No memories here. Add one with: hitherto remember "I prefer short answers"')
    rows = ([short(m.id), period(m), m.category or "", _marks(m) + m.text] for m in found)
    print_table(["id", "when", "category", "memory"], rows)


def activity(
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 30, as_json: AsJson = False
) -> None:
    """Show what was added, replaced, merged and changed, and by whom."""
    with opened() as memories:
        events = memories.activity(limit)
    if as_json:
        return print_json(events)
    if not events:
        return say("Nothing has happened yet.")
    rows = ([short(e.action), format_day(e.at), e.who, describe(e) + " (undone)" * e.undone] for e in events)
    print_table(["action", "when", "who", "what"], rows)


def describe(event: Event) -> str:
    if event.added > 1:
        return f"{event.verb} {counted(event.added, 'memory', 'memories')}"
    texts = [memory.text or "(erased)" for memory in (event.other, event.memory) if memory]
    return f"{event.verb}: {' -> '.join(texts)}"


def _row(memory: Memory, lead: str = "") -> list[str]:
    return [short(memory.id), period(memory), lead + memory.text]


def _marks(memory: Memory) -> str:
    marks = [
        memory.state if memory.state is not State.CURRENT else "",
        "pinned" if memory.pinned else "",
        memory.space if memory.space != DEFAULT_SPACE else "",
    ]
    return "".join(f"[{mark}] " for mark in marks if mark)
