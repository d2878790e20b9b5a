"""Which memories the list holds, and how each reads there. It runs off the GUI thread."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from hitherto.memories import Memories
from hitherto.model import DEFAULT_SPACE, EVERYTHING, READABLE, Filter, Hit, Memory, State
from hitherto.read.gist import gist
from hitherto.read.phrases import period
from hitherto.store.id_list import IdList
from hitherto.times import local_day, now
from hitherto_desktop.window.rows import Located, Row, locate
from hitherto_desktop.window.widgets import Tone
from hitherto_desktop.window.words import dotted, isolated, one_line, span, times_said

STATE_BADGES: dict[State, tuple[str, Tone]] = {
    State.CURRENT: ("current", "good"),
    State.PAST: ("past", "plain"),
    State.PENDING: ("awaits approval", "warning"),
    State.RETRACTED: ("retracted", "warning"),
    State.ERASED: ("erased", "plain"),
}
_MOST_FOUND = 200
_FIRST_ROWS = 50


@dataclass(frozen=True, slots=True)
class Listing:
    ids: IdList
    rows: dict[str, Row]
    store_is_empty: bool
    located: Located | None  # If several were chosen.


def listing(memories: Memories, query: str, where: Filter, chosen: Sequence[str] = ()) -> Listing:
    if query:
        hits = memories.search(query, where, _MOST_FOUND, prefix=True)
        rows = {hit.memory.id: _row(hit) for hit in hits}
        ids = IdList(" ".join(rows))
    else:
        ids = memories.id_list(where)
        rows = rows_of(memories, ids[:_FIRST_ROWS])
    empty = not ids and not memories.find(Filter(READABLE), 1)
    return Listing(ids, rows, empty, locate(ids, chosen) if len(chosen) > 1 else None)


def rows_of(memories: Memories, ids: Collection[str]) -> dict[str, Row]:
    return {hit.memory.id: _row(hit) for hit in memories.as_hits(memories_of(memories, ids))}


def memories_of(memories: Memories, ids: Collection[str]) -> Sequence[Memory]:
    return memories.find(replace(EVERYTHING, ids=ids))


def _row(hit: Hit) -> Row:
    memory = hit.memory
    badges = [] if memory.state is State.CURRENT else [STATE_BADGES[memory.state]]
    if hit.rivals:
        badges.append(("may have changed", "warning"))
    if memory.pinned:
        badges.append(("pinned", "plain"))
    if memory.upcoming and memory.state is State.CURRENT:
        badges.append(("upcoming", "plain"))
    if hit.replaced:
        badges.append((f"replaced {isolated(one_line(gist(hit.replaced[0], memory), 40))}", "plain"))
    detail = dotted(
        memory.category,
        _when(memory),
        memory.source.client,
        "" if memory.space == DEFAULT_SPACE else f"in {memory.space}",
        times_said(memory.times_said),
    )
    faded = memory.state is not State.CURRENT
    return Row(memory.text or "An erased memory", detail, tuple(badges), faded, item=memory)


def _when(memory: Memory) -> str:
    if memory.event_at is None or not memory.upcoming or memory.state is not State.CURRENT:
        return period(memory)
    # An event that is known only to its month is dated on that month's last day.
    days = (local_day(memory.event_at) - local_day(now())).days
    return f"within {span(days)}" if days > 0 else "today"
