"""One window for each home. A second launch asks the first to come forward."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_ATTEMPTS = 20
_PAUSE_MS = 100


class SingleInstance(QObject):
    called = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        # A socket's path must be short, so it cannot lie in the home.
        self._name = f"hitherto-{hashlib.sha256(bytes(Path.home()) + bytes(home)).hexdigest()[:20]}"
        self._lock = QLockFile(QDir.temp().filePath(f"{self._name}.lock"))
        self._lock.setStaleLockTime(0)  # Only a process that has died loses it.
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """False once another window has been called instead."""
        for _ in range(_ATTEMPTS):
            if self._lock.tryLock(0):
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                break
            caller = QLocalSocket()
            caller.connectToServer(self._name)
            if caller.waitForConnected(_PAUSE_MS):
                return False
            QThread.msleep(_PAUSE_MS)  # It is still starting, or just leaving.
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        while caller := self._server.nextPendingConnection():
            caller.deleteLater()
        self.called.emit()
