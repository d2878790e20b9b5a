"""What stands around a memory: the facts that it replaced, and those that may contradict it."""

from collections.abc import Sequence
from datetime import datetime

from hitherto.model import Filter, Hit, Memory, State
from hitherto.store.links import rivalries
from hitherto.store.reader import Reader

_MOST_REPLACED = 3


def with_surroundings(reader: Reader, hits: list[Hit], as_of: datetime | None = None) -> list[Hit]:
    memories = [hit.memory for hit in hits]
    replaced, rivals = _replaced(reader, memories), {} if as_of else _rivals(reader, memories)
    for index, hit in enumerate(hits):
        direct = replaced.get(hit.memory.id, [])[:_MOST_REPLACED]
        matched = [old for old in hit.replaced if old not in direct]
        hits[index] = Hit(hit.memory, hit.score, direct + matched, rivals.get(hit.memory.id, []))
    return hits


def _replaced(reader: Reader, memories: Sequence[Memory]) -> dict[str, list[Memory]]:
    """For each of these memories, those that it ended, the latest first."""
    found: dict[str, list[Memory]] = {}
    for old in reader.ended_by([memory.id for memory in memories]):
        found.setdefault(str(old.replaced_by), []).append(old)
    return found


def _rivals(reader: Reader, memories: Sequence[Memory]) -> dict[str, list[Memory]]:
    """For each of these memories, the current ones that may contradict it."""
    current = {memory.id for memory in memories if memory.state is State.CURRENT}
    pairs = rivalries(reader.db, current)
    shown = reader.by_id([rival for _, rival in pairs], Filter())
    found: dict[str, list[Memory]] = {}
    for fact, rival in pairs:
        if rival in shown:
            found.setdefault(fact, []).append(shown[rival])
    return found
