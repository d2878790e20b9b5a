"""Edits one of the prompts that the optional LLM is given."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, row

if TYPE_CHECKING:
    from hitherto.memories import Memories


class PromptDialog(WorkDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        prompt: str,
        default: str,
        keep: Callable[[Memories, str], None],
    ) -> None:
        super().__init__(parent, session, title, "Save")
        self._keep = keep
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(title)
        self.text.setPlainText(prompt)
        self.text.setFixedHeight(self.fontMetrics().lineSpacing() * 14)
        restore = Button("Use the default", lambda: self.text.setPlainText(default), "link")
        self.fill(
            Label("The same prompt is used on all your devices.", "muted"), self.text, row(restore, None)
        )
        self.text.setFocus()

    def submit(self) -> None:
        keep, prompt = self._keep, self.text.toPlainText()
        self.adjust("Changed the prompt", lambda memories: keep(memories, prompt))
