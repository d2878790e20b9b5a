"""The store as a command uses it, and the options that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from hitherto import Memories
from hitherto.errors import InvalidInputError, StoreError
from hitherto_desktop.cli.output import progress_bar, warn

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, or their first characters.")]
Space = Annotated[str | None, typer.Option(help="A project's own set of memories.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@contextmanager
def opened(home: Path | None = None) -> Iterator[Memories]:
    """Shows the model's download, passes writes on to the sync folder, and tells of model trouble."""
    with Memories.open(home) as memories, progress_bar("Downloading the model") as downloading:
        memories.embedder.on_download = downloading
        before = memories.log.last_seq()
        try:
            yield memories
            with suppress(StoreError):  # The command itself has succeeded.
                memories.do_chores(urgent_only=memories.log.last_seq() == before)
        finally:
            if memories.log.last_seq() != before:
                from hitherto_sync import Sync

                status = Sync(memories).flush()
                if status.erase_incomplete or status.unsent:
                    warn(status.summary)
                for warning in status.warnings if status.erase_incomplete else ():
                    warn(warning)
        if memories.embedder.problem is not None:
            warn(str(memories.embedder.problem))


def date_option(text: str | None, *, forwards: bool = False) -> datetime | None:
    if text is None:
        return None
    from hitherto.write.dates import parse_date

    return parse_date(text, forwards=forwards)


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    try:
        agreed = typer.confirm(question, err=True)
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise InvalidInputError(
            "This needs your confirmation.", "Run it in a terminal, or add --yes."
        ) from None
    if not agreed:
        raise typer.Abort
