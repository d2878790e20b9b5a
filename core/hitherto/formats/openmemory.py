"""OpenMemory's backup: `memories.json` and `memories.jsonl.gz` hold the same rows, deleted ones too."""

from collections.abc import Iterator

from hitherto.formats.records import (
    Item,
    Json,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    Unreadable,
    each,
    mapping,
    sequence,
    string,
    timestamp,
)


def claims(record: Json) -> bool:
    rows = record.get("memories")
    if isinstance(rows, list):
        return "export_meta" in record or any(isinstance(row, dict) and "state" in row for row in rows)
    return "content" in record and "state" in record


def read(record: Json) -> Iterator[Item]:
    yield from each(sequence(record.get("memories", [record])), _row)


def _row(value: object) -> Iterator[Item]:
    row = mapping(value)
    state = string(row.get("state")).lower()
    if state == "deleted" or row.get("deleted_at"):
        yield Skipped("It was deleted in OpenMemory.")
    elif not string(row.get("content")).strip():
        yield Unreadable("The record has no `content` text.")
    else:
        # Paused and archived rows were hidden from assistants; the inbox keeps them so.
        said_at = timestamp(row.get("created_at") or row.get("updated_at"))
        yield Record(Kind.MEMORY, row["content"], said_at, pending=state in {"paused", "archived"})


FORMAT = JsonFormat("OpenMemory", claims, read)
