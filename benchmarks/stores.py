"""Large stores, built once and copied for each run."""

import shutil
from datetime import timedelta
from pathlib import Path

from benchmarks.facts import stored_facts
from hitherto import Memories, Statement
from hitherto.times import now

_SPAN = timedelta(days=5 * 365)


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
