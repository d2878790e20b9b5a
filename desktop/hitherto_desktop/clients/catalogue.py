"""The clients that Hitherto can connect to, and where each keeps its configuration."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hitherto.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class Machine:
    home: Path = field(default_factory=Path.home)
    platform: str = sys.platform
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ)

    def folder(self, variable: str, otherwise: str) -> Path:
        return Path(self.environment.get(variable) or self.home / otherwise)


@dataclass(frozen=True, slots=True)
class Client:
    name: str  # For commands and grants.
    title: str
    files: tuple[Path, ...]  # Several when two generations of it are installed.
    installed: bool
    section: str = "mcpServers"
    extra: Mapping[str, object] = field(default_factory=dict)  # What its entry holds beside the command.
    codes: bool = False  # It works in a project's folder.
    project_variable: str = ""  # What it expands to that folder, if it does not start servers there.
    hooks_file: Path | None = None


def known_clients(machine: Machine | None = None) -> list[Client]:
    machine = machine or Machine()
    home, windows = machine.home, machine.platform == "win32"
    xdg = machine.folder("XDG_CONFIG_HOME", ".config") if machine.platform == "linux" else home / ".config"
    apps = {
        "darwin": home / "Library/Application Support",
        "win32": machine.folder("APPDATA", "AppData/Roaming"),
    }.get(machine.platform, xdg)
    # The packaged Claude Desktop silently ignores the file in the usual place.
    packages = (machine.folder("LOCALAPPDATA", "AppData/Local") / "Packages").glob("Claude_*")
    packaged = [each / "LocalCache/Roaming/Claude" for each in sorted(packages)] if windows else []
    desktop = tuple(folder / "claude_desktop_config.json" for folder in packaged or [apps / "Claude"])
    claude = machine.folder("CLAUDE_CONFIG_DIR", ".claude")
    claude_state = machine.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
    return [
        Client("claude-desktop", "Claude Desktop", desktop, bool(packaged) or desktop[0].parent.is_dir()),
        Client(
            "claude-code",
            "Claude Code",
            (claude_state,),
            claude_state.exists() or claude.is_dir(),
            extra={"type": "stdio", "alwaysLoad": True},  # Tools that must be searched for go unused.
            codes=True,
            hooks_file=claude / "settings.json",
        ),
        Client(
            "cursor",
            "Cursor",
            *_found(home / ".cursor/mcp.json"),
            codes=True,
            project_variable="${workspaceFolder}",
        ),
        Client(
            "vscode",
            "VS Code",
            *_found(apps / "Code/User/mcp.json"),
            section="servers",
            extra={"type": "stdio"},
            codes=True,
        ),
        Client(
            "windsurf",
            "Windsurf",
            *_found(home / ".codeium/windsurf/mcp_config.json", home / ".config/devin/mcp_config.json"),
            codes=True,
        ),
        Client(
            "zed",
            "Zed",
            *_found((apps / "Zed" if windows else xdg / "zed") / "settings.json"),
            section="context_servers",
            codes=True,
        ),
        Client(
            "codex",
            "Codex",
            *_found(machine.folder("CODEX_HOME", ".codex") / "config.toml"),
            section="mcp_servers",
            extra={"startup_timeout_sec": 30},
            codes=True,
        ),
        Client("gemini", "Gemini CLI", *_found(home / ".gemini/settings.json"), codes=True),
        Client(
            "lm-studio", "LM Studio", *_found(home / ".lmstudio/mcp.json", home / ".cache/lm-studio/mcp.json")
        ),
    ]


def client_named(name: str, machine: Machine | None = None) -> Client:
    """By its name or title, however that is spaced."""
    clients = known_clients(machine)
    for client in clients:
        if _letters(name) in (_letters(client.name), _letters(client.title)):
            return client
    raise NotFoundError(
        f"Hitherto does not know the client {name[:40]!r}.",
        f"Name one of {', '.join(client.name for client in clients)}, "
        "or paste in the entry that `hitherto connect` prints.",
    )


def _found(*candidates: Path) -> tuple[tuple[Path, ...], bool]:
    present = tuple(file for file in candidates if file.parent.is_dir())
    return present or candidates[:1], bool(present)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
