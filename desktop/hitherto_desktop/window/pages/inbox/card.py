"""The card above the inbox's list: the chosen item and its answers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout

from hitherto.inbox import InboxItem, InboxKind
from hitherto.read.phrases import counted
from hitherto.store.refusals import Refusal
from hitherto.times import format_day
from hitherto_desktop.window.controls import Flow
from hitherto_desktop.window.pages.inbox.choices import choices_for
from hitherto_desktop.window.pages.inbox.entries import HEADINGS, Item
from hitherto_desktop.window.widgets import (
    Button,
    Card,
    Label,
    Part,
    add,
    boxed,
    clear,
    column,
    row,
    scrolling,
)
from hitherto_desktop.window.words import day_and_time, dotted, isolated, one_line, quoted

EDIT_KEY = "E"
_LINES = 8  # The height stays the same, so that the list does not move under the pointer.
_SAMPLES = 4


class InboxCard(Card):
    key_pressed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[list[Item], str] | None = None
        self.heading, self._aside = Label(look="heading", wrap=False), Label(look="small")
        self._aside.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._panes: QHBoxLayout = row(spacing=14)
        self._buttons = row()
        panes = boxed(self._panes)
        panes.setFixedHeight(self.fontMetrics().height() * _LINES)
        top = row(self.heading, self._aside)
        top.setStretch(1, 1)
        self.body.setSpacing(12)
        add(self.body, top, panes, self._buttons)

    def show_items(self, items: list[Item], place: str) -> None:
        if (items, place) == self._shown:
            return
        self._shown = items, place
        clear(self._panes)
        clear(self._buttons)
        if len(items) == 1:
            item = items[0]
            self.heading.setText(HEADINGS[item.kind] if isinstance(item, InboxItem) else "Not remembered")
            self._aside.setText(dotted(place, one_line(item.client, 40), day_and_time(item.at)))
            panes = _one(item)
        else:
            self.heading.setText(f"{counted(len(items), 'item')} chosen" if items else "Nothing is chosen")
            self._aside.setText("")
            panes = [_several(items)]
        for pane in panes:
            add(self._panes, pane)
            self._panes.setStretch(self._panes.count() - 1, int(isinstance(pane, Card)))
        add(
            self._buttons, Flow(*self._answers(items)), Label("Ctrl+Z undoes any choice", "small", wrap=False)
        )
        self._buttons.setStretch(0, 1)

    def _answers(self, items: list[Item]) -> list[Button]:
        labels = {
            key: f"{choice.label} ({len(answered):,})" if len(items) > 1 else choice.label
            for key, (choice, answered) in choices_for(items).items()
        }
        if len(items) == 1 and isinstance(items[0], InboxItem):
            labels[EDIT_KEY] = "Edit"
        return [
            Button(
                f"{label}   {key}", partial(self.key_pressed.emit, key), "" if at else "primary", name=label
            )
            for at, (key, label) in enumerate(labels.items())
        ]


def _one(item: Item) -> list[Part]:
    if isinstance(item, Refusal):
        return [_pane("Refused", item.text or "Its words were not kept, so it cannot be added.", item.reason)]
    memory, other = item.memory, item.other
    quote = f"From {quoted(memory.source.quote, 400)}" if memory.source.quote not in ("", memory.text) else ""
    if item.kind is InboxKind.APPROVAL:
        return [_pane(dotted("New", memory.category), memory.text, quote, new=True)]
    if item.kind is InboxKind.CONFLICT:
        return [_pane("This text", memory.text), _between("or"), _pane("The other", item.proposal, new=True)]
    if item.kind is InboxKind.REQUEST or other is None:
        beside = f"and {quoted(other.text, 400)}" if other else ""
        return [
            _pane("The memory", memory.text, beside),
            _between("→"),
            _pane("Asked", item.proposal, new=True),
        ]
    return [
        _pane(f"Known since {format_day(other.valid_from)}", other.text),
        _between("=" if item.kind is InboxKind.DUPLICATE else "→"),
        _pane("New", memory.text, quote, new=True),
    ]


def _several(items: Sequence[Item]) -> Card:
    texts = [item.memory.text if isinstance(item, InboxItem) else item.text for item in items[:_SAMPLES]]
    lines = [Label(isolated(one_line(text, 90))) for text in texts if text]
    if len(items) > _SAMPLES:
        lines[_SAMPLES - 1 :] = [Label(f"and {len(items) - _SAMPLES + 1:,} more", "muted")]
    return Card(column(*(lines or [Label("Choose a line below.", "muted")]), None, spacing=4), look="inset")


def _pane(title: str, text: str, beneath: str = "", *, new: bool = False) -> Card:
    parts = [Label(title, "accent" if new else "section"), Label(text, "large")]
    words = boxed(column(*parts, *([Label(beneath, "small")] if beneath else []), None))
    return Card(scrolling(words, title), look="accent" if new else "inset")


def _between(sign: str) -> Label:
    return Label(sign, "muted", wrap=False)
