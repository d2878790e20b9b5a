"""Settings as JSON values: those of this device, and those that sync."""

import json
from typing import Any

from hitherto.model import PERSON, Progress, no_progress
from hitherto.store.category_names import CategoryNames
from hitherto.store.draft import Draft
from hitherto.store.log import ChangeLog
from hitherto.store.rows import to_json


class Settings:
    def __init__(self, log: ChangeLog) -> None:
        self._log = log
        self._db = log.db

    def local(self, key: str, default: Any = None) -> Any:
        return self._read("local_settings", key, default)

    def all_local(self) -> dict[str, Any]:
        return {
            key: json.loads(value) for key, value in self._db.rows("SELECT key, value FROM local_settings")
        }

    def set_local(self, key: str, value: Any) -> None:
        """`None` removes the setting."""
        if value is None:
            self._db.run("DELETE FROM local_settings WHERE key = ?", (key,))
        else:
            self._db.run("INSERT OR REPLACE INTO local_settings VALUES (?, ?)", (key, to_json(value)))

    def shared(self, key: str, default: Any = None) -> Any:
        return self._read("shared_settings", key, default)

    def shared_under(self, prefix: str) -> dict[str, Any]:
        """All the shared settings whose key begins with this, by their whole key."""
        rows = self._db.rows("SELECT key, value FROM shared_settings WHERE instr(key, ?) = 1", (prefix,))
        return {key: json.loads(value) for key, value in rows if value != "null"}

    def set_shared(self, key: str, value: Any) -> None:
        """The latest value wins on all devices. Erase does not reach settings: keep memories out of them."""
        draft = Draft(self._log, PERSON)
        draft.setting(key, value)
        draft.commit()

    def category_names(self) -> CategoryNames:
        return CategoryNames(self._db)

    def name_category(self, label: str, name: str, progress: Progress = no_progress, **more: str) -> None:
        draft = Draft(self._log, PERSON)
        for key, value in self.category_names().renames(label, name).items():
            draft.setting(key, value, **more)
        draft.commit(progress)

    def _read(self, table: str, key: str, default: Any) -> Any:
        stored = self._db.value(f"SELECT value FROM {table} WHERE key = ?", (key,))
        value = None if stored is None else json.loads(stored)
        return default if value is None else value
