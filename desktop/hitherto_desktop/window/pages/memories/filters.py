"""The chips under the search box."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from hitherto.memories import Memories
from hitherto.model import APPROVED, READABLE, Filter, State
from hitherto.times import format_day, now, through_day
from hitherto_desktop.window.controls import Chips, Flow
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.pages.forms import Period
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Field, form, literal, restyle
from hitherto_desktop.window.words import one_line

_STATES = {
    "Current": Filter(),
    "Past": Filter([State.PAST]),
    "Pinned": Filter(APPROVED, pinned=True),
    "Retracted": Filter([State.RETRACTED]),
    "All": Filter(READABLE),
}
_RECENT = {"Last 7 days": 7, "Last 30 days": 30, "Last 12 months": 365}
_LONGEST_CHIP = 32


@dataclass(frozen=True, slots=True)
class Options:
    categories: list[str]
    clients: list[str]
    spaces: list[str]


@dataclass(frozen=True, slots=True)
class Dates:
    label: str = "Any date"
    since: datetime | None = None
    until: datetime | None = None
    as_of: datetime | None = None


def read_options(memories: Memories) -> Options:
    known = Filter(READABLE)
    return Options(
        [category.name for category in memories.categories.list()],
        sorted(memories.count_by("client", known)),
        sorted(memories.count_by("space", known)),
    )


class MenuChip(Button):
    def __init__(self, noun: str, changed: Callable[[], object], unnamed: str = "") -> None:
        self._menu = QMenu()
        super().__init__("", look="chip", menu=self._menu)
        self._noun, self._changed, self._unnamed = noun, changed, unnamed
        self.options: list[str] = []
        self.value: str | None = None
        self._menu.aboutToShow.connect(self._fill)
        self.set(None)

    def set(self, value: str | None) -> None:
        self.value = value
        self.setText(self._label(value))
        self.setAccessibleName(f"{self._noun.capitalize()}: {self._label(value)}")
        restyle(self, "active", value is not None)

    def _label(self, value: str | None) -> str:
        return (
            f"Any {self._noun}" if value is None else literal(one_line(value, _LONGEST_CHIP)) or self._unnamed
        )

    def _fill(self) -> None:
        self._menu.clear()
        for value in [None, *self.options]:
            self._menu.addAction(self._label(value)).triggered.connect(partial(self._pick, value))

    def _pick(self, value: str | None) -> None:
        self.set(value)
        self._changed()


class Filters(QObject):
    changed = Signal()

    def __init__(self, page: QWidget, session: Session) -> None:
        super().__init__(page)
        self._page, self._session = page, session
        self.state = Chips(page, list(_STATES), self.changed.emit)
        self.category = MenuChip("category", self.changed.emit)
        self.client = MenuChip("assistant", self.changed.emit, "Added by you")
        self.space = MenuChip("space", self.changed.emit)
        self.date = Button("", look="chip", menu=self._date_menu())
        self._about = Button("", self._drop_entity, "chip")
        self._about.setProperty("active", True)
        self._dates = Dates()
        self._entity: str | None = None
        menus = (self.category, self.client, self.space, self.date, self._about)
        self.widget = Flow(*self.state.chips.values(), *menus)
        self.reset()

    @property
    def where(self) -> Filter:
        return replace(
            _STATES[self.state.on],
            categories=_only(self.category.value),
            clients=_only(self.client.value),
            spaces=_only(self.space.value),
            entity=self._entity,
            since=self._dates.since,
            until=self._dates.until,
            as_of=self._dates.as_of,
        )

    def offer(self, options: Options) -> None:
        self.category.options, self.client.options = options.categories, options.clients
        self.space.options = options.spaces
        self.space.setVisible(len(options.spaces) > 1 or self.space.value is not None)

    def reset(
        self,
        *,
        category: str | None = None,
        client: str | None = None,
        entity: str | None = None,
        as_of: datetime | None = None,
    ) -> None:
        self.state.turn_on("Current")
        self.category.set(category)
        self.client.set(client)
        self.space.set(None)
        self.space.setVisible(len(self.space.options) > 1)
        self._set_entity(entity)
        self._set_dates(_true_on(as_of) if as_of else Dates())

    def _set_entity(self, entity: str | None) -> None:
        self._entity = entity
        self._about.setText(f"About {literal(one_line(entity or '', _LONGEST_CHIP))}  ×")
        self._about.setVisible(entity is not None)

    def _drop_entity(self) -> None:
        self._set_entity(None)
        self.changed.emit()

    def _set_dates(self, dates: Dates) -> None:
        self._dates = dates
        self.date.setText(dates.label)
        self.date.setAccessibleName(f"Date: {dates.label}")
        restyle(self.date, "active", dates != Dates())

    def _pick_dates(self, dates: Dates) -> None:
        self._set_dates(dates)
        self.changed.emit()

    def _pick_recent(self, label: str) -> None:
        self._pick_dates(Dates(label, now() - timedelta(days=_RECENT[label])))

    def _date_menu(self) -> QMenu:
        def ask(title: str, labels: list[str]) -> None:
            _DatesDialog(self._page, self._session, title, labels, self._pick_dates).open()

        menu = QMenu()
        menu.addAction("Any date").triggered.connect(lambda: self._pick_dates(Dates()))
        for label in _RECENT:
            menu.addAction(label).triggered.connect(partial(self._pick_recent, label))
        menu.addSeparator()
        menu.addAction("Began between…").triggered.connect(lambda: ask("What began between", ["From", "To"]))
        menu.addAction("True on a day…").triggered.connect(lambda: ask("What was true on a day", ["Day"]))
        return menu


class _DatesDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        labels: Iterable[str],
        then: Callable[[Dates], None],
    ) -> None:
        super().__init__(parent, title, "Show")
        self._session, self._then = session, then
        self._fields = [Field(label, "Such as “3 May 2025” or “last March”") for label in labels]
        rows = form()
        for field in self._fields:
            rows.addRow(field.accessibleName(), field)
        self.body.addLayout(rows)
        self._fields[0].setFocus()

    def submit(self) -> None:
        typed = [field.text().strip() for field in self._fields]
        self.wait()
        self._session.run(self, lambda: _parsed(typed), self._finish, self.fail)

    def _finish(self, dates: Dates) -> None:
        self.accept()
        self._then(dates)


def _parsed(typed: list[str]) -> Dates:
    from hitherto.write.dates import parse_date

    if len(typed) == 1:
        return _true_on(through_day(parse_date(typed[0])))
    since, until = Period.parsed((typed[0], typed[1]))
    ends = [f"{word} {format_day(end)}" for word, end in (("from", since), ("to", until)) if end]
    return Dates(f"Began {' '.join(ends)}", since, until) if ends else Dates()


def _true_on(moment: datetime) -> Dates:
    return Dates(f"On {format_day(moment)}", as_of=moment)


def _only(value: str | None) -> list[str] | None:
    return None if value is None else [value]
