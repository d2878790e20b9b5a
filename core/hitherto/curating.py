"""The part of `Memories` that changes what is already stored."""

from __future__ import annotations

import time
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from hitherto.caller import Caller
from hitherto.model import Memory, Progress, Relation, no_progress
from hitherto.read.activity import Event, event_of
from hitherto.write import erasure, undo

if TYPE_CHECKING:
    from hitherto.inbox import Inbox
    from hitherto.write.curation import Fields, Ids
    from hitherto.write.pipeline import Pipeline


class Curating:
    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.parts = caller.parts

    def edit(self, memory_id: str, text: str | None = None, **fields: Unpack[Fields]) -> str:
        """Correct a memory. It keeps its id; a change in the world is a new memory instead."""
        return self._pipeline().curation.edit(memory_id, text, fields)

    def update(self, ids: Ids, progress: Progress = no_progress, **fields: Unpack[Fields]) -> str:
        return self._pipeline().curation.update(ids, fields, progress=progress)

    def pin(self, ids: Ids, pinned: bool = True) -> str:
        return self.update(ids, pinned=pinned)

    def approve(self, ids: Ids, progress: Progress = no_progress, *, action: str | None = None) -> str:
        """Say yes to inbox items or pending memories."""
        return self.inbox.approve(_listed(ids), progress, action)

    def reject(self, ids: Ids) -> str:
        return self.inbox.reject(_listed(ids))

    def retract(self, ids: Ids, progress: Progress = no_progress) -> str:
        """ "That was never true": what it replaced is current again."""
        return self._pipeline().curation.retract(ids, progress=progress)

    def restore(self, ids: Ids, progress: Progress = no_progress) -> str:
        return self._pipeline().curation.approve(ids, progress)

    def link(self, old_id: str, new_id: str, relation: Relation, action: str | None = None) -> str:
        """Say that the new one replaces the old, says the same, or that both are true (`Relation.NONE`)."""
        return self._pipeline().curation.link(old_id, new_id, Relation(relation), action)

    def split(self, wording_id: str) -> str:
        """Make a merged wording a memory of its own."""
        return self._pipeline().curation.split(wording_id)

    def undo(
        self, action: str | None = None, progress: Progress = no_progress, *, after: int = 0
    ) -> Event | None:
        """Take back that action, or the owner's last one on this device since the seq `after`.

        Returns what it was.
        """
        return event_of(self.caller, undo.undo(self.caller, action, progress, after))

    def erase_preview(self, ids: Ids) -> list[Memory]:
        return erasure.erase_preview(self.caller, _listed(ids))

    def erase(self, ids: Ids, progress: Progress = no_progress) -> list[Memory]:
        """For good, on every device. Returns what went."""
        return erasure.erase(self.caller, _listed(ids), progress)

    def erase_all_preview(self, space: str | None = None) -> list[Memory]:
        return erasure.erase_all_preview(self.caller, space)

    def erase_all(self, space: str | None = None, progress: Progress = no_progress) -> list[Memory]:
        return erasure.erase_all(self.caller, space, progress)

    @cached_property
    def inbox(self) -> Inbox:
        from hitherto.inbox import Inbox

        return Inbox(self.caller, self._pipeline().curation)

    def _pipeline(self) -> Pipeline:
        self.parts.models_used_at = time.monotonic()
        return self._built_pipeline

    @cached_property
    def _built_pipeline(self) -> Pipeline:
        from hitherto.write.pipeline import Pipeline

        return Pipeline(self.caller)


def _listed(ids: Ids) -> Collection[str]:
    return [ids] if isinstance(ids, str) else ids
