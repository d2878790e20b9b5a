"""`hook`: what Claude Code runs when a session starts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hitherto import Memories
from hitherto_desktop.cli.mcp import OwnSpace, PerProject, project_folder


@contextmanager
def _never_two() -> Iterator[None]:
    try:
        yield
    except typer.TyperException as error:
        error.exit_code = 1
        raise


class _Hooks(TyperGroup):
    """A usage error would exit with 2, which tells Claude Code to block what the user was doing."""

    def parse_args(self, *arguments: Any, **options: Any) -> list[str]:
        with _never_two():
            return super().parse_args(*arguments, **options)

    def invoke(self, *arguments: Any, **options: Any) -> Any:
        with _never_two():
            return super().invoke(*arguments, **options)


app = typer.Typer(cls=_Hooks, help="Hooks for Claude Code; `connect claude-code --hook` sets them up.")


@app.command()
def start(
    client: Annotated[str, typer.Option(metavar="NAME", help="Whose grant applies.")] = "claude-code",
    home: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Instead of $HITHERTO_HOME.")] = None,
    space: OwnSpace = None,
    per_project: PerProject = False,
) -> None:
    """Print the context as a SessionStart hook's output."""
    with Memories.open(home) as memories:
        if per_project and not space:
            from hitherto.mcp.projects import project_space

            space = project_space(memories.settings, project_folder())
        context = memories.as_assistant(client, space).context()
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}))
