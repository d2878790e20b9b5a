"""`mcp`: the server that assistants start or connect to."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hitherto import Memories
from hitherto.errors import InvalidInputError
from hitherto.limits import checked_client
from hitherto.mcp import HTTP_PORT
from hitherto.store.connections import limit_page_caches
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import warn
from hitherto_desktop.cli.parsing import command

if TYPE_CHECKING:
    from hitherto.mcp.endpoint import Endpoint

_CACHE_MEGABYTES = 16  # Each assistant has a server of its own, and the system caches the file too.


@command("mcp", examples=["mcp --client cursor", "mcp --http"])
@click.option("--client", metavar="NAME", help="The assistant's name, for its grant and as a source.")
@options.own_space
@options.per_project
@click.option("--http", is_flag=True, help="Serve on this machine's loopback address.")
@click.option(
    "--port",
    metavar="NUMBER",
    type=click.IntRange(min=0, max=65535),
    help=f"With --http. By default {HTTP_PORT}, or the one set in the window.",
)
def mcp(client: str | None, space: str | None, per_project: bool, http: bool, port: int | None) -> None:
    """Serve the memory to an assistant, over standard input and output or over HTTP."""
    client = client and checked_client(client)
    if http and client:
        raise InvalidInputError(
            "Over HTTP an assistant is known by its token, not by --client.",
            "Make one with `hitherto assistants token NAME`.",
        )
    # The SDK's imports make many objects and no garbage.
    gc.disable()
    from hitherto.mcp import stdio
    from hitherto.mcp.endpoint import Endpoint

    gc.freeze()
    gc.enable()
    limit_page_caches(_CACHE_MEGABYTES)
    endpoint = Endpoint(_running, space=space, project=project_folder() if per_project else None)
    with _closed_at_exit(endpoint) as closing:
        if http:
            _serve_http(endpoint, port, closing)
        else:
            stdio.serve(endpoint, client)


def project_folder() -> Path:
    named = (os.environ.get(name, "") for name in ("HITHERTO_PROJECT", "CLAUDE_PROJECT_DIR"))
    return Path(next((folder for folder in named if folder and Path(folder).is_dir()), "."))


@contextmanager
def _running() -> Iterator[Memories]:
    from hitherto.upkeep import Upkeep
    from hitherto_sync import SyncLoop

    with Memories.open() as memories, Upkeep(memories), SyncLoop(memories):
        yield memories


def _serve_http(endpoint: Endpoint, port: int | None, closing: ExitStack) -> None:
    from hitherto.mcp.assistants import Assistants
    from hitherto.mcp.http import HttpServer
    from hitherto.mcp.switch import HttpSwitch

    with Memories.open() as memories:
        any_token = any(assistant.has_token for assistant in Assistants(memories).all())
        port = HttpSwitch(memories).port if port is None else port
    server = closing.enter_context(HttpServer(endpoint, port))
    warn(f"Serving at {server.url} until you press Ctrl+C.")
    if not any_token:
        warn("No assistant has a token yet. Make one with `hitherto assistants token NAME`.")
    while server.running:
        time.sleep(1)


@contextmanager
def _closed_at_exit(endpoint: Endpoint) -> Iterator[ExitStack]:
    """Flushes and ends the process, when the block ends or a signal asks."""
    closing, once = ExitStack(), threading.Lock()
    closing.callback(endpoint.close)

    def leave(*_: object) -> None:
        # Clients hang up and then send a signal, which must not cut the flush short.
        if once.acquire(blocking=False):
            closing.close()
            sys.stderr.flush()
            # A normal exit would wait for the thread that reads the input, or crash one that loads a model.
            os._exit(0)

    for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)
    with closing:
        yield closing
        leave()
