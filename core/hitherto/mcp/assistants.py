"""The assistants that this device knows, with their tokens for HTTP."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, Literal

from hitherto.errors import NotFoundError
from hitherto.limits import checked_client
from hitherto.memories import Memories
from hitherto.model import Grant
from hitherto.store import snapshots
from hitherto.times import now, to_iso

ALL: Final = "all"
Limit = Collection[str] | Literal["all"] | None
_KEY = "assistants"


@dataclass(frozen=True, slots=True)
class Assistant:
    name: str
    grant: Grant
    last_seen: datetime | None = None  # `None` until it has called a tool.
    has_token: bool = False


class Assistants:
    """Names are matched in any letter case. Only a token's hash is kept."""

    def __init__(self, memories: Memories) -> None:
        memories.caller.require_person("manage assistants")
        self._memories = memories

    def all(self) -> list[Assistant]:
        """Those that have been seen, or have a grant or a token."""
        records = {name.casefold(): {"name": name} for name in self._memories.grants.all()} | self._records()
        return [
            Assistant(
                record["name"],
                self._memories.grants.get(record["name"]),
                datetime.fromisoformat(record["seen"]) if "seen" in record else None,
                bool(record.get("token")),
            )
            for _, record in sorted(records.items())
        ]

    def get(self, name: str) -> Assistant:
        known = self.all()
        for assistant in known:
            if assistant.name.casefold() == _key(name):
                return assistant
        names = ", ".join(assistant.name for assistant in known) or "none yet"
        raise NotFoundError(f"No assistant is called {name[:40]!r}.", f"This device knows: {names}.")

    def add(self, name: str) -> None:
        self._update(name)

    def change_grant(
        self,
        name: str,
        *,
        spaces: Limit = None,
        categories: Limit = None,
        hide: Collection[str] = (),
        read_only: bool | None = None,
        ask_first: bool | None = None,
    ) -> Assistant:
        """What is left out stays as it is, and `ALL` lifts a limit. `hide` takes categories away."""
        known = self._memories.categories
        old = self._memories.grants.get(name)
        allowed = _limited(categories, old.categories)
        if categories not in (None, ALL) and allowed:
            allowed = frozenset(known.get(each).name for each in allowed)
        if hide:
            every = frozenset(each.name for each in known.list())
            allowed = (every if allowed is None else allowed) - {known.get(each).name for each in hide}
        new = Grant(
            _limited(spaces, old.spaces),
            allowed,
            old.read_only if read_only is None else read_only,
            old.ask_first if ask_first is None else ask_first,
        )
        self._memories.grants.set(name, new)
        return self.get(name)

    def note_seen(self, name: str) -> None:
        self._update(name, seen=to_iso(now()))

    def issue_token(self, name: str) -> str:
        """Shown this once. It ends that assistant's earlier token."""
        token = f"hitherto_{secrets.token_urlsafe(32)}"
        self._update(name, token=_hashed(token))
        snapshots.copy_settings(self._memories.parts.db)
        return token

    def revoke_token(self, name: str) -> None:
        self._update(self.get(name).name, token=None)
        snapshots.copy_settings(self._memories.parts.db)  # So that no restore brings the token back.

    def holder_of(self, token: str) -> str | None:
        hashed = _hashed(token)
        for record in self._records().values():
            if secrets.compare_digest(record.get("token") or "", hashed):
                return str(record["name"])
        return None

    def forget(self, name: str) -> None:
        """With its token and its grant: if it connects again, it starts without limits."""
        with self._memories.parts.db.writing():
            name = self.get(name).name
            self._memories.grants.set(name, None)
            kept = {key: record for key, record in self._records().items() if key != _key(name)}
            self._memories.settings.set_local(_KEY, kept)
            snapshots.copy_settings(self._memories.parts.db)

    def _records(self) -> dict[str, dict[str, Any]]:
        return dict(self._memories.settings.local(_KEY, {}))

    def _update(self, name: str, **fields: str | None) -> None:
        with self._memories.parts.db.writing():
            records = self._records()
            records.setdefault(_key(name), {"name": checked_client(name)}).update(fields)
            self._memories.settings.set_local(_KEY, records)


def describe(grant: Grant) -> str:
    """Follows "It may": "only read: the space work"."""
    verbs = "read, and write with approval" if grant.ask_first else "read and write"
    limits = [
        f"the {one if len(allowed) == 1 else many} {', '.join(sorted(allowed))}"
        for allowed, one, many in [
            (grant.spaces, "space", "spaces"),
            (grant.categories, "category", "categories"),
        ]
        if allowed
    ]
    if frozenset() in (grant.spaces, grant.categories):
        return "read nothing"
    return f"{'only read' if grant.read_only else verbs}: {'; '.join(limits) or 'all memories'}"


def _limited(new: Limit, old: frozenset[str] | None) -> frozenset[str] | None:
    return old if new is None else None if new == ALL else frozenset(new)


def _key(name: str) -> str:
    return checked_client(name).casefold()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
