"""Undo for settings, which the log does not hold as actions: what a piece of work changed is recorded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from hitherto.caller import Caller
from hitherto.errors import ConflictError
from hitherto.model import Progress, no_progress
from hitherto.store import journal, snapshots
from hitherto.write.undo import undo

T = TypeVar("T")

_Key = tuple[bool, str]  # Whether it is shared, and its name.


@dataclass(frozen=True, slots=True)
class Recording:
    settings: dict[_Key, tuple[Any, Any]]  # Each before and after.
    actions: list[str]  # Those that `undo` takes back, such as renaming a category.
    seq: int  # The end of the log just after it.


def record(caller: Caller, work: Callable[[], T]) -> tuple[T, Recording]:
    """The work runs in one transaction, so it must use no model."""
    parts = caller.parts
    with parts.db.writing():
        began, before = parts.log.last_seq(), _settings(caller)
        result = work()
        after = _settings(caller)
        pairs = {key: (before.get(key), after.get(key)) for key in before.keys() | after.keys()}
        changed = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
        return result, Recording(changed, list(journal.own_actions(parts.db, began)), parts.log.last_seq())


def take_back(caller: Caller, recording: Recording, progress: Progress = no_progress) -> None:
    caller.require_person("undo")
    parts = caller.parts
    with parts.db.writing():
        held = _settings(caller)
        if any(held.get(key) != after for key, (_, after) in recording.settings.items()):
            raise ConflictError("That setting has been changed again since.", "Set it as you want it.")
        for action in recording.actions:
            undo(caller, action, progress)
        held = _settings(caller)
        for (shared, name), (before, _) in recording.settings.items():
            if held.get((shared, name)) != before:  # Setting it again would bar undoing what came before.
                (parts.settings.set_shared if shared else parts.settings.set_local)(name, before)
    snapshots.copy_settings(parts.db)  # Restoring one must never widen a grant.


def _settings(caller: Caller) -> dict[_Key, Any]:
    settings = caller.parts.settings
    local = {(False, name): value for name, value in settings.all_local().items()}
    return local | {(True, name): value for name, value in settings.shared_under("").items()}
