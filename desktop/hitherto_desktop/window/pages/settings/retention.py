"""Tidying, and the rules that expire or erase old memories."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.model import EVERYTHING, Progress
from hitherto.read.phrases import period
from hitherto.write.retention import DAYS, Due, Rule
from hitherto.write.tidying import TidyReport
from hitherto_desktop.window.pages.forms import Choice, Number, labelled
from hitherto_desktop.window.pages.parts import entry, listed, note, sample_list, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Part, row
from hitherto_desktop.window.words import dotted, memories_counted

_ACTIONS = {"Expire: keep as history": "expire", "Erase for good": "erase"}
_MOST_LISTED = 500


class Tidying(Section[None]):
    def read(self, memories: Memories) -> None:
        return None

    def draw(self, found: None) -> Iterator[Part]:
        yield topic(
            "Duplicates and conflicts", "Tidying only asks, in the inbox. It changes nothing by itself."
        )
        everything = Button("Check everything", lambda: self._tidy(again=True))
        now = Button("Tidy now", lambda: self._tidy(again=False))
        yield listed([entry("Tidy up", "Looks at what has changed since the last time.", everything, now)])

    def _tidy(self, again: bool) -> None:
        session = self.session

        def tell(report: TidyReport) -> None:
            asks = report.duplicates or report.conflicts
            session.notify(report.summary, "Open the inbox" if asks else "", lambda: session.go("inbox"))

        if not any(task.title == "Tidying" for task in session.tasks):
            session.start(
                session,
                "Tidying",
                lambda memories, progress: memories.tidying.run(progress, again=again),
                tell,
            )


@dataclass(frozen=True, slots=True)
class _Rules:
    rules: list[Rule]
    paused: str | None
    categories: list[str]
    spaces: list[str]


class Retention(Section[_Rules]):
    def read(self, memories: Memories) -> _Rules:
        categories = [each.name for each in memories.categories.list()]
        spaces = sorted(memories.count_by("space", EVERYTHING))
        return _Rules(memories.retention.rules(), memories.retention.paused, categories, spaces)

    def draw(self, found: _Rules) -> Iterator[Part]:
        buttons = [Button("Add a rule", lambda: RuleDialog(self, self.session, found).open())]
        if found.rules:
            buttons.insert(0, Button("See what is due", self._show_due))
        yield topic(
            "Letting old memories go", "Rules run on this device. Pinned memories are never taken.", *buttons
        )
        if found.paused:
            yield note(found.paused, warning=True)
        if not found.rules:
            yield note("There are no rules, so everything is kept.")
            return
        yield listed(
            entry(
                rule.description,
                "",
                Button("Remove", partial(self._remove, rule), name=f"Remove: {rule.description}"),
            )
            for rule in found.rules
        )

    def _show_due(self) -> None:
        def show(due: list[Due]) -> None:
            DueDialog(self, self.session, due).open()

        self.session.read(self, lambda memories: memories.retention.preview(), show, key="due")

    def _remove(self, rule: Rule) -> None:
        remove = self.session.undoable("Removed a rule", lambda memories: memories.retention.remove(rule))
        self.session.write(self, remove)


class RuleDialog(WorkDialog):
    """A rule is added only after its preview has been shown."""

    def __init__(self, parent: QWidget, session: Session, known: _Rules) -> None:
        super().__init__(parent, session, "A new rule", "Preview")
        self._previewed: Rule | None = None
        self.category = Choice("Category", {name: name for name in known.categories} | {"Any category": None})
        self.space = Choice("Space", {"Any space": None} | {name: name for name in known.spaces})
        self.action = Choice("What happens", _ACTIONS)
        self.days = Number("After", 365, DAYS[0], DAYS[-1], " days")
        self.fill(
            row(labelled("Category", self.category), labelled("Space", self.space)),
            row(labelled("What happens", self.action), labelled("When not said again for", self.days)),
        )
        self.category.setFocus()

    def submit(self) -> None:
        if (agreed := self._previewed) is not None:
            self.adjust("Added a rule", lambda memories: memories.retention.add(agreed))
            return
        rule = Rule(self.action.value, self.days.value(), self.category.value, self.space.value)

        def find(memories: Memories, progress: Progress) -> list[Due]:
            due = memories.retention.preview(rule)
            progress(1, 1)
            return due

        self.start("Finding what is that old", find, self._preview)

    def _preview(self, due: list[Due]) -> None:
        self._previewed = due[0].rule
        self.fill(*_previewed(due, "within the hour"), title="Add this rule?", ok="Add the rule")
        self.cancel.setDefault(True)
        self.cancel.setFocus()


class DueDialog(WorkDialog):
    lasting = "Applying the rules"

    def __init__(self, parent: QWidget, session: Session, due: list[Due]) -> None:
        super().__init__(parent, session, "What is due", "Apply the rules now", danger=True)
        self.fill(*_previewed(due, "now"))

    def submit(self) -> None:
        self.start("Applying the rules", lambda memories, progress: memories.retention.apply(progress))


def _previewed(due: list[Due], when: str) -> Iterator[Part]:
    for each in due:
        count, erases = len(each.memories), each.rule.action == "erase"
        takes = f"It takes {memories_counted(count)} {when}." if count else "Nothing is that old yet."
        final = " Erasing reaches all your devices and cannot be undone." * erases
        yield entry(each.rule.description, takes + final)
    doomed = [memory for each in due for memory in each.memories[:_MOST_LISTED]]
    if doomed:
        yield sample_list(
            "What is due", [Row(each.text, dotted(each.category, period(each))) for each in doomed]
        )
