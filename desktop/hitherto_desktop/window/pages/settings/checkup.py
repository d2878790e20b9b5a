"""What `hitherto doctor` does."""

from collections.abc import Iterator

from hitherto.doctor import Finding
from hitherto.memories import Memories
from hitherto.model import Progress
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.settings.snapshots import RestoreDialog
from hitherto_desktop.window.widgets import Badge, Button, Part, Tone

_LEVELS: dict[str, tuple[str, Tone]] = {
    "ok": ("Fine", "good"),
    "warning": ("Note", "plain"),
    "problem": ("Problem", "warning"),
}


class Checkup(Section[tuple[Finding, ...]]):
    _findings: tuple[Finding, ...] = ()

    def read(self, memories: Memories) -> tuple[Finding, ...]:
        return self._findings

    def draw(self, found: tuple[Finding, ...]) -> Iterator[Part]:
        rebuild = Button("Rebuild", lambda: RestoreDialog(self, self.session, None).open())
        advice = "Looks at the store, its indexes and snapshots, the models and sync."
        yield topic("Check-up", advice, rebuild, Button("Check now", self._check))
        if found:
            yield listed(
                entry(each.area.title(), in_window(each.message), badge=Badge(*_LEVELS[each.level]))
                for each in found
            )

    def _check(self) -> None:
        def examine(memories: Memories, progress: Progress) -> list[Finding]:
            from hitherto_desktop.checkup import findings

            return findings(memories.home, progress)

        self.session.start(self, "Checking", examine, self._show)

    def _show(self, findings: list[Finding]) -> None:
        self._findings = tuple(findings)
        self.refresh()
        problems = any(each.level == "problem" for each in findings)
        self.session.notify("The check-up found a problem." if problems else "The check-up found no problem.")
