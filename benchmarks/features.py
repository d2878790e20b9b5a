"""Every feature but recall and remember, through each interface that offers it, on large stores.

python -m benchmarks.features [GROUP ...] [--sizes 10000 100000] [--keep FOLDER] [--clock]
"""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path

import keyring

from benchmarks.facts import questions, statements
from benchmarks.interfaces import ASSISTANT, Call, as_command, in_python, over_mcp
from benchmarks.stores import PASSPHRASE, add_history, copy_of_store, store_options
from benchmarks.timing import HITHERTO, Seconds, as_installed, timed_program
from hitherto import Memories, State
from hitherto.doctor import examine
from hitherto.errors import CancelledError
from hitherto.model import PERSON, Progress, Relation, Status
from hitherto.store import encryption, restore, snapshots, vectors
from hitherto.store.draft import Draft
from hitherto.times import now
from hitherto_sync import Sync
from tests.vault.file_keyring import FileKeyring

_INTERFACES = ("Python", "Command", "MCP")
_STEPS, _BULK, _SAMPLE = 1_000, 2_000, 100


class Bench:
    """One store, and what has been measured on it."""

    def __init__(self, memories: Memories, environment: dict[str, str]) -> None:
        self.memories = memories
        self.scratch = memories.home.parent
        self.environment = environment
        self.measured: dict[tuple[str, str], Seconds] = {}
        self.calls: dict[str, Callable[[], Call]] = {}
        self._unlinked: list[str] = []
        self._unsaid = iter(dict.fromkeys(statements("dev") + statements("test")))

    def run(self, group: Callable[["Bench"], None]) -> None:
        shared = self.memories.as_assistant(ASSISTANT).current()
        self._unlinked = [each.id for each in shared if each.chain == each.id]
        group(self)
        self.make_calls()

    def time(
        self,
        feature: str,
        python: Callable[[], object],
        command: Callable[[], list[str]] | str | None = None,
        call: Callable[[], Call] | None = None,
        *,
        once: bool = False,
    ) -> None:
        self.measured[feature, "Python"] = in_python(python, once=once)
        if command:
            arguments = command.split if isinstance(command, str) else command
            self.measured[feature, "Command"] = as_command(arguments, self.environment, once=once)
        if call:
            self.calls[feature] = call

    def make_calls(self) -> None:
        """Apart from the rest, since a running server would take on some of their work."""
        if self.calls:
            with over_mcp(self.environment) as measure:
                self.measured |= {(feature, "MCP"): measure(call) for feature, call in self.calls.items()}
            self.calls.clear()

    def one(self) -> str:
        return self._unlinked.pop()

    def some(self, count: int) -> list[str]:
        return [self.one() for _ in range(count)]

    def new_texts(self, count: int) -> list[str]:
        return [next(self._unsaid) for _ in range(count)]

    def chain(self, steps: int) -> list[str]:
        ids, draft = self.some(steps), Draft(self.memories.log, PERSON)
        for old, new in pairwise(ids):
            draft.link(old, new, Relation.REPLACES, "person_said")
        draft.commit()
        return ids

    def pending(self, count: int) -> list[str]:
        """From among the newest, as in a real inbox."""
        ids, draft = [self._unlinked.pop(0) for _ in range(count)], Draft(self.memories.log, PERSON)
        for each in ids:
            draft.set(each, status=Status.PENDING.value)
        draft.commit()
        return ids


def reading(bench: Bench) -> None:
    memories, patterns, query = bench.memories, bench.memories.patterns, questions("dev")[0]
    for steps in (5, _STEPS):
        last = bench.chain(steps)[-1]
        asked: Call = ("history", {"id": last})
        history = partial(memories.steps, last)
        bench.time(f"History of {steps:,} steps", history, f"history {last}", lambda asked=asked: asked)
    bench.time("Context", lambda: memories.context(peek=True), "context --peek", lambda: ("context", {}))
    bench.time(
        "Context with a query",
        lambda: memories.context(query, peek=True),
        lambda: ["context", "--peek", query],
        lambda: ("context", {"query": query}),
    )
    bench.time("Profile", memories.profile.sections, "profile")
    bench.time(
        "Timeline, first 50 lanes", lambda: memories.timeline.lanes(memories.timeline.outline().chains[:50])
    )
    bench.time("Inbox, all items", memories.inbox.items, "inbox")
    bench.time("Activity", memories.activity, "activity")
    bench.time("List all", memories.find, "list")
    bench.time("Themes", patterns.themes, "patterns themes")
    bench.time("Goals", patterns.goals, "patterns goals")
    bench.time(
        "Changes in a year",
        lambda: patterns.changes(now() - timedelta(365)),
        lambda: ["patterns", "changes", "--since", "a year ago"],
    )
    bench.time("Series", patterns.series)
    bench.time("People, first read", memories.entities.list, "people", once=True)
    bench.time("People, after a write", lambda: (memories.retract(bench.one()), memories.entities.list()))
    name = memories.entities.list()[0].name
    bench.time(
        "The most mentioned one's page",
        lambda: memories.entities.page(name),
        lambda: ["people", "show", name],
    )


def curating(bench: Bench) -> None:
    memories, one, some = bench.memories, bench.one, bench.some
    texts = cycle(bench.new_texts(30))
    bench.time(
        "Edit",
        lambda: memories.edit(one(), next(texts)),
        lambda: ["edit", one(), next(texts)],
        lambda: ("revise", {"id": one(), "text": next(texts)}),
    )
    for feature, pick in [("Retract", one), (f"Retract one of {_STEPS:,} steps", bench.chain(_STEPS).pop)]:
        bench.time(
            feature,
            lambda pick=pick: memories.retract(pick()),
            lambda pick=pick: ["retract", pick()],
            lambda pick=pick: ("retract", {"id": pick()}),
        )
    bench.make_calls()
    ids = some(_BULK)
    bench.time(f"Retract {_BULK:,}", lambda: memories.retract(ids), lambda: ["retract", *ids], once=True)
    bench.time("Undo that", memories.undo, "undo", once=True)
    bench.time("Erase", lambda: memories.erase(one()), lambda: ["erase", "--yes", one()])
    bench.time(
        f"Erase {_BULK // 2:,}",
        lambda: memories.erase(ids[::2]),
        lambda: ["erase", "--yes", *ids[1::2]],
        once=True,
    )
    waiting = [item.id for item in memories.inbox.items() if item.memory.state is State.CURRENT]
    bench.time(
        "Answer a question", lambda: memories.approve(waiting.pop()), lambda: ["approve", waiting.pop()]
    )
    first, second = bench.pending(_SAMPLE), bench.pending(_SAMPLE)
    bench.time(
        f"Approve and judge {_SAMPLE}",
        lambda: memories.approve(first),
        lambda: ["approve", *second],
        once=True,
    )


def tidying(bench: Bench) -> None:
    def tidy(most: int) -> None:
        bench.memories.tidying.run(_stopping_at(most), again=True)

    bench.memories.catch_up()
    bench.time(f"Tidy: all neighbours, then judge {_SAMPLE}", partial(tidy, _SAMPLE), once=True)


def moving(bench: Bench) -> None:
    memories, scratch = bench.memories, bench.scratch
    memories.catch_up()
    for name in ("backup.jsonl", "readable.md"):
        path = scratch / name
        command = ["export", str(path.with_stem("again"))]
        bench.time(f"Export all as {path.suffix}", partial(memories.export, path), command.copy, once=True)
    with Memories.open(scratch / "imported") as empty:
        bench.time(
            "Import that backup elsewhere", lambda: empty.import_file(scratch / "backup.jsonl"), once=True
        )

    def notes() -> str:
        (scratch / "notes.md").write_text(
            "".join(f"- {text}\n" for text in bench.new_texts(_SAMPLE)), "utf-8"
        )
        return str(scratch / "notes.md")

    bench.time(
        f"Import and judge {_SAMPLE} notes",
        lambda: memories.import_file(notes(), approve=True),
        lambda: ["import", "--approve", notes()],
        once=True,
    )


def syncing(bench: Bench) -> None:
    memories, folder, sync = bench.memories, bench.scratch / "folder", Sync(bench.memories)
    memories.catch_up()
    bench.time("Sync: start", lambda: sync.init(folder, PASSPHRASE), once=True)
    with Memories.open(bench.scratch / "joined") as other:
        bench.time("Sync: join", lambda: Sync(other).join(folder, PASSPHRASE), once=True)
    bench.time(
        "Sync: retract and send",
        lambda: (memories.retract(bench.one()), sync.flush()),
        lambda: ["retract", bench.one()],
    )
    bench.time("Sync: check every file", sync.now, "sync now")
    bench.time(
        "Sync: erase and send",
        lambda: (memories.erase(bench.one()), sync.flush()),
        lambda: ["erase", "--yes", bench.one()],
    )
    sync.leave()


def keeping(bench: Bench) -> None:
    memories, home = bench.memories, bench.memories.home
    bench.time("Snapshot", lambda: snapshots.take(memories.parts.db), "snapshot take")
    bench.time("Doctor", lambda: examine(home), once=True)
    bench.time("Encrypt, with the snapshots", lambda: encryption.turn_on(home), once=True)
    bench.time("Erase, encrypted", lambda: memories.erase(bench.one()))
    bench.time("Restore a snapshot, encrypted", lambda: restore.restore(home), once=True)


def embedding(bench: Bench) -> None:
    def anew() -> None:
        with bench.memories.parts.db.writing():
            vectors.discard_all(bench.memories.parts.db)
        with suppress(CancelledError):
            bench.memories.catch_up(_stopping_at(512))

    bench.time("Re-embed: the first 512", anew, once=True)


def _stopping_at(most: int) -> Progress:
    def progress(done: int, total: int) -> None:
        if done >= most:
            raise CancelledError

    return progress


# In this order, since the last two leave the store without vectors.
GROUPS = {each.__name__: each for each in (reading, curating, tidying, moving, syncing, keeping, embedding)}


def measure(home: Path, bytecode: Path, groups: list[str]) -> dict[tuple[str, str], Seconds]:
    with Memories.open(home) as memories:
        add_history(memories)
        bench = Bench(memories, as_installed(home, bytecode))
        # Models load, bytecode is written and the day's snapshot is taken before anything is timed.
        memories.remember(*bench.new_texts(1))
        timed_program([*HITHERTO, "remember", *bench.new_texts(1)], bench.environment)
        for name in (name for name in GROUPS if name in groups):
            bench.run(GROUPS[name])
        return bench.measured


def report(by_size: dict[int, dict[tuple[str, str], Seconds]], clock: bool) -> None:
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for measured in by_size.values():
        for (feature, interface), seconds in measured.items():
            taken = 1000 * (seconds.clock if clock else seconds.cpu)
            cells[feature][interface].append(
                f"{taken:.1f}" if taken < 10 else f"{float(f'{taken:.2g}'):,.0f}"
            )
    sizes = " / ".join(f"{size:,}" for size in by_size)
    print(f"| {'Clock' if clock else 'CPU'} ms at {sizes} memories | {' | '.join(_INTERFACES)} |")
    print("|---|--:|--:|--:|")
    for feature, row in cells.items():
        print(f"| {feature:36} | {' | '.join(' / '.join(row[each]).rjust(15) for each in _INTERFACES)} |")


def main() -> None:
    parser = store_options(__doc__, [10_000, 100_000])
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--clock", action="store_true", help="also print the time on the clock")
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"there is no group {min(unknown)}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the program sets it.
    by_size = {}
    with tempfile.TemporaryDirectory() as name:
        os.environ["TEST_KEYRING"] = name
        keyring.set_keyring(FileKeyring())
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as scratch:
                home = copy_of_store(size, options.keep or Path(scratch), Path(scratch, "home"))
                by_size[size] = measure(home, Path(name, "bytecode"), options.groups or list(GROUPS))
    for clock in (False, True)[: 1 + options.clock]:
        report(by_size, clock)


if __name__ == "__main__":
    main()
