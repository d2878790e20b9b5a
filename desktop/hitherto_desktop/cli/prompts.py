"""What commands ask for or read from a pipe. Questions go to standard error, so that output can be piped."""

import os
import sys

import click

from hitherto.errors import InvalidInputError
from hitherto_desktop.cli.output import safe


def ask(question: str, default: bool = False) -> bool:
    try:
        return click.confirm(safe(question), default=default, err=True)
    except click.Abort:
        click.echo(err=True)  # Ends the question's line.
        raise


def confirm(question: str, yes: bool) -> None:
    """Ends the command unless they agree."""
    try:
        agreed = yes or ask(question)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise InvalidInputError(
            "This needs your confirmation.", "Run it in a terminal, or add --yes."
        ) from None
    if not agreed:
        raise click.Abort


def secret(label: str, variable: str | None = None) -> str:
    """From that environment variable, the terminal or a pipe. Never an argument, which others can see."""
    if variable and (given := os.environ.get(variable)):
        return given
    if sys.stdin.isatty():
        return str(click.prompt(label, hide_input=True, err=True))
    if piped := sys.stdin.readline().strip():
        return piped
    raise InvalidInputError(
        "There is no terminal to ask in.",
        f"Set ${variable}, or pipe it in." if variable else "Pipe it in.",
    )


def text_or_input(argument: str) -> str:
    """The argument, or for "-" what is piped in."""
    if argument != "-":
        return argument
    from hitherto.formats.files import decoded
    from hitherto.write.extraction import LONGEST_MESSAGE

    if sys.stdin.isatty():
        raise InvalidInputError("No text was given.", "Put it in quotes after the command, or pipe it in.")
    return decoded(sys.stdin.buffer.read(4 * LONGEST_MESSAGE + 4), "Standard input")
