"""The Activity page: what was written, refused and recalled, by whom and when."""

from dataclasses import dataclass
from datetime import datetime

from PySide6.QtWidgets import QStackedWidget

from hitherto.memories import Memories
from hitherto.read.activity import Event
from hitherto.store.reads import Read
from hitherto.store.refusals import Refusal
from hitherto_desktop.window.controls import Chips
from hitherto_desktop.window.page import MARGIN, Page
from hitherto_desktop.window.pages.memories.listing import memories_of
from hitherto_desktop.window.row_painter import RowPainter
from hitherto_desktop.window.rows import Row, RowList
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Empty, Label, Rule, column, on_key, row
from hitherto_desktop.window.words import day_and_time, dotted, isolated, memories_counted, quoted, told

_ALL, _CHANGES, _REFUSED, _RECALLED = "All", "Changes", "Refused", "Recalled"
_PAGE = 100
_EMPTY = {
    _ALL: "What you and your assistants add, change and recall is listed here. Start with Ctrl+N.",
    _CHANGES: "What you and your assistants add and change is listed here, with a way to undo it.",
    _REFUSED: "Small talk, one-off requests and passwords are not remembered, but listed here for 30 days.",
    _RECALLED: "Once an assistant is connected, what it looks up on this device is listed here.",
}


@dataclass(frozen=True, slots=True)
class _Line:
    key: str
    at: datetime
    row: Row


class ActivityPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._most, self._listed = _PAGE, ""
        self._lines: dict[str, Row] = {}
        self._kinds = Chips(self, list(_EMPTY), self._start_again)
        self.list = RowList("Activity", several=False)
        self.painter = RowPainter(self.list, padding=MARGIN)
        self._empty = Empty()
        self._results = QStackedWidget()
        self._results.addWidget(self.list)
        self._results.addWidget(self._empty)
        top = row(Label("Activity", "title", wrap=False), 10, *self._kinds.chips.values(), None)
        top.setContentsMargins(MARGIN, 22, MARGIN, 14)
        self.setLayout(column(top, Rule(), self._results, spacing=0))
        self.setFocusProxy(self.list)
        self.painter.link_clicked.connect(self._undo)
        on_key(self.list, "U", lambda: self._undo(self.list.current_key))
        self.list.opened.connect(self._open)
        self.list.verticalScrollBar().valueChanged.connect(self._read_on)

    def refresh(self) -> None:
        kind, most = self._kinds.on, self._most
        self.session.read(
            self,
            lambda memories: _read(memories, kind, most),
            lambda lines: self._show(kind, lines),
            key="lines",
        )

    def _start_again(self) -> None:
        self._most = _PAGE
        self.refresh()

    def _read_on(self, position: int) -> None:
        bar = self.list.verticalScrollBar()
        if len(self._lines) == self._most and position >= bar.maximum() - bar.pageStep():
            self._most *= 2
            self.refresh()

    def _show(self, kind: str, lines: dict[str, Row]) -> None:
        afresh, self._listed, self._lines = kind != self._listed, kind, lines
        self.list.show_keys(list(lines), lines, afresh=afresh)
        self._empty.say("Nothing yet", _EMPTY[kind])
        self._results.setCurrentWidget(self.list if lines else self._empty)

    def _undo(self, key: str | None) -> None:
        line = self._lines.get(key or "")
        if line is not None and isinstance(line.item, Event) and line.item.can_undo:
            self.session.undo(line.item.action)
        elif line is not None and line.link:
            self._open(str(key))

    def _open(self, key: str) -> None:
        match self._lines[key].item:
            case Event(memory=memory):
                self.session.go("memories", memory=memory.id)
            case Read(ids=[first, *_]):
                self.session.go("memories", memory=first)
            case Refusal(id=number):
                self.session.go("inbox", refused=True, item=str(number))


def _read(memories: Memories, kind: str, most: int) -> dict[str, Row]:
    lines: list[_Line] = []
    if kind in (_ALL, _CHANGES):
        lines += map(_change, memories.activity(most))
    if kind in (_ALL, _REFUSED):
        lines += map(_refusal, memories.refused(most))
    if kind in (_ALL, _RECALLED):
        reads = memories.reads.recent(most)
        texts = {memory.id: memory.text for memory in memories_of(memories, [read.ids[0] for read in reads])}
        lines += [_recall(read, texts.get(read.ids[0], "")) for read in reads]
    return {line.key: line.row for line in sorted(lines, key=lambda line: line.at, reverse=True)[:most]}


def _change(event: Event) -> _Line:
    line = Row(
        told(event, 200),
        dotted(event.who, day_and_time(event.at)),
        (("undone", "plain"),) if event.undone else (),
        faded=event.undone,
        link="Undo" if event.can_undo else "",
        item=event,
    )
    return _Line(event.action, event.at, line)


def _refusal(refusal: Refusal) -> _Line:
    text = f"Refused {quoted(refusal.text, 200) if refusal.text else 'a statement'}"
    detail = dotted(refusal.client or "You", day_and_time(refusal.at), refusal.reason)
    line = Row(text, detail, faded=True, link="Review" if refusal.text else "", item=refusal)
    return _Line(f"refused:{refusal.id}", refusal.at, line)


def _recall(read: Read, first: str) -> _Line:
    what = quoted(first, 200)
    text = f"Recalled {what if len(read.ids) == 1 else f'{memories_counted(len(read.ids))}, such as {what}'}"
    line = Row(text, dotted(isolated(read.client), day_and_time(read.at)), faded=True, item=read)
    return _Line(f"read:{read.at.isoformat()}", read.at, line)
