"""The clients on this device: connecting, checking and disconnecting each."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from hitherto.mcp.assistants import Assistants
from hitherto.memories import Memories
from hitherto.model import Progress
from hitherto_desktop.clients import ConfigError, Connection, Finding, Standing, known_clients
from hitherto_desktop.clients import entry as client_entry
from hitherto_desktop.window.pages.forms import Exact, copier, tick
from hitherto_desktop.window.pages.parts import entry, listed, note, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Label, Part, column, row
from hitherto_desktop.window.words import dotted

Survey = list[tuple[Connection, Finding]]
Changed = dict[Path, Path | None]


class Clients(Section[Survey]):
    def read(self, memories: Memories) -> Survey:
        connections = [Connection(client, memories.home) for client in known_clients()]
        return [(each, each.look()) for each in connections]

    def draw(self, found: Survey) -> Iterator[Part]:
        here = [pair for pair in found if pair[1].standing is not Standing.NOT_INSTALLED]
        absent = [each.client.title for each, finding in found if finding.standing is Standing.NOT_INSTALLED]
        yield topic("On this device", "", Button("Look again", self.refresh, "link"))
        if here:
            yield listed(self._entry(*pair) for pair in here)
        else:
            yield note("No assistant was found. Install one and start it once, then look again.")
        if absent:
            yield Label(f"Not found here: {', '.join(absent)}.", "small")
        yield 10
        paste = Button("Show the entry", lambda: self._show_entry(None))
        yield listed(
            [entry("Any other assistant", "If it speaks MCP, paste an entry into its settings.", paste)]
        )

    def _entry(self, connection: Connection, finding: Finding) -> Part:
        title = connection.client.title

        def connect() -> None:
            if not stopped_by_sample(self, self.session):
                ConnectDialog(self, self.session, connection, finding).open()

        if finding.standing is Standing.NOT_CONNECTED:
            return entry(
                title, "Not connected", Button("Connect", connect, "primary", name=f"Connect {title}")
            )
        if finding.standing is Standing.UNREADABLE:
            paste = Button(
                "Show the entry", lambda: self._show_entry(connection), name=f"Show the entry for {title}"
            )
            return entry(title, finding.problem, paste, badge=Badge("Left alone", "warning"))
        menu = QMenu()
        if connection.client.codes or connection.client.hooks_file:
            menu.addAction("Options…").triggered.connect(connect)
        menu.addAction("Show the entry").triggered.connect(
            lambda: self._show_entry(connection, finding.per_project)
        )
        menu.addAction("Disconnect").triggered.connect(lambda: self._disconnect(connection))
        more = Button("More", name=f"More for {title}", menu=menu)
        if finding.standing is Standing.OUTDATED:
            again = Button("Connect again", connect, "primary", name=f"Connect {title}")
            return entry(title, finding.problem, again, more, badge=Badge("Needs a look", "warning"))
        choices = dotted(
            "A space per project" * finding.per_project, "Context at the start of a session" * finding.hook
        )
        check = Button("Check", lambda: self._check(connection), name=f"Check {title}")
        return entry(title, choices, check, more, badge=Badge("Connected", "good"))

    def _check(self, connection: Connection) -> None:
        title, session = connection.client.title, self.session
        session.start(
            session,
            f"Checking {title}",
            lambda *_: connection.verify(),
            lambda _: session.notify(f"Hitherto answers when started as {title} starts it."),
        )

    def _disconnect(self, connection: Connection) -> None:
        if not stopped_by_sample(self, self.session):
            said = f"{connection.client.title} is disconnected from its next start. Its memories stay."
            self.session.write(self, lambda _: connection.disconnect(), lambda _: self.session.notify(said))
            self.session.lasting("Disconnecting")

    def _show_entry(self, connection: Connection | None, per_project: bool = False) -> None:
        def text(memories: Memories) -> str:
            if connection is not None:
                return connection.to_paste(per_project=per_project)
            return client_entry.to_paste(None, client_entry.entry(None, memories.home, []))

        def show(written: str) -> None:
            dialog = WorkDialog(self, self.session, "The entry to paste", "")
            dialog.finish_with("The entry to paste", *_to_paste(connection, written))
            dialog.open()

        if not stopped_by_sample(self, self.session):
            self.session.read(self, text, show)


class ConnectDialog(WorkDialog):
    lasting = "Connecting"

    def __init__(self, parent: QWidget, session: Session, connection: Connection, finding: Finding) -> None:
        client = connection.client
        super().__init__(parent, session, f"Connect {client.title}", "Connect")
        self._connection = connection
        self._per_project = tick("Keep each project’s facts in a space of its own", finding.per_project)
        self._hook = tick(
            "Give each new session my context", finding.hook or finding.standing is Standing.NOT_CONNECTED
        )
        how = (
            f"Hitherto adds itself to the settings of {client.title}, and keeps a copy of the file as it was."
        )
        self.fill(Label(how), Label(str(client.files[0]), "small"), column(self._per_project, self._hook))
        self._per_project.setVisible(client.codes)
        self._hook.setVisible(client.hooks_file is not None)

    def submit(self) -> None:
        connection, client = self._connection, self._connection.client
        per_project = self._per_project.isChecked() if client.codes else None
        hook = self._hook.isChecked() if client.hooks_file else None

        def connect(memories: Memories, _: Progress) -> Changed | tuple[ConfigError, str]:
            try:
                changed = connection.connect(per_project=per_project, hook=hook)
            except ConfigError as error:
                return error, connection.to_paste(per_project=bool(per_project))
            Assistants(memories).add(
                connection.look().assistant
            )  # So that it can be limited before it reads.
            connection.verify()
            return changed

        self.start("Connecting and checking", connect, self._tell)

    def _tell(self, result: Changed | tuple[ConfigError, str]) -> None:
        title = self._connection.client.title
        if isinstance(result, tuple):
            error, written = result
            self.finish_with(
                "Its settings were left alone", Label(str(error)), *_to_paste(self._connection, written)
            )
            return
        backups = [
            Label(f"The earlier settings are in {backup}", "small") for backup in result.values() if backup
        ]
        limits = Button("Choose what it may see", self._go_to_limits, "link")
        advice = Label(f"Restart {title}, then tell it something about yourself.")
        self.finish_with(f"{title} is connected", advice, *backups, row(limits, None))

    def _go_to_limits(self) -> None:
        self.accept()
        self.session.go("assistants", tab="Who sees what")


def _to_paste(connection: Connection | None, written: str) -> list[Part]:
    where = connection.client.files[0] if connection else "the assistant’s list of MCP servers"
    top = row(Label(f"Add this to {where}", "muted"), copier(lambda: written, "Copy the entry"))
    top.setStretch(0, 1)
    return [top, Exact("The entry", written, lines=15)]
