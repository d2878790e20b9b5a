"""Runs the command line, and turns each way of failing into a sentence and an exit code."""

import os
import sys
from contextlib import suppress

import click

from hitherto_desktop.cli.program import program

INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    try:
        # Given the arguments, click expands no * or %NAME% in them on Windows.
        code = program.main(arguments, "hitherto", standalone_mode=False)
        sys.stdout.flush()
        return int(code or 0)
    except click.ClickException as error:
        error.show()
        # A 2 from a hook tells Claude Code to block what the user was doing.
        return 1 if arguments[:1] == ["hook"] else error.exit_code
    except click.Abort as error:
        click.echo("Cancelled.", err=True)
        return INTERRUPTED if isinstance(error.__context__, KeyboardInterrupt) else 1
    except OSError as error:
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return 1
        from hitherto.errors import HithertoError

        raise HithertoError(
            f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.",
            "Check the path, its permissions and the free space, and try again.",
        ) from None


def _drop_unwritten_output() -> None:
    """Python would try it once more on exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
