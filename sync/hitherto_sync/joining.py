"""Finds a folder's key with a passphrase or recovery code, and checks where a folder may be."""

import os
from pathlib import Path

from hitherto.recovery_codes import parse_code
from hitherto_sync.errors import FolderError, PassphraseError, SyncError
from hitherto_sync.folder import Folder
from hitherto_sync.keys import KeyFile, Keyring
from hitherto_sync.reader import Reader
from hitherto_sync.status import EXPLANATIONS

SUBFOLDER = "Hitherto"
MAX_KEYS_TRIED = 8  # Each costs an Argon2 run.


def choose_folder(given: str | Path, home: Path, create: bool) -> Folder:
    """A folder that holds other things, such as all of Dropbox, gets a subfolder for sync."""
    path = _resolved(given, home)
    if create:
        _make(path)
    if not os.path.isdir(path):  # noqa: PTH112 (Path raises when a parent is unreadable)
        raise FolderError(f"There is no folder {path}.", "Check the path, and that its disk is connected.")
    listing = Folder(path).listing()
    if listing.has_other_files and not (listing.keys or listing.packs or listing.moved):
        if create:
            _make(path / SUBFOLDER)
        if (path / SUBFOLDER).is_dir():
            path /= SUBFOLDER
    return Folder.chosen(path)


def check_unused(given: str | Path, home: Path) -> None:
    """Whether sync can start there. Nothing is created."""
    path = _resolved(given, home)
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise FolderError(
            f"The folder {path} cannot be created: there is no folder {path.parent}.", "Check the path."
        )
    if os.path.isdir(path):  # noqa: PTH112
        folder = choose_folder(path, home, create=False)
        if (listing := folder.listing()).keys or listing.packs:
            raise SyncError(
                f"{folder.path} already holds Hitherto sync files.",
                "Run `hitherto sync join FOLDER` to join them, or choose an empty folder.",
            )


def _resolved(given: str | Path, home: Path) -> Path:
    if not str(given).strip() or "\0" in str(given):
        raise SyncError("No usable folder was given.", "Name a folder that your sync service copies.")
    path = Path(os.path.realpath(os.path.expanduser(given)))  # noqa: PTH111 (Path raises on an unknown ~user)
    _check_apart(path, home.resolve())
    return path


def _check_apart(path: Path, home: Path) -> None:
    def contains(outer: Path, inner: Path) -> bool:
        # Not by name: macOS and Windows ignore case.
        there = [place for place in (inner, *inner.parents) if os.path.exists(place)]  # noqa: PTH110
        return os.path.exists(outer) and any(map(outer.samefile, there))  # noqa: PTH110

    if contains(path, home):
        raise SyncError(
            f"{path} contains Hitherto's own store, which your sync service would expose and damage.",
            "Choose a folder that does not contain it.",
        )
    if contains(home, path):
        raise SyncError(
            f"{path} is inside Hitherto's own folder.", "Choose one that your sync service copies."
        )


def _make(path: Path) -> None:
    """Never its parents: a mistyped ~/Dropbox would become a folder that nothing copies."""
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise FolderError(
            f"The folder {path} cannot be created: {error.strerror}.",
            f"Check that {path.parent} exists and that you may write to it.",
        ) from error


def check_destination(folder: Folder, keyring: Keyring) -> bool:
    """Whether this device is the first to move there."""
    listing = folder.listing()
    files = Reader(folder).key_files(listing).values()
    if files and not any(map(keyring.is_related_to, files)):
        raise SyncError(
            f"{folder.path} holds sync files under another key.",
            "Choose an empty folder, or leave sync and join that one.",
        )
    return listing.moved or not (listing.keys or listing.packs)


def usable_keys(folder: Folder, remembered: KeyFile | None = None) -> tuple[set[KeyFile], str]:
    """The key files that a secret could open, and what is wrong with any others. There is at least one."""
    listing = folder.listing()
    if listing.moved and remembered is None:
        raise SyncError(
            f"Sync has moved away from {folder.path}.",
            "`hitherto sync status` on the device that moved it shows the new folder.",
        )
    reader = Reader(folder)
    files = {*reader.key_files(listing).values(), *([remembered] if remembered else [])}
    folder.download(reader.not_downloaded())
    unusable = "".join(
        f" The key file {name} {EXPLANATIONS[fault]}" for name, fault in list(reader.faults.items())[:3]
    )
    if not files:
        raise SyncError(
            f"{folder.path} holds no usable Hitherto key file.{unusable}",
            "Wait until your sync service has copied it. "
            "On the first device, run `hitherto sync init FOLDER`.",
        )
    return files, unusable


def open_key(folder: Folder, secret: str, remembered: KeyFile | None = None) -> Keyring:
    """The newest key that the passphrase or recovery code unwraps. Nothing is written."""
    files, unusable = usable_keys(folder, remembered)
    code = parse_code(secret)
    for file in sorted(files, key=lambda file: file.rank, reverse=True)[:MAX_KEYS_TRIED]:
        keyring = (code and file.open_with_code(code)) or file.open_with_passphrase(secret)
        if keyring is None:
            continue
        if any(map(keyring.is_superseded_by, files)):
            raise PassphraseError("That was replaced when the passphrase was changed.", "Enter the new one.")
        return keyring
    raise PassphraseError(
        f"That {'passphrase' if code is None else 'recovery code'} does not open {folder.path}.{unusable}",
        "Check it and try again. If it was changed a moment ago, wait for the folder to catch up.",
    )
