"""How the window was left. Kept beside the store, and read before it opens; it holds no memory's words."""

from pathlib import Path

from PySide6.QtCore import QSettings

_FORMAT = 1


class Preferences:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._saved = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)

    def get(self, key: str) -> object:
        return self._saved.value(key) if self._saved.value("format", 0, int) == _FORMAT else None

    def set(self, key: str, value: object) -> None:
        # The store makes the folder, so that it is private from the start.
        if self._home.is_dir():
            self._saved.setValue("format", _FORMAT)
            self._saved.setValue(key, value)

    def save(self) -> None:
        self._saved.sync()
