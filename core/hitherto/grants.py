"""What each assistant may see and do on this device."""

from typing import Any

from hitherto.limits import checked_client, checked_space
from hitherto.model import Grant
from hitherto.store import snapshots
from hitherto.store.category_names import CategoryNames, was_renamed_elsewhere
from hitherto.store.database import Database
from hitherto.store.settings import Settings

_KEY = "grants"


class Grants:
    """Names are matched in any letter case. An assistant without an entry may do everything."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._settings = settings

    def all(self) -> dict[str, Grant]:
        stored, names = self._settings.local(_KEY, {}), self._settings.category_names()
        return {client: _to_grant(grant, names, self._db) for client, grant in stored.items()}

    def get(self, client: str) -> Grant:
        for name, stored in self._settings.local(_KEY, {}).items():
            if name.casefold() == client.casefold():
                return _to_grant(stored, self._settings.category_names(), self._db)
        return Grant()

    def set(self, client: str, grant: Grant | None) -> None:
        """`None` forgets the assistant."""
        client = checked_client(client)
        with self._db.writing():
            stored = self._settings.local(_KEY, {})
            kept = {name: each for name, each in stored.items() if name.casefold() != client.casefold()}
            if grant is not None:
                kept[client] = _to_json(grant, self._settings.category_names())
            self._settings.set_local(_KEY, kept)
        snapshots.copy_settings(self._db)  # Restoring one must never widen a grant.

    def is_more_private(self, category: str | None, than: str | None) -> bool:
        """Whether filing there would hide a memory from some assistant, and show it to none."""
        if category == than:
            return False
        limits = [grant.categories for grant in self.all().values() if grant.categories is not None]
        changes = {(than in allowed, category in allowed) for allowed in limits}
        return (True, False) in changes and (False, True) not in changes


def _to_json(grant: Grant, names: CategoryNames) -> dict[str, Any]:
    return {
        "spaces": None if grant.spaces is None else sorted(map(checked_space, grant.spaces)),
        "categories": None if grant.categories is None else sorted(map(names.label_of, grant.categories)),
        "names": {names.label_of(name): name for name in grant.categories or ()},
        "read_only": grant.read_only,
        "ask_first": grant.ask_first,
    }


def _to_grant(stored: dict[str, Any], names: CategoryNames, db: Database) -> Grant:
    def is_as_granted(label: str) -> bool:
        """Whoever turned "Notes" into "Therapy" on another device could not see this grant."""
        granted = stored.get("names", {}).get(label, label)
        return names.name_of(label) == granted or not was_renamed_elsewhere(db, label)

    labels = stored["categories"] and filter(is_as_granted, stored["categories"])
    return Grant(
        spaces=None if stored["spaces"] is None else frozenset(stored["spaces"]),
        categories=None if labels is None else frozenset(map(names.name_of, labels)),
        read_only=stored["read_only"],
        ask_first=stored["ask_first"],
    )
