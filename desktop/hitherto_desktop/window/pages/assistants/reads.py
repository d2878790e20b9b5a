"""Which assistant was shown which memory, on this device."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hitherto.memories import Memories
from hitherto.model import EVERYTHING
from hitherto_desktop.window.pages.assistants.access import known_assistants
from hitherto_desktop.window.pages.forms import Choice
from hitherto_desktop.window.pages.parts import framed_list, note
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part, add, row
from hitherto_desktop.window.words import day_and_time, dotted

_CALLS_AT_ONCE = 200
_ROWS_IN_VIEW = 6


@dataclass(frozen=True, slots=True)
class _Log:
    readers: dict[str, str | None]  # Names by title.
    rows: dict[str, Row]
    has_more: bool


class ReadLog(Section[_Log]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._reader: str | None = None
        self._calls = _CALLS_AT_ONCE
        self.who = Choice("Assistant", {})
        self.who.activated.connect(self._choose)
        self.list = framed_list("What assistants have read")
        self.list.setFixedHeight(self.list.verticalHeader().defaultSectionSize() * _ROWS_IN_VIEW + 2)
        self.list.opened.connect(lambda key: session.go("memories", memory=key.rpartition(" ")[2]))
        self.list.hide()
        top = row(Label("Kept on this device for a year. What they asked is not kept.", "muted"), self.who)
        top.setStretch(0, 1)
        add(self.top, top, self.list)

    def read(self, memories: Memories) -> _Log:
        calls = memories.reads.recent(self._calls, self._reader)
        titles = {each.name: title for title, each in known_assistants(memories)}
        shown = memories.find(replace(EVERYTHING, ids={each for call in calls for each in call.ids}))
        texts = {memory.id: memory.text for memory in shown}
        rows = {
            f"{call.at.isoformat()} {each}": Row(
                texts.get(each) or "An erased memory",
                dotted(titles.get(call.client, call.client), day_and_time(call.at)),
                faded=not texts.get(each),
            )
            for call in calls
            for each in call.ids
        }
        readers: dict[str, str | None] = {"Any assistant": None}
        return _Log(
            readers | {title: name for name, title in titles.items()}, rows, len(calls) == self._calls
        )

    def draw(self, found: _Log) -> Iterator[Part]:
        self.who.offer(found.readers)
        self.list.show_keys(list(found.rows), found.rows)
        self.list.setVisible(bool(found.rows))
        if not found.rows:
            yield note("Nothing has been read yet. Ask a connected assistant what it knows about you.")
        if found.has_more:
            yield row(Button("Go further back", self._go_back, "link"), None)

    def _choose(self) -> None:
        self._reader, self._calls = self.who.value, _CALLS_AT_ONCE
        self.refresh()

    def _go_back(self) -> None:
        self._calls *= 2
        self.refresh()
