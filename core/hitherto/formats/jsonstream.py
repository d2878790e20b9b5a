"""The records of a JSON or JSON Lines file, one at a time.

Each record goes through the standard parser. Event parsers give up on a whole export at one half emoji,
which chat exports do hold.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any

from hitherto.formats.records import Unreadable

MAX_RECORD_CHARS = 64 * 2**20
MAX_DAMAGED_LINES = 1_000
TOO_LARGE = f"A record is longer than {MAX_RECORD_CHARS >> 20} million characters."
TOO_DEEP = "A record is nested too deeply."

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|```\w*)*+")
_WRAPPER = re.compile(r'\{\s*(?:"\w+"\s*:\s*[^,{}\[\]]{1,500},\s*){0,20}"(?:conversations|results)"\s*:\s*\[')
_STARTS = re.compile(r'(?:```\w*\s*)?(?:\{\s*["}]|\[\s*(?:[{"\]]|(?:null|\d+)\s*,)|"\{)')
_LONGEST_TOKEN = 16
_SCALAR = r"""(?:"(?:[^"\\]|\\.){0,2000}+"|[\w.+-]{1,40}+)"""
_OPENING = re.compile(rf'\{{\s*("\w+")\s*:(?:\s*{_SCALAR}\s*,\s*("\w+")\s*:)?')
_LONGEST_OPENING = 8192


def looks_like_json(head: str) -> bool:
    """A list line such as "[2025-05-02] Likes tea" does not."""
    return bool(_STARTS.match(head) or re.search(r'^\{"\w+":.*\}\s*^\{"', head, re.MULTILINE))


class _DamagedError(Exception):
    pass


class _Cursor:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self._counted = 0
        self._line = 1

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def _grow(self) -> bool:
        """Double what is buffered, so that a long record is parsed only a few times."""
        parts = [self._text[self._at :]]
        wanted = min(len(parts[0]), MAX_RECORD_CHARS - len(parts[0]))
        for chunk in self._chunks:
            parts.append(chunk)
            if (wanted := wanted - len(chunk)) < 0:
                break
        if len(parts) == 1:
            return False
        self._line = self.line
        self._text, self._at, self._counted = "".join(parts), 0, 0
        return True

    def take(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match is not None

    def peek(self) -> str:
        while self.take(_SPACE) and self._at == len(self._text) and self._grow():
            pass
        return self._text[self._at : self._at + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._grow():
                return
        self._at = end + 1

    def opening(self) -> re.Match[str] | None:
        """The first one or two keys of the record here, which tell its siblings from what it nests."""
        if len(self._text) - self._at < _LONGEST_OPENING:
            self._grow()
        return _OPENING.match(self._text, self._at)

    def skip_to_next(self, first: str, second: str | None) -> bool:
        """Go to the next record that opens with these keys. Brackets are no guide after damage."""
        sibling = re.compile(rf"\{{\s*{first}\s*:" + (rf"\s*{_SCALAR}\s*,\s*{second}\s*:" if second else ""))
        self._at = min(self._at + 1, len(self._text))
        while not (match := sibling.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - _LONGEST_OPENING)
            if not self._grow():
                return False
        self._at = match.start()
        return True

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise _DamagedError(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_TOKEN
                if cut and len(self._text) - self._at > MAX_RECORD_CHARS:
                    raise _DamagedError(TOO_LARGE) from None
                if cut and self._grow():
                    continue
                cut = cut and not self._text.rstrip().endswith(("}", "]"))
                raise _DamagedError("The JSON is cut short." if cut else "The JSON is not valid.") from None
            except ValueError:
                raise _DamagedError("A number is too long.") from None
            if end < len(self._text) or not self._grow():
                self._at = end
                return value


def values(chunks: Iterator[str]) -> Iterator[tuple[str, Any]]:
    """Yield (where, record): the items of a top-level or wrapped array, or else each top-level value."""
    cursor = _Cursor(chunks)
    damaged = 0
    while cursor.peek():
        where = f"line {cursor.line}"
        if cursor.skip("["):
            if not (yield from _array(cursor)):
                return
        elif cursor.take(_WRAPPER):
            if not ((yield from _array(cursor)) and _close_wrapper(cursor)):
                return
        else:
            try:
                yield where, cursor.value()
            except _DamagedError as error:
                yield where, Unreadable(str(error))
                cursor.skip_line()
                if (damaged := damaged + 1) == MAX_DAMAGED_LINES:
                    yield where, Unreadable(f"After {damaged:,} damaged lines, the rest was not read.")
                    return


def _array(cursor: _Cursor) -> Generator[tuple[str, Any], None, bool]:
    number = damaged = 0
    keys: tuple[str, str | None] | None = None
    while not cursor.skip("]"):
        number += 1
        opening = cursor.opening()
        if opening and (opening[2] or not keys):
            keys = opening[1], opening[2]
        try:
            yield f"record {number}", cursor.value()
        except _DamagedError as error:
            damaged += 1
            if not (keys and damaged < MAX_DAMAGED_LINES and cursor.skip_to_next(*keys)):
                yield f"record {number}", Unreadable(f"{error} Nothing after it could be read.")
                return False
            yield f"record {number}", Unreadable(str(error))
        cursor.skip(",")
    return True


def _close_wrapper(cursor: _Cursor) -> bool:
    """Pass the keys that follow the array, so that a further page can be read."""
    try:
        while not cursor.skip("}"):
            if not (cursor.skip(",") or cursor.skip(":")):
                cursor.value()
    except _DamagedError:
        return False
    return True
