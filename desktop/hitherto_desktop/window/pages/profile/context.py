"""The block that an assistant is given at the start of a conversation."""

import re
from collections.abc import Iterator

from hitherto.memories import Memories
from hitherto_desktop.window.controls import SearchBox
from hitherto_desktop.window.pages.forms import Choice, Exact, copier
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Label, Part, add, row

_ID = re.compile(r'(?m)^([^"\n]*?)\[[0-9a-f]{8}\] ')  # Copied, but not shown.
_LENGTHS = {"Usual length": 800, "Short": 300, "Long": 2_000}


class ContextBlock(Section[str]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._asked = "", _LENGTHS["Usual length"]
        self._whole = ""
        self._query = SearchBox("A first message", "Try a first message, such as: plan my week")
        self._length = Choice("Length", _LENGTHS)
        self.block = Exact("The context block", lines=20)
        self._query.searched.connect(self._ask)
        self._length.activated.connect(self._ask)
        advice = (
            "What an assistant without limits is told when it asks for your context. "
            "You can also paste it into any chat."
        )
        copy = copier(lambda: self._whole, "Copy the context block")
        add(self.top, Label(advice, "muted"), row(self._query, self._length, copy), self.block)

    def read(self, memories: Memories) -> str:
        query, budget = self._asked
        return memories.context(query or None, budget, space=self.space, peek=True)

    def draw(self, found: str) -> Iterator[Part]:
        self._whole = found
        scrolled = self.block.verticalScrollBar().value()
        self.block.setPlainText(_ID.sub(r"\1", found))
        self.block.verticalScrollBar().setValue(scrolled)
        yield from ()

    def _ask(self) -> None:
        self._asked = self._query.query, self._length.value
        self.refresh()
