"""What commands print: sentences, columns, JSON and progress. Users' text never reaches the terminal raw."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import orjson

from hitherto.model import Memory, Progress, State, no_progress
from hitherto.read.phrases import period, short
from hitherto.times import format_day

Item = TypeVar("Item")

_WRITTEN_AT_ONCE = 500
_NOT_ASCII = re.compile(b"[\x80-\xff]+")
# Control characters can rewrite the screen, and direction overrides can reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """One line, with control characters spelled out."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(*lines: str) -> None:
    for line in lines:
        print(safe(line))


def warn(*lines: str) -> None:
    for line in lines:
        print(safe(line), file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Free text goes in the last column, which is neither padded nor cut."""
    widths = [0] * (len(header) - 1)
    for page in _pages(chain([[name.upper() for name in header]], rows)):
        columns = [
            column if "".join(column).isprintable() else tuple(map(safe, column))
            for column in zip(*page, strict=True)
        ]
        widths = [max(width, *map(len, column)) for width, column in zip(widths, columns, strict=False)]
        layout = "".join(f"%-{width}s  " for width in widths) + "%s"
        print("\n".join([(layout % row).rstrip() for row in zip(*columns, strict=True)]))


def _pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    """So that a long list begins at once."""
    remaining = iter(items)
    while page := list(islice(remaining, _WRITTEN_AT_ONCE)):
        yield page


def print_sections(sections: Mapping[str, Sequence[str]]) -> None:
    """Those that have lines, under their headings."""
    for heading, lines in sections.items():
        if lines:
            say(heading, *lines)


def print_recovery_code(code: str, *advice: str) -> None:
    say(f"Recovery code: {code}", "", *advice)


def print_json(value: Any) -> None:
    # Indenting takes five times as long, and only a person needs it.
    print(json.dumps(value, default=_plain, indent=2 if sys.stdout.isatty() else None))


def print_memories_as_json(memories: Iterable[Memory]) -> None:
    """The same as `print_json`, several times as quickly."""
    if sys.stdout.isatty():
        return print_json(list(memories))
    endings = {state: b',"state":"%b"}' % state.encode() for state in State}
    sys.stdout.write("[")
    for number, page in enumerate(_pages(memories)):
        written = b",".join([_escaped(orjson.dumps(each))[:-1] + endings[each.state] for each in page])
        sys.stdout.write("," * bool(number) + written.decode())
    print("]")


def _escaped(written: bytes) -> bytes:
    """Escapes pass through a pipe of any encoding."""
    if written.isascii():
        return written
    return _NOT_ASCII.sub(lambda found: json.dumps(found[0].decode())[1:-1].encode(), written)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        plain = {field.name: getattr(value, field.name) for field in fields(value)}
        return plain | {"state": value.state} if isinstance(value, Memory) else plain
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return str(value) if isinstance(value, Path | Exception) else list(value)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Appears on the first report, and only on a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    shown: list[Any] = []

    def report(done: int, total: int) -> None:
        if not shown:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            shown.extend([bar, bar.add_task(label)])
        shown[0].update(shown[1], completed=done, total=total or None)
        if total and done >= total:
            shown[0].stop()
        else:
            shown[0].start()

    try:
        yield report
    finally:
        if shown:
            shown[0].stop()


def source_line(memory: Memory) -> str:
    return f"  {short(memory.id)}  {memory.text}  ({period(memory)})"


def day_and_time(moment: datetime) -> str:
    return f"{format_day(moment)} {moment.astimezone():%H:%M}"
