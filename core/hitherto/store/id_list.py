"""The ids of a long list as one string, for a view that reads its rows as they are shown."""

import re
from collections.abc import Iterator, Sequence
from typing import overload

_WIDTH = 17  # An id and the space after it.
_ID = re.compile(r"\w+")


class IdList(Sequence[str]):
    """A fifth of a list's size, and made, compared and freed at once."""

    def __init__(self, spaced: str) -> None:
        self._spaced = spaced and f"{spaced} "

    def __len__(self) -> int:
        return len(self._spaced) // _WIDTH

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        places = range(len(self))[at]
        if isinstance(places, int):
            return self._spaced[places * _WIDTH : (places + 1) * _WIDTH - 1]
        if places.step != 1:
            return [self[place] for place in places]
        return self._spaced[places.start * _WIDTH : places.stop * _WIDTH].split()

    def __iter__(self) -> Iterator[str]:
        return map(re.Match.group, _ID.finditer(self._spaced))

    def __contains__(self, memory_id: object) -> bool:
        return len(f"{memory_id} ") == _WIDTH and f"{memory_id} " in self._spaced

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IdList) and self._spaced == other._spaced

    def index(self, memory_id: str, start: int = 0, stop: int | None = None) -> int:
        return self._spaced.index(f"{memory_id} ", start * _WIDTH, stop and stop * _WIDTH) // _WIDTH

    def insert(self, at: int, memory_id: str) -> None:
        self._spaced = f"{self._spaced[: at * _WIDTH]}{memory_id} {self._spaced[at * _WIDTH :]}"
