"""`export`."""

import io
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Literal

import click

from hitherto import Filter, State
from hitherto.model import READABLE
from hitherto.read.phrases import counted
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import confirm
from hitherto_desktop.cli.session import opened


@command(
    "export", examples=["export backup.jsonl", "export work.md --category Work", "export - --format prompt"]
)
@click.argument(
    "path", type=click.Path(path_type=Path, readable=False), help="The file to write, or - to print."
)
@click.option(
    "--format",
    type=click.Choice(["jsonl", "markdown", "csv", "prompt"]),
    help="By default from the name: .md, .csv, .txt for prompt, else jsonl, which is lossless.",
)
@options.only_states
@options.only_space
@options.only_category
@options.only_pinned
@options.date("--since", "Only what began then or later.")
@options.date("--until", "Only what began by then.", whole_day=True)
@options.yes
@options.as_json
def export(
    path: Path,
    format: Literal["jsonl", "markdown", "csv", "prompt"] | None,
    states: tuple[State, ...],
    space: str | None,
    category: str | None,
    pinned: bool,
    since: datetime | None,
    until: datetime | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Write a backup, a readable file, or a prompt to paste into any assistant."""
    from hitherto.formats.exporter import write

    with opened() as memories:
        where = options.chosen(
            memories, space, category, pinned, states=states or READABLE, since=since, until=until
        )
        only = None if where == Filter(READABLE) else where
        if path == Path("-"):
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            write(memories, sys.stdout, format or "jsonl", only)
            return
        if sys.stdin.isatty() and sys.stdout.isatty() and os.path.isfile(path):  # noqa: PTH113 (never raises)
            confirm(f"{path} exists. Replace it?", yes)
        count = memories.export(path, format, only)
    if as_json:
        print_json({"path": path, "memories": count})
    else:
        say(f"Wrote {counted(count, 'memory', 'memories')} to {path}. The file is not encrypted.")
