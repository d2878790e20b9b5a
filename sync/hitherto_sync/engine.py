"""One round of sync: take in what is new in the folder, then put in what the folder lacks.

Nothing is deleted from the folder until a file that holds all of its changes has been written and read back.
"""

import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from hitherto.collector import collector_paused
from hitherto.memories import Memories
from hitherto.model import Progress, no_progress
from hitherto.store.changes import Change
from hitherto.store.sync_state import Pack
from hitherto_sync import crypto, packs
from hitherto_sync.compaction import worth_merging
from hitherto_sync.errors import BadFileError, Fault, FolderError
from hitherto_sync.folder import KEY, PACK, Entry, Listing
from hitherto_sync.intake import apply_changes
from hitherto_sync.keys import KeyFile
from hitherto_sync.membership import Membership
from hitherto_sync.reader import Reader
from hitherto_sync.status import Report

# A deletion may arrive before the file that replaces it, and the erasing device is rewriting already.
REPUBLISH_AFTER_SECONDS = 300
REWRITE_AFTER_SECONDS = 120


@dataclass(slots=True)
class Manner:
    """How a round behaves. One `Manner` serves all the rounds of a loop."""

    patient: bool = True  # Give other devices and the provider time, instead of repairing at once.
    verify: bool = False  # Hash the packs that were read before, to find silent damage.
    reading_seconds: float = math.inf  # After this long, unread packs are left for a later round.
    accept_earlier: bool = False
    clock: Callable[[], float] = time.time
    reluctance: float = field(default_factory=lambda: random.uniform(1, 2))
    known_bad: dict[Entry, Fault] = field(default_factory=dict)


class Round:
    """The caller holds `exclusive`."""

    def __init__(self, memories: Memories, manner: Manner, progress: Progress = no_progress) -> None:
        self._memories, self._manner, self._progress = memories, manner, progress
        self._state = memories.sync_state
        self._member = Membership.require(memories)
        self._folder = self._member.folder
        self._reader = Reader(self._folder, manner.known_bad)
        self._now = manner.clock()
        self._report = self._saved_report = Report.load(memories)
        self._obsolete: list[str] = []  # Files under an earlier key that hold nothing that we lack.
        self.received = self.sent = 0

    def run(self) -> None:
        self._reporting(self._exchange)

    def look(self) -> None:
        """Only find out whether the folder is there, our key still counts and packs are waiting."""
        self._reporting(self._count_unread)

    def _count_unread(self) -> None:
        listing, _ = self._survey()
        seen = {pack.name for pack in self._state.packs()} | self._report.faults.keys()
        self._report = replace(self._report, unread=len(listing.packs.keys() - seen))

    def _reporting(self, work: Callable[[], object]) -> None:
        try:
            work()
        except FolderError as error:
            self._report = replace(self._report, trouble=str(error))
            raise
        finally:
            if self._report != self._saved_report:
                self._report.save(self._memories)

    def _exchange(self) -> None:
        listing, key_files = self._survey()
        if self._member.successor:
            return
        self._receive(listing)
        self._report = replace(self._report, faults=self._reader.faults)
        self._folder.download(self._reader.not_downloaded())
        if listing.moved:
            return
        self._publish_key(listing, key_files)
        self._state.note_erasures(self._now)
        self._publish()
        self._replace([pack for pack in self._present() if self._must_rewrite(pack)])
        self._replace(worth_merging(self._present(), self._memories.log.last_seq(), self._manner.reluctance))
        self._delete_replaced()
        self._folder.sweep(listing)

    def _survey(self) -> tuple[Listing, list[KeyFile]]:
        listing = self._folder.listing()
        self._report = replace(self._report, trouble="", moved=listing.moved)
        keyring = self._member.keyring
        key_files = self._reader.key_files(listing)
        self._await_key_files()
        earlier_ids = {crypto.key_id(key) for key in keyring.earlier}
        for name, file in key_files.items():
            successor = self._member.successor
            if keyring.is_superseded_by(file):
                if successor is None or file.rank > successor.rank:
                    self._member = replace(self._member, successor=file).save(self._memories)
            elif file.key_id in earlier_ids:
                self._obsolete.append(name)
            elif file.key_id != keyring.file.key_id:
                self._reader.faults[name] = Fault.UNKNOWN_KEY
        return listing, list(key_files.values())

    def _await_key_files(self) -> None:
        """One that is still in the cloud may retire our key, so nothing is sent or obeyed meanwhile."""
        own = crypto.digest(self._member.keyring.file.data)
        for name in self._reader.not_downloaded():
            if own not in name:
                self._folder.download((name,))
                raise FolderError(
                    f"The key file {name} is still in the cloud.", "Set the folder to stay on this device."
                )
            del self._reader.faults[name]

    def _receive(self, listing: Listing) -> None:
        known = {pack.name: pack for pack in self._state.packs()}
        intact = {name for name, pack in known.items() if self._is_intact(pack, listing.packs.get(name))}
        new = [entry for name, entry in sorted(listing.packs.items()) if name not in intact]
        done, total = 0, sum(entry.size for entry in new)
        deadline = time.monotonic() + self._manner.reading_seconds
        unread = 0
        for entry in new:
            if time.monotonic() > deadline:
                unread += 1
                continue
            self._progress(done, total)
            with collector_paused():
                if self._reader.read(entry, packs.MAX_FILE_BYTES, partial(self._take_in, entry)):
                    known.pop(entry.name, None)
            done += entry.size
        self._report = replace(self._report, unread=unread)
        if new:
            self._progress(total, total)
        for name, pack in known.items():
            if name in intact:
                if pack.missing_since is not None:
                    self._state.update(replace(pack, missing_since=None))
            elif self._is_due(pack.missing_since, REPUBLISH_AFTER_SECONDS):
                self._state.forget([pack])
            elif pack.missing_since is None:
                self._state.update(replace(pack, missing_since=self._now))

    def _is_intact(self, pack: Pack, entry: Entry | None) -> bool:
        if entry is None:
            return False
        unchanged = (entry.size, entry.modified_ns) == (pack.size, pack.modified_ns)
        if entry.placeholder or (unchanged and not self._manner.verify):
            return True
        digest = self._reader.read(entry, packs.MAX_FILE_BYTES, crypto.digest)
        if digest == pack.digest and not unchanged:
            self._state.update(replace(pack, size=entry.size, modified_ns=entry.modified_ns))
        return digest == pack.digest

    def _take_in(self, entry: Entry, data: bytes) -> bool:
        keyring = self._member.keyring
        contents = packs.unseal(keyring.keys, data)
        current = contents.key_id == keyring.file.key_id
        if current or self._manner.accept_earlier:
            self.received += apply_changes(self._memories.log, contents.changes)
        if current:
            self._record(entry, data, contents.changes, contents.json_bytes)
        elif self._state.has_all([change["id"] for change in contents.changes]):
            self._obsolete.append(entry.name)
        else:
            # It may be from a lost laptop, or the only copy of something: neither obeyed nor deleted.
            raise BadFileError(Fault.EARLIER_KEY)
        return current

    def _publish_key(self, listing: Listing, key_files: list[KeyFile]) -> None:
        own = self._member.keyring.file
        name = crypto.digest(own.data) + KEY
        evicted = name in listing.keys and listing.keys[name].placeholder
        since = self._report.key_missing_since
        if evicted or own in key_files:
            since = None
        elif not self._member.key_published or self._is_due(since, REPUBLISH_AFTER_SECONDS):
            self._folder.publish(own.data, KEY)
            self._reader.faults.pop(name, None)
            since = None
        elif since is None:
            since = self._now
        self._report = replace(self._report, key_missing_since=since)
        if not self._member.key_published:
            self._member = replace(self._member, key_published=True).save(self._memories)

    def _publish(self) -> None:
        through = self._memories.log.last_seq()
        seqs = self._state.unpublished(through)
        self._write(self._state.changes(seqs), len(seqs))
        self._state.mark_published(through)
        self.sent += len(seqs)

    def _replace(self, old: Sequence[Pack]) -> None:
        """The log holds every change, already stripped of what was erased, so the old files are not read."""
        if not old:
            return
        seqs = self._state.held_by(old)
        self._write(self._state.changes(seqs), len(seqs))
        self._state.mark_replaced(old)

    def _delete_replaced(self) -> None:
        """Apart from writing, so that a file that resists deletion is not replaced again in every round."""
        replaced = [pack for pack in self._state.packs() if pack.replaced]
        self._folder.delete(*self._obsolete, *(pack.name for pack in replaced))
        if replaced:
            self._state.forget(replaced)

    def _write(self, changes: Iterable[Change], total: int) -> None:
        done = 0
        for group, lines in packs.batches(changes):
            self._progress(done, total)
            data = packs.seal(self._member.keyring.key, lines)
            self._record(self._folder.publish(data, PACK), data, group, len(lines))
            done += len(group)
        if total:
            self._progress(total, total)

    def _record(self, entry: Entry, data: bytes, changes: list[Change], json_bytes: int) -> None:
        pack = Pack(entry.name, entry.size, entry.modified_ns, crypto.digest(data), json_bytes, len(changes))
        self._state.record(pack, changes, self._now)
        self._report = replace(self._report, last_exchange=self._now)

    def _present(self) -> list[Pack]:
        return [pack for pack in self._state.packs() if pack.missing_since is None and not pack.replaced]

    def _must_rewrite(self, pack: Pack) -> bool:
        if pack.erased_since is None:
            return False
        return pack.erased_here or self._is_due(pack.erased_since, REWRITE_AFTER_SECONDS)

    def _is_due(self, since: float | None, seconds: float) -> bool:
        if not self._manner.patient:
            return True
        # A clock that was set back must not make the wait endless.
        return since is not None and abs(self._now - since) >= seconds * self._manner.reluctance
