"""Which current memories say most about the owner."""

import math
import re
from collections import Counter

from hitherto.model import DEFAULT_SPACE, Filter, Memory
from hitherto.store import shelves
from hitherto.store.reader import Reader
from hitherto.times import now

# What an assistant should know before it is asked, by topic.
_TOPIC_WEIGHTS = {
    "name": 4.0,
    "allergy": 3.5,
    "home": 2.5,
    "work": 2.5,
    "medication": 2.5,
    "diet": 2.0,
    "relationship": 1.5,
    "children": 1.5,
    "studies": 1.5,
    "age": 1.0,
    "pets": 1.0,
    "manager": 1.0,
}
_STANDING_WISH = re.compile(
    r"(?i)\b(?:prefers?|always|never|from now on|by default|answers|replies|wants? \w+ (?:to|in|shown))\b"
)
_WHO_THEY_ARE = re.compile(r"(?i)^(?:i am|i['’]m|(?:the )?user is) an? ")
_PER_TOPIC = 6
_LONG_TEXT = 300
_HALF_LIFE_DAYS = 365
_REPEATED_TOPIC_COST = 1.0


def telling(reader: Reader, where: Filter, each: int) -> list[Memory]:
    """About `each` of every category, the most telling first."""
    pool = [
        *shelves.latest_by_category(reader, where, each),
        *shelves.most_repeated(reader, where, each),
        *shelves.about_the_owner(reader, where, _TOPIC_WEIGHTS, _PER_TOPIC),
    ]
    weights = {memory.id: (_weight(memory), memory) for memory in pool}
    topics: Counter[str | None] = Counter()
    ranked = []
    for weight, memory in sorted(weights.values(), key=lambda pair: (-pair[0], pair[1].id)):
        # A second fact on one topic tells less than the first on another; a second allergy does not.
        if memory.topic not in (None, "allergy", "medication"):
            weight -= _REPEATED_TOPIC_COST * topics[memory.topic]
        topics[memory.topic] += 1
        ranked.append((weight, memory))
    return [memory for _, memory in sorted(ranked, key=lambda pair: -pair[0])]


def varied(ranked: list[Memory]) -> list[Memory]:
    """The same, but no category crowds out the others."""
    taken: Counter[str | None] = Counter()
    places = {}
    for place, memory in enumerate(ranked):
        taken[memory.category] += 1
        places[memory.id] = min(place, 4 * taken[memory.category]) + 2 * taken[memory.category], place
    return sorted(ranked, key=lambda memory: places[memory.id])


def _weight(memory: Memory) -> float:
    age = max(0, (now() - (memory.last_said_at or memory.written_at)).days)
    weight: float = 0.5 ** (age / _HALF_LIFE_DAYS) + min(2, 0.7 * math.log2(memory.times_said))
    if not memory.subject:
        weight += 0.5 + _TOPIC_WEIGHTS.get(memory.topic or "", 0)
        weight += 1.5 * bool(_STANDING_WISH.search(memory.text)) + 2 * bool(_WHO_THEY_ARE.match(memory.text))
    else:
        weight += _TOPIC_WEIGHTS.get(memory.topic or "", 0) / 4
    weight += 5 * memory.pinned + 1.5 * (memory.space != DEFAULT_SPACE) - (len(memory.text) > _LONG_TEXT)
    weight += 0.5 * (memory.chain != memory.id)  # What has been kept up to date matters.
    is_occasion = memory.event_at is not None and memory.event_at != memory.valid_from
    return weight - 3 * (is_occasion and not memory.upcoming)
