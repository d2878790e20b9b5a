"""What commands ask the person. Questions go to standard error, so that output can be piped."""

import os
import sys

import click

from hitherto.errors import InvalidInputError
from hitherto_desktop.cli.output import safe


def ask(question: str, default: bool = False) -> bool:
    return click.confirm(question, default=default, err=True)


def confirm(question: str, yes: bool) -> None:
    """Ends the command unless they agree."""
    try:
        agreed = yes or ask(safe(question))
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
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
        f"There is no terminal to ask in ({label.lower()}).",
        f"Set ${variable}, or pipe it in." if variable else "Pipe it in.",
    )
