"""Reads the folder's files, and keeps note of those that it cannot use."""

import re
from collections.abc import Callable
from typing import TypeVar

from hitherto_sync import crypto, keys
from hitherto_sync.errors import BadFileError, Fault
from hitherto_sync.folder import Entry, Folder, Listing
from hitherto_sync.keys import KeyFile

T = TypeVar("T")

_DIGEST = re.compile(r"[0-9a-f]{32}")
_PASSING = (Fault.NOT_DOWNLOADED, Fault.UNREADABLE)


class Reader:
    def __init__(self, folder: Folder, known_bad: dict[Entry, Fault] | None = None) -> None:
        """`known_bad` spares reading a file again that has not changed since it failed."""
        self._folder = folder
        self._known_bad = {} if known_bad is None else known_bad
        self.faults: dict[str, Fault] = {}

    def read(self, entry: Entry, limit: int, use: Callable[[bytes], T]) -> T | None:
        """None if the file is gone or bad. `use` says that it is bad by raising BadFileError."""
        if entry in self._known_bad:
            self.faults[entry.name] = self._known_bad[entry]
            return None
        data = None
        try:
            data = self._folder.read(entry, limit)
            return use(data)
        except FileNotFoundError:
            return None
        except BadFileError as error:
            # A flipped bit in the header would otherwise pass for another key or a newer format.
            named = _DIGEST.search(entry.name)
            altered = data is not None and named is not None and named[0] != crypto.digest(data)
            self.faults[entry.name] = fault = Fault.DAMAGED if altered else error.fault
            if fault not in _PASSING:
                self._known_bad[entry] = fault
            return None

    def key_files(self, listing: Listing) -> dict[str, KeyFile]:
        found = {
            name: self.read(entry, keys.MAX_FILE_BYTES, KeyFile.parse) for name, entry in listing.keys.items()
        }
        return {name: file for name, file in found.items() if file is not None}

    def not_downloaded(self) -> tuple[str, ...]:
        return tuple(name for name, fault in self.faults.items() if fault is Fault.NOT_DOWNLOADED)
