"""What lies where in a home, and how a file takes its place there."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import apsw

from hitherto import disk

STORE = "memories.db"
SNAPSHOTS = "snapshots"
DAMAGED = "damaged"
_UNFINISHED = "unfinished"
_COMPANIONS = ("-wal", "-shm", "-journal")


def lock(home: Path, name: str, timeout: float = -1) -> AbstractContextManager[object]:
    """A lock among all the processes that use this home."""
    from filelock import FileLock

    return FileLock(home / f"{name}.lock", timeout=timeout, mode=0o600)


@contextmanager
def workshop(home: Path, timeout: float = -1) -> Iterator[Path]:
    """The right to add, change or replace database files, and an empty folder in which to build them.

    Whatever a crash has left in that folder goes first.
    """
    folder = home / _UNFINISHED
    with lock(home, "store", timeout):
        remove_folder(folder)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            remove_folder(folder)


def sweep(home: Path) -> None:
    """Remove what a crash has left in the workshop, which may be a decrypted copy of the store."""
    if (home / _UNFINISHED).exists():
        with suppress(OSError), workshop(home, timeout=0):  # Unless somebody is at work there.
            pass


def make_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)


def put_in_place(finished: Path, path: Path) -> None:
    """After a crash or a power cut, `path` is either the whole old file or the whole new one."""
    with finished.open("rb+") as file:
        disk.flush(file.fileno())
    path.parent.mkdir(mode=0o700, exist_ok=True)
    disk.replace(finished, path)
    disk.flush_names(path.parent)


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside this one just now."""
    return [each for suffix in _COMPANIONS if (each := path.with_name(path.name + suffix)).exists()]


def remove_database(path: Path) -> None:
    for file in (*companions(path), path):
        disk.remove(file)


def remove_folder(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def open_raw(path: Path, flags: int) -> apsw.VFSFile:
    """Through SQLite: on POSIX, closing a file in any other way drops this process's locks on it."""
    return apsw.VFSFile("", str(path), [flags | apsw.SQLITE_OPEN_MAIN_DB, 0])
