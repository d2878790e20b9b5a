"""`hitherto doctor`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hitherto import Memories
from hitherto.home import home_folder
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import index, opened

if TYPE_CHECKING:
    from hitherto.doctor import Finding


@command("doctor")
@click.option("--rebuild", is_flag=True, help="First derive everything anew from the log.")
@options.as_json
def doctor(rebuild: bool, as_json: bool) -> None:
    """Check the store, its indexes and snapshots, the models, sync and the assistants' set-up."""
    home = home_folder()
    if rebuild:
        from hitherto.store import restore

        (warn if as_json else say)(*restore.rebuild(home).sentences())
        with opened() as memories:
            index(memories)
    found = findings(home)
    if as_json:
        print_json(found)
    else:
        print_table(["area", "state", "finding"], ([each.area, each.level, each.message] for each in found))
    if any(each.level == "problem" for each in found):
        raise SystemExit(1)


def findings(home: Path) -> list[Finding]:
    from hitherto.doctor import examine

    return examine(home, sync=_sync, assistants=_assistants)


def _sync(memories: Memories) -> Iterator[Finding]:
    from hitherto.doctor import Finding
    from hitherto_sync import Sync, SyncState

    status = Sync(memories).status(look=True)
    yield Finding(
        "sync", "ok" if status.state in (SyncState.OFF, SyncState.OK) else "problem", status.summary
    )
    for message in (*status.warnings, *(problem.message for problem in status.problems)):
        yield Finding("sync", "warning", message)


def _assistants(memories: Memories) -> Iterator[Finding]:
    from hitherto.doctor import Finding
    from hitherto_desktop.clients import Connection, Standing, known_clients

    for client in known_clients():
        found = Connection(client, memories.home).look()
        if found.problem:
            yield Finding("assistants", "warning", f"{client.title}: {found.problem}")
        elif found.standing is Standing.CONNECTED:
            yield Finding("assistants", "ok", f"{client.title} is connected.")
