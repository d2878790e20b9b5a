"""Context, profile, patterns, people, recall's hop and tidying on large stores, against one recall.

python -m benchmarks.insights [--sizes 10000 100000] [--kept FOLDER]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

from benchmarks.facts import questions
from benchmarks.stores import copy_of_store
from hitherto import Filter, Memories
from hitherto.errors import CancelledError
from hitherto.read.entities import Entities
from hitherto.read.hop import one_hop
from hitherto.times import now

_TIDIED = 300
_WITH_A_HOP = ["what should I not feed my dog?", "where does my sister live?", "what does my manager like?"]


def milliseconds(work: Callable[[], object], times: int = 3) -> float:
    """The median CPU time."""
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(1000 * (time.process_time() - start))
    return statistics.median(taken)


def hops(memories: Memories, asked: list[str]) -> list[float]:
    reader, where, taken = memories.caller.reader, Filter(spaces=["default"]), []
    for question in asked:
        vector, hits = memories.embedder.try_embed_query(question), memories.recall(question)
        with reader.db.reading():
            start = time.thread_time()
            one_hop(reader, question, vector, where, hits, 8)
            taken.append(1000 * (time.thread_time() - start))
    return sorted(taken)


def tidying(memories: Memories) -> tuple[float, float]:
    """The search for neighbours in the whole store, and the judging of one memory."""
    marks = [time.process_time()]

    def note(done: int, total: int) -> None:
        marks.extend([time.process_time()] * bool(done))
        if done == _TIDIED:
            raise CancelledError

    memories.tidying.run(note)
    return 1000 * (marks[1] - marks[0]), 1000 * (marks[-1] - marks[1]) / (len(marks) - 2)


def measure(memories: Memories) -> None:
    def report(name: str, taken: float) -> None:
        print(f"  {name:34}{taken:10.2f}{taken / recall:10.2f}", flush=True)

    asked, patterns = questions("dev"), memories.patterns
    recall = statistics.median(milliseconds(partial(memories.recall, question), 1) for question in asked)
    print(f"  {'':34}{'CPU ms':>10}{'recalls':>10}")
    report("recall", recall)
    taken = hops(memories, asked)
    report("  its hop, median", statistics.median(taken))
    report("  its hop, 95th percentile", taken[len(taken) * 95 // 100])
    report("  its hop, median of those taken", statistics.median(hops(memories, _WITH_A_HOP * 5)))
    first = memories.entities.list()[0].name
    works: dict[str, Callable[[], object]] = {
        "context": lambda: memories.context(peek=True),
        "context with a query": lambda: memories.context(asked[0], peek=True),
        "profile": memories.profile.sections,
        "themes": patterns.themes,
        "goals": patterns.goals,
        "changes in a year": lambda: patterns.changes(now() - timedelta(365)),
        "series": patterns.series,
        "people, after a write": lambda: Entities(memories.caller).list(),
        "the most mentioned one's page": lambda: memories.entities.page(first),
    }
    for name, work in works.items():
        report(name, milliseconds(work))
    neighbours, judging = tidying(memories)
    report("tidying: neighbours, whole store", neighbours)
    report("tidying: judging, each memory", judging)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--kept", type=Path, help="Build the stores here once, and reuse them.")
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            home = copy_of_store(size, options.kept or Path(folder), Path(folder) / "home")
            print(f"{size:,} memories")
            with Memories.open(home) as memories:
                measure(memories)


if __name__ == "__main__":
    main()
