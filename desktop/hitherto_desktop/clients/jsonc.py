"""Changes one value in JSON that may hold comments and trailing commas, and keeps all other text."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?(?:\*/|(\Z)))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """Raises `ValueError`. Text without a value is an empty object."""
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def put(text: str, keys: Keys, value: Any) -> str:
    """Makes the objects that lead to it if need be. An index past the end of an array appends."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not (plain := _blanked(_COMMENT, text)).strip():
        before = text + newline if text.strip() and not text.endswith("\n") else text
        return put(f"{before}{{}}{newline}", keys, value)
    indented = re.search(r'^([ \t]+)"', plain, re.MULTILINE)
    step = indented[1] if indented else "  "

    def spelled(value: Any, depth: int) -> str:
        return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", newline + step * depth)

    start = end = _skip(plain, 0)
    for depth, key in enumerate(keys, start=1):
        items, closing = _items(plain, start)
        if item := _last(items, key):
            start, end = item.value_start, item.end
            continue
        for inner in reversed(keys[depth:]):
            value = {inner: value} if isinstance(inner, str) else [value]
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        added = newline + step * depth + label + spelled(value, depth)
        at = len(text[:closing].rstrip())
        if "\n" not in text[at:closing]:
            added += newline + step * (depth - 1)
        if not items:
            return text[:at] + added + text[at:]
        last = items[-1].end
        if "," in plain[last:closing]:
            return text[:at] + added + "," + text[at:]
        return text[:last] + "," + text[last:at] + added + text[at:]
    return text[:start] + spelled(value, len(keys)) + text[end:]


def drop(text: str, keys: Keys) -> str:
    """The value must be there."""
    plain = _blanked(_COMMENT, text)
    start = _skip(plain, 0)
    for key in keys:
        items, closing = _items(plain, start)
        item = _last(items, key)
        assert item is not None
        start = item.value_start
    assert item is not None
    begin, end = len(text[: item.start].rstrip()), item.end
    if not re.match(r"[ \t]*,?[ \t]*[\r\n]", text[end:]):
        begin = item.start  # What follows on its line must not move up into a comment.
    if (comma := plain.find(",", end, closing)) >= 0:
        return text[:begin] + text[end:comma] + text[comma + 1 :]
    if len(items) > 1:
        comma = plain.rfind(",", 0, item.start)
        return text[:comma] + text[comma + 1 : begin] + text[end:]
    return text[:begin] + text[end:]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for the pattern's first group, so that every position and line number stays."""

    def blank(found: re.Match[str]) -> str:
        never_closed = pattern is _COMMENT and found[2] is not None
        return found[0] if found[1] is None or never_closed else re.sub(r"[^\n]", " ", found[0])

    return pattern.sub(blank, text)


def _items(plain: str, start: int) -> tuple[list[_Item], int]:
    """Of the object or array at `start`, with the position of its closing bracket."""
    values = _blanked(_TRAILING_COMMA, plain)
    items: list[_Item] = []
    at = _skip(plain, start + 1)
    while plain[at] not in "]}":
        key, value_start = len(items), at
        if plain[start] == "{":
            key, after_key = _DECODER.raw_decode(values, at)
            value_start = _skip(plain, after_key)
        items.append(_Item(key, at, value_start, _DECODER.raw_decode(values, value_start)[1]))
        at = _skip(plain, items[-1].end)
    return items, at


def _last(items: list[_Item], key: str | int) -> _Item | None:
    """Of two members with one name, readers take the later."""
    return next((item for item in reversed(items) if item.key == key), None)


def _skip(plain: str, at: int) -> int:
    between = _BETWEEN.match(plain, at)
    assert between is not None
    return between.end()
