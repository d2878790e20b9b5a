"""How the window tells of what happened and of what is under way."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from hitherto_desktop.window.session import Notice
from hitherto_desktop.window.widgets import Button, Label, row
from hitherto_desktop.window.worker import Saving, Task

_SHOWN_MS = 7000
SKIP_LLM = "Don’t wait for the LLM"
_WIDEST = 620
_STEPS = 1000


class Toast(QFrame):
    """Floats over the foot of its parent, and never takes the keyboard."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("look", "toast")
        self._notice = Notice("")
        self.label = Label()
        self.button = Button("", self._press, "link")
        self._dismiss = Button("Dismiss", self.dismiss, "link")
        layout = row(self.label, self.button, self._dismiss, spacing=14)
        layout.setContentsMargins(16, 10, 14, 10)
        layout.setStretchFactor(self.label, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.dismiss)
        parent.installEventFilter(self)
        self.hide()

    def tell(self, notice: Notice) -> None:
        self._notice = notice
        self.label.setText(notice.text)
        self.button.setText(notice.button)
        self.button.setVisible(bool(notice.button))
        self._dismiss.setVisible(notice.stays)
        self.show()
        self.raise_()
        self._place()
        if notice.stays:
            self._timer.stop()
        else:
            self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))

    def dismiss(self) -> None:
        self.hide()
        self.label.setText("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _press(self) -> None:
        self.dismiss()
        if self._notice.pressed is not None:
            self._notice.pressed()

    def _place(self) -> None:
        parent, layout = self.parentWidget(), self.layout()
        assert parent is not None and layout is not None
        buttons = sum(
            each.sizeHint().width() + 14 for each in (self.button, self._dismiss) if not each.isHidden()
        )
        wanted = self.label.fontMetrics().horizontalAdvance(self.label.text()) + buttons + 36
        width = min(wanted, _WIDEST, parent.width() - 40)
        layout.invalidate()
        height = layout.heightForWidth(width)
        self.setGeometry((parent.width() - width) // 2, parent.height() - height - 22, width, height)


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False, maximum=0)
        self.setAccessibleName(name)

    def show_share(self, done: int, total: int) -> None:
        """Without a total, it only shows that work goes on."""
        self.setMaximum(_STEPS if total else 0)
        self.setValue(_STEPS * done // total if total else 0)


class TaskBar(QFrame):
    """One long task's progress. It goes when the task ends."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.setProperty("look", "strip")
        self._task = task
        self.bar = ProgressBar(task.title)
        self.cancel = Button("Cancel", self._cancel, "link", name=f"Cancel: {task.title}")
        layout = row(Label(task.title), self.bar, self.cancel, spacing=16)
        layout.setContentsMargins(20, 10, 20, 10)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.bar.show_share(*task.share)
        task.progressed.connect(self.bar.show_share)
        task.finished.connect(self.deleteLater)
        if isinstance(task, Saving):
            self.cancel.hide()
            self.cancel.setText(SKIP_LLM)
            self.cancel.setAccessibleName(SKIP_LLM)
            task.awaits_llm.connect(self.cancel.show)

    def _cancel(self) -> None:
        self._task.cancel()
        self.cancel.setText("Stopping…")
        self.cancel.setEnabled(False)
