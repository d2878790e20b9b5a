"""`hitherto doctor`."""

import click

from hitherto.home import home_folder
from hitherto.store import restore
from hitherto_desktop.checkup import findings
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import index, opened


@command("doctor")
@click.option("--rebuild", is_flag=True, help="First derive everything anew from the log.")
@options.as_json
def doctor(rebuild: bool, as_json: bool) -> None:
    """Check the store, its indexes and snapshots, the models, sync and the assistants' set-up."""
    home = home_folder()
    if rebuild:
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
