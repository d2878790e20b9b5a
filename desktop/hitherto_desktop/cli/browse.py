"""`recall`, `history` and `activity`."""

from collections import defaultdict
from datetime import datetime

import click

from hitherto import Memory
from hitherto.limits import MAX_HITS
from hitherto.model import READABLE, Filter
from hitherto.read.activity import Event
from hitherto.read.phrases import counted, period, short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened


@command(
    "recall", examples=['recall "what database do I use?"', 'recall "where do I live?" --as-of 2023-06-01']
)
@click.argument("query", help="A question, or a few words.")
@options.as_of
@options.limit(8, most=MAX_HITS)
@options.space()
@options.as_json
def recall(query: str, as_of: datetime | None, limit: int, space: str | None, as_json: bool) -> None:
    """Find current facts by meaning and keyword, with what each replaced."""
    with opened() as memories:
        hits = memories.recall(query, limit, as_of, space=space)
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


@command("history", examples=["history database", "history 3f9a1c2e"])
@click.argument("id_or_query", metavar="ID|QUERY", help="A memory, or words that find it.")
@options.space()
@options.as_json
def history(id_or_query: str, space: str | None, as_json: bool) -> None:
    """Show how a fact changed over time, oldest first."""
    with opened() as memories:
        steps = memories.steps(memories.locate(id_or_query, space=space).id)
        if as_json:
            return print_json([step.memory for step in steps])
        wordings = defaultdict(list)
        chains = {step.memory.chain for step in steps}
        for member in reversed(memories.find(Filter(READABLE, chains=chains, wordings=True))):
            wordings[member.merged_into].append(member)
        rows = []
        for step in steps:
            memory = step.memory
            rows.append([short(memory.id), memory.state, period(memory), memory.text or "(erased)"])
            rows += [["", "", "", f"  {step.reason}"]] if step.reason else []
            rows += [[short(w.id), "", "", f"  also said as: {w.text}"] for w in wordings[memory.id]]
    print_table(["id", "state", "when", "memory"], rows)


@command("activity")
@options.limit(30)
@options.as_json
def activity(limit: int, as_json: bool) -> None:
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
