"""`hitherto snapshot`: list, take and restore."""

from typing import Annotated

import typer

from hitherto import Memories
from hitherto.home import home_folder
from hitherto.store import snapshots
from hitherto_desktop.cli.output import AsJson, print_json, print_table, progress_bar, say
from hitherto_desktop.cli.session import Yes, confirm, opened

app = typer.Typer(help="Daily copies of the store on this device.", no_args_is_help=True)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show the snapshots, newest first."""
    from hitherto.doctor import megabytes

    found = snapshots.listed(home_folder())
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ["number", "taken", "size", "kind"],
            (
                [str(s.number), f"{s.taken_at.astimezone():%Y-%m-%d %H:%M}", megabytes(s.size), s.kind]
                for s in found
            ),
        )
    else:
        say("There are no snapshots yet.")


@app.command()
def take(as_json: AsJson = False) -> None:
    """Take a snapshot now."""
    with Memories.open() as memories:
        snapshot = snapshots.take(memories.parts.db)
    if as_json:
        print_json(snapshot)
    else:
        say(f"Took snapshot {snapshot.number}.")


@app.command()
def restore(
    number: Annotated[int | None, typer.Argument(help="By default the newest that can be read.")] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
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
    index_again()


def index_again() -> None:
    with (
        opened() as memories,
        progress_bar("Indexing by meaning (Ctrl+C leaves the rest for later)") as progress,
    ):
        memories.catch_up(progress)
