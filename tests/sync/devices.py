"""What the sync tests share."""

import time
from pathlib import Path

from hitherto import Memories
from hitherto.model import PERSON, Memory
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.times import now
from hitherto_sync import Sync, packs
from hitherto_sync.engine import Manner, Round
from hitherto_sync.membership import Membership

PASSPHRASE = "plum kite harbour violin"
ANOTHER = "otter lantern quince saddle"


class Laptop:
    def __init__(self, home):
        self.memories = Memories.open(home)
        self.sync = Sync(self.memories)
        self.minutes = 0

    def write(self, *texts):
        """Straight into the log, which needs no model. Returns the last id."""
        draft = Draft(self.memories.log, PERSON)
        for text in texts:
            draft.add(memory := Memory(new_id(), text, now(), now()))
        draft.commit()
        return memory.id

    def texts(self):
        return sorted(memory.text for memory in self.memories.current())

    def background_round(self, minutes_later=0):
        self.minutes += minutes_later
        Round(self.memories, Manner(clock=lambda: time.time() + 60 * self.minutes, reluctance=1)).run()
        return self.sync.status()

    def keys(self):
        return Membership.require(self.memories).keyring.keys

    def faults(self):
        return sorted(problem.fault for problem in self.sync.status().problems)


def bytes_under(folder: Path):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def snapshot(folder):
    return {path.name: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.iterdir()}


def decrypted(folder, keys):
    return str([packs.unseal(keys, path.read_bytes()).changes for path in folder.glob("*.hpack")])


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
