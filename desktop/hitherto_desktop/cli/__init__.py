"""The `hitherto` command. Its modules import nothing heavy until a command runs."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from hitherto.errors import HithertoError
from hitherto_desktop import launch
from hitherto_desktop.cli import (
    assistants,
    browse,
    categories,
    connect,
    context,
    curate,
    demo,
    doctor,
    encryption,
    hook,
    llm,
    mcp,
    model,
    observe,
    patterns,
    people,
    profile,
    remember,
    snapshots,
    sync,
    tidy,
    transfer,
)
from hitherto_desktop.cli.output import say, warn

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # They can print local variables, which hold memories.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

_COMMANDS: dict[str, Callable[..., None]] = {
    "remember": remember.remember,
    "recall": browse.recall,
    "history": browse.history,
    "list": browse.list_,
    "inbox": curate.inbox,
    "approve": curate.approve,
    "reject": curate.reject,
    "edit": curate.edit,
    "pin": curate.pin,
    "link": curate.link,
    "retract": curate.retract,
    "restore": curate.restore,
    "undo": curate.undo,
    "erase": curate.erase,
    "activity": browse.activity,
    "refused": remember.refused,
    "observe": observe.observe,
    "import": transfer.import_,
    "export": transfer.export,
    "reset": sync.reset,
    "mcp": mcp.mcp,
    "context": context.context,
    "doctor": doctor.doctor,
    "connect": connect.connect,
    "tidy": tidy.tidy,
    "config": model.config,
    "demo": demo.demo,
}
_GROUPS = {
    "sync": sync.app,
    "categories": categories.app,
    "llm": llm.app,
    "encryption": encryption.app,
    "snapshot": snapshots.app,
    "assistants": assistants.app,
    "hook": hook.app,
    "profile": profile.app,
    "patterns": patterns.app,
    "people": people.app,
    "retention": tidy.retention,
    "model": model.app,
}

for name, command in _COMMANDS.items():
    app.command(name)(command)
for name, group in _GROUPS.items():
    app.add_typer(group, name=name)


@app.callback(invoke_without_command=True)
def hitherto(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """One memory for all your AI assistants, on your own machines. Without a command, opens the window."""
    if version:
        from importlib.metadata import version as installed

        say(f"hitherto {installed('hitherto')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        launch.open_window()
