"""`import` and `export`."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import click

from hitherto import Filter, State
from hitherto.errors import CancelledError
from hitherto.model import READABLE, Progress
from hitherto.read.phrases import counted, short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.exits import INTERRUPTED
from hitherto_desktop.cli.output import print_json, print_table, progress_bar, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import ask, confirm
from hitherto_desktop.cli.session import INDEXING, opened

if TYPE_CHECKING:
    from hitherto.formats.report import ImportReport, Preview

_SHOWN_BEFORE_IMPORT = 10
_STANDARD_STREAM = Path("-")


@command(
    "import",
    examples=["import chatgpt-export.zip --dry-run", "import notes.md --approve", "import backup.jsonl"],
)
@click.argument(
    "path",
    type=click.Path(path_type=Path, readable=False),
    help="A file, folder or ZIP, or - to paste a list.",
)
@click.option("--dry-run", is_flag=True, help="Show what it holds, and save nothing.")
@click.option("--approve", is_flag=True, help="Let facts from chats skip the inbox.")
@click.option(
    "--verbatim", is_flag=True, help="Store each line as a current memory, without policy or judge."
)
@click.option("--restore-erased", is_flag=True, help="Bring back what you erased since, under new ids.")
@click.option(
    "--date-order",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read dates such as 01/02/2024.",
)
@options.into_space
@options.yes
@options.as_json
def import_(
    path: Path,
    dry_run: bool,
    approve: bool,
    verbatim: bool,
    restore_erased: bool,
    date_order: Literal["day-first", "month-first"] | None,
    space: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Bring in a ChatGPT or Claude export, notes, another memory system's file, or a backup."""
    from hitherto.formats.summary import describe

    asks = sys.stdin.isatty() and sys.stdout.isatty() and not (yes or as_json)
    with opened() as memories, _as_file(path) as file:
        with _cancellable("Reading") as progress:
            preview = memories.preview_import(
                file, verbatim=verbatim, space=space, date_order=date_order, progress=progress
            )
        if dry_run:
            print_json(_preview_json(preview)) if as_json else _show(preview, len(preview.new))
            return
        if asks:
            _show(preview, _SHOWN_BEFORE_IMPORT)
            if preview.erased and not restore_erased:
                restore_erased = ask("Bring the erased ones back, under new ids?")
        if preview.erases:
            doomed = counted(preview.erases, "memory", "memories")
            confirm(f"This backup erases {doomed} for good, here and on every device. Import it?", yes)
        elif asks and (preview.new or preview.changes):
            confirm("Import?", yes)
        with _cancellable("Saving") as progress:
            report = memories.import_file(
                preview, approve=approve, restore_erased=restore_erased, progress=progress
            )
        if not report.cancelled:
            # What is left unindexed is found by keyword, and indexed later.
            with suppress(CancelledError), _cancellable(INDEXING) as progress:
                memories.catch_up(progress)
    if as_json:
        print_json(_counts(report))
    else:
        say(*describe(report), *_next_steps(report))
    if report.cancelled:
        raise SystemExit(INTERRUPTED)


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
        if path == _STANDARD_STREAM:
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


@contextmanager
def _as_file(path: Path) -> Iterator[Path]:
    if path != _STANDARD_STREAM:
        yield path
        return
    import tempfile

    if sys.stdin.isatty():
        warn(f"Paste the list, then press {'Ctrl+Z and Enter' if sys.platform == 'win32' else 'Ctrl+D'}.")
    with tempfile.TemporaryDirectory() as folder:
        with (pasted := Path(folder, "pasted.txt")).open("wb") as stream:
            # Unlike `read`, this stops at a terminal's first Ctrl+D.
            stream.writelines(iter(cast(io.BufferedReader, sys.stdin.buffer).read1, b""))
        yield pasted


@contextmanager
def _cancellable(label: str) -> Iterator[Progress]:
    """Ctrl-C stops the work at its next safe point, and a second one at once."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, usual)

    def report(done: int, total: int) -> None:
        if interrupted:
            raise CancelledError
        show(done, total)

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        with progress_bar(label) as show:
            yield report
    finally:
        signal.signal(signal.SIGINT, usual)


def _show(preview: Preview, most: int) -> None:
    from hitherto.formats.summary import describe

    statements = [each.statement for each in preview.new[-most:]]
    if statements:
        rows = ([format_day(each.written_at) if each.written_at else "", each.text] for each in statements)
        print_table(["said", "statement"], rows)
    say(*describe(preview))


def _next_steps(report: ImportReport) -> Iterator[str]:
    if report.pending:
        yield "See them with `hitherto inbox`. Importing again with --approve accepts those from chats."
    if report.erased:
        yield "Import again with --restore-erased to bring those back under new ids."
    if report.added or report.approved or report.changes:
        but = ", but not its erases" if report.erases else ""
        yield f"`hitherto undo {short(report.action)}` takes the import back{but}."


def _preview_json(preview: Preview) -> dict[str, Any]:
    new = [
        {"text": each.statement.text, "written_at": each.statement.written_at, "from_chat": each.from_chat}
        for each in preview.new
    ]
    counts = {name: getattr(preview, name) for name in ("formats", "messages", "known", "erases")}
    return counts | {"new": new, "erased": len(preview.erased)} | _tallies(preview)


def _counts(report: ImportReport) -> dict[str, Any]:
    return {field.name: getattr(report, field.name) for field in fields(report)} | _tallies(report)


def _tallies(result: Preview | ImportReport) -> dict[str, Any]:
    tallies = {"refused": result.refused, "unreadable": result.unreadable, "skipped": result.skipped}
    reasons = {name: list(tally) for name, tally in tallies.items()}
    return {name: tally.count for name, tally in tallies.items()} | {"reasons": reasons}
