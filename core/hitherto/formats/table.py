"""CSV, in and out. One row is one memory."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import IO

from hitherto.errors import InvalidInputError
from hitherto.formats.prose import about
from hitherto.formats.records import BadRecordError, Item, Kind, Record, Skipped, Unreadable
from hitherto.formats.spelled_dates import DATE, DateOrder, settle_order, spelled
from hitherto.model import Memory

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30  # Rows of titles and notes that may stand above the header.
# Each field's column names, the best first.
COLUMNS = {
    "text": "text,memory,fact,statement,content,observation,memory text,memories,facts,note,notes",
    "said_at": "written at,date,said at,said,updated at,created at,created,date added,timestamp,when,time",
    "valid_from": "valid from,since",
    "valid_to": "valid to,until",
    "event_at": "event at",
    "expires_at": "expires at,expires,expiration date",
    "state": "state,status",
    "deleted": "deleted,is deleted,deleted at",
    "person": "person,who,about,entity",
    "topic": "topic",
    "category": "category",
    "space": "space",
    "entities": "entities",
}
DATE_FIELDS = ("said_at", "valid_from", "valid_to", "event_at", "expires_at")
_DATE = re.compile(DATE, re.IGNORECASE)
# A spreadsheet runs a cell that starts so. An apostrophe is guarded too, so that the guard can be taken off.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")

Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Layout:
    delimiter: str
    columns: dict[str, int]
    header: list[str]  # Empty if there is none.
    first_line: int = 0


def find_layout(text: str, *, named_csv: bool) -> Layout | None:
    """A header that names a text column makes a table of any file. Without one, only a .csv is."""
    samples = {delimiter: list(islice(_rows(text[:200_000], delimiter), 200)) for delimiter in DELIMITERS}
    found = []
    for delimiter, rows in samples.items():
        for line, cells in rows[:HEADER_WITHIN]:
            columns = _columns(cells)
            if (
                "text" in columns
                and not _is_aside(cells, columns)
                and (named_csv or (len(columns) > 1 and cells[0]))
            ):
                found.append(Layout(delimiter, columns, cells, line))
    if found:
        return max(found, key=lambda layout: (len(layout.columns), len(layout.header), -layout.first_line))
    return _without_header(samples) if named_csv else None


def _is_aside(cells: list[str], columns: dict[str, int]) -> bool:
    """Many tables, such as a bank statement, have a column of notes beside their real content."""
    return cells[columns["text"]].lower().startswith("note") and sum(map(bool, cells)) > len(columns) + 1


def _columns(cells: list[str]) -> dict[str, int]:
    names = [
        " ".join(re.sub(r"\(.*", "", cell[:60]).replace("_", " ").strip("#*: ").lower().split())
        for cell in cells
    ]
    return {
        field: names.index(best)
        for field, known in COLUMNS.items()
        if (best := next((name for name in known.split(",") if name in names), None))
    }


def _without_header(samples: dict[str, list[Row]]) -> Layout:
    for delimiter, rows in samples.items():
        pairs = [cells for _, cells in rows if len(cells) == 2]
        for date in (0, 1):
            dated = [bool(_DATE.fullmatch(cells[date])) for cells in pairs if cells[date]]
            if all(dated) and len(dated) * 2 > len(rows):
                return Layout(delimiter, {"said_at": date, "text": 1 - date}, [])
    for delimiter, rows in samples.items():
        widths = [len(list(filter(None, cells))) for _, cells in rows]
        if len(rows) > 1 and sum(width > 1 for width in widths) >= 0.7 * len(rows):
            raise InvalidInputError(
                f"The table has several columns (split at {delimiter!r}), and none is named as its text.",
                "Add a header row that calls it `text` or `memory`.",
            )
    return Layout(",", {"text": 0}, [])


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Rows that hold something, by their first line. One that cannot be parsed has no cells."""
    lines = io.StringIO(text, newline=None).readlines()
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            # A stray quotation mark must not swallow the rows below it.
            cells, length = _loosely(lines[start], delimiter), 1
            if not cells:
                yield start + 1, []
        if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("```"):
            yield start + 1, cells
        start += length


def _loosely(line: str, delimiter: str) -> list[str]:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return []
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def read(text: str, layout: Layout, order: DateOrder | None) -> Iterator[Item]:
    def body() -> Iterator[Row]:
        rows = _rows(text, layout.delimiter)
        return (row for row in rows if row[0] > layout.first_line and (not row[1] or row[1] != layout.header))

    dates = [layout.columns[field] for field in DATE_FIELDS if field in layout.columns]
    order = settle_order(
        ((f"line {line}", cells[at]) for line, cells in body() for at in dates if at < len(cells)), order
    )
    for line, cells in body():
        try:
            yield _record(_fields(cells, layout), order, f"line {line}")
        except BadRecordError as error:
            yield Unreadable(str(error), f"line {line}")


def _fields(cells: list[str], layout: Layout) -> dict[str, str]:
    if not cells:
        raise BadRecordError("A cell is too long, or a quotation mark is never closed.")
    width = len(layout.header) or len(layout.columns)
    while len(cells) > width and not cells[-1]:
        cells.pop()
    if (extra := len(cells) - width) > 0:  # Typed by hand, with commas in the text and no quotes around it.
        at = layout.columns["text"]
        cells[at : at + extra + 1] = [f"{layout.delimiter} ".join(cells[at : at + extra + 1])]
    return {field: _unguarded(cells[at]) for field, at in layout.columns.items() if at < len(cells)}


def _record(fields: dict[str, str], order: DateOrder, where: str) -> Item:
    state = fields.get("state", "").lower()
    if fields.get("deleted", "").lower() not in {"", "0", "false", "no", "n", "null", "none"}:
        state = "deleted"
    if state in {"retracted", "deleted", "erased", "rejected"}:
        return Skipped(f"The row is marked as {state}.", where)
    if not fields.get("text"):
        raise BadRecordError("The row has no text.")
    dates = {field: spelled(fields.get(field, ""), order) for field in DATE_FIELDS}
    # A table has no links, so a memory that had ended is kept from returning by its end date.
    ends = min(filter(None, (dates["valid_to"], dates["expires_at"])), default=None)
    return Record(
        Kind.MEMORY if state else Kind.LINE,
        about(fields["person"], fields["text"]) if fields.get("person") else fields["text"],
        dates["said_at"],
        entities=tuple(filter(None, map(str.strip, fields.get("entities", "").split(";")))),
        valid_from=dates["valid_from"],
        event_at=dates["event_at"],
        expires_at=ends,
        topic=fields.get("topic") or None,
        category=fields.get("category") or None,
        space=fields.get("space") or None,
        where=where,
        pending=state in {"pending", "paused", "archived"} or (state == "past" and not ends),
    )


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    text = "" if value is None else str(value)
    return f"'{text}" if _FORMULA.match(text) else text


def write(memories: Iterable[Memory], stream: IO[str]) -> None:
    stream.write("\ufeff")  # Without it, Excel does not read UTF-8.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    plain = (
        "text state written_at valid_from valid_to event_at expires_at space category topic pinned times_said"
    )
    names = [*plain.split(), "id", "replaced_by"]
    writer.writerow([*names, "entities", "source"])
    for memory in memories:
        values = [
            *(getattr(memory, name) for name in names),
            "; ".join(memory.entities),
            memory.source.client,
        ]
        writer.writerow(map(_cell, values))
