"""The window: a sidebar, one page at a time, and what is under way."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from hitherto.errors import HithertoError
from hitherto_desktop.window import theme
from hitherto_desktop.window.dialogs import confirm
from hitherto_desktop.window.menus import UndoAnywhere, build_menus
from hitherto_desktop.window.notices import TaskBar, Toast
from hitherto_desktop.window.page import Page, PageEntry
from hitherto_desktop.window.pages import registry
from hitherto_desktop.window.preferences import Preferences
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.sidebar import Sidebar
from hitherto_desktop.window.widgets import Label, boxed, column, row
from hitherto_desktop.window.worker import Saving, Task

_MAIN_PAGES = [
    PageEntry("inbox", "Inbox", "inbox.page:InboxPage", "top", lambda memories: memories.inbox.count()),
    PageEntry("memories", "Memories", "memories.page:MemoriesPage", "top"),
    PageEntry("timeline", "Timeline", "timeline.page:TimelinePage", "top"),
    PageEntry("activity", "Activity", "activity:ActivityPage", "bottom"),
]
_UNSEEN_MS = 250  # A task that ends by then needs no bar.
_CLOCK_MS = 60_000  # Memories expire, and "today" ends, without any write.


class MainWindow(QMainWindow):
    begun = Signal()  # A store is open, and its first page is shown.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.preferences = Preferences(session.own_home)
        self.entries = sorted([*_MAIN_PAGES, *registry.PAGES], key=lambda entry: entry.group != "top")
        self.stays_in_tray = False
        self._pages: dict[str, Page] = {}
        self._cover: QWidget | None = None
        self._saving: Saving | None = None
        self._quitting = False
        chosen = self.preferences.get("appearance")
        theme.apply("dark" if chosen == "dark" else "light" if chosen == "light" else "system")
        self.setWindowTitle("Hitherto")
        self.setWindowIcon(theme.icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(820, 520)
        self.resize(1180, 740)
        if isinstance(geometry := self.preferences.get("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self.sidebar = Sidebar(session, self.entries)
        self._stack = QStackedWidget()
        self._opening = Label(look="muted")
        self._opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._opening)
        self._layers = QStackedWidget()
        self._layers.addWidget(boxed(row(self.sidebar, self._stack, spacing=0)))
        self._column = column(self._layers, spacing=0)
        self.setCentralWidget(boxed(self._column))
        self.toast = Toast(self._layers)
        self._need_store = build_menus(self)
        UndoAnywhere(self)
        self._forget_pages()

        session.opening.connect(self._forget_pages)
        session.opened.connect(self._prepare)
        session.open_failed.connect(self._show_failure)
        session.changed.connect(self._refresh)
        session.noticed.connect(self.toast.tell)
        session.task_started.connect(self._show_task)
        session.page_wanted.connect(self._show_page)
        session.cover_wanted.connect(self._show_cover)
        clock = QTimer(self, interval=_CLOCK_MS)
        clock.timeout.connect(self._refresh)
        clock.start()

    @property
    def page(self) -> Page | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Page) else None

    def add_memory(self) -> None:
        from hitherto_desktop.window.add_dialog import AddDialog

        AddDialog(self, self.session).open()

    def search(self) -> None:
        if self.page is None or not self.page.focus_search():
            self.session.go("memories", search=True)

    def choose_appearance(self, appearance: theme.Appearance) -> None:
        self.preferences.set("appearance", appearance)
        theme.apply(appearance)

    def bring_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def quit(self) -> None:
        def stop() -> None:
            self._quitting = True
            self.close()
            QApplication.exit()

        if self.session.tasks:
            self.bring_forward()
            text = f"{self.session.tasks[0].title.rstrip('…')} has not finished. What is done so far is kept."
            confirm(self, "Quit Hitherto?", text, "Stop and quit", stop)
        else:
            stop()

    def save_preferences(self) -> None:
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_preferences()
        if self.session.tasks and not (self._quitting or self.stays_in_tray):
            event.ignore()
            self.quit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.session.is_open and _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        registry.on_drop(self.session, self, _dropped(event))

    def _prepare(self) -> None:
        """Making the first page and showing it each take a moment, so events are let in between."""
        page = self._made("memories")

        def steps() -> Iterator[None]:
            yield from page.unbuilt
            if self._pages.get("memories") is page:  # No other store has been opened meanwhile.
                self._stack.addWidget(page)
                yield
                self._begin()

        self.session.read(page, lambda _: None, lambda _: self.session.in_turns(page, steps()))

    def _begin(self) -> None:
        if not self.session.is_open:
            return
        for action in self._need_store:
            action.setEnabled(True)
        self.sidebar.setEnabled(True)
        self.session.go("memories", search=True)
        self.sidebar.refresh()
        registry.on_opened(self.session, self)
        self.begun.emit()

    def _forget_pages(self) -> None:
        for action in self._need_store:
            action.setEnabled(False)
        self.sidebar.setEnabled(False)
        self.sidebar.mark_category("")
        self.toast.dismiss()
        self._show_cover(None)
        while self._pages:
            _, page = self._pages.popitem()
            self._stack.removeWidget(page)
            page.deleteLater()
        self._opening.setText("")
        QTimer.singleShot(2 * _UNSEEN_MS, self, lambda: self._opening.setText("Opening your memories…"))

    def _show_failure(self, error: HithertoError) -> None:
        self._show_cover(registry.failure_page(self.session, error))

    def _refresh(self) -> None:
        if self.session.is_open:
            self.sidebar.refresh()
            if self.page is not None:
                self.page.refresh()

    def _made(self, key: str) -> Page:
        if key not in self._pages:
            (entry,) = (entry for entry in self.entries if entry.key == key)
            self._pages[key] = entry.make(self.session)
            self._pages[key].category_shown.connect(self.sidebar.mark_category)
        return self._pages[key]

    def _show_page(self, key: str, wish: dict[str, Any]) -> None:
        if not self.session.is_open:
            return
        page = self._made(key)
        for _ in page.unbuilt:
            pass
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        if self.page is not None and self.page is not page:
            self.page.leave()
        self._show_cover(None)
        self._stack.setCurrentWidget(page)
        if not (
            self.sidebar.list.hasFocus() and self.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        ):
            page.setFocus()
        page.arrive(wish)
        self.sidebar.mark(key)
        page.refresh()

    def _show_cover(self, cover: QWidget | None) -> None:
        if self._cover is not None:
            self._layers.removeWidget(self._cover)
            self._cover.deleteLater()
        self._cover = cover
        self._layers.setCurrentIndex(0 if cover is None else self._layers.addWidget(cover))
        self.toast.raise_()

    def _show_task(self, task: Task) -> None:
        def show() -> None:
            # Writes wait their turn, so one bar stands for them all.
            queued = isinstance(task, Saving) and self._saving is not None and not self._saving.ended
            if queued and not task.ended:
                self._show_task(task)
            elif not (task.ended or task.has_own_bar):
                self._saving = task if isinstance(task, Saving) else self._saving
                self._column.addWidget(TaskBar(task))

        QTimer.singleShot(_UNSEEN_MS, self, show)


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
