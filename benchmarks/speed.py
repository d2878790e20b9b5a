"""Hitherto beside mcp-memory-service, both over MCP stdio, turn by turn, on the same facts.

python -m benchmarks.speed PEER_PYTHON [--sizes 1000 10000 100000] [--keep FOLDER]
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks.facts import questions, statements
from benchmarks.peer import Peer
from benchmarks.stores import copy_of_store

Call = tuple[str, dict[str, Any]]
_STARTS = 5
_WRITES = 120
_IDLE_SECONDS = 5


@dataclass
class Contender:
    server: StdioServerParameters
    recall: Callable[[str], Call]
    remember: Callable[[str], Call]
    pause: float
    measured: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    async def start(self, running: AsyncExitStack) -> None:
        before = set(psutil.Process().children())
        started = time.perf_counter()
        quiet = running.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115
        transport = stdio_client(self.server, errlog=quiet)
        self.client = await running.enter_async_context(Client(transport, mode="legacy"))
        await self.client.list_tools()
        self.measured["start to tool list, ms"].append((time.perf_counter() - started) * 1000)
        await self.call(self.recall("where do I live?"))
        self.measured["start to first recall, ms"].append((time.perf_counter() - started) * 1000)
        (self.process,) = set(psutil.Process().children()) - before

    async def call(self, call: Call, figure: str | None = None) -> None:
        if figure:
            await asyncio.sleep(self.pause)
        started = time.perf_counter()
        result = await self.client.call_tool(*call)
        if figure:
            self.measured[figure].append((time.perf_counter() - started) * 1000)
        # The peer reports a duplicate as an error.
        assert not result.is_error or "Duplicate" in str(result.content), result

    def note_memory(self, figure: str) -> None:
        self.measured[figure].append(self.process.memory_info().rss / 1e6)


async def race(contenders: list[Contender], part: str) -> None:
    for _ in range(_STARTS - 1):
        for contender in contenders:
            async with AsyncExitStack() as running:
                await contender.start(running)
    async with AsyncExitStack() as running:
        for contender in contenders:
            await contender.start(running)
        for query in questions(part):
            for contender in contenders:
                await contender.call(contender.recall(query), "recall, ms")
        for contender in contenders:
            contender.note_memory("memory after recalls, MB")
        for index, text in enumerate(statements(part, "lives")[: _WRITES + 1]):
            for contender in contenders:
                await contender.call(contender.remember(text), "remember, ms" if index else "first write, ms")
        await asyncio.sleep(1)
        busy = [sum(contender.process.cpu_times()[:2]) for contender in contenders]
        await asyncio.sleep(_IDLE_SECONDS)
        for contender, before in zip(contenders, busy, strict=True):
            contender.note_memory("memory after writes, MB")
            idle = (sum(contender.process.cpu_times()[:2]) - before) / _IDLE_SECONDS
            contender.measured["idle CPU, %"].append(100 * idle)


def report(size: int, ours: Contender, theirs: Contender) -> None:
    print(f"\n{size:,} memories{'Hitherto p50':>28}{'p95':>8}{'peer p50':>11}{'p95':>8}{'peer / ours':>13}")
    for figure, values in ours.measured.items():
        both = (values, theirs.measured[figure])
        tails = [f"{quantiles(each, n=20)[-1]:.1f}" if len(each) >= 20 else "" for each in both]
        a, b = map(median, both)
        print(f"{figure:<30}{a:>12.1f}{tails[0]:>8}{b:>11.1f}{tails[1]:>8}{b / a if a else 0:>13.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the built stores between runs")
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="whose writes and questions")
    # The peer's threads spin for a while after each reply, which would be timed as part of the next call.
    parser.add_argument("--pause", type=float, default=0.1, help="seconds before each timed call")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        peer = Peer(options.peer_python, kept)
        for size in options.sizes:
            home = copy_of_store(size, kept, Path(scratch, f"ours-{size}"))
            arguments = ["-m", "hitherto_desktop", "mcp", "--client", "benchmark"]
            environment = os.environ | {"HITHERTO_HOME": str(home)}
            ours = Contender(
                StdioServerParameters(command=sys.executable, args=arguments, env=environment),
                lambda query: ("recall", {"query": query, "limit": 8}),
                lambda text: ("remember", {"memory": [text]}),
                options.pause,
            )
            theirs = Contender(
                peer.server(size, Path(scratch, f"theirs-{size}")),
                lambda query: ("memory_search", {"query": query, "limit": 8}),
                lambda text: ("memory_store", {"content": text}),
                options.pause,
            )
            asyncio.run(race([ours, theirs], options.part))
            report(size, ours, theirs)


if __name__ == "__main__":
    main()
