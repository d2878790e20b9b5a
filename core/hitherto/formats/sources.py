"""Recognising what each file is, by its content, and handing it to its reader."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from hitherto.errors import InvalidInputError
from hitherto.formats import (
    backup,
    basic_memory,
    chatgpt,
    claude,
    claude_code,
    files,
    jsonstream,
    letta,
    mem0,
    notes,
    openmemory,
    projects,
    server_memory,
    table,
)
from hitherto.formats.files import Member
from hitherto.formats.records import (
    BadRecordError,
    Found,
    Item,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    Unreadable,
    each,
)
from hitherto.formats.selection import JSON_SUFFIXES, TEXT_SUFFIXES, is_claude_memory, wanted_among
from hitherto.formats.spelled_dates import AmbiguousDateError, DateOrder
from hitherto.model import Progress

UNDERSTOOD = (
    "Hitherto reads ChatGPT and Claude exports, Claude Code transcripts, CLAUDE.md and auto-memory files, "
    "lists in plain text, Markdown or CSV, mem0, OpenMemory, MCP server-memory, Basic Memory, Letta agent "
    "files and its own JSONL."
)
JSON_FORMATS = (
    chatgpt.FORMAT,
    claude.FORMAT,
    claude_code.FORMAT,
    letta.FORMAT,
    openmemory.FORMAT,
    server_memory.FORMAT,
    mem0.FORMAT,
)
RECORDS_TO_RECOGNISE = 200

_PASTE_DEBRIS = re.compile(r"\x1b\[[\d;]{0,30}m|[\0\x1a\u200b]")


class UnknownFileError(InvalidInputError):
    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is not a kind of file that can be imported.", UNDERSTOOD)


def read(members: Sequence[Member], order: DateOrder | None, progress: Progress) -> Iterator[Found]:
    """Everything in the members. `progress` counts bytes."""
    wanted = wanted_among(members)
    paths = {member.path for member in wanted}
    for member in members:
        if member.path not in paths:
            yield Found(
                "", member, Skipped("The file is an attachment, or of a kind that holds no memories.")
            )
    total, done = sum(member.size for member in wanted), 0
    for member in wanted:
        reader = _Reader(member, order, partial(_report, progress, done, member.size, total))
        try:
            for item in reader.items(indexed=len(wanted) > 1):
                yield Found(reader.format, member, item)
        except (InvalidInputError, *files.READ_ERRORS) as error:
            if isinstance(error, AmbiguousDateError):
                raise AmbiguousDateError(f"{member.path}: {error.cause}", error.remedy) from None
            problem = error if isinstance(error, InvalidInputError) else files.damaged(member, error)
            if member.named and not reader.format:
                raise problem from None
            if isinstance(error, UnknownFileError):
                yield Found("", member, Skipped("The file is in no known format."))
            else:
                yield Found(reader.format, member, Unreadable(str(problem)))
        done += member.size
        progress(done, total)


def lines(members: Sequence[Member], progress: Progress) -> Iterator[Found]:
    """Each line of the text files, as it stands."""
    for member in members:
        if not member.named and member.path.suffix.lower() not in {".txt", ".md"}:
            yield Found("", member, Skipped("The file is not plain text."))
            continue
        try:
            if jsonstream.looks_like_json(head := files.decode_head(member.head())):
                raise InvalidInputError(
                    f"{member.path} is JSON, not a list of lines.", "Do not import it verbatim."
                )
            if _is_binary(head):
                raise UnknownFileError(member.path)
            rows = re.split(r"\r\n?|\n", member.text())
        except files.READ_ERRORS as error:
            raise files.damaged(member, error) from None
        for number, row in enumerate(rows, 1):
            if number % 2000 == 0:
                progress(number, len(rows))
            if row.strip():
                yield Found("Verbatim", member, Record(Kind.MEMORY, row, where=f"line {number}"))


def _is_binary(head: str) -> bool:
    return head.startswith("%PDF") or sum(character < "\t" for character in head) > 1 + len(head) // 100


def _report(progress: Progress, before: int, size: int, total: int, read: int) -> None:
    progress(before + min(read, size), total)


class _Reader:
    def __init__(self, member: Member, order: DateOrder | None, on_read: Callable[[int], None]) -> None:
        self.format = ""  # Known once the first item is out.
        self._member = member
        self._order = order
        self._on_read = on_read

    def items(self, *, indexed: bool) -> Iterator[Item]:
        head = files.decode_head(self._member.head())
        if not head and self._member.size <= files.HEAD_BYTES:
            return iter([])
        if backup.HEADER.match(head):
            return iter([Skipped("A Hitherto backup is restored only when it is imported by itself.")])
        if jsonstream.looks_like_json(head):
            return self._json()
        if self._member.path.suffix.lower() in JSON_SUFFIXES and head.startswith(("{", "[")):
            return self._json()
        if _is_binary(head):
            raise UnknownFileError(self._member.path)
        return self._text(indexed)

    def _json(self) -> Iterator[Item]:
        with closing(files.chunks(self._member, self._on_read)) as chunks:
            values = ((where, _unquoted(value)) for where, value in jsonstream.values(chunks))
            first: list[tuple[str, Any]] = []
            for where, value in islice(values, RECORDS_TO_RECOGNISE):
                first.append((where, value))
                if known := _claimant(value):
                    break
                if isinstance(value, dict):
                    first[-1] = where, {}  # Whatever it is, it need not be held.
            else:
                known = None
                self._require_strings([value for _, value in first])
            self.format = known.name if known else "List"
            for where, value in chain(first, values):
                for item in each([value], partial(_read_value, known)):
                    yield replace(item, where=where)

    def _require_strings(self, values: list[Any]) -> None:
        """Only a list of strings is understood without a format of its own."""
        if all(isinstance(value, str) for value in values) and notes.is_prose(
            "\n".join(values), expected=True
        ):
            return
        if isinstance(damage := values[0], Unreadable):
            raise InvalidInputError(
                f"{self._member.path} cannot be read. {damage.reason}", "Export or download it again."
            )
        raise UnknownFileError(self._member.path)

    def _text(self, indexed: bool) -> Iterator[Item]:
        path = self._member.path
        text = _PASTE_DEBRIS.sub("", self._member.text()).replace("\xa0", " ")
        suffix = path.suffix.lower()
        if layout := table.find_layout(text, named_csv=suffix in {".csv", ".tsv"}):
            if not layout.header and not notes.is_prose(text, expected=True):
                raise UnknownFileError(path)
            name, items = "CSV", table.read(text, layout, self._order)
        elif is_claude_memory(path) or notes.is_auto_memory(text):
            items = notes.read(text, Kind.MEMORY, self._order, indexed=indexed)
            name, items = "Claude Code memory", projects.in_folder_project(items, path, text)
        elif not notes.is_prose(text, expected=suffix in TEXT_SUFFIXES):
            raise UnknownFileError(path)
        elif basic_memory.claims(text):
            name, items = "Basic Memory", basic_memory.read(text, path.stem)
        else:
            name, items = "List", notes.read(text, Kind.LINE, self._order)
        self.format = name
        return items


def _claimant(value: object) -> JsonFormat | None:
    if not isinstance(value, dict):
        return None
    return next((known for known in JSON_FORMATS if known.claims(value)), None)


def _unquoted(value: object) -> object:
    """Some agent files are a JSON string that holds the JSON."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value, strict=False)
    return value


def _read_value(known: JsonFormat | None, value: object) -> Iterator[Item]:
    if isinstance(value, Unreadable):
        yield value
    elif known and isinstance(value, dict):
        yield from known.read(value)
    elif not known and isinstance(value, str):
        yield Record(Kind.LINE, value)
    else:
        raise BadRecordError("The record is not like the others.")
