"""`Sync`: the one door to sync for the window and the commands."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hitherto.errors import HithertoError
from hitherto.memories import Memories
from hitherto.model import Progress, no_progress
from hitherto.read.phrases import counted
from hitherto.recovery_codes import CODE_BYTES, format_code, parse_code
from hitherto.stopping import POLL_SECONDS, stop_if_asked
from hitherto_sync import crypto, keys
from hitherto_sync.engine import Manner, Round
from hitherto_sync.errors import BusyError, Fault, FolderError, PassphraseError, SyncError
from hitherto_sync.folder import KEY, MOVED_NOTE, Folder
from hitherto_sync.joining import check_destination, check_unused, choose_folder, open_key, usable_keys
from hitherto_sync.membership import Membership, exclusive
from hitherto_sync.passphrase import require_strong
from hitherto_sync.status import Report, SyncState, SyncStatus, announce_device, read_status

_WAIT_SECONDS = 120
_FLUSH_WAIT_SECONDS = 5
_STALLED_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Exchange:
    """How many changes came and went, and where that leaves sync."""

    received: int
    sent: int
    status: SyncStatus


class Sync:
    """All but `status` and `enabled` touch the folder and can be slow: keep them off a window's thread."""

    def __init__(self, memories: Memories) -> None:
        self._memories = memories

    @property
    def enabled(self) -> bool:
        return Membership.exists(self._memories)

    def require_enabled(self) -> None:
        Membership.require(self._memories)

    def require_disabled(self) -> None:
        if member := Membership.load(self._memories):
            raise SyncError(
                f"This device already syncs through {member.folder.path}.",
                "Run `hitherto sync move FOLDER` to change the folder, or `hitherto sync leave` first.",
            )

    def require_startable(self, folder: str | Path) -> None:
        """What `init` would refuse whatever the passphrase, so that nobody types one in vain."""
        self.require_disabled()
        check_unused(folder, self._memories.home)

    def require_joinable(self, folder: str | Path) -> None:
        """The same for `join` and `recover`."""
        chosen, member = self._to_join(folder)
        usable_keys(chosen, member.successor if member else None)

    def status(self, look: bool = False) -> SyncStatus:
        """As of the last round. With `look`, first check on the folder and the key."""
        if look and self.enabled:
            with suppress(FolderError, BusyError), exclusive(self._memories, 1):
                Round(self._memories, Manner()).look()
        return read_status(self._memories)

    def init(self, folder: str | Path, passphrase: str, progress: Progress = no_progress) -> str:
        """Start sync in a folder that has none. Returns the recovery code, which is stored nowhere."""
        with exclusive(self._memories, _WAIT_SECONDS):
            self.require_startable(folder)
            require_strong(passphrase)
            chosen = choose_folder(folder, self._memories.home, create=True)
            chosen.delete(MOVED_NOTE)
            return self._start_new_key(chosen, passphrase, None, progress)

    def join(self, folder: str | Path, passphrase: str, progress: Progress = no_progress) -> Exchange:
        """Unite this device's memories with a folder's. They are found by keyword when this returns."""
        with exclusive(self._memories, _WAIT_SECONDS):
            chosen, member = self._to_join(folder)
            return self._enter(chosen, passphrase, member, progress)

    def unlock(self, passphrase: str, progress: Progress = no_progress) -> Exchange:
        """Go on with the passphrase that another device has set."""
        with exclusive(self._memories, _WAIT_SECONDS):
            member = Membership.require(self._memories)
            return self._enter(member.folder, passphrase, member, progress)

    def exchange(self, progress: Progress = no_progress, accept_earlier: bool = False) -> Exchange:
        """Check every file, receive, send and repair. `accept_earlier` obeys packs under an earlier key."""
        with exclusive(self._memories, _WAIT_SECONDS):
            return self._round(progress, accept_earlier)

    def now(self, progress: Progress = no_progress) -> Exchange:
        return self.catch_up(self.exchange(progress), progress)

    def catch_up(self, first: Exchange, progress: Progress = no_progress) -> Exchange:
        """After an exchange, embed and judge what arrived, and send the verdicts."""
        self._memories.catch_up(progress)
        if first.status.state is not SyncState.OK or not self.status().unsent:
            return first
        second = self.exchange(progress)
        return Exchange(first.received + second.received, first.sent + second.sent, second.status)

    def flush(self, reading_seconds: float = math.inf) -> SyncStatus:
        """Send what was just written or erased, if possible. What fails shows in the status."""
        status = self.status()
        if status.unsent or status.erase_incomplete:
            self._try_round(Manner(reading_seconds=reading_seconds))
            return self.status()
        return status

    def prepare_reset(self) -> str | None:
        """See that the folder holds all that this device does. Says what a reset would lose, if anything."""
        if not self.enabled:
            return "Sync is off, so no other device has these memories."
        self._try_round(Manner(patient=False, verify=True))
        status = self.status()
        if status.unsent:
            return f"{counted(status.unsent, 'change')} could not be sent and will be lost."
        if status.state is not SyncState.OK:
            return "The sync folder could not be checked. What no other device has received will be lost."
        return None

    def change_passphrase(self, passphrase: str, progress: Progress = no_progress) -> str:
        """Re-encrypt the folder under a new key. Returns the new recovery code."""
        require_strong(passphrase)
        with exclusive(self._memories, _WAIT_SECONDS):
            status = self._round(progress).status
            if status.state is not SyncState.OK:
                raise SyncError(status.summary, "The passphrase can be changed after that.")
            _require_all_read(status)
            member = Membership.require(self._memories)
            return self._start_new_key(member.folder, passphrase, member.keyring, progress)

    def recover(
        self, folder: str | Path, code: str, passphrase: str, progress: Progress = no_progress
    ) -> str:
        """Join with the recovery code and set a new passphrase. Returns the new recovery code."""
        if parse_code(code) is None:
            raise PassphraseError(
                "That is not a recovery code.", "It has eight groups of four letters or digits."
            )
        require_strong(passphrase)
        self.join(folder, code, progress)
        return self.change_passphrase(passphrase, progress)

    def move(self, folder: str | Path, progress: Progress = no_progress) -> Exchange:
        """Take sync to an empty folder, or follow it to one that holds it already."""
        with exclusive(self._memories, _WAIT_SECONDS):
            member = Membership.require(self._memories)
            chosen = choose_folder(folder, self._memories.home, create=True)
            leading = check_destination(chosen, member.keyring)
            left_behind: list[str] | None = None
            with suppress(FolderError):  # The old folder may be gone for good.
                left_behind = self._finish_old_folder(leading, progress)
            member = Membership.require(self._memories)
            chosen.delete(MOVED_NOTE)
            self._adopt(replace(member, folder=chosen, key_published=False))
            result = self._round(progress)
            if (
                left_behind is not None
                and chosen.path != member.folder.path
                and result.status.state is SyncState.OK
            ):
                member.folder.leave_moved_note()
                member.folder.delete(*left_behind)
            return result

    def leave(self) -> SyncStatus:
        """Send what is left, then forget the folder and its keys. Returns the status just before that."""
        status = self.flush()
        if status.state is SyncState.OFF:
            return status
        with exclusive(self._memories, _WAIT_SECONDS):
            Membership.drop(self._memories)
            self._forget_folder()
        return status

    def _to_join(self, folder: str | Path) -> tuple[Folder, Membership | None]:
        chosen = choose_folder(folder, self._memories.home, create=False)
        member = Membership.load(self._memories)
        if member and member.folder.path != chosen.path:
            self.require_disabled()
        return chosen, member

    def _finish_old_folder(self, leading: bool, progress: Progress) -> list[str] | None:
        """Before a move, read it for the last time. Returns its packs if it is given up."""
        status = self._round(progress).status
        if leading and status.state is SyncState.MOVED:
            raise SyncError(
                "Another device has moved sync, and that folder does not hold it.",
                f"Check the path, or wait for the files. To stay instead, delete {MOVED_NOTE}.",
            )
        if leading and status.state is SyncState.NEEDS_PASSPHRASE:
            raise SyncError(status.summary, "Sync can be moved after that.")
        if not leading and status.state is not SyncState.MOVED:
            return None  # The two may be views of one cloud folder, where deleting would empty both.
        _require_all_read(status)
        return [pack.name for pack in self._memories.sync_state.packs()]

    def _try_round(self, manner: Manner) -> None:
        def run(progress: Progress) -> None:
            with suppress(HithertoError), exclusive(self._memories, _FLUSH_WAIT_SECONDS):
                Round(self._memories, manner, progress).run()

        _run_until_stalled(run)

    def _round(self, progress: Progress, accept_earlier: bool = False) -> Exchange:
        round_ = Round(
            self._memories, Manner(patient=False, verify=True, accept_earlier=accept_earlier), progress
        )
        round_.run()
        return Exchange(round_.received, round_.sent, self.status())

    def _enter(self, folder: Folder, secret: str, member: Membership | None, progress: Progress) -> Exchange:
        keyring = open_key(folder, secret, member.successor if member else None)
        if member and member.keyring.is_superseded_by(keyring.file):
            keyring = keyring.taking_over_from(member.keyring)
        elif member and keyring.key in member.keyring.earlier:
            raise PassphraseError("That was replaced when the passphrase was changed.", "Enter the new one.")
        if member is None or keyring.key != member.keyring.key:
            self._adopt(Membership(folder, keyring))
        return self._round(progress)

    def _start_new_key(
        self, folder: Folder, passphrase: str, previous: keys.Keyring | None, progress: Progress
    ) -> str:
        code = crypto.random_bytes(CODE_BYTES)
        keyring = keys.create(passphrase, code, previous)
        folder.publish(keyring.file.data, KEY)
        self._adopt(Membership(folder, keyring, key_published=True))
        # The key is in force now, so its code must reach the person. Later rounds finish the rest.
        with suppress(HithertoError):
            self._round(progress)
        return format_code(code)

    def _adopt(self, member: Membership) -> None:
        # In this order a crash costs only a second reading of the folder.
        self._forget_folder()
        member.save(self._memories)
        announce_device(self._memories)

    def _forget_folder(self) -> None:
        self._memories.sync_state.clear()
        Report().save(self._memories)


def _require_all_read(status: SyncStatus) -> None:
    for problem in status.problems:
        if problem.fault in (Fault.NOT_DOWNLOADED, Fault.UNREADABLE, Fault.NEWER_FORMAT):
            raise SyncError(problem.message, "Then try again, so that nothing in it is left behind.")


def _run_until_stalled(work: Callable[[Progress], None]) -> None:
    """A dead network disk must not hang every command that writes a memory."""
    moved_on = threading.Event()
    thread = threading.Thread(target=work, args=(lambda done, total: moved_on.set(),), daemon=True)
    thread.start()
    stalled_at = time.monotonic() + _STALLED_SECONDS
    while thread.is_alive() and time.monotonic() < stalled_at:
        stop_if_asked()
        thread.join(POLL_SECONDS)
        if moved_on.is_set():
            moved_on.clear()
            stalled_at = time.monotonic() + _STALLED_SECONDS
