"""Flushing, replacing and removing files, with the same guarantees on every system."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Windows refuses while any program has the file open, as virus scanners and cloud clients briefly do.
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0) if sys.platform == "win32" else ()


def flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
        import fcntl

        with suppress(OSError):  # Network and FAT volumes lack it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def flush_names(folder: Path) -> None:
    """So that a power cut cannot take back a rename. Windows and some file systems cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            flush(descriptor)
        finally:
            os.close(descriptor)


def replace(finished: Path, path: Path) -> None:
    _patiently(lambda: finished.replace(path))


def remove(path: Path) -> None:
    """It need not exist."""
    _patiently(lambda: path.unlink(missing_ok=True))


def _patiently(change: Callable[[], object]) -> None:
    for pause in _PAUSES:
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()
