"""The switch for HTTP, and a token for each assistant that uses it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from hitherto.mcp.assistants import Assistants, describe
from hitherto.memories import Memories
from hitherto_desktop.window.pages.assistants.access import known_assistants
from hitherto_desktop.window.pages.forms import Exact, Number, copier, labelled
from hitherto_desktop.window.pages.parts import entry, listed, note, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Field, Label, Part, row
from hitherto_desktop.window.words import quoted

_PORTS = 1024, 65535


@dataclass(frozen=True, slots=True)
class _Serving:
    running: bool
    url: str
    port: int
    holders: list[tuple[str, str, str]]  # Title, name, and what it may do.


class OverHttp(Section[_Serving]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._switch = session.http

    def read(self, memories: Memories) -> _Serving:
        holders = [
            (title, a.name, describe(a.grant)) for title, a in known_assistants(memories) if a.has_token
        ]
        return _Serving(self._switch.running, self._switch.url, self._switch.port, holders)

    def draw(self, found: _Serving) -> Iterator[Part]:
        advice = (
            "For assistants that cannot start Hitherto themselves. "
            "Only this computer can reach it, and only while Hitherto is open."
        )
        yield Label(advice, "muted")
        if found.running:
            off = Button("Turn off", self._turn_off)
            copy = copier(lambda: found.url, "Copy the address")
            yield listed([entry("Serving over HTTP", found.url, copy, off, badge=Badge("On", "good"))])
        else:
            on = Button("Turn on", lambda: self._turn_on(found.port), "primary")
            yield listed([entry("Serving over HTTP", "", on, badge=Badge("Off"))])
        yield 10
        yield topic("Tokens", "", Button("New token", lambda: self._issue(found.url)))
        if not found.holders:
            yield note("An assistant needs a token of its own to get in. Make one for each.")
            return
        yield listed(
            entry(
                title,
                f"May {may}",
                Button("Revoke", partial(self._revoke, name), "danger", name=f"Revoke the token of {title}"),
            )
            for title, name, may in found.holders
        )

    def _turn_on(self, port: int) -> None:
        if not stopped_by_sample(self, self.session):
            PortDialog(self, self.session, port).open()

    def _turn_off(self) -> None:
        self.session.write(self, lambda _: self._switch.turn_off())
        self.session.lasting("Turning HTTP off")

    def _issue(self, url: str) -> None:
        if not stopped_by_sample(self, self.session):
            TokenDialog(self, self.session, url).open()

    def _revoke(self, name: str) -> None:
        self.session.write(
            self,
            self.session.undoable(
                "Revoked a token", lambda memories: Assistants(memories).revoke_token(name)
            ),
            lambda _: self.session.notify("That token no longer works."),
        )


class PortDialog(WorkDialog):
    lasting = "Turning HTTP on"

    def __init__(self, parent: QWidget, session: Session, port: int) -> None:
        super().__init__(parent, session, "Serve over HTTP", "Turn on")
        self.port = Number("Port", port, *_PORTS)
        self.fill(labelled("Port", row(self.port, None), "Change it only if another program uses this one."))
        self.port.setFocus()
        self.port.selectAll()

    def submit(self) -> None:
        switch, port = self.session.http, self.port.value()
        self.save(lambda _: switch.turn_on(port))


class TokenDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, url: str) -> None:
        super().__init__(parent, session, "A new token", "Make the token")
        self._url = url
        self._name = Field("The assistant’s name")
        advice = "Its limits go by this name. If it has a token already, that one stops working."
        self.fill(labelled("The assistant’s name", self._name, advice))
        self._name.setFocus()

    def submit(self) -> None:
        name = self._name.text()
        self.adjust("Made a token", lambda memories: Assistants(memories).issue_token(name), self._show)

    def _show(self, token: str) -> None:
        self.finish_with(
            f"The token for {quoted(self._name.text(), 40)}",
            row(Exact("The token", token, lines=1), copier(lambda: token, "Copy the token")),
            Label(
                f"It is shown only this once. The assistant sends it to {self._url} as a bearer token.",
                selectable=True,
            ),
        )
