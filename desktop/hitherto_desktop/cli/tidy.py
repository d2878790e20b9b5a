"""`tidy`: look for duplicates and conflicts."""

import click

from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, progress_bar, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened


@command("tidy")
@click.option("--again", is_flag=True, help="Also what earlier runs have checked.")
@options.as_json
def tidy(again: bool, as_json: bool) -> None:
    """Look for duplicates and conflicts, and ask about them in the inbox."""
    with opened() as memories, progress_bar("Tidying") as progress:
        report = memories.tidying.run(progress, again=again)
    if as_json:
        print_json(report)
    else:
        say(report.summary + " Answer with `hitherto inbox`." * bool(report.duplicates + report.conflicts))
