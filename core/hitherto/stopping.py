"""Cancelling work that waits or runs far below the nearest `Progress`: an LLM's answer, a lock, a query."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.1

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """This thread's work calls `check` now and then, wherever it can stop. It raises `CancelledError`."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def stop_if_asked() -> Literal[False]:
    """It returns what SQLite and filelock take for "go on"."""
    _check.get()()
    return False


def awaited(work: Callable[[], Awaitable[T]]) -> T:
    """Blocks until it ends. Stopping cancels it, which closes its connections and ends its processes."""
    from concurrent.futures import wait

    from anyio.from_thread import start_blocking_portal

    stop_if_asked()
    with start_blocking_portal() as portal:
        call = portal.start_task_soon(work)
        while not wait([call], POLL_SECONDS).done:
            stop_if_asked()
    return call.result()
