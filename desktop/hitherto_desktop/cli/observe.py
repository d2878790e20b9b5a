"""`observe`: save what lasts from a raw message."""

from datetime import datetime

import click

from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import text_or_input
from hitherto_desktop.cli.remember import print_outcome
from hitherto_desktop.cli.session import opened


@command("observe", examples=['observe "I moved to Lisbon last week, any tips?"'])
@click.argument("message", default="-", help="What you wrote to an assistant; - reads standard input.")
@options.date("--written-at", "When it was written.")
@options.into_space
@options.as_json
def observe(message: str, written_at: datetime | None, space: str | None, as_json: bool) -> None:
    """Find the lasting facts in a message and save them."""
    text = text_or_input(message)
    with opened() as memories:
        fallbacks = memories.llm.status().fallbacks
        outcomes = memories.observe(text, written_at=written_at, space=space)
        if not outcomes and (status := memories.llm.status()).fallbacks > fallbacks:
            warn(status.detail)  # Each outcome says so too, but there is none.
    if as_json:
        return print_json(outcomes)
    for outcome in outcomes:
        print_outcome(outcome)
    if not outcomes:
        say("Nothing lasting was found. To save it as it is, use `hitherto remember`.")
