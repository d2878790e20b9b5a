"""Runs the main job against an installed `hitherto` command: commands, MCP, sync and the window.

It works in a temporary folder, on two made-up devices.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mcp import Client, StdioServerParameters

from hitherto.home import cache_folder

OLD, NEW = "I live in Leeds", "I moved to Lisbon last month"
SYNCED, TYPED = "My cat is called Zoë", "I am allergic to penicillin"
KEYS_HELP = "Also open each page and type a fact. Needs xdotool; run it under xvfb-run."

# What would lead to the checkout or to the real user's files, or do the product's work for it.
_DROPPED = ("PYTHON", "HITHERTO", "CLAUDE", "CODEX", "XDG_", "QT_", "ORT_", "HF_HUB_DISABLE_TELEMETRY")
_PATIENCE_SECONDS = 120


class Device:
    def __init__(self, program: str, folder: Path) -> None:
        folder.mkdir()
        self.program, self.folder = program, folder
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)},
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(folder)),
            "HITHERTO_HOME": str(folder / "store"),
            "HITHERTO_CACHE": str(cache_folder()),
            "HITHERTO_PASSPHRASE": "seven otters juggle quinces at dusk",
        }

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=5 * _PATIENCE_SECONDS,
            check=False,
        )
        said = done.stdout + done.stderr
        expect(done.returncode == 0 and "Traceback" not in said, f"hitherto {' '.join(arguments)}", said)
        return done.stdout

    def facts(self) -> set[str]:
        return {memory["text"] for memory in json.loads(self.run("list", "--json"))}


def expect(holds: object, what: str, seen: object = "") -> None:
    if not holds:
        raise SystemExit(f"Failed: {what}\n{seen}")


def try_commands(laptop: Device) -> None:
    laptop.run("model", "download")
    laptop.run("remember", OLD, "--written-at", "3rd of May 2021")
    expect(laptop.facts() == {OLD}, "the fact is listed")


def try_mcp(laptop: Device) -> None:
    """Through the entry that `connect` writes, in the bare environment that clients give."""
    laptop.run("connect", "cursor")
    entry = json.loads((laptop.folder / ".cursor/mcp.json").read_bytes())["mcpServers"]["hitherto"]
    expect(Path(entry["command"]).samefile(laptop.program), "the entry starts this program", entry)

    async def talk() -> str:
        async with Client(StdioServerParameters(**entry, cwd=laptop.folder)) as client:
            await client.call_tool("remember", {"memory": [NEW]})
            reply: Any = await client.call_tool("recall", {"query": "which city is home?"})
            return str(reply.content[0].text)

    reply = asyncio.run(asyncio.wait_for(talk(), _PATIENCE_SECONDS))
    expect("Lisbon" in reply and "replaced" in reply, "recall finds the new fact by meaning", reply)


def try_sync(laptop: Device, desktop: Device, folder: Path) -> None:
    folder.mkdir()
    laptop.run("sync", "init", str(folder))
    desktop.run("sync", "join", str(folder))
    facts = desktop.facts()
    expect(facts == laptop.facts() and OLD not in facts, "both devices hold the new fact alone", facts)


def try_window(laptop: Device, desktop: Device, program: str, keys: bool, screenshot: Path | None) -> None:
    platform = {"QT_QPA_PLATFORM": "xcb" if keys else "offscreen"} if sys.platform == "linux" else {}
    log = desktop.folder / "window.log"
    with log.open("wb") as output:
        window = subprocess.Popen(
            [program], cwd=desktop.folder, env=desktop.environment | platform, stdout=output, stderr=output
        )

    def check(what: str, holds: object) -> None:
        said = log.read_text(encoding="utf-8", errors="replace")
        expect(holds and "Traceback" not in said, what, said)

    def wait(what: str, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not holds():
            check(what, window.poll() is None and time.monotonic() < deadline)
            time.sleep(0.5)

    try:
        laptop.run("remember", SYNCED, "--force")
        # `list` does not read the sync folder, so only the window can have brought this in.
        wait("the window receives a fact by sync", lambda: SYNCED in desktop.facts())
        if keys:
            _press("search", "--sync", "--onlyvisible", "--name", "^Hitherto$", "windowfocus", "--sync")
            for page in (9, 8, 7, 6, 5, 4, 3, 1, 2):
                _press("key", f"ctrl+{page}")
            _press("key", "ctrl+n")
            _press("search", "--sync", "--onlyvisible", "--name", "^Add a memory", "windowfocus", "--sync")
            _press("type", f"{TYPED}\r")
            wait("a fact typed into the window is kept", lambda: TYPED in desktop.facts())
            if screenshot:
                subprocess.run(["import", "-window", "root", screenshot], check=True)
        window.terminate()
        code = window.wait(_PATIENCE_SECONDS)
        check("the window closes cleanly", code == 0 or sys.platform == "win32")  # There it is killed.
    finally:
        window.kill()
        window.wait()


def _press(*arguments: str) -> None:
    subprocess.run(["xdotool", *arguments], check=True, timeout=_PATIENCE_SECONDS)
    time.sleep(0.4)


def main_job(
    program: Path, window: Path | None = None, keys: bool = False, screenshot: Path | None = None
) -> None:
    with TemporaryDirectory(prefix="hitherto-smoke-", ignore_cleanup_errors=True) as scratch:
        laptop, desktop = (
            Device(str(program.absolute()), Path(scratch, name)) for name in ("Zoë’s laptop", "desktop")
        )
        try_commands(laptop)
        try_mcp(laptop)
        try_sync(laptop, desktop, Path(scratch, "sync folder"))
        try_window(laptop, desktop, str((window or program).absolute()), keys, screenshot)
    print(f"Commands, MCP, sync and the window work with {program}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--window", type=Path, help="The program that opens the window, if another.")
    parser.add_argument("--keys", action="store_true", help=KEYS_HELP)
    parser.add_argument("--screenshot", type=Path, help="With --keys. Needs ImageMagick.")
    main_job(**vars(parser.parse_args()))
