"""Sets the process up for a window that stays open all day and must never hesitate."""

import builtins
import gc
import sys
import time

from hitherto.heap import glibc

# Each time that Qt calls Python, it waits this long for a busy worker to let go of the interpreter.
_SWITCH_SECONDS = 0.0002
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_MOST_NEW_OBJECTS = 20_000
_MOST_NEW_BLOCKS = 50_000
_LONGEST_COLLECTION = 0.008


def tune() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    _share_one_heap()
    # For `from __feature__`, which is not used here, PySide reads the source of every module imported.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    gc.set_threshold(*gc.get_threshold()[:2], 2)  # Full searches come sooner, while they are short.
    if _keep_collections_short not in gc.callbacks:
        gc.callbacks.append(_keep_collections_short)


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each stays as large as its largest job."""
    if set_option := glibc("mallopt"):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, 128 * 1024)  # Fixed, so that large blocks go back to the system.


class _ShortCollections:
    """A search for garbage stops every thread, so what makes it slow is left out of later ones.

    A frozen object is still freed with its last reference, unless it is part of a cycle.
    """

    _began = 0.0
    _blocks = 0  # As of the last freeze.

    def __call__(self, phase: str, about: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.thread_time()
            too_much = gc.get_count()[0] > _MOST_NEW_OBJECTS  # After work that paused the collector.
            if about["generation"] == 2:  # As after imports, whose objects all stay.
                too_much |= sys.getallocatedblocks() - self._blocks > _MOST_NEW_BLOCKS
        else:
            too_much = time.thread_time() - self._began > _LONGEST_COLLECTION
        if too_much:
            gc.freeze()
            self._blocks = sys.getallocatedblocks()


_keep_collections_short = _ShortCollections()
