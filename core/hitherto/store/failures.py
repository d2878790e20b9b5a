"""Why a store cannot be used, in words that a person can act on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

from hitherto.errors import StoreError

# A full disk often shows as a plain I/O error.
_NEXT_TO_NO_ROOM = 64 * 1024


class DamagedStoreError(StoreError):
    def __init__(self, path: Path, fault: str = "damaged") -> None:
        super().__init__(
            f"The store {path} is {fault}.",
            "Nothing has been changed. `hitherto doctor` tells how to get your memories back.",
        )


class NewerStoreError(StoreError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The store {path} was written by a newer Hitherto.",
            "Update Hitherto. The store has not been touched.",
        )


class KeyMissingError(StoreError):
    """The store is encrypted, and its key is not to be had."""


class BusyStoreError(StoreError):
    def __init__(self) -> None:
        super().__init__(
            "Another program is keeping the store busy.", "Let it finish or close it, then try again."
        )


def explained(error: Exception, path: Path) -> StoreError:
    """For a failure of SQLite or of the system while using that file."""
    if isinstance(error, apsw.CorruptError | apsw.NotADBError | UnicodeDecodeError):
        return DamagedStoreError(path)
    if isinstance(error, apsw.BusyError | apsw.LockedError | TimeoutError):
        return BusyStoreError()
    if isinstance(error, apsw.FullError) or (
        isinstance(error, apsw.IOError | apsw.CantOpenError | OSError) and _is_full(path.parent)
    ):
        return StoreError(
            f"The disk that holds {path.parent} is full.",
            "Free some space and try again. What was saved before is safe.",
        )
    return StoreError(
        f"The store in {path.parent} cannot be used ({error}).",
        "Check that it is a folder that you may write to and that its disk has room. "
        "What was saved before is safe.",
    )


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeDecodeError, apsw.Error) as error:
        raise explained(error, path) from error


def _is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _NEXT_TO_NO_ROOM
    return False
