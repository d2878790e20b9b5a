"""`observe`: save what lasts from a raw message."""

import sys
from typing import Annotated

import typer

from hitherto.errors import InvalidInputError
from hitherto_desktop.cli.output import AsJson, print_json, say, warn
from hitherto_desktop.cli.remember import print_outcome
from hitherto_desktop.cli.session import Space, date_option, opened


def observe(
    message: Annotated[
        str, typer.Argument(help="What you wrote to an assistant; - reads standard input.")
    ] = "-",
    written_at: Annotated[str | None, typer.Option(metavar="DATE", help="When it was written.")] = None,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Find the lasting facts in a message and save them."""
    text = _standard_input() if message == "-" else message
    with opened() as memories:
        fallbacks = memories.llm.status().fallbacks
        outcomes = memories.observe(text, written_at=date_option(written_at), space=space)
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
