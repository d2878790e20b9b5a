"""Plain text and Markdown: pasted lists of saved memories, CLAUDE.md and auto-memory files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from hitherto.formats import outline
from hitherto.formats.records import BadRecordError, Item, Kind, Record, Skipped, Unreadable
from hitherto.formats.spelled_dates import DATE, DateOrder, settle_order, spelled

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^[ \t]*([\w-]+):[ \t]*(\S.*)$", re.MULTILINE)
_DATED = re.compile(
    rf"(?:[\[(]({DATE}|unknown|date unknown|no date|undated|date|n/a)[\])][\s.:–—-]*"
    rf"|({DATE})(?:\s*[:|–—\t]|\s+-|(?= (?-i:[A-Z])))\s*)(?=\S)",
    re.IGNORECASE,
)
_TAG = re.compile(r"\[(stated|inferred)\]\s*")
_TASK = re.compile(r"\[[ xX-]\]\s|~~.*~~")
_POINTER = re.compile(r"@\S+$|!\[|\[[^\]]*\]\([^()]*\)$")
_BOILERPLATE = "This file provides guidance to Claude Code"  # It opens each generated CLAUDE.md.
_INDEX_LINE = re.compile(r"\[[^\]]*\]\([^():]*\.md\)\s*[-–—:]\s*")
_CODE = re.compile(
    r"[;{}(\[]$|^[<{}\]%@$]|^#[!a-z]|^(?://|/\*|\\\w)|^[\w.\[\]\"'-]+\s*[:+]?=\s*\S"
    r"|^\[[\w. -]+\]$|^[\w.]+\(.*\)$"
    r"|^(?:def|class|import|from|return|function|const|let|var|SELECT|INSERT|CREATE)\s[^ ]*"
    r"(?:[(=:*]|$| import | =)"
    r"|\b(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE)\b|HTTP/\d|^[a-z_][\w-]*:(?: \S+)?$|\S{200}"
)
_WORDS = re.compile(
    r"(?:\bI|[^\W\d_]{2})\S{0,40}\s+\S*?[^\W_]|[\u0e00-\u0e7f\u3040-\u9fff]{3}|^[A-Z]?[a-z-]{3,20}\.?$"
)


def is_prose(text: str, *, expected: bool) -> bool:
    """Whether this is statements, unlike code, logs and data. A name such as .txt makes that `expected`."""
    lines = [entry.text[:300] for entry in outline.entries(frontmatter(text[:100_000])[1])]
    stated = sum(bool(_WORDS.search(line)) and not _CODE.search(line) for line in lines)
    return stated >= len(lines) * (0.4 if expected else 0.9) and (expected or len(lines) > 1)


def frontmatter(text: str) -> tuple[dict[str, str], str]:
    """The simple fields, which are often not valid YAML, and the body with its line numbers kept."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (match := _FRONTMATTER.match(text)):
        return {}, text
    fields = {key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(match[1])}
    return fields, "\n" * match[0].count("\n") + text[match.end() :]


def is_auto_memory(text: str) -> bool:
    fields = frontmatter(text[:20_000])[0]
    return fields.get("type") in {"user", "feedback", "project", "reference"} and fields.keys().isdisjoint(
        {"permalink", "title"}
    )


def written_at(fields: dict[str, str]) -> datetime | None:
    for key in ("modified", "updated", "date", "created"):
        try:
            if value := fields.get(key):
                return spelled(value, settle_order([(f"the `{key}` line", value)], None))
        except BadRecordError:
            continue
    return None


def memories(text: str, said_at: datetime | None = None) -> Iterator[Item]:
    """The statements of a text that another memory system kept."""
    return read(text, Kind.MEMORY, None, said_at)


def read(
    text: str, kind: Kind, order: DateOrder | None, said_at: datetime | None = None, *, indexed: bool = False
) -> Iterator[Item]:
    """With `indexed`, the files that the text points to are read too, so its summaries of them are not."""
    fields, body = frontmatter(text)
    said_at = written_at(fields) or said_at
    found = list(map(_date_split_off, outline.entries(body)))
    order = settle_order(((f"line {entry.line}", entry.date) for entry in found), order)
    for entry in found:
        where, text = f"line {entry.line}", entry.text
        index = _INDEX_LINE.match(text)
        if _TASK.match(text):
            yield Skipped("A task or a struck-out line is not a fact.", where)
            continue
        if text.startswith(_BOILERPLATE):
            continue
        if _POINTER.match(text) or (index and indexed):
            yield Skipped("The line only points to another file.", where)
            continue
        try:
            dated = spelled(entry.date, order)
        except BadRecordError as error:
            yield Unreadable(str(error), where)
            continue
        if mark := index or _TAG.match(text):
            text = text[mark.end() :]
        for statement in outline.split(entry, text):
            yield Record(
                Kind.MEMORY if entry.date else kind,
                statement,
                dated or said_at,
                space=entry.space if entry.dated else None,
                where=where,
                roughly_dated=not dated,
            )


def _date_split_off(entry: outline.Entry) -> outline.Entry:
    if not (date := _DATED.match(entry.text)):
        return entry
    return replace(entry, text=entry.text[date.end() :], bullet=True, date=date[1] or date[2], dated=True)
