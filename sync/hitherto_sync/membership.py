"""What a device keeps about its sync: the folder and the unwrapped keys. It never leaves the store."""

import platform
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from hitherto.memories import Memories
from hitherto.stopping import stop_if_asked
from hitherto.store import snapshots
from hitherto.store.scrub import note_scrub_due, scrub_if_due
from hitherto_sync.errors import BusyError, SyncError
from hitherto_sync.folder import Folder
from hitherto_sync.keys import KeyFile, Keyring

_SETTING = "sync.membership"


@dataclass(frozen=True, slots=True)
class Membership:
    folder: Folder
    keyring: Keyring
    # The key file that retired our key. It is kept, so that deleting it from the folder unlocks nothing.
    successor: KeyFile | None = None
    key_published: bool = False

    @staticmethod
    def exists(memories: Memories) -> bool:
        return memories.settings.local(_SETTING, None) is not None

    @classmethod
    def load(cls, memories: Memories) -> Self | None:
        saved: dict[str, Any] | None = memories.settings.local(_SETTING, None)
        if saved is None:
            return None
        # A copy of the home must not take the original's unfinished files for its own, and sweep them up.
        place = _place(memories)
        writer = saved["writer"] if saved.get("place") == place else saved["writer"][:8] + place
        return cls(
            Folder(Path(saved["folder"]), Path(saved["mount"]) if saved["mount"] else None, writer),
            Keyring.from_json(saved["keyring"]),
            KeyFile.parse(bytes.fromhex(saved["successor"])) if saved["successor"] else None,
            saved["key_published"],
        )

    @classmethod
    def require(cls, memories: Memories) -> Self:
        membership = cls.load(memories)
        if membership is None:
            raise SyncError(
                "Sync is not set up on this device.",
                "Run `hitherto sync init FOLDER` on the first device, and `join` on the others.",
            )
        return membership

    def save(self, memories: Memories) -> Self:
        saved = {
            "folder": str(self.folder.path),
            "mount": str(self.folder.mount or ""),
            "writer": self.folder.writer,
            "place": _place(memories),
            "keyring": self.keyring.to_json(),
            "successor": self.successor.data.hex() if self.successor else "",
            "key_published": self.key_published,
        }
        memories.settings.set_local(_SETTING, saved)
        snapshots.copy_settings(memories.log.db)
        return self

    @staticmethod
    def drop(memories: Memories) -> None:
        """The keys go as erased text does: from the file's old pages too."""
        with memories.log.db.writing():
            memories.settings.set_local(_SETTING, None)
            note_scrub_due(memories.log.db)
        snapshots.copy_settings(memories.log.db)
        scrub_if_due(memories.log.db)


@contextmanager
def exclusive(memories: Memories, wait_seconds: float) -> Iterator[None]:
    """One process at a time works on the folder or changes the membership."""
    from filelock import FileLock, Timeout

    lock = FileLock(memories.home / "sync.lock", mode=0o600)
    try:
        lock.acquire(timeout=wait_seconds, cancel_check=stop_if_asked)
    except Timeout as error:
        raise BusyError("Another Hitherto process is still syncing.", "Try again in a moment.") from error
    try:
        yield
    finally:
        lock.release()


def _place(memories: Memories) -> str:
    return f"{zlib.crc32(ascii((platform.node(), memories.home)).encode()):08x}"
