"""Adds a memory in the owner's own words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from hitherto.model import DEFAULT_SPACE, READABLE, Action, Filter, Outcome
from hitherto_desktop.window.controls import TextBox
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.notices import SKIP_LLM
from hitherto_desktop.window.pages.forms import Choice
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Field, add, form
from hitherto_desktop.window.words import quoted

if TYPE_CHECKING:
    from hitherto.memories import Memories

_DEFAULT = "The default one"


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Add a memory", "Add")
        self._session = session
        self.text = TextBox("The memory", "One fact, such as “I am allergic to penicillin”")
        self.text.entered.connect(self.ok.click)
        self.since = Field("True since", "Today, or for example “last March”")
        self.space = Choice("Space", {_DEFAULT: DEFAULT_SPACE})
        self._form = form()
        self._form.addRow("True since", self.since)
        self._form.addRow("Space", self.space)
        add(self.body, self.text, self._form)
        self.skip = Button(SKIP_LLM, lambda: self._saving.cancel(), "link")
        self.body.addWidget(self.skip)
        self.skip.hide()
        self._form.setRowVisible(self.space, False)
        self.text.setFocus()
        session.read(self, lambda memories: memories.count_by("space", Filter(READABLE)), self._offer_spaces)

    def submit(self) -> None:
        text, since, space = self.text.toPlainText(), self.since.text().strip(), self.space.value

        def remember(memories: Memories) -> Outcome:
            from hitherto.write.dates import parse_date

            valid_from = parse_date(since) if since else None
            return memories.remember(text, valid_from=valid_from, space=space, force=True)

        self.wait()
        self._saving = self._session.write(self, remember, self._finish, self.fail)
        self._saving.awaits_llm.connect(self._offer_to_skip)

    def _offer_to_skip(self) -> None:
        """The window's own button is out of reach behind this dialog."""
        self.skip.show()

    def _offer_spaces(self, spaces: dict[str, int]) -> None:
        self.space.offer(
            {_DEFAULT: DEFAULT_SPACE} | {name: name for name in sorted(spaces.keys() - {DEFAULT_SPACE})}
        )
        self._form.setRowVisible(self.space, self.space.count() > 1)

    def _finish(self, outcome: Outcome) -> None:
        self.accept()
        _tell_outcome(self._session, outcome)
        if outcome.memory is not None:
            self._session.added.emit(outcome.memory.id)


def _tell_outcome(session: Session, outcome: Outcome) -> None:
    memory = outcome.memory
    if memory is None:
        session.notify(outcome.reason)
    elif outcome.rivals:
        text = f"Added. Does it replace {quoted(outcome.rivals[0].text)}?"
        session.notify(text, "Decide", lambda: session.go("inbox"))
    else:
        if outcome.replaced:
            text = f"Added. It replaces {quoted(outcome.replaced[0].text)}"
        else:
            text = (
                f"{'Already known as' if outcome.action is Action.MERGED else 'Added'} {quoted(memory.text)}"
            )
        session.notify(text, "Show", lambda: session.go("memories", memory=memory.id))
