"""Hands a pack's changes to the log."""

from hitherto.errors import InvalidInputError
from hitherto.store.changes import Change
from hitherto.store.log import ChangeLog
from hitherto_sync.errors import BadFileError, Fault


def apply_changes(log: ChangeLog, changes: list[Change]) -> int:
    """Returns how many were new."""
    try:
        return log.receive(changes)
    except InvalidInputError as error:
        # One malformed change must not hold back the thousands that share its pack.
        log.receive(change for change in changes if _is_well_formed(change))
        raise BadFileError(Fault.DAMAGED) from error


def _is_well_formed(change: Change) -> bool:
    from hitherto.store.change_schema import checked_change

    try:
        checked_change(change)
    except InvalidInputError:
        return False
    return True
