"""Memory that has been freed, which glibc keeps unless it is at the top of a heap."""

import ctypes
import sys
from collections.abc import Callable


def give_back_memory() -> None:
    """After large work."""
    if trim := glibc("malloc_trim"):
        trim(0)


def glibc(function: str) -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), function, None) if sys.platform == "linux" else None
