"""Starts a server as its client would, and asks it for its tools."""

import tempfile
from typing import IO, Any

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from hitherto.errors import CancelledError, HithertoError
from hitherto.mcp.catalogue import TOOLS
from hitherto.stopping import awaited

_SECONDS = 30


class HandshakeError(HithertoError):
    """The command in a client's configuration does not answer as Hitherto."""


def shake_hands(entry: dict[str, Any]) -> int:
    """Returns the number of tools."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints:
        try:
            names = awaited(lambda: _tool_names(entry, complaints))
        except CancelledError:
            raise
        except Exception as error:
            complaints.seek(0)
            said = complaints.read().strip().rpartition("\n")[2] or _innermost(error)
            raise _failed(entry, said[:300]) from error
    if not names >= TOOLS.keys():
        raise _failed(entry, "it offers other tools")
    return len(names)


async def _tool_names(entry: dict[str, Any], complaints: IO[str]) -> set[str]:
    server = StdioServerParameters(command=entry["command"], args=entry.get("args", []), env=entry.get("env"))
    with anyio.fail_after(_SECONDS):
        async with Client(stdio_client(server, complaints), mode="legacy") as client:  # type: ignore[arg-type]
            return {tool.name for tool in (await client.list_tools()).tools}


def _innermost(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or f"no answer in {_SECONDS} seconds"


def _failed(entry: dict[str, Any], why: str) -> HandshakeError:
    return HandshakeError(
        f"{entry.get('command')} did not answer as Hitherto ({why}).",
        "Connect the assistant again; if that does not help, run `hitherto doctor`.",
    )
