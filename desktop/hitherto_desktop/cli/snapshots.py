"""`hitherto snapshot`: list, take and restore."""

import click

from hitherto import Memories
from hitherto.home import home_folder
from hitherto.store import snapshots
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import day_and_time, print_json, print_table, say
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.prompts import confirm
from hitherto_desktop.cli.session import index, opened

snapshot = Group(
    "snapshot", alone="list", help="List, take and restore the daily copies of the store on this device."
)


@snapshot.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """Show the snapshots, newest first."""
    from hitherto.doctor import megabytes

    found = snapshots.listed(home_folder())
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ["number", "taken", "size", "kind"],
            ([str(s.number), day_and_time(s.taken_at), megabytes(s.size), s.kind] for s in found),
        )
    else:
        say("There are no snapshots yet.")


@snapshot.command("take")
@options.as_json
def take(as_json: bool) -> None:
    """Take a snapshot now."""
    with Memories.open() as memories:
        snapshot = memories.take_snapshot()
    if as_json:
        print_json(snapshot)
    else:
        say(f"Took snapshot {snapshot.number}.")


@snapshot.command("restore")
@click.argument("number", type=int, required=False, help="By default the newest that can be read.")
@options.yes
@options.as_json
def restore(number: int | None, yes: bool, as_json: bool) -> None:
    """Go back to a snapshot. What the store holds now is kept aside, and what was erased stays erased."""
    from hitherto.store import restore

    home = home_folder()
    name = "the newest snapshot" if number is None else f"snapshot {snapshots.numbered(home, number).number}"
    confirm(f"Replace this device's store with {name}?", yes)
    restored = restore.restore(home, number)
    if as_json:
        print_json(restored)
    else:
        say(*restored.sentences())
    with opened() as memories:
        index(memories)
