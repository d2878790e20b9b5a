"""The lines of the inbox: questions one by one, approvals grouped by source and category."""

from collections import defaultdict
from dataclasses import dataclass

from hitherto.inbox import InboxItem, InboxKind
from hitherto.memories import Memories
from hitherto.store.refusals import Refusal
from hitherto.times import format_day
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.widgets import Tone
from hitherto_desktop.window.words import ago, dotted, isolated, memories_counted, quoted

HEADINGS = {
    InboxKind.QUESTION: "Did this change?",
    InboxKind.DUPLICATE: "Are these the same?",
    InboxKind.APPROVAL: "Remember this?",
    InboxKind.CONFLICT: "Which text is right?",
    InboxKind.REQUEST: "Allow this?",
}
GROUP = "group:"
_GROUPED_FROM = 6  # Approvals. Fewer are easier to read as they are.

Item = InboxItem | Refusal


@dataclass(frozen=True, slots=True)
class Contents:
    items: dict[str, Item]
    lines: list[str]  # Keys of items and of groups.
    groups: dict[str, list[str]]


def key_of(item: Item) -> str:
    return str(item.id)


def read_waiting(memories: Memories) -> Contents:
    items = memories.inbox.items()
    approvals = [item for item in items if item.kind is InboxKind.APPROVAL]
    groups = defaultdict(list)
    for item in approvals if len(approvals) >= _GROUPED_FROM else ():
        groups[GROUP + dotted(item.client or "You", item.memory.category)].append(item.id)
    single = [item.id for item in items if not (groups and item.kind is InboxKind.APPROVAL)]
    return Contents({item.id: item for item in items}, single + sorted(groups), dict(groups))


def read_refused(memories: Memories) -> Contents:
    refusals: dict[str, Item] = {key_of(refusal): refusal for refusal in memories.refused()}
    return Contents(refusals, list(refusals), {})


def group_row(key: str, size: int, opened: bool) -> Row:
    return Row(key.removeprefix(GROUP), f"{memories_counted(size)} to approve", opened=opened)


def item_row(item: Item, grouped: bool) -> Row:
    if isinstance(item, Refusal):
        detail = dotted(item.client or "You", ago(item.at), item.reason)
        return Row(item.text or "Its words were not kept", detail, faded=not item.text)
    if item.kind is InboxKind.APPROVAL and grouped:
        return Row(item.memory.text, f"said {format_day(item.at)}", indented=True)
    if item.kind is InboxKind.APPROVAL:
        about = item.memory.category
    elif item.kind is InboxKind.REQUEST:
        about = isolated(item.proposal)
    else:
        about = f"or {quoted(item.other.text if item.other else item.proposal)}"
    tone: Tone = "plain" if item.kind is InboxKind.APPROVAL else "warning"
    return Row(item.memory.text, dotted(about, item.client, ago(item.at)), ((HEADINGS[item.kind], tone),))
