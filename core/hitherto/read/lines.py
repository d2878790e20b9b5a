"""A memory as a model reads it: one dated line, quoted so that its text cannot leave the line."""

import json
import re
from bisect import bisect_right

from hitherto.model import Hit, Memory, State
from hitherto.read.phrases import period, short
from hitherto.read.tokens import count_tokens
from hitherto.times import format_day, local_day

LINE_TOKENS = 150
_FEWEST_TOKENS = 20
_LONGEST_TOKEN = 4  # In characters, as `count_tokens` reckons.
# What JSON lets through: other line breaks, direction overrides, invisible tag characters,
# and the "</" and "<|" that would close a tag or a turn of the prompt around the line.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]|(?<=<)[/|]")
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def quoted(text: str, most: int = LINE_TOKENS) -> str:
    """A JSON string of at most `most` tokens. "(cut)" follows it when text was left out."""
    whole = _escaped(text)
    is_short = len(whole.encode()) <= most  # No token is shorter than a byte.
    kept = text if is_short else _beginning(text, max(most, _FEWEST_TOKENS))
    return f'"{whole}"' if kept == text else f'"{_escaped(kept)}…" (cut)'


def opening(text: str) -> str:
    """How every quotation of this text begins, however short it was cut."""
    return _escaped(_beginning(text, _FEWEST_TOKENS))


def line(memory: Memory, most: int = LINE_TOKENS) -> str:
    """`[1a2b3c4d] since 3 May 2025: "I use Vim"`"""
    text = "(erased)" if memory.erased else quoted(memory.text, most)
    repeated = f", said {memory.times_said} times" if memory.times_said > 1 else ""
    return f"[{short(memory.id)}] {_when(memory)}{repeated}: {text}"


def hit_lines(hit: Hit, most: int = LINE_TOKENS) -> list[str]:
    """Its own line, then an indented one for each memory that it replaced or may conflict with."""
    return [
        line(hit.memory, most),
        *(f"  replaced {line(old, most // 3)}" for old in hit.replaced),
        *(f"  may conflict with {line(rival, most // 3)}" for rival in hit.rivals),
    ]


def _when(memory: Memory) -> str:
    event = memory.event_at
    if event is None or memory.state is not State.CURRENT or local_day(event) < local_day(memory.written_at):
        return period(memory)
    # "Tomorrow" needs the day it was said. An event "in July" is dated by the month's last day, hence "by".
    return f"said {format_day(memory.written_at)}, expected by {format_day(event)}"


def _beginning(text: str, most: int) -> str:
    text = text[: most * _LONGEST_TOKEN]
    if count_tokens(_escaped(text)) <= most:
        return text
    return text[: bisect_right(range(1, len(text)), most, key=lambda end: count_tokens(_escaped(text[:end])))]


def _escaped(text: str) -> str:
    return _UNSAFE.sub(_spelled_out, _to_json(text)[1:-1])


def _spelled_out(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}" if found[0].isascii() else json.dumps(found[0])[1:-1]
