"""Three to five devices on real stores and the real engine, under every mishap at once.

python -m benchmarks.sync_simulation --seeds 1000
"""

import argparse
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from benchmarks.sync_transport import Transport, files_in
from hitherto.errors import CancelledError
from hitherto.memories import Memories
from hitherto.model import PERSON, Memory, Relation
from hitherto.store.draft import Draft
from hitherto.store.fold import fold_memory
from hitherto_sync import FolderError, PassphraseError, Sync, SyncError, SyncState, keys, packs
from hitherto_sync.engine import Manner, Round
from hitherto_sync.errors import BadFileError
from hitherto_sync.folder import Folder
from hitherto_sync.membership import Membership

STEPS = 70
_YEAR = timedelta(days=365)


@dataclass
class Laptop:
    memories: Memories
    folder: Path
    skew: timedelta = timedelta()
    manner: Manner = field(default_factory=Manner)
    backup: Path | None = None
    seen_erased: set[str] = field(default_factory=set)

    @property
    def sync(self) -> Sync:
        return Sync(self.memories)

    def log(self) -> dict[str, object]:
        return {change["id"]: change for _, change in self.memories.log.read()}


class World:
    def __init__(self, seed: int, root: Path, events: Counter[str]) -> None:
        self.chance, self.root, self.events = random.Random(seed), root, events
        self.transport = Transport(self.chance)
        self.time, self.skew = datetime(2027, 1, 1, tzinfo=UTC), timedelta()
        self.laptops: list[Laptop] = []
        self.passphrases = ["plum kite harbour violin"]
        self.keys: set[bytes] = set()
        self.texts: dict[str, list[str]] = {}  # Every wording that each memory has had.
        self.acknowledged: dict[str, str] = {}  # A change's id, and its text if it has one.
        self.erased: set[str] = set()

    def now(self) -> datetime:
        return self.time + self.skew

    def run(self) -> None:
        first = self.new_laptop()
        first.sync.init(first.folder, self.passphrases[0])
        self.transport.upload(first.folder)
        for _ in range(self.chance.randint(2, 3)):
            self.join()
        weights = {
            self.add: 16,
            self.edit: 5,
            self.link: 4,
            self.erase: 4,
            self.round: 30,
            self.deliver: 22,
            self.sync_now: 4,
            self.interrupted: 3,
            self.vandalise: 5,
            self.unmount: 2,
            self.set_clock: 2,
            self.change_passphrase: 2,
            self.unlock: 6,
            self.clone: 1,
            self.back_up: 3,
            self.restore: 2,
        }
        for step in self.chance.choices(list(weights), list(weights.values()), k=STEPS):
            laptop = self.chance.choice(self.laptops)
            self.time += timedelta(seconds=self.chance.choice([1, 20, 400]))
            self.skew = laptop.skew
            with suppress(FolderError):
                step(laptop)
                self.events[step.__name__] += 1
            self.transport.upload(laptop.folder)
            self.check_nothing_returned(laptop)
        self.settle()
        self.check()

    def new_laptop(self, copy_of: Laptop | None = None) -> Laptop:
        home, folder = (self.root / f"{name}{len(self.laptops)}" for name in ("home", "folder"))
        self.transport.attach(folder)
        if copy_of:
            self.copy_home(copy_of, home)
        laptop = Laptop(Memories.open(home), folder, manner=Manner(clock=lambda: self.now().timestamp()))
        if member := Membership.load(laptop.memories):
            # On another machine the same path is that machine's own copy of the folder.
            replace(member, folder=Folder(folder, writer=member.folder.writer)).save(laptop.memories)
        self.laptops.append(laptop)
        return laptop

    def join(self) -> None:
        laptop = self.new_laptop()
        self.transport.deliver_all()
        if len(self.laptops) % 2:
            self.add(laptop)
        self.enter_passphrase(laptop)
        assert laptop.sync.enabled, "a new device could not join"
        self.transport.upload(laptop.folder)

    @contextmanager
    def writing(self, laptop: Laptop) -> Iterator[Draft]:
        before, draft = laptop.memories.log.last_seq(), Draft(laptop.memories.log, PERSON)
        yield draft
        draft.commit()
        for _, change in laptop.memories.log.read(before):
            self.acknowledged[change["id"]] = change["body"].get("text", "")

    def wording(self, memory_id: str) -> Memory:
        text = f"fact{self.chance.getrandbits(64):016x}"
        self.texts.setdefault(memory_id, []).append(text)
        return Memory(memory_id, text, self.time, self.time)

    def some_memories(self, laptop: Laptop, count: int) -> list[str]:
        ids = sorted(memory.id for memory in laptop.memories.current())
        return self.chance.sample(ids, count) if len(ids) >= count else []

    def add(self, laptop: Laptop) -> None:
        with self.writing(laptop) as draft:
            draft.add(self.wording(f"{self.chance.getrandbits(64):016x}"))

    def edit(self, laptop: Laptop) -> None:
        for memory_id in self.some_memories(laptop, 1):
            folded = fold_memory(laptop.memories.log.of_owners([memory_id])[memory_id])
            assert folded
            with self.writing(laptop) as draft:
                draft.edit(self.wording(memory_id), [head["id"] for head in folded.heads])

    def link(self, laptop: Laptop) -> None:
        if pair := self.some_memories(laptop, 2):
            with self.writing(laptop) as draft:
                draft.link(pair[0], pair[1], Relation.REPLACES, "told")

    def erase(self, laptop: Laptop) -> None:
        with self.writing(laptop):
            self.erased.update(memory.id for memory in laptop.memories.erase(self.some_memories(laptop, 1)))
        laptop.sync.flush()

    def round(self, laptop: Laptop) -> None:
        laptop.manner.known_bad.clear()
        Round(laptop.memories, laptop.manner).run()

    def sync_now(self, laptop: Laptop) -> None:
        laptop.sync.exchange()

    def interrupted(self, laptop: Laptop) -> None:
        def stop_sometimes(done: int, total: int) -> None:
            if self.chance.random() < 0.3:
                raise CancelledError

        with suppress(CancelledError):
            laptop.sync.exchange(stop_sometimes)

    def deliver(self, laptop: Laptop) -> None:
        self.transport.deliver_badly()

    def vandalise(self, laptop: Laptop) -> None:
        self.transport.vandalise(laptop.folder)

    def unmount(self, laptop: Laptop) -> None:
        """Or mount again."""
        away = laptop.folder.with_suffix(".away")
        source, target = (away, laptop.folder) if away.exists() else (laptop.folder, away)
        assert not target.exists(), "the root was recreated"
        source.rename(target)

    def set_clock(self, laptop: Laptop) -> None:
        laptop.skew = _YEAR * self.chance.choice([-20, -3, 0, 3, 20])

    def change_passphrase(self, laptop: Laptop) -> None:
        self.passphrases.append(f"plum kite harbour violin {len(self.passphrases)}")
        self.note_keys(laptop)
        with suppress(SyncError):  # It must first be given the newest one.
            laptop.sync.change_passphrase(self.passphrases[-1])
        self.note_keys(laptop)

    def unlock(self, laptop: Laptop) -> None:
        if laptop.sync.status().state is SyncState.NEEDS_PASSPHRASE:
            self.enter_passphrase(laptop)

    def enter_passphrase(self, laptop: Laptop) -> None:
        for passphrase in reversed(self.passphrases):
            with suppress(PassphraseError):
                laptop.sync.join(laptop.folder, passphrase)
                return

    def note_keys(self, laptop: Laptop) -> None:
        self.keys.update(Membership.require(laptop.memories).keyring.keys)

    def copy_home(self, laptop: Laptop, target: Path) -> None:
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(laptop.memories.home, target, ignore=shutil.ignore_patterns("*-shm"))

    def clone(self, laptop: Laptop) -> None:
        if len(self.laptops) < 5:
            self.new_laptop(copy_of=laptop)

    def back_up(self, laptop: Laptop) -> None:
        laptop.backup = laptop.memories.home.with_suffix(".backup")
        self.copy_home(laptop, laptop.backup)

    def restore(self, laptop: Laptop) -> None:
        if laptop.backup is None:
            return
        home = laptop.memories.home
        laptop.memories.close()
        shutil.rmtree(home)
        shutil.copytree(laptop.backup, home)
        laptop.memories, laptop.seen_erased = Memories.open(home), set()
        # What had reached no other device went with the overwritten store, and is owed to nobody.
        held = {change_id for each in self.laptops for change_id in each.log()}
        self.acknowledged = {key: text for key, text in self.acknowledged.items() if key in held}
        self.erased &= {target for each in self.laptops for target in each.memories.log.erased_targets()}

    def settle(self) -> None:
        """The mishaps end. The background rounds alone must come to rest."""
        for laptop in self.laptops:
            if not laptop.folder.exists():
                self.unmount(laptop)
        self.transport.reconcile()
        quiet = 0
        for turn in range(20):
            self.time += timedelta(hours=1)
            quiet += 1
            for laptop in self.laptops:
                self.skew, laptop.manner.verify = laptop.skew, turn == 0
                self.round(laptop)
                self.unlock(laptop)
                quiet *= not self.transport.upload(laptop.folder)
                self.transport.deliver_all()
            if quiet == 2:
                return
        raise AssertionError("the devices never stopped writing")

    def check_nothing_returned(self, laptop: Laptop) -> None:
        laptop.seen_erased |= laptop.memories.log.erased_targets()
        for changes in laptop.memories.log.of_owners(laptop.seen_erased).values():
            assert not any("text" in change["body"] for change in changes), "erased text came back"

    def check(self) -> None:
        self.join()  # The folder alone must be enough.
        self.transport.deliver_all()
        for laptop in self.laptops:
            self.round(laptop)
        first = self.laptops[0]
        log, current = first.log(), list(first.memories.current())
        erased = first.memories.log.erased_targets()
        assert self.erased <= erased, "an erase was lost"
        gone = {text for memory_id in erased for text in self.texts[memory_id]}
        assert self.acknowledged.keys() <= log.keys(), "a write was lost"
        assert all(text in gone or text in str(log[key]) for key, text in self.acknowledged.items())
        for laptop in self.laptops:
            self.note_keys(laptop)
            assert laptop.sync.status().state is SyncState.OK
            assert laptop.log() == log, "the logs differ"
            assert list(laptop.memories.current()) == current, "the current facts differ"
            stored = b"".join(path.read_bytes() for path in laptop.memories.home.rglob("*") if path.is_file())
            assert not any(text.encode() in stored for text in gone), "a store holds erased text"
        status = first.sync.status()
        shown = {problem.file for problem in status.problems}
        assert status.erase_incomplete == bool(shown and erased)
        for name, data in files_in(first.folder).items():
            with suppress(BadFileError):
                held = str(packs.unseal(list(self.keys), data).changes)
                assert name in shown or not any(text in held for text in gone), "a pack holds erased text"


def simulate(seed: int, events: Counter[str]) -> None:
    """Time and randomness come from the seed, so a failure can be run again."""
    random.seed(seed)
    with tempfile.TemporaryDirectory() as root, ExitStack() as stack:
        world = World(seed, Path(root).resolve(), events)
        for name, value in {
            "secrets.token_bytes": random.randbytes,
            "hitherto_sync.crypto.random_bytes": random.randbytes,
            "hitherto.store.log.now": world.now,
            "hitherto_sync.keys.COST": keys.Cost(8, 1, 1),
            "hitherto_sync.compaction.FEWEST_TO_MERGE": 4 if seed % 2 else 48,  # Merging hides other faults.
            "hitherto_sync.packs.FULL_BYTES": 8_000,
        }.items():
            stack.enter_context(patch(name, value))
        try:
            world.run()
        finally:
            for laptop in world.laptops:
                laptop.memories.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    events: Counter[str] = Counter()
    failed = 0
    for seed in range(options.first, options.first + options.seeds):
        try:
            simulate(seed, events)
        except AssertionError as error:
            failed += 1
            print(f"seed {seed}: {error}", flush=True)
    print(", ".join(f"{count:,} {name}" for name, count in events.most_common()))
    print(f"{options.seeds - failed} of {options.seeds} seeds passed in {time.process_time():.0f} s of CPU")
    return min(failed, 1)


if __name__ == "__main__":
    raise SystemExit(main())
