"""Large stores, built once and copied for each run."""

import argparse
import random
import shutil
from datetime import timedelta
from itertools import islice, pairwise
from pathlib import Path

from benchmarks.facts import stored_facts
from hitherto import Memories, Statement
from hitherto.model import PERSON, Rank, Relation, Status
from hitherto.store.draft import Draft
from hitherto.times import now

PASSPHRASE = "plum kite harbour violin"
_SPAN = timedelta(days=5 * 365)


def store_options(description: str | None, sizes: list[int]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--sizes", type=int, nargs="+", default=sizes)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the built stores between runs")
    return parser


def copy_of_store(size: int, kept: Path, home: Path) -> Path:
    built = kept / f"hitherto-{size}"
    if not built.exists():
        unfinished = built.with_suffix(".unfinished")
        start = now() - _SPAN
        with Memories.open(unfinished) as memories:
            memories.embedder.load()
            facts = enumerate(stored_facts(size))
            memories.store_verbatim([Statement(text, start + _SPAN * index / size) for index, text in facts])
        unfinished.rename(built)
    return shutil.copytree(built, home)


def add_history(memories: Memories) -> None:
    """Of 100 memories, 16 form chains of 2 to 5 steps, 3 are wordings, 1 is in doubt and 1 is pending.

    They are picked at random, so their texts have nothing to do with each other.
    """
    ids = memories.find_ids()[::-1]
    age = {each: index for index, each in enumerate(ids)}
    unused = iter(random.Random(0).sample(ids, len(ids)))
    draft = Draft(memories.log, PERSON)
    for _ in range(len(ids) // 100):
        for steps in (2, 2, 2, 2, 3, 5):
            for old, new in pairwise(sorted(islice(unused, steps), key=age.__getitem__)):
                draft.link(old, new, Relation.REPLACES, "person_said")
        for _ in range(3):
            draft.link(next(unused), next(unused), Relation.SAME, "person_said")
        draft.link(next(unused), next(unused), Relation.PROPOSED, "judge_unsure", Rank.JUDGE)
        draft.set(next(unused), status=Status.PENDING.value)
    draft.commit()
