"""What each assistant may see and do."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from hitherto.mcp.assistants import Assistant, Assistants, describe
from hitherto.memories import Memories
from hitherto.model import DEFAULT_SPACE, EVERYTHING, Grant
from hitherto_desktop.window.dialogs import ask_text, confirm
from hitherto_desktop.window.pages.assistants.names import title_of
from hitherto_desktop.window.pages.forms import Choice, labelled, tick
from hitherto_desktop.window.pages.parts import entry, listed, note
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Label, Part, column, row
from hitherto_desktop.window.words import day_and_time, dotted, quoted

_RIGHTS = {"Read and save": "write", "Read, and ask me before saving": "ask", "Only read": "read"}


@dataclass(frozen=True, slots=True)
class Known:
    assistants: list[tuple[str, Assistant]]  # With their titles.
    spaces: list[str]
    categories: list[str]


def known_assistants(memories: Memories) -> list[tuple[str, Assistant]]:
    assistants = Assistants(memories).all()
    names = [each.name for each in assistants]
    return [(title_of(each.name, names), each) for each in assistants]


class Access(Section[Known]):
    def read(self, memories: Memories) -> Known:
        spaces = [DEFAULT_SPACE, *sorted(memories.count_by("space", EVERYTHING).keys() - {DEFAULT_SPACE})]
        return Known(known_assistants(memories), spaces, [each.name for each in memories.categories.list()])

    def draw(self, found: Known) -> Iterator[Part]:
        if found.assistants:
            yield listed(self._entry(title, each, found) for title, each in found.assistants)
        else:
            connect = Button(
                "Connect an assistant", lambda: self.session.go("assistants", tab="Connect"), "primary"
            )
            yield note("No assistant is connected to these memories yet.", buttons=[connect])
        yield row(Button("Set limits for one that is not listed", self._add, "link"), None)
        yield Label(
            "Limits hold from an assistant’s next call. None can approve or erase. "
            "A program that may run commands on this computer is not bound by them.",
            "small",
        )

    def _entry(self, title: str, assistant: Assistant, known: Known) -> Part:
        seen = f"last seen {day_and_time(assistant.last_seen)}" if assistant.last_seen else "not seen yet"
        return entry(
            title,
            dotted(f"May {describe(assistant.grant)}", seen),
            Button(
                "Change",
                lambda: GrantDialog(self, self.session, title, assistant, known).open(),
                name=f"Change what {title} may do",
            ),
            Button("Forget", lambda: self._forget(title, assistant.name), name=f"Forget {title}"),
            badge=Badge("Limited", "accent") if assistant.grant != Grant() else None,
        )

    def _add(self) -> None:
        def add(name: str) -> None:
            work = self.session.undoable(
                f"Added {quoted(name)}", lambda memories: Assistants(memories).add(name)
            )
            self.session.write(self, work)

        ask_text(self, "The assistant’s name", "As it stands after --client in its entry.", "Add", add)

    def _forget(self, title: str, name: str) -> None:
        def forget() -> None:
            work = self.session.undoable(
                f"Forgot {quoted(title)}", lambda memories: Assistants(memories).forget(name)
            )
            self.session.write(self, work)

        text = (
            "Its limits and token go; its memories stay. If it is still connected, it then sees everything."
        )
        confirm(self, f"Forget {quoted(title)}?", text, "Forget", forget, danger=True)


class Allowed(QWidget):
    """All of something, or only those ticked."""

    def __init__(self, what: str, names: list[str], allowed: Collection[str] | None) -> None:
        super().__init__()
        self.all = tick(f"All {what}, also later ones", allowed is None)
        self.list = QListWidget()
        self.list.setEnabled(allowed is not None)
        self.list.setAccessibleName(f"The {what} that it may see")
        self.list.setProperty("look", "framed")
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight((self.fontMetrics().height() + 7) * 8)
        for name in dict.fromkeys([*names, *sorted(allowed or ())]):
            ticked = allowed is None or name in allowed
            QListWidgetItem(name, self.list).setCheckState(
                Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            )
        self.all.toggled.connect(self.list.setDisabled)
        self.setLayout(column(Label(what.title(), "strong"), self.all, self.list, spacing=6))

    @property
    def chosen(self) -> frozenset[str] | None:
        items = (self.list.item(at) for at in range(self.list.count()))
        ticked = frozenset(item.text() for item in items if item.checkState() is Qt.CheckState.Checked)
        return None if self.all.isChecked() else ticked


class GrantDialog(WorkDialog):
    def __init__(
        self, parent: QWidget, session: Session, title: str, assistant: Assistant, known: Known
    ) -> None:
        super().__init__(parent, session, f"What {quoted(title, 40)} may do", "Save")
        self._name, grant = assistant.name, assistant.grant
        self.rights = Choice("It may", _RIGHTS)
        self.rights.setCurrentIndex(2 if grant.read_only else int(grant.ask_first))
        self.categories = Allowed("categories", known.categories, grant.categories)
        self.spaces = Allowed("spaces", known.spaces, grant.spaces)
        self.fill(labelled("It may", self.rights), row(self.categories, self.spaces, spacing=14))

    def submit(self) -> None:
        name, rights = self._name, self.rights.value
        grant = Grant(self.spaces.chosen, self.categories.chosen, rights == "read", rights == "ask")
        self.adjust("Changed an assistant’s limits", lambda memories: memories.grants.set(name, grant))
