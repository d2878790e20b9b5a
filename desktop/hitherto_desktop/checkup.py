"""The core's check-up, joined by what only this package can see: sync and the assistants' settings."""

from collections.abc import Iterator
from pathlib import Path

from hitherto import Memories
from hitherto.doctor import Finding, examine
from hitherto.model import Progress, no_progress
from hitherto_desktop.clients import Connection, Standing, known_clients
from hitherto_sync import Sync, SyncState


def findings(home: Path, progress: Progress = no_progress) -> list[Finding]:
    return examine(home, progress, sync=_sync, assistants=_assistants)


def _sync(memories: Memories) -> Iterator[Finding]:
    status = Sync(memories).status(look=True)
    yield Finding(
        "sync", "ok" if status.state in (SyncState.OFF, SyncState.OK) else "problem", status.summary
    )
    for message in (*status.warnings, *(problem.message for problem in status.problems)):
        yield Finding("sync", "warning", message)


def _assistants(memories: Memories) -> Iterator[Finding]:
    for client in known_clients():
        found = Connection(client, memories.home).look()
        if found.problem:
            yield Finding("assistants", "warning", f"{client.title}: {found.problem}")
        elif found.standing is Standing.CONNECTED:
            yield Finding("assistants", "ok", f"{client.title} is connected.")
