"""`hook`: what Claude Code runs when a session starts."""

import json
from pathlib import Path

import click

from hitherto import Memories
from hitherto_desktop.cli import options
from hitherto_desktop.cli.mcp import project_folder
from hitherto_desktop.cli.parsing import Group

hook = Group("hook", help="Hooks for Claude Code. `hitherto connect claude-code --hook` sets them up.")


@hook.command("start")
@click.option(
    "--client", metavar="NAME", default="claude-code", show_default=True, help="Whose grant applies."
)
@click.option(
    "--home",
    metavar="FOLDER",
    type=click.Path(path_type=Path, readable=False),
    help="Instead of $HITHERTO_HOME.",
)
@options.own_space
@options.per_project
def start(client: str, home: Path | None, space: str | None, per_project: bool) -> None:
    """Print the context as a SessionStart hook's output."""
    with Memories.open(home) as memories:
        if per_project and not space:
            from hitherto.mcp.projects import project_space

            space = project_space(memories.settings, project_folder())
        context = memories.as_assistant(client, space).context()
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}))
