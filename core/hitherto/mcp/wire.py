"""Standard input and output for the SDK's transport.

Its own streams go to a worker thread and back three times for each call, which is a tenth of a recall.
"""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from anyio import AsyncFile
from mcp.os.win32.utilities import rebind_std_handle_to_fd


class Input(AsyncFile[str]):
    """Always read, so that a client may send everything before it reads a reply."""

    def __init__(self) -> None:
        with Path(os.devnull).open() as nothing:
            super().__init__(os.fdopen(_taken(sys.stdin, nothing), encoding="utf-8", errors="replace"))

    async def __aiter__(self) -> AsyncIterator[str]:
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

        def read() -> None:
            with suppress(OSError):
                for line in self.wrapped:
                    loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, "")

        threading.Thread(target=read, name="hitherto-input", daemon=True).start()
        while line := await lines.get():
            yield line


class Output(AsyncFile[str]):
    """It blocks only while the one client is not reading, when there is nobody else to serve."""

    def __init__(self) -> None:
        super().__init__(os.fdopen(_taken(sys.stdout, sys.stderr), "w", encoding="utf-8", newline="\n"))

    async def write(self, text: Any) -> int:
        return self.wrapped.write(text)

    async def flush(self) -> None:
        self.wrapped.flush()


def _taken(stream: IO[str], stand_in: IO[str]) -> int:
    """For the client alone: a stray print or a child process gets the stand-in."""
    wire = os.dup(stream.fileno())
    os.dup2(stand_in.fileno(), stream.fileno())
    with suppress(OSError):
        rebind_std_handle_to_fd(stream.fileno())
    return wire
