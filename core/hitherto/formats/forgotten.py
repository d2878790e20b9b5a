"""What the user later told an assistant to forget. Its export still holds the fact."""

import re
from collections import defaultdict
from datetime import datetime

from hitherto.write.words import word_set

_FILLERS = word_set(
    "please forget remove delete that the a an about all any memory memories information fact user users s "
    "i m my me is am are was has have had their his her they of to in at as and named called"
)


class Forgotten:
    def __init__(self) -> None:
        # Each request stands under its longest word, so that a fact meets only a few.
        self._requests: dict[str, dict[frozenset[str], datetime]] = defaultdict(dict)

    def add(self, request: str, at: datetime) -> None:
        if words := _words(request):
            alike = self._requests[max(sorted(words), key=len)]
            alike[words] = max(at, alike.get(words, at))

    def covers(self, fact: str, said_at: datetime) -> bool:
        if not self._requests:
            return False
        words = _words(fact)
        return any(
            wanted <= words and said_at <= at
            for word in words
            for wanted, at in self._requests.get(word, {}).items()
        )


def _words(text: str) -> frozenset[str]:
    """Without a last "s", since "lives" in the request may be "live" in the fact."""
    found = re.findall(r"\w+", text.casefold())
    return frozenset(word.removesuffix("s") for word in found if word not in _FILLERS)
