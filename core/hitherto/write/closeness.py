"""Which of a statement's neighbours are worth the judge's time."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from hitherto.model import Memory
from hitherto.write.owner import OwnerName
from hitherto.write.topics import touched_topics
from hitherto.write.wording import wording
from hitherto.write.words import split_words, word_set

_SHARED_KIND = 0.2
_SHARED_TOPIC = 0.15
_SHARED_NAME = 0.1
_OWNER_NAME_IN_BOTH = -0.2
_CHANGE_CUES = word_set(
    "now instead anymore longer again back new old last finally officially these_days from_here for_good "
    "as_of no_more given_up gave_up quit left sold bought got gone went became become took taken made "
    "done over down_to up_to since today tonight yesterday this_morning this_week"
)


class Reach(NamedTuple):
    most: int
    least: float  # Closeness.
    behind_best: float


_PLAIN = Reach(3, 0.25, 0.25)
_AFTER_CHANGE = Reach(5, 0.15, 0.25)


def reach_of(new: Memory) -> Reach:
    """Wider for what reads like news, which often shares no word with the fact that it ends."""
    lowers = [word.lower for word in wording(new.text).words]
    cued = not _CHANGE_CUES.isdisjoint([*lowers, *map("_".join, pairwise(lowers))])
    return _AFTER_CHANGE if cued or any(lower.endswith("ed") for lower in lowers[:4]) else _PLAIN


def rough_closeness(new: Memory, old: Memory, similarity: float) -> float:
    """From what is stored, without reading the texts."""
    shares_kind = not set(new.kinds).isdisjoint(old.kinds)
    return similarity + _SHARED_KIND * shares_kind + _SHARED_TOPIC * share_topic(new, old)


def share_topic(new: Memory, old: Memory) -> bool:
    return new.topic is not None and new.topic == old.topic


def closeness(new: Memory, old: Memory, similarity: float, owner: OwnerName | None = None) -> float:
    """Meaning alone puts Postgres far from ClickHouse, and all notes that use the owner's name close."""
    shared = set(new.entities) & set(old.entities)
    owners = {name for name in shared if owner and name.partition(" ")[0] == owner.name}
    touches = not share_topic(new, old) and not _topics(new).isdisjoint(_topics(old))
    return (
        rough_closeness(new, old, similarity)
        + _SHARED_TOPIC * touches
        + _SHARED_NAME * bool(shared - owners - {new.subject})
        + _OWNER_NAME_IN_BOTH * bool(owners)
    )


def _topics(memory: Memory) -> set[str]:
    return _touched(memory.text, memory.kinds) | ({memory.topic.casefold()} if memory.topic else set())


@lru_cache(maxsize=512)
def _touched(text: str, kinds: tuple[str, ...]) -> set[str]:
    return touched_topics(split_words(text), kinds)
