"""The store as a command uses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hitherto import Memories
from hitherto.errors import StoreError
from hitherto_desktop.cli.output import print_json, progress_bar, say, warn

INDEXING = "Indexing by meaning (Ctrl+C leaves the rest for later)"


@contextmanager
def watched(home: Path | None = None) -> Iterator[Memories]:
    """Shows the model's download, and tells of model trouble."""
    with Memories.open(home) as memories, progress_bar("Downloading the model") as downloading:
        memories.embedder.on_download = downloading
        yield memories
        if memories.embedder.problem is not None:
            warn(str(memories.embedder.problem))


@contextmanager
def opened(home: Path | None = None) -> Iterator[Memories]:
    """As `watched`, and then does the chores that are due and passes writes on to the sync folder."""
    with watched(home) as memories:
        before = memories.log.last_seq()
        try:
            yield memories
            with suppress(StoreError):  # The command itself has succeeded.
                memories.do_chores(urgent_only=memories.log.last_seq() == before)
        finally:
            if memories.log.last_seq() != before:
                _send(memories)


def act(done: str, change: Callable[[Memories], str], as_json: bool) -> None:
    """Makes a change that returns the id of its action, and says how to take it back."""
    with opened() as memories:
        action = change(memories)
    print_json({"action": action}) if as_json else say(f"{done} `hitherto undo` takes it back.")


def index(memories: Memories) -> None:
    with progress_bar(INDEXING) as progress:
        memories.catch_up(progress)


def _send(memories: Memories) -> None:
    from hitherto_sync import Sync

    status = Sync(memories).flush()
    if status.erase_incomplete or status.unsent:
        warn(status.summary)
    if status.erase_incomplete:
        warn(*status.warnings)
