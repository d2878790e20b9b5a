"""The memories behind a finding, one click away."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from hitherto.model import Memory, State
from hitherto_desktop.window.pages.parts import memory_line
from hitherto_desktop.window.pages.sections import Section, order_tab_stops
from hitherto_desktop.window.widgets import Button, Label, add, clear, column, row
from hitherto_desktop.window.words import memories_counted

_MOST_SHOWN = 40


class Folded(QWidget):
    """`name` tells it from the others of its section, which remembers those that are open."""

    def __init__(self, section: Section[Any], name: str, memories: Sequence[Memory]) -> None:
        super().__init__()
        self._section, self._name, self._memories = section, name, memories
        self._button = Button("", self._toggle, "link", name=f"The memories behind {name}")
        self._lines = column(spacing=0)
        self.setLayout(column(row(self._button, None), self._lines, spacing=2))
        self._fill()

    def _toggle(self) -> None:
        self._section.unfolded ^= {self._name}
        self._fill()
        order_tab_stops(self)

    def _fill(self) -> None:
        unfolded, count = self._name in self._section.unfolded, len(self._memories)
        self._button.setText("Hide" if unfolded else f"Show {memories_counted(count)}")
        clear(self._lines)
        if unfolded:
            for memory in self._memories[:_MOST_SHOWN]:
                add(self._lines, memory_line(self._section.session, memory, faded=memory.state is State.PAST))
            if count > _MOST_SHOWN:
                add(self._lines, Label(f"And {count - _MOST_SHOWN:,} more.", "small"))
