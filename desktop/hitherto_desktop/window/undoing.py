"""What Ctrl+Z takes back: the last change to memories or to a setting. It runs on the writing thread."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from hitherto.errors import CancelledError, NotFoundError
from hitherto.memories import Memories
from hitherto.model import Progress
from hitherto.write.recording import Recording, record, take_back
from hitherto_desktop.window.words import undone

T = TypeVar("T")


class _Step(NamedTuple):
    said: str
    recording: Recording | None  # `None` for what reaches beyond the store, such as starting sync.
    seq: int


class Undoing:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self._steps: list[_Step] = []

    def adjust(self, said: str, work: Callable[[Memories], T]) -> T:
        result, recording = record(self._memories.caller, lambda: work(self._memories))
        if recording.settings:
            self._steps.append(_Step(said, recording, recording.seq))
        return result

    def note_lasting(self, said: str) -> None:
        self._steps.append(_Step(said, None, self._memories.log.last_seq()))

    def undo(self, action: str | None, progress: Progress) -> str:
        """Returns what to tell the owner."""
        after = self._steps[-1].seq if self._steps else 0
        try:
            return undone(self._memories.undo(action, progress, after=after))
        except NotFoundError:
            if action or not self._steps:
                return "There is nothing to undo."
        said, recording, _ = step = self._steps.pop()
        if recording is None:
            return f"{said} cannot be undone this way. Undo again to take back what came before it."
        try:
            take_back(self._memories.caller, recording, progress)
        except CancelledError:
            self._steps.append(step)
            raise
        return f"Undone: {said}"
