"""How much of the exact top 8 the binary scan with rescoring finds.

python -m benchmarks.scan [--sizes 10000 100000] [--keep FOLDER]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.facts import questions
from benchmarks.stores import copy_of_store
from hitherto import Filter, Memories
from hitherto.read.asking import in_first_person
from hitherto.read.recall import FEWEST_SEARCHED
from hitherto.store import vectors
from hitherto.store.search import search

TOP = 8


def share_found(memories: Memories, queries: list[str]) -> float:
    stored = vectors.load(memories.parts.db, memories.find_ids())
    ids, rows = list(stored), np.array(list(stored.values()))
    shares = []
    for query in queries:
        vector = memories.embedder.try_embed_query(in_first_person(query))
        exact = {ids[index] for index in np.argsort(rows @ vector)[-TOP:]}
        found = search(memories.caller.reader, Filter(), FEWEST_SEARCHED, vector)
        shares.append(len(exact & {match.id for match in found}) / TOP)
    return mean(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the built stores between runs")
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="whose questions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            home = copy_of_store(size, options.keep or Path(scratch), Path(scratch, str(size)))
            with Memories.open(home) as memories:
                print(f"{size:>9,} memories  {share_found(memories, questions(options.part)):.1%}")


if __name__ == "__main__":
    main()
