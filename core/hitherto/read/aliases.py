"""Names that the owner has merged or changed.

Erase does not reach settings, so these are marks on the memories that hold each name. A mark joins its name
to a random group and names no other, so erasing the memories about one name leaves no trace of it.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_CHOSEN = "*"


class Mark(NamedTuple):
    group: str
    name: str
    chosen: bool  # The group is shown by this name.

    def __str__(self) -> str:
        return f"{self.group}{_CHOSEN * self.chosen} {self.name}"


def read_mark(stored: str) -> Mark:
    group, _, name = stored.partition(" ")
    return Mark(group.removesuffix(_CHOSEN), name, group.endswith(_CHOSEN))


def names_of(stored: Iterable[str]) -> set[str]:
    return {mark.partition(" ")[2] for mark in stored}


def groups(stored: Iterable[tuple[str, ...]]) -> list[list[Mark]]:
    """Each group's marks, the chosen one first. Groups from two devices join where they share a name."""
    by_group: dict[str, list[Mark]] = defaultdict(list)
    for mark in sorted(map(read_mark, {each for marks in stored for each in marks})):
        by_group[mark.group] += [mark] if mark.name else []
    joined: dict[str, list[Mark]] = {}
    for marks in by_group.values():
        marks = list({each for mark in marks for each in (mark, *joined.get(mark.name.casefold(), ()))})
        joined |= {mark.name.casefold(): marks for mark in marks}
    unique = {id(marks): marks for marks in joined.values()}.values()
    return [sorted(marks, key=lambda mark: (not mark.chosen, mark.name)) for marks in unique]
