"""Check-ins, the chart, recurring themes and goals."""

from collections.abc import Iterator
from functools import partial

from hitherto.memories import Memories
from hitherto.read.patterns import CheckIn, Goal, Series, Theme
from hitherto.times import format_day
from hitherto_desktop.window.add_dialog import AddDialog
from hitherto_desktop.window.pages.parts import capitalised, entry, listed, note, topic
from hitherto_desktop.window.pages.profile.chart import Chart
from hitherto_desktop.window.pages.profile.folded import Folded
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.widgets import Badge, Button, Card, Part, Tone, column
from hitherto_desktop.window.words import dotted, one_line, quoted

_MOST_SHOWN = 12
_MOST_CHECK_INS = 4
_MOST_MILESTONES = 5
_GOAL_STATES: dict[str, tuple[str, Tone]] = {
    "active": ("Under way", "accent"),
    "quiet": ("Gone quiet", "warning"),
    "reached": ("Reached", "good"),
    "dropped": ("Dropped", "plain"),
}


class CheckIns(Section[list[CheckIn]]):
    def read(self, memories: Memories) -> list[CheckIn]:
        return memories.patterns.check_ins(self.space)[:_MOST_CHECK_INS]

    def draw(self, found: list[CheckIn]) -> Iterator[Part]:
        if found:
            yield topic("Check-ins", "The next assistant you talk to may ask about these, once.")
            yield listed(map(self._entry, found))

    def _entry(self, check_in: CheckIn) -> Part:
        memory_id, question = check_in.memory.id, check_in.question
        work = self.session.undoable(
            "Dismissed a check-in", lambda memories: memories.patterns.dismiss(memory_id)
        )
        dismiss = partial(self.session.write, self, work)
        return entry(
            question,
            quoted(check_in.memory.text, 160),
            Button("Open", lambda: self.session.go("memories", memory=memory_id), name=f"Open: {question}"),
            Button("Answer", lambda: AddDialog(self, self.session).open(), name=f"Answer: {question}"),
            Button("Don’t ask", dismiss, name=f"Don’t ask: {question}"),
        )


class OverTime(Section[Series]):
    def read(self, memories: Memories) -> Series:
        return memories.patterns.series(self.space)

    def draw(self, found: Series) -> Iterator[Part]:
        yield topic("Over time")
        yield Card(Chart(found)) if any(found.added) else note("A chart appears with your first memories.")


class Themes(Section[list[Theme]]):
    def read(self, memories: Memories) -> list[Theme]:
        return memories.patterns.themes(self.space)[:_MOST_SHOWN]

    def draw(self, found: list[Theme]) -> Iterator[Part]:
        yield topic("Recurring themes")
        yield (
            listed(map(self._entry, found))
            if found
            else note("What you bring up again and again shows here.")
        )

    def _entry(self, theme: Theme) -> Part:
        how_often = theme.summary.removeprefix(theme.label).lstrip(": ")
        title = capitalised(theme.label)
        return column(entry(title, how_often), Folded(self, theme.label, theme.memories), spacing=4)


class Goals(Section[list[Goal]]):
    def read(self, memories: Memories) -> list[Goal]:
        return memories.patterns.goals(self.space)[:_MOST_SHOWN]

    def draw(self, found: list[Goal]) -> Iterator[Part]:
        yield topic("Goals")
        advice = "Tell an assistant what you are working towards, and your progress shows here."
        yield listed(map(self._entry, found)) if found else note(advice)

    def _entry(self, goal: Goal) -> Part:
        title = one_line(goal.title, 160)
        earlier = ["…"] if len(goal.milestones) > _MOST_MILESTONES else []
        progress = " → ".join(earlier + [one_line(each, 60) for each in goal.milestones[-_MOST_MILESTONES:]])
        detail = dotted(progress if goal.progress else "", f"Last heard of on {format_day(goal.last_heard)}")
        return column(
            entry(title, detail, badge=Badge(*_GOAL_STATES[goal.state])),
            Folded(self, title, goal.steps),
            spacing=4,
        )
