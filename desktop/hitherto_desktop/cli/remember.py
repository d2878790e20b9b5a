"""`remember`, and what became of statements."""

from datetime import datetime

import click

from hitherto import Outcome
from hitherto.read.phrases import period, short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import text_or_input
from hitherto_desktop.cli.session import opened


@command(
    "remember",
    examples=[
        'remember "I migrated to ClickHouse"',
        'remember "I live in Lisbon" --valid-from "March 2024"',
        'remember "Deploys go out on Tuesdays" --space shop',
    ],
)
@click.argument("text", help="One fact, in a sentence that stands alone; - reads standard input.")
@options.date("--written-at", "When it was said.")
@options.date("--valid-from", "When it became true.")
@options.date("--expires", "When it stops being true.", forwards=True)
@click.option("--topic", metavar="NAME", help="What it is about, such as 'database'.")
@click.option("--category", metavar="NAME", help="One of `hitherto categories`.")
@options.into_space
@click.option("--replaces", metavar="ID", help="The memory that it ends.")
@click.option("--force", is_flag=True, help="Keep it even if it would be refused.")
@options.as_json
def remember(
    text: str,
    written_at: datetime | None,
    valid_from: datetime | None,
    expires: datetime | None,
    topic: str | None,
    category: str | None,
    space: str | None,
    replaces: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Save a fact. It may replace an older one, merge with one, or be refused as chatter."""
    text = text_or_input(text)
    with opened() as memories:
        outcome = memories.remember(
            text,
            written_at=written_at,
            valid_from=valid_from,
            expires_at=expires,
            topic=topic,
            category=category,
            space=space,
            replaces=replaces,
            force=force,
        )
    if as_json:
        return print_json(outcome)
    print_outcome(outcome)
    if outcome.memory is None and not outcome.holds_credential:
        say("  To keep it anyway, add --force.")


@command("refused")
@click.option("--keep", metavar="NUMBER", type=options.Count(), help="Keep this one anyway.")
@options.as_json
def refused(keep: int | None, as_json: bool) -> None:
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
        [str(r.id), format_day(r.at), r.client or "You", f"{r.text} ({r.reason})".strip()] for r in refusals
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
