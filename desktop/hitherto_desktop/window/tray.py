"""The tray icon: the inbox count, and adding a memory without the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from hitherto_desktop.window import theme
from hitherto_desktop.window.main_window import MainWindow
from hitherto_desktop.window.session import Notice
from hitherto_desktop.window.sidebar import Counts


class Tray(QSystemTrayIcon):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        menu = QMenu(window)
        menu.addAction("Open Hitherto").triggered.connect(window.bring_forward)
        self.inbox = menu.addAction("")
        self.inbox.triggered.connect(self._open_inbox)
        self.add = menu.addAction("Add a memory…")
        self.add.triggered.connect(window.add_memory)
        menu.addSeparator()
        self.stay = menu.addAction("Keep running when the window is closed")
        self.stay.setCheckable(True)
        self.stay.setChecked(window.preferences.get("tray") == "stay")
        self.stay.toggled.connect(self._stay)
        menu.addAction("Quit").triggered.connect(window.quit)
        self.setContextMenu(menu)
        self.activated.connect(self._activate)
        self.messageClicked.connect(window.bring_forward)
        window.session.noticed.connect(self._tell)
        window.sidebar.counted.connect(self._show_count)
        self._show_count(window.sidebar.counts)
        self._stay(self.stay.isChecked())

    def _stay(self, stays: bool) -> None:
        self._window.stays_in_tray = stays
        self._window.preferences.set("tray", "stay" if stays else "quit")
        QApplication.setQuitOnLastWindowClosed(not stays)

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self._window.bring_forward()

    def _tell(self, notice: Notice) -> None:
        if not self._window.isVisible() or self._window.isMinimized():
            # As the title, since some desktops read the body as markup.
            self.showMessage(notice.text, "Click to open Hitherto.", theme.icon())

    def _open_inbox(self) -> None:
        self._window.bring_forward()
        self._window.session.go("inbox")

    def _show_count(self, counts: Counts) -> None:
        waiting = counts.pages.get("inbox", 0)
        self.inbox.setText(f"Inbox ({waiting:,})" if waiting else "Inbox")
        self.setToolTip(f"Hitherto: {waiting:,} in the inbox" if waiting else "Hitherto")
        self.setIcon(_badged(waiting) if waiting else theme.icon())


def _badged(count: int) -> QIcon:
    picture = theme.icon().pixmap(64, 64)
    picture.setDevicePixelRatio(picture.width() / 64)
    font = theme.font()
    font.setPixelSize(26)
    font.setBold(True)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.LIGHT.warning))
        painter.drawEllipse(26, 0, 38, 38)
        painter.setPen(Qt.GlobalColor.white)
        painter.setFont(font)
        painter.drawText(26, 0, 38, 38, Qt.AlignmentFlag.AlignCenter, str(count) if count < 10 else "9+")
    return QIcon(picture)
