"""Of two current facts that answer a question alike, the one said later comes first.

Talk is looser than a saved fact ("I'm close to 920 now"), so the judge lets more of its updates stand beside
what they update. Changing their order hides nothing.
"""

import re
from datetime import timedelta

from hitherto.model import Hit
from hitherto.write.dates import read_timing
from hitherto.write.words import FUNCTION_WORDS, split_words, word_set

_STILL_RELEVANT = 0.35  # Of the older one's score.
_ANOTHER_OCCASION = timedelta(hours=1)
_LOOKED_AT = 8
_ASKS_OF_THE_PAST = re.compile(
    r"(?i)\b(?:before|used to|first|previous\w*|originally|initially|earlier|ago|(?:19|20)\d\d)\b"
)
_EMPTY_WORDS = FUNCTION_WORDS | word_set(
    "i me a an in as up do am 've many much often long when where which who so far"
)
_COUNTED = re.compile(r"(?i)\bhow (?:many|much) (.{1,60}?) (?:do|does|did|have|has|am|are|is|was|were)\b")
_NUMBER = re.compile(
    r"(?i)\d|\b(?:two|three|third|four|five|fifth|six|seven|eight|nine|ninth|ten|twelve)(?:th|h)?\b"
)


def latest_word_first(query: str, hits: list[Hit]) -> list[Hit]:
    if len(hits) < 2 or _ASKS_OF_THE_PAST.search(query):
        return hits
    updates = [hit for hit in hits[1:_LOOKED_AT] if _may_update(hit, hits[0], query)]
    updates.sort(key=lambda hit: hit.memory.written_at, reverse=True)
    return updates + [hit for hit in hits if hit not in updates]


def _may_update(later: Hit, earlier: Hit, query: str) -> bool:
    new, old = later.memory, earlier.memory
    if new.written_at - (old.last_said_at or old.written_at) < _ANOTHER_OCCASION:
        return False
    if any(rival.id == new.id for rival in earlier.rivals):
        return read_timing(new.text, new.written_at).about_present
    if not (new.source.quote and old.source.quote) or later.score < _STILL_RELEVANT * earlier.score:
        return False
    if new.subject != old.subject:
        return False
    if (counted := _COUNTED.search(query)) and _NUMBER.search(new.text):
        return not _stems(counted[1]).isdisjoint(_stems(new.text))
    # "Am I allergic to penicillin?" is not answered by a later allergy to peanuts.
    matched = _stems(query) & _stems(old.text)
    return not counted and len(matched & _stems(new.text)) * 2 > len(matched)


def _stems(text: str) -> set[str]:
    return {word.lower.removesuffix("s")[:4] for word in split_words(text) if word.lower not in _EMPTY_WORDS}
