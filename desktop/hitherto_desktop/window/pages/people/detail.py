"""One person or thing: facts, history and connections, and the owner's merges and renames."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hitherto.errors import NotFoundError
from hitherto.memories import Memories
from hitherto.read import entities
from hitherto.read.graph import Node
from hitherto_desktop.window.controls import Flow
from hitherto_desktop.window.pages.parts import lines, memory_line, note
from hitherto_desktop.window.pages.people.finder import Finder, described
from hitherto_desktop.window.pages.people.graph import GraphView
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Field, Label, Part, column, row
from hitherto_desktop.window.words import dotted, isolated, quoted

_MOST_SHOWN = 25


class Detail(Section[entities.Page | None]):
    name = ""

    def read(self, memories: Memories) -> entities.Page | None:
        try:
            page = memories.entities.page(self.name, self.space) if self.name else None
        except NotFoundError:  # Its last memory has just gone; the list follows.
            return None
        return page and replace(page, facts=page.facts[:_MOST_SHOWN], history=page.history[:_MOST_SHOWN])

    def draw(self, found: entities.Page | None) -> Iterator[Part]:
        if found is None:
            yield note("No name matches. Try another, or choose All.")
            return
        session, entity, space = self.session, found.entity, self.space
        name = entity.name
        others = [alias for alias in entity.aliases if not alias.casefold().endswith(entity.roles)]
        also = f"also called {', '.join(map(isolated, others[:8]))}" if others else ""
        yield column(
            Label(isolated(name), "title"), Label(dotted(described(entity), also), "muted"), spacing=4
        )
        buttons = [
            Button("Rename", lambda: RenameDialog(self, session, name, space).open()),
            Button("Merge with…", lambda: MergeDialog(self, session, name, space).open()),
        ]
        if others:
            buttons.append(Button("Separate the names", lambda: self._separate(name)))
        yield Flow(*buttons)
        for title, group in (("Facts", found.facts), ("History", found.history)):
            if group:
                shown = (memory_line(session, memory, faded=group is found.history) for memory in group)
                yield from (6, Label(title, "section"), lines(*shown))
        if entity.count > len(found.facts) + len(found.history):
            yield row(
                Button("See all in Memories", lambda: session.go("memories", entity=name), "link"), None
            )
        if found.graph.edges:
            graph = GraphView(found.graph, self._open)
            yield from (6, Label("Connections", "section"), graph)

    def _open(self, node: Node) -> None:
        if node.kind == "owner":
            self.session.go("profile")
        else:
            self.session.go("people", name=node.name)

    def _separate(self, name: str) -> None:
        space = self.space
        self.session.act("Separated", lambda memories: memories.entities.separate(name, space))


class RenameDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, name: str, space: str | None) -> None:
        super().__init__(parent, session, "Rename", "Rename")
        self._name, self._space = name, space
        self._field = Field("New name", text=name)
        self.fill(
            Label("The old name still finds it, and the memories keep their words.", "muted"), self._field
        )
        self._field.setFocus()
        self._field.selectAll()

    def submit(self) -> None:
        name, new, space = self._name, " ".join(self._field.text().split()), self._space
        self.save(
            lambda memories: memories.entities.rename(name, new, space),
            lambda action: _finish(self, "Renamed", new, action),
        )


class MergeDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, name: str, space: str | None) -> None:
        super().__init__(parent, session, "Which one is the same?", "Merge")
        self._name, self._space = name, space
        self.finder = Finder(session, "The one to merge with", without=name)
        self.finder.space = space
        self.finder.setFixedHeight(self.fontMetrics().lineSpacing() * 19)
        self.fill(
            Label(f"{quoted(name)} becomes another name of the one that you choose.", "muted"), self.finder
        )
        self.ok.setEnabled(False)
        self.finder.list.chosen.connect(lambda: self.ok.setEnabled(bool(self.finder.list.selected)))
        self.finder.list.opened.connect(lambda: self.ok.click())
        self.finder.search.setFocus()
        self.finder.refresh()

    def submit(self) -> None:
        name, into, space = self._name, self.finder.list.selected[0], self._space
        self.save(
            lambda memories: memories.entities.merge(name, into, space),
            lambda action: _finish(self, "Merged", into, action),
        )


def _finish(dialog: WorkDialog, said: str, name: str, action: str) -> None:
    dialog.accept()
    dialog.session.go("people", name=name)
    dialog.session.notify_done(said, action)
