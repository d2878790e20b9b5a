"""Which lines of a list were erased since it was last imported.

An erase keeps nothing of the words, not even a hash, which would give a short secret away. What stays is the
memory's date and its place among the others of its import, and that is enough to know the line again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby


@dataclass(frozen=True, slots=True)
class Line:
    memory_id: str | None  # Set if the store holds it.
    said_at: datetime
    dated: bool  # By itself, rather than by its file.


class ErasedLines:
    def __init__(self, imported: Sequence[tuple[str, int, str]], erased_at: dict[str, datetime]) -> None:
        """`imported` has the action, stamp and id of each memory that an import added."""
        # The dates of the erased memories that directly followed, and preceded, each that is still here.
        self._after: dict[str | None, list[datetime]] = {}
        self._before: dict[str | None, list[datetime]] = {}
        by_action = defaultdict(list)
        for action, _, memory_id in sorted(imported):
            by_action[action].append(memory_id)
        for ids in by_action.values():
            for previous, run, following in _gaps([None if each in erased_at else each for each in ids]):
                dates = [erased_at[ids[place]] for place in run]
                if previous:
                    self._after[previous] = dates
                if following:
                    self._before[following] = dates

    def among(self, lines: Sequence[Line]) -> Iterator[tuple[int, bool]]:
        """The places of the lines that stand where erased ones stood, and whether that is beyond doubt."""
        for previous, run, following in _gaps([line.memory_id for line in lines]):
            after, before = self._after.get(previous), self._before.get(following)
            if not (dates := after or before):
                continue
            known_dates = set(dates)
            run = [place for place in run if lines[place].said_at in known_dates or not lines[place].dated]
            enclosed = after is before
            for count, place in enumerate(run if after else reversed(run)):
                line = lines[place]
                same_file = not line.dated and line.said_at in known_dates
                if same_file or enclosed or count < len(dates):
                    yield place, same_file or (len(run) == len(dates) and (enclosed or line.dated))


def _gaps(ids: Sequence[str | None]) -> Iterator[tuple[str | None, list[int], str | None]]:
    """Each run of places without an id, between the ids around it."""
    for missing, places in groupby(range(len(ids)), key=lambda place: ids[place] is None):
        if missing:
            run = list(places)
            yield (
                ids[run[0] - 1] if run[0] else None,
                run,
                ids[run[-1] + 1] if run[-1] + 1 < len(ids) else None,
            )
