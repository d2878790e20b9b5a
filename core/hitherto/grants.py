"""What each assistant may see and do on this device."""

from dataclasses import replace
from typing import Any

from hitherto.limits import checked_client, checked_space
from hitherto.model import Grant
from hitherto.store import snapshots
from hitherto.store.database import Database
from hitherto.store.settings import Settings

_KEY = "grants"


class Grants:
    """Names are matched in any letter case. An assistant without an entry may do everything."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._settings = settings

    def all(self) -> dict[str, Grant]:
        return {name: _to_grant(stored) for name, stored in self._settings.local(_KEY, {}).items()}

    def get(self, client: str) -> Grant:
        return next((g for name, g in self.all().items() if name.casefold() == client.casefold()), Grant())

    def set(self, client: str, grant: Grant | None) -> None:
        """`None` forgets the assistant."""
        client = checked_client(client)
        with self._db.writing():
            kept = {name: g for name, g in self.all().items() if name.casefold() != client.casefold()}
            grants = kept if grant is None else kept | {client: grant}
            self._settings.set_local(_KEY, {name: _to_json(each) for name, each in grants.items()})
        snapshots.copy_settings(self._db)  # Restoring one must never widen a grant.

    def is_more_private(self, category: str | None, than: str | None) -> bool:
        """Whether filing there would hide a memory from some assistant, and show it to none."""
        if category == than:
            return False
        limits = [grant.categories for grant in self.all().values() if grant.categories is not None]
        changes = {(than in allowed, category in allowed) for allowed in limits}
        return (True, False) in changes and (False, True) not in changes

    def rename_category(self, old: str, new: str) -> None:
        for client, grant in self.all().items():
            if grant.categories is not None and old in grant.categories:
                self.set(client, replace(grant, categories=grant.categories - {old} | {new}))


def _to_json(grant: Grant) -> dict[str, Any]:
    return {
        "spaces": None if grant.spaces is None else sorted(map(checked_space, grant.spaces)),
        "categories": None if grant.categories is None else sorted(grant.categories),
        "read_only": grant.read_only,
        "ask_first": grant.ask_first,
    }


def _to_grant(stored: dict[str, Any]) -> Grant:
    return Grant(
        spaces=None if stored["spaces"] is None else frozenset(stored["spaces"]),
        categories=None if stored["categories"] is None else frozenset(stored["categories"]),
        read_only=stored["read_only"],
        ask_first=stored["ask_first"],
    )
