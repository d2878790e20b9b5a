"""`remember`, and what became of statements."""

from typing import Annotated

import typer

from hitherto import Outcome
from hitherto.read.phrases import period, short
from hitherto.times import format_day
from hitherto_desktop.cli.output import AsJson, print_json, print_table, say
from hitherto_desktop.cli.session import Space, date_option, opened


def remember(
    text: Annotated[str, typer.Argument(help="One fact, in a sentence that stands alone.")],
    written_at: Annotated[str | None, typer.Option(metavar="DATE", help="When it was said.")] = None,
    valid_from: Annotated[str | None, typer.Option(metavar="DATE", help="When it became true.")] = None,
    expires: Annotated[str | None, typer.Option(metavar="DATE", help="When it stops being true.")] = None,
    topic: Annotated[str | None, typer.Option(help="What it is about, such as 'database'.")] = None,
    category: Annotated[str | None, typer.Option(help="One of `hitherto categories`.")] = None,
    space: Space = None,
    replaces: Annotated[str | None, typer.Option(metavar="ID", help="The memory that it ends.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Keep it even if it would be refused.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save a fact. It may replace an older one, merge with one, or be refused as chatter."""
    with opened() as memories:
        outcome = memories.remember(
            text,
            written_at=date_option(written_at),
            valid_from=date_option(valid_from),
            expires_at=date_option(expires, forwards=True),
            topic=topic,
            category=category,
            space=space,
            replaces=replaces,
            force=force,
        )
    if as_json:
        return print_json(outcome)
    print_outcome(outcome)
    if outcome.memory is None:
        say("  To keep it anyway, add --force.")


def refused(
    keep: Annotated[int | None, typer.Option(metavar="NUMBER", help="Keep this one anyway.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what was refused on this device in the last 30 days."""
    with opened() as memories:
        if keep is not None:
            outcome = memories.keep_anyway(keep)
            return print_json(outcome) if as_json else print_outcome(outcome)
        refusals = memories.refused()
    if as_json:
        return print_json(refusals)
    if not refusals:
        return say("Nothing was refused lately.")
    rows = (
        [str(r.id), format_day(r.at), r.client or "you", f"{r.text} ({r.reason})".strip()] for r in refusals
    )
    print_table(["number", "when", "from", "text"], rows)


def print_outcome(outcome: Outcome) -> None:
    memory, heading = outcome.memory, outcome.action.capitalize()
    if memory is None:
        return say(f"{heading}. {outcome.reason}")
    say(f"{heading}  {short(memory.id)}  {memory.text} ({period(memory)})")
    for old in outcome.replaced:
        say(f"  was  {short(old.id)}  {old.text} ({period(old)})")
    for rival in outcome.rivals:
        say(f"  may replace  {short(rival.id)}  {rival.text} (see `hitherto inbox`)")
    say(f"  {outcome.reason}")
