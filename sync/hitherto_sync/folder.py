"""The sync folder: untrusted, slow, and sometimes not there."""

import os
import re
import secrets
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from hitherto import disk
from hitherto_sync import crypto
from hitherto_sync.errors import BadFileError, Fault, FolderError

PACK = ".hpack"
KEY = ".hkey"
MOVED_NOTE = "hitherto-moved.txt"

_MOVED_TEXT = (
    b"Hitherto sync has moved to another folder. On each device, run: hitherto sync move NEW_FOLDER\n"
)
_ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")
_TEMPORARY = re.compile(r"~hitherto-\w+-.*\.tmp")  # Dropbox, OneDrive and iCloud skip such names.
_UNDECODABLE = re.compile("[\ud800-\udfff]")
_IN_TRANSIT = (".tmp", ".part", ".partial", ".!sync")
_ABANDONED_SECONDS = 3600
_MACOS_DATALESS = 0x4000_0000
_WINDOWS_ONLINE_ONLY = 0x1000 | 0x4_0000 | 0x40_0000  # Offline, recall on open, recall on data access.

_downloading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    size: int
    modified_ns: int
    placeholder: bool = False  # Listed, but its bytes are still in the cloud.


@dataclass(slots=True)
class Listing:
    packs: dict[str, Entry] = field(default_factory=dict)
    keys: dict[str, Entry] = field(default_factory=dict)
    temporary: list[Entry] = field(default_factory=list)
    moved: bool = False
    has_other_files: bool = False


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    mount: Path | None = None  # Where its disk was mounted when it was chosen.
    writer: str = "0"  # Marks this device's temporary files.

    @classmethod
    def chosen(cls, path: Path) -> Self:
        mount = next((place for place in (path, *path.parents) if os.path.ismount(place)), None)
        return cls(path, mount, secrets.token_hex(4))

    def listing(self) -> Listing:
        listing = Listing()
        with self._explained("read"), os.scandir(self.path) as found:
            for item in found:
                with suppress(FileNotFoundError):
                    _sort_into(listing, item)
        # An unmounted disk can leave an empty directory behind, which must not pass for an emptied folder.
        if not (listing.keys or listing.packs) and self.mount and not os.path.ismount(self.mount):
            raise self._away()
        return listing

    def read(self, entry: Entry, limit: int) -> bytes:
        """Raises FileNotFoundError if the file has gone since it was listed."""
        if entry.size > limit:
            raise BadFileError(Fault.OVERSIZE)
        if entry.placeholder:
            raise BadFileError(Fault.NOT_DOWNLOADED)
        try:
            with (self.path / entry.name).open("rb") as file:
                return file.read(entry.size + 1)
        except FileNotFoundError:
            raise
        except OSError as error:
            raise BadFileError(Fault.UNREADABLE) from error

    def write(self, name: str, data: bytes) -> Entry:
        """The file appears whole or not at all, and has been read back when this returns."""
        temporary, final = self.path / f"~hitherto-{self.writer}-{secrets.token_hex(8)}.tmp", self.path / name
        with self._explained("written"):
            try:
                with temporary.open("xb") as file:
                    file.write(data)
                    file.flush()
                    disk.flush(file.fileno())
                if temporary.read_bytes() != data:
                    raise FolderError(f"The disk with {self.path} altered a file.", "Check that disk.")
                written = temporary.stat()
                disk.replace(temporary, final)
            finally:
                disk.remove(temporary)
        disk.flush_names(self.path)  # Or a power cut could keep a later deletion and lose this file.
        return Entry(name, written.st_size, written.st_mtime_ns)

    def delete(self, *names: str) -> None:
        """Each is tried, even if another fails."""
        with self._explained("cleaned up"), ExitStack() as deletions:
            for name in names:
                deletions.callback(disk.remove, self.path / name)
                deletions.callback(disk.remove, self.path / f".{name}.icloud")

    def publish(self, data: bytes, suffix: str) -> Entry:
        return self.write(crypto.digest(data) + suffix, data)

    def leave_moved_note(self) -> None:
        self.write(MOVED_NOTE, _MOVED_TEXT)

    def sweep(self, listing: Listing) -> None:
        """A killed writer leaves a temporary file, which may hold text that is erased later."""
        for entry in listing.temporary:
            age = time.time() - entry.modified_ns / 1e9
            if entry.name.startswith(f"~hitherto-{self.writer}-") or age > _ABANDONED_SECONDS:
                self.delete(entry.name)

    def download(self, names: tuple[str, ...]) -> None:
        """Reading a placeholder makes the cloud client fetch it, and can hang: so nobody waits for it."""

        def touch_each() -> None:
            try:
                for name in names:
                    with suppress(OSError), (self.path / name).open("rb") as file:
                        while file.read(1 << 20):
                            pass
            finally:
                _downloading.release()

        if names and _downloading.acquire(blocking=False):
            threading.Thread(target=touch_each, name="hitherto-download", daemon=True).start()

    def _away(self) -> FolderError:
        return FolderError(
            f"The sync folder {self.path} is not there.",
            "Connect its disk or start its cloud client. If it has moved, run `hitherto sync move FOLDER`.",
        )

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, NotADirectoryError) as error:
            raise self._away() from error
        except OSError as error:
            raise FolderError(
                f"The sync folder {self.path} cannot be {verb}: {error.strerror}.",
                "Check its free space and permissions. Your memories are safe on this device.",
            ) from error


def is_placeholder(info: os.stat_result) -> bool:
    return bool(
        getattr(info, "st_flags", 0) & _MACOS_DATALESS
        or getattr(info, "st_file_attributes", 0) & _WINDOWS_ONLINE_ONLY
    )


def _sort_into(listing: Listing, item: os.DirEntry[str]) -> None:
    """Names are matched loosely, because each provider renames conflict copies in its own way."""
    stub = _ICLOUD_STUB.fullmatch(item.name)
    name = stub[1] if stub else item.name
    if name.startswith(".") or name == "desktop.ini":
        return
    info = item.stat(follow_symlinks=False)
    entry = Entry(name, info.st_size, info.st_mtime_ns, bool(stub) or is_placeholder(info))
    if not stat.S_ISREG(info.st_mode) or _UNDECODABLE.search(name):
        listing.has_other_files = True
    elif _TEMPORARY.fullmatch(name):
        listing.temporary.append(entry)
    elif name.endswith(_IN_TRANSIT):
        return
    elif name == MOVED_NOTE:
        listing.moved = True
    elif PACK in name or KEY in name:
        files = listing.packs if PACK in name else listing.keys
        if not (stub and name in files):
            files[name] = entry
    else:
        listing.has_other_files = True
