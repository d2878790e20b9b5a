"""The Timeline page."""

from collections.abc import Collection
from typing import Any

from PySide6.QtWidgets import QStackedWidget

from hitherto.memories import Memories
from hitherto.model import APPROVED, Filter
from hitherto.read.phrases import period
from hitherto.read.timeline import Outline
from hitherto.times import format_day, local_day, now
from hitherto_desktop.window.controls import Chips, SearchBox
from hitherto_desktop.window.page import MARGIN, Page
from hitherto_desktop.window.pages.timeline.lanes import ZOOM_STEP, Axis, Lanes
from hitherto_desktop.window.pages.timeline.scale import Scale
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Empty, Label, Rule, boxed, column, row
from hitherto_desktop.window.words import one_line

_CHANGED, _EVERYTHING = "What changed", "Everything"
_MOST_FOUND = 100
_FIRST_LANES = 40

Asked = tuple[str, bool]


class TimelinePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listed: Asked | None = None
        self._sought: str | None = None
        self.scale = scale = Scale(self)
        self.search = SearchBox("Search the timeline", "Search")
        self.search.setMaximumWidth(300)
        self._scope = Chips(self, [_CHANGED, _EVERYTHING], self.refresh)
        self.axis, self.lanes = Axis(scale), Lanes(scale)
        self._empty = Empty()
        self._today = Button("Back to today", lambda: scale.mark(local_day(now())), "link")
        self._list_day = Button("", lambda: session.go("memories", as_of=scale.moment), "link")
        self._all_time = Button("All time", scale.show_all, "chip")
        zooms = (
            Button("−", lambda: scale.zoom(1 / ZOOM_STEP), "chip", name="Zoom out"),
            Button("+", lambda: scale.zoom(ZOOM_STEP), "chip", name="Zoom in"),
        )
        top = row(Label("Timeline", "title", wrap=False), 10, *self._scope.chips.values(), None, self.search)
        top.setStretchFactor(self.search, 3)
        top.setContentsMargins(MARGIN, 18, MARGIN, 12)
        self._advice = Label("Drag the marker to see what was true on any day", "small", wrap=False)
        foot = row(self._advice, self._list_day, self._today, None, self._all_time, *zooms, spacing=6)
        foot.setContentsMargins(MARGIN, 10, MARGIN, 10)
        self._chart = boxed(column(self.axis, self.lanes, Rule(), foot, spacing=0))
        self._results = QStackedWidget()
        self._results.addWidget(self._chart)
        self._results.addWidget(self._empty)
        self.setLayout(column(top, self._results, spacing=0))
        self.setFocusProxy(self.lanes)
        self.search.searched.connect(self.refresh)
        self.search.left_downwards.connect(self.lanes.setFocus)
        self.lanes.rows_wanted.connect(self._read_lanes)
        self.lanes.opened.connect(self.lanes.open_marked)
        self.lanes.memory_clicked.connect(lambda memory_id: session.go("memories", memory=memory_id))
        scale.changed.connect(self._show_marker)
        self._show_marker()

    def refresh(self) -> None:
        asked, sought = (self.search.query, self._scope.on == _EVERYTHING), self._sought

        def read(memories: Memories) -> tuple[Outline, dict[str, Row], str | None]:
            query, unchanged = asked
            hits = memories.search(query, Filter(APPROVED), _MOST_FOUND, prefix=True) if query else None
            chains = None if hits is None else [hit.memory.chain for hit in hits]
            outline = memories.timeline.outline(chains, unchanged=unchanged)
            chain = memories.get(sought).chain if sought else None
            if chain and chain not in outline.chains:
                outline = memories.timeline.outline([chain, *outline.chains])
            return outline, _rows(memories, outline.chains[:_FIRST_LANES]), chain

        self.session.read(self, read, lambda found: self._show(asked, *found), key="outline")

    def arrive(self, wish: dict[str, Any]) -> None:
        self._sought = wish.get("memory")
        if self._sought:
            self._listed = None

    def focus_search(self) -> bool:
        return self.search.take_keyboard()

    def _read_lanes(self, chains: list[str]) -> None:
        self.session.read(self, lambda memories: _rows(memories, chains), self.lanes.put, key="lanes")

    def _show(self, asked: Asked, outline: Outline, rows: dict[str, Row], sought: str | None) -> None:
        afresh, self._listed = asked != self._listed, asked
        self.lanes.show_keys(outline.chains, rows, afresh=afresh)
        self.scale.fit(outline.span)
        if afresh and sought in outline.chains:
            self.lanes.choose(outline.chains.index(sought))
        if asked[0]:
            self._empty.say("Nothing matches", "Try other words.")
        elif asked[1]:
            self._empty.say("No memories yet", "Add one with Ctrl+N, or connect an assistant.")
        else:
            advice = "When a new fact replaces an old one, the two appear here as a lane."
            self._empty.say("Nothing has changed yet", f"{advice} Choose “Everything” to see all memories.")
        self._results.setCurrentWidget(self._chart if outline.chains else self._empty)

    def _show_marker(self) -> None:
        scale = self.scale
        self._advice.setVisible(scale.is_today)
        self._today.setVisible(not scale.is_today)
        self._list_day.setVisible(not scale.is_today)
        self._list_day.setText(f"List all that was true on {format_day(scale.moment)}")
        self._all_time.setVisible(scale.is_zoomed)


def _rows(memories: Memories, chains: Collection[str]) -> dict[str, Row]:
    return {
        chain: Row(
            lane.title,
            "; ".join(f"{one_line(bar.memory.text)}, {period(bar.memory)}" for bar in lane.bars[-10:]),
            lines=lane.tracks,
            item=lane,
        )
        for chain, lane in memories.timeline.lanes(chains).items()
    }
