"""Times one piece of work through Python, the command line or MCP."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks.timing import HITHERTO, Seconds, middle, timed, timed_program

Call = tuple[str, dict[str, Any]]
ASSISTANT = "benchmark"
_RUNS = 3
_LONG = 0.5  # Seconds. What takes longer runs once.
_CALLS = 20  # A process's CPU time moves in ticks of 10 ms, so calls are timed together.


def in_python(work: Callable[[], object], *, once: bool = False) -> Seconds:
    return _repeated(lambda: timed(work), once)


def as_command(arguments: Callable[[], list[str]], environment: dict[str, str], *, once: bool) -> Seconds:
    return _repeated(lambda: timed_program([*HITHERTO, *arguments()], environment), once)


@contextmanager
def over_mcp(environment: dict[str, str]) -> Iterator[Callable[[Callable[[], Call]], Seconds]]:
    """A real server and client. The CPU time is the server's."""
    arguments = [*HITHERTO[1:], "mcp", "--client", ASSISTANT]
    program = StdioServerParameters(command=HITHERTO[0], args=arguments, env=environment)
    others = set(psutil.Process().children())
    with (
        Path(os.devnull).open("w") as quiet,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(program, quiet), mode="legacy")) as client,
    ):
        (server,) = set(psutil.Process().children()) - others

        def send(call: Call) -> None:
            result = portal.call(client.call_tool, *call)
            assert not result.is_error, result

        def measure(call: Callable[[], Call]) -> Seconds:
            send(call())
            clock, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
            for _ in range(_CALLS):
                send(call())
            return Seconds(
                (sum(server.cpu_times()[:2]) - cpu) / _CALLS, (time.perf_counter() - clock) / _CALLS
            )

        send(("recall", {"query": "where do I live?"}))
        while server.cpu_percent(0.3) > 10:  # Its first chores.
            pass
        yield measure


def _repeated(run: Callable[[], Seconds], once: bool) -> Seconds:
    first = run()
    return first if once or first.cpu > _LONG else middle([first, *(run() for _ in range(_RUNS - 1))])
