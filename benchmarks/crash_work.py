"""The kinds of work that `benchmarks.crashes` interrupts, and what must hold afterwards."""

import random
import shutil
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks.stores import PASSPHRASE
from hitherto import Memories
from hitherto.model import EVERYTHING, Statement
from hitherto.store import checks, encryption, restore, salvage, snapshots
from hitherto_sync import Sync, compaction

_SENTENCES = ("I have a friend called {}", "I live in {}", "I work at {}", "I own a boat named {}")


class Work:
    """`begin`, `prepare` and `act` run in the process that is killed; the rest in the one that survives."""

    def __init__(self, root: Path, encrypted: bool) -> None:
        self.root, self.home = root, root / "home"
        self.seed = 0.0
        self.heard: dict[str, set[str]] = defaultdict(set)
        if encrypted:
            encryption.turn_on(self.home)
        with Memories.open(self.home) as memories:
            self.set_up(memories)

    def set_up(self, memories: Memories) -> None:
        memories.remember("I am allergic to peanuts")

    def begin(self, tell: Callable[[str, object], None]) -> None:
        self.tell, self.chance = tell, random.Random(self.seed)
        self.memories = Memories.open(self.home)

    def prepare(self) -> None:
        self.save(self.memories, 5)

    def act(self) -> None:
        raise NotImplementedError

    def check(self) -> None:
        with Memories.open(self.home) as memories:
            db = memories.parts.db
            with db.connection() as connection:
                assert salvage.is_sound(connection)
            assert not checks.tables_unlike_the_log(db)
            assert checks.vectors_agree(db)
            self.check_holds_all(memories)
            self.check_more(memories)

    def check_more(self, memories: Memories) -> None:
        pass

    def check_holds_all(self, memories: Memories) -> None:
        lost = self.heard["saved"] - self.heard["erasing"] - texts_of(memories)
        assert not lost, f"{len(lost)} acknowledged writes are missing from {memories.home}"

    def sentences(self, count: int) -> list[str]:
        names = ("Zq" + "".join(self.chance.choices("bcdfghjklmnpqrtvwxz", k=12)) for _ in range(count))
        return [self.chance.choice(_SENTENCES).format(name) for name in names]

    def save(self, memories: Memories, count: int, heard_as: str = "saved") -> None:
        texts = self.sentences(count)
        memories.store_verbatim([Statement(text) for text in texts])
        self.tell(heard_as, texts)

    def files_holding(self, texts: set[str]) -> list[Path]:
        names = [text.split()[-1].lower().encode()[2:] for text in texts]
        contents = {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}
        return [path for path, content in contents.items() if any(name in content for name in names)]


class Write(Work):
    def prepare(self) -> None:
        self.save(self.memories, 1)
        self.memories.remember("I use Postgres")  # So that the timed round pays for no imports.

    def act(self) -> None:
        for text in self.sentences(4):
            outcome = self.memories.remember(text, force=True)
            self.tell("saved", [text])
        self.memories.pin(outcome.memory.id)


class Import(Work):
    """Importing the interrupted file again must add the rest, once."""

    def prepare(self) -> None:
        self.texts = self.sentences(90)
        unfinished = self.root / "next.txt"
        unfinished.write_text("\n".join(self.texts))
        unfinished.replace(self.root / "list.txt")

    def act(self) -> None:
        with patch("hitherto.formats.importer.VERBATIM_AT_ONCE", 16):
            self.memories.import_file(self.root / "list.txt", verbatim=True)
        self.tell("saved", self.texts)

    def begin(self, tell: Callable[[str, object], None]) -> None:
        super().begin(tell)
        self.prepare()
        self.act()

    def check_more(self, memories: Memories) -> None:
        memories.import_file(self.root / "list.txt", verbatim=True)
        assert set((self.root / "list.txt").read_text().splitlines()) <= texts_of(memories)
        assert memories.count(EVERYTHING) == len(texts_of(memories))


class Exchange(Work):
    """Sends and receives. Afterwards a new device must get everything from the folder alone."""

    def set_up(self, memories: Memories) -> None:
        Sync(memories).init(self.root / "cloud", PASSPHRASE)
        with Memories.open(self.root / "other") as other:
            Sync(other).join(self.root / "cloud", PASSPHRASE)

    def begin(self, tell: Callable[[str, object], None]) -> None:
        super().begin(tell)
        self.other = Memories.open(self.root / "other")

    def prepare(self) -> None:
        self.save(self.other, 8, "sent")
        Sync(self.other).exchange()
        self.save(self.memories, 8)

    def act(self) -> None:
        Sync(self.memories).exchange()

    def check_more(self, memories: Memories) -> None:
        with Memories.open(self.root / "other") as other:
            Sync(other).exchange()
        assert not Sync(memories).exchange().status.problems
        assert self.heard["sent"] <= texts_of(memories)
        self.check_folder_holds_all()

    def check_folder_holds_all(self) -> None:
        with Memories.open(self.root / "new") as new:
            Sync(new).join(self.root / "cloud", PASSPHRASE)
            self.check_holds_all(new)
        shutil.rmtree(self.root / "new")


class Compaction(Exchange):
    """All was in the folder before, so it must still be there before anyone repairs anything."""

    def prepare(self) -> None:
        with patch.object(compaction, "FEWEST_TO_MERGE", 10_000):
            for _ in range(9):
                texts = self.sentences(2)
                self.memories.store_verbatim([Statement(text) for text in texts])
                Sync(self.memories).exchange()
                self.tell("saved", texts)

    def act(self) -> None:
        before = len(self.memories.sync_state.packs())
        Sync(self.memories).exchange()
        assert len(self.memories.sync_state.packs()) < before

    def check_more(self, memories: Memories) -> None:
        self.check_folder_holds_all()
        super().check_more(memories)


class Erase(Work):
    def prepare(self) -> None:
        super().prepare()
        self.doomed = self.memories.find(limit=2)
        snapshots.take(self.memories.parts.db)

    def act(self) -> None:
        self.tell("erasing", [memory.text for memory in self.doomed])
        self.memories.erase([memory.id for memory in self.doomed])
        self.tell("erased", [memory.text for memory in self.doomed])

    def check(self) -> None:
        assert not self.files_holding(self.heard["erased"])
        super().check()
        assert not self.files_holding(self.gone)

    def check_more(self, memories: Memories) -> None:
        memories.do_chores()
        self.gone = self.heard["erasing"] - texts_of(memories)
        assert self.heard["erased"] <= self.gone


class Encryption(Work):
    def prepare(self) -> None:
        with Memories.open(self.home) as memories:
            self.save(memories, 5)
            snapshots.take(memories.parts.db)

    def begin(self, tell: Callable[[str, object], None]) -> None:
        super().begin(tell)
        self.memories.close()  # Or most of the time would go on waiting for it.

    def act(self) -> None:
        for _ in range(2):
            (encryption.turn_off if encryption.is_on(self.home) else encryption.turn_on)(self.home)

    def check(self) -> None:
        super().check()
        if encryption.is_on(self.home):
            assert not self.files_holding(self.heard["saved"])

    def check_more(self, memories: Memories) -> None:
        for snapshot in snapshots.listed(self.home):
            assert salvage.of_snapshot(snapshot.path, None).changes


class Snapshot(Encryption):
    def act(self) -> None:
        with Memories.open(self.home) as memories:
            snapshots.take(memories.parts.db)


class Restore(Encryption):
    def act(self) -> None:
        restore.restore(self.home)


def texts_of(memories: Memories) -> set[str]:
    return {memory.text for memory in memories.find(EVERYTHING)}


WORK: dict[str, type[Work]] = {
    "write": Write,
    "import": Import,
    "sync": Exchange,
    "compaction": Compaction,
    "erase": Erase,
    "encryption": Encryption,
    "snapshot": Snapshot,
    "restore": Restore,
}
