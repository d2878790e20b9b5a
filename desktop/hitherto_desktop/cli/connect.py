"""`connect`: adds Hitherto to the assistants that are installed."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hitherto.errors import HithertoError, InvalidInputError
from hitherto.home import home_folder
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import ask

if TYPE_CHECKING:
    from hitherto_desktop.clients import Connection

_ALL = "all"


@command(
    "connect",
    examples=[
        "connect",
        "connect all",
        "connect claude-code --hook --per-project",
        "connect cursor --remove",
    ],
)
@click.argument("client", required=False, help="Such as claude-code or cursor, or `all`.")
@click.option("--remove", is_flag=True, help="Take the entry out again.")
@click.option("--check", is_flag=True, help="Only try the entry that is there.")
@click.option("--print", "show", is_flag=True, help="Only print its entry.")
@click.option("--hook/--no-hook", default=None, help="Claude Code: supply the context when a session starts.")
@click.option(
    "--per-project/--no-per-project",
    default=None,
    help="Coding assistants: keep each project's facts in a space of its own.",
)
@options.as_json
def connect(
    client: str | None,
    remove: bool,
    check: bool,
    show: bool,
    hook: bool | None,
    per_project: bool | None,
    as_json: bool,
) -> None:
    """Connect an assistant. Without one, show those found and the entry to paste, and change nothing."""
    from hitherto_desktop.clients import Connection, Standing, client_named, known_clients

    home = home_folder()
    if remove + check + show > 1:
        raise InvalidInputError("--remove, --check and --print do not go together.", "Give one of them.")
    if client is None:
        if remove or check or hook is not None or per_project is not None:
            raise InvalidInputError("No client is named.", "Name one, or `all`: `hitherto connect cursor`.")
        return _survey([Connection(each, home) for each in known_clients()], home, as_json)
    if client != _ALL:
        chosen = [Connection(client_named(client), home)]
    else:
        chosen = [Connection(each, home) for each in known_clients() if each.installed]
        if remove or check:
            chosen = [each for each in chosen if each.look().standing is not Standing.NOT_CONNECTED]
        if not chosen:
            raise InvalidInputError("No such assistant was found.", "`hitherto connect` shows what is there.")

    results = []
    for connection in chosen:
        about = connection.client
        its_project = per_project if client != _ALL or about.codes else None
        its_hook = hook if client != _ALL or about.hooks_file else None
        result: dict[str, Any] = {"client": about.name}
        try:
            if remove:
                result["changed"] = _listed(connection.disconnect())
            elif not show:
                if not check:
                    its_hook = its_hook if as_json else _offer_hook(connection, its_hook)
                    result["changed"] = _listed(connection.connect(per_project=its_project, hook=its_hook))
                result["tools"] = connection.verify()
        except HithertoError as error:
            result["error"] = str(error)
        if show or ("error" in result and "changed" not in result and not (remove or check)):
            result["entry"] = connection.to_paste(per_project=bool(its_project))
        results.append(result)
        if not as_json:
            _tell(connection, result)
    if as_json:
        print_json(results)
    if any("error" in result for result in results):
        raise SystemExit(1)


def _survey(connections: list[Connection], home: Path, as_json: bool) -> None:
    from hitherto_desktop.clients import Standing
    from hitherto_desktop.clients.entry import NAME, entry, to_paste

    found, general = [(each.client, each.look()) for each in connections], entry(None, home, [])
    if as_json:
        clients = [{"client": c.name, "title": c.title, "files": c.files} | asdict(f) for c, f in found]
        return print_json({"mcpServers": {NAME: general}, "clients": clients})
    installed = [(c, f) for c, f in found if f.standing is not Standing.NOT_INSTALLED]
    if installed:
        rows = ([c.name, f.standing, f"{c.files[0]}  {f.problem}"] for c, f in installed)
        print_table(["client", "state", "file"], rows)
    if any(f.standing is not Standing.CONNECTED for _, f in installed):
        say("", "Connect one with `hitherto connect CLIENT`, or all of them with `hitherto connect all`.")
    if absent := [c.name for c, f in found if f.standing is Standing.NOT_INSTALLED]:
        say(f"Not found here: {', '.join(absent)}.")
    say("", "For any other MCP client, this is the entry to paste:", *to_paste(None, general).splitlines())


def _offer_hook(connection: Connection, hook: bool | None) -> bool | None:
    if (
        hook is not None
        or not connection.client.hooks_file
        or not sys.stdin.isatty()
        or connection.look().hook
    ):
        return hook
    return ask("Also give each new session your context, through a hook?", default=True)


def _listed(changed: dict[Path, Path | None]) -> list[dict[str, Path | None]]:
    return [{"file": file, "backup": backup} for file, backup in changed.items()]


def _tell(connection: Connection, result: dict[str, Any]) -> None:
    about = connection.client
    for each in result.get("changed", []):
        say(
            f"Changed {each['file']} (backup: {each['backup'].name})."
            if each["backup"]
            else f"Wrote {each['file']}."
        )
    if "error" in result:
        warn(f"Error: {result['error']}")
    if "entry" in result:
        warn(f"This is the entry for {about.files[0]}:")
        say(*result["entry"].splitlines())
    elif "tools" in result:
        restart = " Restart it to use them." if result.get("changed") else ""
        say(f"{about.title} is connected: Hitherto answered with {result['tools']} tools.{restart}")
        if not about.installed:
            say(f"{about.title} itself was not found here. It will read the entry once it is installed.")
        if "changed" in result and about.hooks_file and not connection.look().hook:
            say(f"To give each new session your context: hitherto connect {about.name} --hook")
    elif "error" not in result:
        say(f"{about.title} is disconnected." if result["changed"] else f"{about.title} was not connected.")
