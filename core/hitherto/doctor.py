"""Examines a home: the store, its indexes, its snapshots and the models. It repairs nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from hitherto.errors import CancelledError, HithertoError, StoreError
from hitherto.memories import Memories
from hitherto.model import Progress, no_progress
from hitherto.read.phrases import counted
from hitherto.store import checks, files, salvage, snapshots, vectors
from hitherto.store.connections import opened
from hitherto.store.failures import DamagedStoreError
from hitherto.store.scrub import is_scrub_due
from hitherto.times import format_day

REBUILD = "Run `hitherto doctor --rebuild`."


@dataclass(frozen=True, slots=True)
class Finding:
    area: str
    level: Literal["ok", "warning", "problem"]
    message: str


Check = Callable[[Memories], Iterator[Finding]]


def examine(home: Path, progress: Progress = no_progress, **more: Check) -> list[Finding]:
    """`more` names further areas and their checks. They run only if the store opens."""
    if not (home / files.STORE).exists() and not snapshots.listed(home):
        return [Finding("store", "ok", f"There is no store in {home} yet. The first use creates it.")]
    try:
        with Memories.open(home) as memories:
            findings = list(_store(memories))
            own: dict[str, Check] = {"indexes": partial(_indexes, progress), "models": _models}
            for area, check in (own | more).items():
                try:
                    findings.extend(check(memories))
                except (DamagedStoreError, CancelledError):
                    raise
                except HithertoError as error:
                    findings.append(Finding(area, "problem", str(error)))
    except DamagedStoreError as error:
        remedy = f"{REBUILD} It keeps all that can be read, and fills the gaps from the newest snapshot."
        findings = [Finding("store", "problem", f"{error.cause} {remedy}")]
    except StoreError as error:
        return [Finding("store", "problem", str(error))]
    return [*findings, *_snapshots(home)]


def _store(memories: Memories) -> Iterator[Finding]:
    db = memories.parts.db
    with db.reading(), db.connection() as connection:
        if not salvage.is_sound(connection):
            raise DamagedStoreError(db.path)
    current = counted(memories.count(), "current memory", "current memories")
    holds = f"{current}, {megabytes(db.path.stat().st_size)}"
    yield Finding("store", "ok", f"{db.path}: {holds}, {'encrypted' if db.key else 'not encrypted'}.")
    if is_scrub_due(db):
        yield Finding(
            "store", "warning", "An erase is unfinished. `hitherto list` or the window finishes it."
        )


def _indexes(progress: Progress, memories: Memories) -> Iterator[Finding]:
    db = memories.parts.db
    wrong = checks.tables_unlike_the_log(db, progress) + ([] if checks.vectors_agree(db) else ["vectors"])
    if wrong:
        yield Finding("indexes", "problem", f"These differ from the log: {', '.join(wrong)}. {REBUILD}")
    else:
        yield Finding("indexes", "ok", "They agree with the log.")
    if waiting := memories.backlog():
        yield Finding(
            "indexes",
            "warning",
            f"Still to be embedded or judged: {waiting:,}. The window or an assistant's server does that.",
        )


def _models(memories: Memories) -> Iterator[Finding]:
    embedder = memories.embedder
    if embedder.downloaded:
        length = len(embedder.embed(["I live in Lisbon"])[0])
        if vectors.dimensions(memories.parts.db) in (None, length):
            yield Finding("models", "ok", f"{embedder.name} embeds in {length} dimensions.")
        else:
            yield Finding("models", "problem", f"The stored vectors are not from {embedder.name}. {REBUILD}")
    else:
        yield Finding("models", "warning", f"{embedder.name} is not here yet. Run `hitherto model download`.")
    memories.parts.judge.compare("I live in Leeds", "I live in Lisbon")
    yield Finding("models", "ok", "The judge runs.")
    llm = memories.llm.status()
    if llm.state == "failing":
        yield Finding("models", "warning", f"The LLM failed when last used: {llm.detail}")


def _snapshots(home: Path) -> Iterator[Finding]:
    good = []
    for snapshot in snapshots.listed(home):
        try:
            with opened(snapshot.path) as copy:
                if not salvage.is_sound(copy):
                    raise DamagedStoreError(snapshot.path)
            good.append(snapshot)
        except StoreError:
            yield Finding("snapshots", "warning", f"{snapshot.path} cannot be read.")
    if good:
        newest = f"number {good[0].number}, of {format_day(good[0].taken_at)}"
        yield Finding("snapshots", "ok", f"{counted(len(good), 'snapshot')}. The newest is {newest}.")
    else:
        yield Finding("snapshots", "ok", "None yet. One is taken each day on which memories have changed.")


def megabytes(size: int) -> str:
    return f"{max(size / 1e6, 0.1):,.1f} MB"
