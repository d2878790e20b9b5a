"""`hitherto sync ...` and `hitherto reset`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from hitherto import Memories
from hitherto.model import Progress
from hitherto.read.phrases import counted
from hitherto.store.keys import CODE_VARIABLE
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import (
    day_and_time,
    print_json,
    print_recovery_code,
    print_table,
    progress_bar,
    say,
    warn,
)
from hitherto_desktop.cli.parsing import Group, command
from hitherto_desktop.cli.prompts import confirm, secret
from hitherto_desktop.cli.session import INDEXING, watched

if TYPE_CHECKING:
    from hitherto_sync import Exchange, Sync, SyncStatus

sync_ = Group(
    "sync",
    alone="status",
    help="Keep your devices in step through a folder. Passphrases are asked for, or read from "
    "$HITHERTO_PASSPHRASE.",
)

_folder = click.argument("folder", help="A folder that Dropbox, iCloud Drive, Syncthing or the like copies.")

_PASSPHRASE = "HITHERTO_PASSPHRASE"
_INDEXED_ON_JOINING = 5_000  # More would keep the person waiting for minutes.
_TELL_THE_OTHERS = "On each other device, run `hitherto sync passphrase` and enter the new one."


@sync_.command("init", examples=["sync init ~/Dropbox/hitherto"])
@_folder
@options.as_json
def init(folder: str, as_json: bool) -> None:
    """Start sync on the first device. Prints a recovery code."""
    with _opened() as (sync, progress):
        sync.require_startable(folder)
        code = sync.init(folder, _new_passphrase(), progress)
        _show_code(code, sync.status(), "On each other device, run `hitherto sync join FOLDER`.", as_json)


@sync_.command("join")
@_folder
@options.as_json
def join(folder: str, as_json: bool) -> None:
    """Join a folder that another device set up. The memories on both sides are kept."""
    with _opened() as (sync, progress):
        sync.require_joinable(folder)
        result = sync.join(folder, secret("Passphrase", _PASSPHRASE), progress)
        _finish(sync, result, as_json, index=result.received <= _INDEXED_ON_JOINING)


@sync_.command("now")
@click.option(
    "--accept-earlier", is_flag=True, help="Also take in files written under an earlier passphrase."
)
@options.as_json
def now(accept_earlier: bool, as_json: bool) -> None:
    """Check every file, receive and send. The window and the MCP servers do this by themselves."""
    with _opened() as (sync, progress):
        _finish(sync, sync.exchange(progress, accept_earlier), as_json)


@sync_.command("status")
@options.as_json
def status(as_json: bool) -> None:
    """Show the folder, the devices and any trouble."""
    with _opened() as (sync, _):
        found = sync.status(look=True)
    if as_json:
        return print_json(found)
    say(found.summary, *_next_step(found))
    if found.folder:
        say(f"Folder: {found.folder}")
    if found.last_exchange:
        say(f"Last file read or written: {day_and_time(found.last_exchange)}")
    if found.devices:
        say("")
        print_table(
            ["last change", "device"],
            ([day_and_time(d.last_change), d.name + " (this one)" * d.this_device] for d in found.devices),
        )
    _show_trouble(found)


@sync_.command("passphrase")
@options.as_json
def passphrase(as_json: bool) -> None:
    """Change the passphrase or, if another device has changed it, enter the new one."""
    from hitherto_sync import SyncState

    with _opened() as (sync, progress):
        sync.require_enabled()
        if sync.status(look=True).state is SyncState.NEEDS_PASSPHRASE:
            typed = secret("The passphrase that was set on the other device", _PASSPHRASE)
            return _finish(sync, sync.unlock(typed, progress), as_json)
        code = sync.change_passphrase(_new_passphrase(), progress)
        _show_code(code, sync.status(), _TELL_THE_OTHERS, as_json)


@sync_.command("recover")
@_folder
@options.as_json
def recover(folder: str, as_json: bool) -> None:
    """Join with the recovery code (or $HITHERTO_RECOVERY_CODE) and set a new passphrase."""
    with _opened() as (sync, progress):
        sync.require_joinable(folder)
        old_code = secret("Recovery code", CODE_VARIABLE)
        code = sync.recover(folder, old_code, _new_passphrase(), progress)
        _show_code(code, sync.status(), _TELL_THE_OTHERS, as_json)


@sync_.command("move")
@_folder
@options.as_json
def move(folder: str, as_json: bool) -> None:
    """Move sync to an empty folder, or follow it to where it is now."""
    with _opened() as (sync, progress):
        result = sync.move(folder, progress)
        _finish(sync, result, as_json)
    if not as_json:
        say(f"This device now syncs through {result.status.folder}. Each device must be told the new folder.")


@sync_.command("leave")
def leave() -> None:
    """Stop syncing this device. Its memories and the folder stay as they are."""
    with _opened() as (sync, _):
        sync.require_enabled()
        last = sync.leave()
    say("This device has left sync and keeps its memories.")
    if last.unsent:
        warn(f"{counted(last.unsent, 'change')} could not be sent first. Join again to send them.")
    _show_trouble(last)


@command("reset")
@options.yes
def reset(yes: bool) -> None:
    """Leave sync and wipe this device only. Your other devices keep their memories."""
    from hitherto_sync import Sync

    with Memories.open() as memories:
        sync = Sync(memories)
        if loss := sync.prepare_reset():
            warn(loss)
        confirm("Wipe all memories from this device?", yes)
        sync.leave()
        memories.reset()
    say("This device is empty.")


@contextmanager
def _opened() -> Iterator[tuple[Sync, Progress]]:
    from hitherto_sync import Sync

    with watched() as memories, progress_bar("Syncing") as progress:
        yield Sync(memories), progress


def _new_passphrase() -> str:
    from hitherto_sync import passphrase_strength

    if os.environ.get(_PASSPHRASE) or not sys.stdin.isatty():
        return secret("New passphrase", _PASSPHRASE)
    while True:
        typed = secret("New passphrase", _PASSPHRASE)
        if not (strength := passphrase_strength(typed)).acceptable:
            warn(f"That is too easy to guess. {strength.advice}")
        elif secret("The same again", _PASSPHRASE) != typed:
            warn("The two differ.")
        else:
            return typed


def _show_code(code: str, found: SyncStatus, then: str, as_json: bool) -> None:
    if as_json:
        return print_json({"recovery_code": code, "status": found})
    say(f"Sync folder: {found.folder}", found.summary, "")
    print_recovery_code(
        code,
        "Keep it away from this device and the folder. It opens your memories if you forget the passphrase,",
        "and is not shown again.",
        then,
    )
    _show_trouble(found)


def _finish(sync: Sync, result: Exchange, as_json: bool, index: bool = True) -> None:
    from hitherto_sync import SyncError, SyncState

    if result.status.state is not SyncState.OK:
        raise SyncError(result.status.summary, " ".join(_next_step(result.status)))
    if index:
        with progress_bar(INDEXING) as progress:
            result = sync.catch_up(result, progress)
    else:
        warn("Keyword search works now. The window, an assistant or `hitherto sync now` indexes by meaning.")
    if as_json:
        return print_json(result)
    say(f"Received {counted(result.received, 'change')}, sent {result.sent:,}. {result.status.summary}")
    _show_trouble(result.status)


def _next_step(found: SyncStatus) -> list[str]:
    from hitherto_sync import SyncState

    steps = {
        SyncState.OFF: "Start with `hitherto sync init FOLDER`, or `hitherto sync join FOLDER`.",
        SyncState.NEEDS_PASSPHRASE: "Run `hitherto sync passphrase`.",
        SyncState.MOVED: "Run `hitherto sync move FOLDER`.",
    }
    return [steps[found.state]] if found.state in steps else []


def _show_trouble(found: SyncStatus) -> None:
    warn(*found.warnings, *(problem.message for problem in found.problems))
