"""`observe`: save what lasts from a raw message."""

import sys
from datetime import datetime

import click

from hitherto.errors import InvalidInputError
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.remember import print_outcome
from hitherto_desktop.cli.session import opened


@command("observe", examples=['observe "I moved to Lisbon last week, any tips?"'])
@click.argument("message", default="-", help="What you wrote to an assistant; - reads standard input.")
@options.date("--written-at", "When it was written.")
@options.into_space
@options.as_json
def observe(message: str, written_at: datetime | None, space: str | None, as_json: bool) -> None:
    """Find the lasting facts in a message and save them."""
    text = _standard_input() if message == "-" else message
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


def _standard_input() -> str:
    from charset_normalizer import from_bytes

    from hitherto.formats.files import ENCODINGS
    from hitherto.write.extraction import LONGEST_MESSAGE

    if sys.stdin.isatty():
        raise InvalidInputError("No message was given.", "Put it in quotes after `observe`, or pipe it in.")
    text = from_bytes(sys.stdin.buffer.read(4 * LONGEST_MESSAGE + 4), cp_isolation=ENCODINGS).best()
    if text is None:
        raise InvalidInputError("Standard input is not text.", "Pipe the message in as UTF-8.")
    return str(text)
