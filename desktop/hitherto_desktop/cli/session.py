"""The store as a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hitherto import Memories
from hitherto.errors import StoreError
from hitherto_desktop.cli.output import progress_bar, warn


@contextmanager
def opened(home: Path | None = None) -> Iterator[Memories]:
    """Shows the model's download, passes writes on to the sync folder, and tells of model trouble."""
    with Memories.open(home) as memories, progress_bar("Downloading the model") as downloading:
        memories.embedder.on_download = downloading
        before = memories.log.last_seq()
        try:
            yield memories
            with suppress(StoreError):  # The command itself has succeeded.
                memories.do_chores(urgent_only=memories.log.last_seq() == before)
        finally:
            if memories.log.last_seq() != before:
                from hitherto_sync import Sync

                status = Sync(memories).flush()
                if status.erase_incomplete or status.unsent:
                    warn(status.summary)
                for warning in status.warnings if status.erase_incomplete else ():
                    warn(warning)
        if memories.embedder.problem is not None:
            warn(str(memories.embedder.problem))
