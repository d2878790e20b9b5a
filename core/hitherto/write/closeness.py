"""How likely a statement and one of its neighbours are to be about the same thing."""

from functools import lru_cache

from hitherto.model import Memory
from hitherto.write.owner import OwnerName
from hitherto.write.topics import touched_topics
from hitherto.write.words import split_words

_SHARED_KIND = 0.08
_SHARED_TOPIC = 0.08
_OWNER_NAME_IN_BOTH = -0.15


def rough_closeness(new: Memory, old: Memory, similarity: float) -> float:
    """From what is stored, without reading the texts."""
    return similarity + _SHARED_KIND * share_kind(new, old) + _SHARED_TOPIC * share_topic(new, old)


def share_kind(new: Memory, old: Memory) -> bool:
    return not set(new.kinds).isdisjoint(old.kinds)


def share_topic(new: Memory, old: Memory) -> bool:
    return new.topic is not None and new.topic == old.topic


def closeness(new: Memory, old: Memory, similarity: float, owner: OwnerName | None = None) -> float:
    """By meaning alone, all notes that use the owner's name are close."""
    shared = set(new.entities) & set(old.entities)
    names_owner = owner is not None and any(map(owner.is_subject, shared))
    touches = not share_topic(new, old) and not _topics(new).isdisjoint(_topics(old))
    return rough_closeness(new, old, similarity) + _SHARED_TOPIC * touches + _OWNER_NAME_IN_BOTH * names_owner


def _topics(memory: Memory) -> set[str]:
    return _touched(memory.text, memory.kinds) | ({memory.topic.casefold()} if memory.topic else set())


@lru_cache(maxsize=512)
def _touched(text: str, kinds: tuple[str, ...]) -> set[str]:
    return touched_topics(split_words(text), kinds)
