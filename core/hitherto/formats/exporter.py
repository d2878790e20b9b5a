"""Writing the store, or a part of it, in any of the export formats."""

import io
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, get_args

from hitherto import disk
from hitherto.errors import InvalidInputError
from hitherto.formats import backup, markdown, prompt, table
from hitherto.model import EVERYTHING, READABLE, Filter, Memory, Progress, State, no_progress
from hitherto.store.category_names import setting_for
from hitherto.store.changes import SETTING_PREFIX

if TYPE_CHECKING:
    from hitherto.memories import Memories

ExportFormat = Literal["jsonl", "markdown", "csv", "prompt"]
BY_SUFFIX: dict[str, ExportFormat] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".txt": "prompt",
}


class _Watched(io.TextIOWrapper):
    """Reports each write, so that a long export can be cancelled."""

    progress: Progress

    def write(self, text: str) -> int:
        self.progress(0, 0)
        return super().write(text)


def export(
    memories: "Memories",
    path: Path,
    format: ExportFormat | None,
    only: Filter | None,
    progress: Progress = no_progress,
) -> int:
    if path.resolve().parent == memories.home and path.exists() and path.suffix not in {*BY_SUFFIX, ".jsonl"}:
        raise InvalidInputError(f"{path} is one of Hitherto's own files.", "Export to another place.")
    try:
        with _replacing(path, progress) as stream:
            return write(memories, stream, format or BY_SUFFIX.get(path.suffix.lower(), "jsonl"), only)
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be written: {error.strerror}.",
            "Name a file that no program has open, in a folder that exists and has room.",
        ) from error


@contextmanager
def _replacing(path: Path, progress: Progress) -> Iterator[IO[str]]:
    """A file that only its owner can read, and that appears whole or not at all."""
    if path.exists() and not path.is_file():
        raise InvalidInputError(f"{path} is not a file.", "Name a file to write, such as memories.jsonl.")
    target = path.resolve()
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".hitherto-", suffix=".part")
    try:
        with _Watched(os.fdopen(handle, "wb"), encoding="utf-8", newline="") as stream:
            stream.progress = progress
            yield stream
            stream.flush()
            disk.flush(handle)
        disk.replace(Path(draft), target)
    finally:
        disk.remove(Path(draft))


def write(memories: "Memories", stream: IO[str], format: ExportFormat, only: Filter | None = None) -> int:
    """Returns how many memories were written."""
    if format not in get_args(ExportFormat):
        raise InvalidInputError(
            f"There is no export format {format!r}.", "Use jsonl, markdown, csv or prompt."
        )
    where = only or Filter(states=READABLE)
    if format == "jsonl":
        return _write_log(memories, stream, only)
    if format == "prompt":
        where = replace(where, states=(State.CURRENT,))
    found = memories.find(where)[::-1]
    {"csv": table.write, "markdown": markdown.write, "prompt": prompt.write}[format](found, stream)
    return len(found)


def _write_log(memories: "Memories", stream: IO[str], only: Filter | None) -> int:
    changes = (change for _, change in memories.log.read())
    if only is None:
        backup.write(changes, stream)
        return memories.count(Filter(states=READABLE))
    kept = _closed(memories, only)
    names = memories.settings.category_names()
    labels = map(names.label_of, {memory.category for memory in kept.values() if memory.category})
    owners = kept.keys() | {SETTING_PREFIX + setting_for(label) for label in labels}
    backup.write(
        (c for c in changes if c["target"] in owners or owners.issuperset(backup.memory_ids(c))), stream
    )
    return sum(not memory.erased and not memory.merged_into for memory in kept.values())


def _closed(memories: "Memories", only: Filter) -> dict[str, Memory]:
    """The matches and their wordings, with what replaced them, lest they come back as current."""
    matches = memories.find(only)
    wanted = {memory.id for memory in matches}
    chains = replace(EVERYTHING, chains={memory.chain for memory in matches})
    allowed = set(memories.find_ids(replace(chains, spaces=only.spaces, categories=only.categories)))
    related = memories.find(chains)
    by_chain: dict[str, list[Memory]] = defaultdict(list)
    for memory in reversed(related):
        if not memory.merged_into:
            by_chain[memory.chain].append(memory)
    kept = {memory.id: memory for chain in by_chain.values() for memory in _part(chain, wanted, allowed)}
    return kept | {memory.id: memory for memory in related if memory.merged_into in kept}


def _part(chain: list[Memory], wanted: set[str], allowed: set[str]) -> list[Memory]:
    """What to export of one history, given oldest first."""
    settled = [memory for memory in chain if memory.id in wanted and not memory.replaced_by]
    ended: list[Memory] = []
    for memory in chain:
        if memory.id not in allowed and not memory.erased:
            ended = []  # A successor in another space or category must not leak, so what it ended stays out.
        elif ended or (memory.id in wanted and memory.replaced_by):
            ended.append(memory)
    return settled + ended
