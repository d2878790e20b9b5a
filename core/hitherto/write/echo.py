"""Recognises Hitherto's own output when an assistant feeds it back."""

import json
import re

from hitherto.errors import HithertoError
from hitherto.model import Memory
from hitherto.read import lines
from hitherto.store.reader import SHORT_ID, Reader

_ID = re.compile(rf"\b[0-9a-f]{{{SHORT_ID}}}(?:[0-9a-f]{{8}})?\b")
_MOST_IDS = 4
_ENOUGH_TO_KNOW = 60  # Characters. Long memories are shown cut.


def echoed(reader: Reader, text: str) -> Memory | None:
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
