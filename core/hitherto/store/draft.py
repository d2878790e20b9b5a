"""Builds the changes of one action."""

import platform
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from hitherto.model import Author, Memory, Progress, Rank, Relation, no_progress
from hitherto.store.category_names import CategoryNames
from hitherto.store.changes import SETTING_PREFIX, Change, new_id, pair_target, quote_target
from hitherto.store.fold import FROM_TEXT
from hitherto.store.log import ChangeLog
from hitherto.times import to_iso

_AT_ONCE = 1_000


class Draft:
    """Collects changes until `commit`, which may be called repeatedly; one undo takes them all back."""

    def __init__(
        self, log: ChangeLog, author: Author, action: str | None = None, *, asks: bool = False
    ) -> None:
        """With `asks`, edits, sets and links take no effect, and wait in the inbox."""
        self.asks = asks
        self.log = log
        self.author = author
        self.action = action or new_id()
        self._changes: list[Change] = []

    def commit(self, progress: Progress = no_progress) -> None:
        """All or nothing, also when `progress` cancels it."""
        changes, self._changes = self._changes, []
        if not changes:
            return
        with self.log.db.writing():
            for start in range(0, len(changes), _AT_ONCE):
                self.log.append(changes[start : start + _AT_ONCE])
                progress(min(start + _AT_ONCE, len(changes)), len(changes))

    def add(self, memory: Memory) -> None:
        body = self._wording(memory) | {
            "written_at": memory.written_at,
            "valid_from": memory.valid_from,
            "expires_at": memory.expires_at,
            "status": memory.status.value,
            "space": memory.space,
            "conversation": memory.source.conversation,
            "device_name": platform.node(),
        }
        self._append("add", memory.id, {key: value for key, value in body.items() if value})
        if memory.source.quote:
            self._append("quote", quote_target(memory.id), {"text": memory.source.quote})

    def said(self, memory_id: str, at: datetime) -> None:
        self._append("said", memory_id, {"at": at})

    def edit(self, memory: Memory, parents: Sequence[str]) -> None:
        wording = {key: value for key, value in self._wording(memory).items() if value}
        self._append("edit", memory.id, wording | {"parents": parents})

    def repeat_revision(self, revision: Change, parents: Sequence[str]) -> None:
        """Choose the text of an add or an edit again, to settle a conflict."""
        wording = {key: value for key, value in revision["body"].items() if key in FROM_TEXT}
        self._append("edit", revision["target"], wording | {"parents": parents})

    def set(self, memory_id: str, rank: Rank | None = None, /, **fields: Any) -> None:
        self._append("set", memory_id, self._labelled(fields), rank)

    def link(self, one: str, other: str, relation: Relation, reason: str, rank: Rank | None = None) -> None:
        self._append("link", pair_target(one, other), {"relation": relation.value, "reason": reason}, rank)

    def erase(self, target: str) -> None:
        self._append("erase", target, {})

    def undo(self, change: Change) -> None:
        self._append("undo", change["target"], {"change": change["id"]})

    def setting(self, key: str, value: Any, **more: Any) -> None:
        self._append("setting", SETTING_PREFIX + key, {"value": value} | more)

    def _append(self, kind: str, target: str, body: dict[str, Any], rank: Rank | None = None) -> None:
        if self.asks and kind in ("edit", "set", "link") and body.get("relation") != Relation.PROPOSED:
            body = body | {"asks": True}
        self._changes.append(
            {
                "id": new_id(),
                "stamp": 0,  # The log fills in stamp and device.
                "device": "",
                "rank": int(self.author.rank if rank is None else rank),
                "author": self.author.name,
                "action": self.action,
                "kind": kind,
                "target": target,
                "body": {key: to_iso(v) if isinstance(v, datetime) else v for key, v in body.items()},
            }
        )

    def _wording(self, memory: Memory) -> dict[str, Any]:
        """The text, and all that is read from it."""
        return self._labelled({name: getattr(memory, name) for name in FROM_TEXT})

    def _labelled(self, fields: dict[str, Any]) -> dict[str, Any]:
        name = fields.get("category")
        return fields | {"category": self._names.label_of(name)} if name else fields

    @cached_property
    def _names(self) -> CategoryNames:
        return CategoryNames(self.log.db)
