"""How a client starts Hitherto."""

import json
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hitherto.home import cache_folder
from hitherto_desktop.clients.catalogue import Client

NAME = "hitherto"
PER_PROJECT = "--per-project"


def command() -> list[str]:
    """Absolute, since clients that are started from a desktop do not have the shell's PATH."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem(NAME))]  # The window's own program has no stdio.
    script = Path(sysconfig.get_path("scripts"), f"{NAME}.exe" if os.name == "nt" else NAME)
    # Without -P, the files of the project that the assistant works in could be imported.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "hitherto_desktop"]


def entry(client: Client | None, home: Path, options: list[str]) -> dict[str, Any]:
    program, *first = command()
    # Clients pass on little of their environment, and without these could reach another store.
    environment = {"HITHERTO_HOME": str(home)}
    if "HITHERTO_CACHE" in os.environ or "XDG_CACHE_HOME" in os.environ:
        environment["HITHERTO_CACHE"] = str(cache_folder().absolute())
    if client and client.project_variable and PER_PROJECT in options:
        environment["HITHERTO_PROJECT"] = client.project_variable
    started = {"command": program, "args": [*first, "mcp", *options], "env": environment}
    return {**client.extra, **started} if client else started


def to_paste(client: Client | None, written: dict[str, Any]) -> str:
    whole = {client.section if client else "mcpServers": {NAME: written}}
    if client and client.files[0].suffix == ".toml":
        import tomlkit

        return tomlkit.dumps(whole).strip()
    return json.dumps(whole, indent=2)
