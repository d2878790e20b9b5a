"""`import`."""

from __future__ import annotations

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import click

from hitherto.errors import CancelledError, InvalidInputError
from hitherto.model import Progress
from hitherto.read.phrases import counted, short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.exits import INTERRUPTED
from hitherto_desktop.cli.output import print_json, print_table, progress_bar, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import ask, confirm
from hitherto_desktop.cli.session import INDEXING, opened

if TYPE_CHECKING:
    from hitherto.formats.files import Pasted
    from hitherto.formats.report import ImportReport, Preview

_SHOWN_BEFORE_IMPORT = 10
_MOST_PIPED_BYTES = 2**30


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
    source = _piped() if path == Path("-") else path
    with opened() as memories:
        with _cancellable("Reading") as progress:
            preview = memories.preview_import(
                source, verbatim=verbatim, space=space, date_order=date_order, progress=progress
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


def _piped() -> Pasted:
    """Held in memory: a temporary file would be readable beside an encrypted store."""
    from hitherto.formats.files import Pasted

    if sys.stdin.isatty():
        warn(f"Paste the list, then press {'Ctrl+Z and Enter' if sys.platform == 'win32' else 'Ctrl+D'}.")
    data = io.BytesIO()
    # Unlike `read`, this stops at a terminal's first Ctrl+D.
    while chunk := cast(io.BufferedReader, sys.stdin.buffer).read1():
        data.write(chunk)
        if data.tell() > _MOST_PIPED_BYTES:
            raise InvalidInputError("More than 1 GB was piped in.", "Save it as a file, and import that.")
    return Pasted(data.getvalue())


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
