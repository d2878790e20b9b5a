"""The answers that the inbox takes. Each has its own key, so that none does harm on another kind of item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hitherto.inbox import InboxItem, InboxKind
from hitherto.memories import Memories
from hitherto.model import Progress
from hitherto.store.refusals import Refusal
from hitherto_desktop.window.pages.inbox.entries import Item

Answer = Callable[[Memories, Sequence[Item], Progress], str | None]  # Returns the action, for undo.


@dataclass(frozen=True, slots=True)
class Choice:
    kind: InboxKind | None  # `None` for what was refused.
    key: str
    label: str
    said: str
    answer: Answer

    def among(self, items: Sequence[Item]) -> list[Item]:
        if self.kind is None:
            return [item for item in items if isinstance(item, Refusal) and item.text]
        return [item for item in items if isinstance(item, InboxItem) and item.kind is self.kind]


def _accept(memories: Memories, items: Sequence[Item], progress: Progress) -> str:
    return memories.inbox.accept([str(item.id) for item in items], progress)


def _decline(memories: Memories, items: Sequence[Item], progress: Progress) -> str:
    return memories.inbox.decline([str(item.id) for item in items])


def _reject_new(memories: Memories, items: Sequence[Item], progress: Progress) -> str:
    return memories.retract([item.memory.id for item in items if isinstance(item, InboxItem)])


def _keep(memories: Memories, items: Sequence[Item], progress: Progress) -> None:
    for done, item in enumerate(items, start=1):
        memories.keep_anyway(int(item.id))
        progress(done, len(items))


CHOICES = (
    Choice(InboxKind.APPROVAL, "A", "Approve", "Approved", _accept),
    Choice(InboxKind.APPROVAL, "X", "Reject", "Rejected", _decline),
    Choice(InboxKind.QUESTION, "R", "Replace", "Replaced with", _accept),
    Choice(InboxKind.QUESTION, "B", "Both are true", "Kept both for", _decline),
    Choice(InboxKind.QUESTION, "X", "Reject new", "Rejected", _reject_new),
    Choice(InboxKind.DUPLICATE, "M", "Merge", "Merged", _accept),
    Choice(InboxKind.DUPLICATE, "B", "Keep both", "Kept both for", _decline),
    Choice(InboxKind.CONFLICT, "K", "Keep this", "Kept", _decline),
    Choice(InboxKind.CONFLICT, "T", "Take the other", "Took the other text for", _accept),
    Choice(InboxKind.REQUEST, "Y", "Allow", "Allowed the change to", _accept),
    Choice(InboxKind.REQUEST, "N", "Leave as it is", "Left", _decline),
    Choice(None, "K", "Keep anyway", "Kept", _keep),
)


def choices_for(items: Sequence[Item]) -> dict[str, tuple[Choice, list[Item]]]:
    """By key, each with the items that it would answer. Where kinds share a key, the first has it."""
    offered: dict[str, tuple[Choice, list[Item]]] = {}
    for choice in CHOICES:
        if choice.key not in offered and (answered := choice.among(items)):
            offered[choice.key] = choice, answered
    return offered
