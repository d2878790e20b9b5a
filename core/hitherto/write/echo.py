"""Recognises Hitherto's own output when an assistant feeds it back."""

import json
import re
from dataclasses import replace

from hitherto.errors import HithertoError
from hitherto.limits import checked_text
from hitherto.model import Action, Memory, Outcome, Statement
from hitherto.read import lines
from hitherto.read.frame import without_own_lines
from hitherto.store.reader import SHORT_ID, Reader

_ID = re.compile(rf"\b[0-9a-f]{{{SHORT_ID}}}(?:[0-9a-f]{{8}})?\b")
_REPEATS = "It repeats what Hitherto itself returned."
_MOST_IDS = 4
_ENOUGH_TO_KNOW = 60  # Characters. Long memories are shown cut.


def without_echo(statement: Statement) -> Statement:
    """What it says beside any lines of Hitherto's own. If that is nothing, it stays as it is."""
    said = without_own_lines(checked_text(statement.text))
    return replace(statement, text=said) if said else statement


def echo_outcome(reader: Reader, text: str, *, replaces: bool) -> Outcome | None:
    """`None` unless the text only repeats what Hitherto returned."""
    only_own_lines = not without_own_lines(text)
    if (only_own_lines or not replaces) and (known := _echoed(reader, text)):
        return Outcome(Action.MERGED, known, _REPEATS)
    return Outcome(Action.REFUSED, None, f"{_REPEATS} Give a new fact by itself.") if only_own_lines else None


def _echoed(reader: Reader, text: str) -> Memory | None:
    """The memory that this text shows together with its id."""
    for shown_id in _ID.findall(text)[:_MOST_IDS]:
        try:
            memory = reader.get(shown_id)
        except HithertoError:
            continue
        opening = memory.text[:_ENOUGH_TO_KNOW]
        spellings = (opening, json.dumps(opening)[1:-1], lines.opening(memory.text))
        if opening and any(spelling in text for spelling in spellings):
            return memory
    return None
