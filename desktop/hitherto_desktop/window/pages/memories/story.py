"""The parts of the detail pane that tell where a memory came from and what became of it."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.model import Memory, Relation, State, Step
from hitherto.read.phrases import counted, period
from hitherto.store.reads import ReadCount
from hitherto.times import format_day
from hitherto_desktop.window import theme
from hitherto_desktop.window.controls import Flow
from hitherto_desktop.window.pages.parts import capitalised
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Card, Label, Part, column, row
from hitherto_desktop.window.words import ago, day_and_time, dotted, isolated, lasting, one_line, quoted

_MOST_STEPS = 12  # Around the one shown. "Open" on the outermost goes further.
_MOST_WORDINGS = 20
_LONGEST_STEP = 240


@dataclass(frozen=True, slots=True)
class Story:
    memory: Memory
    steps: list[Step]
    wordings: list[Memory]
    rivals: list[Memory]


def read_story(memories: Memories, memory_id: str) -> tuple[Story, list[ReadCount]]:
    memory = memories.get(memory_id)
    memory = memories.get(memory.merged_into) if memory.merged_into else memory
    story = Story(
        memory,
        memories.steps(memory.id),
        memories.wordings(memory.id),
        memories.as_hits([memory])[0].rivals,
    )
    return story, memories.reads.counts(memory.id)


def sections(session: Session, story: Story) -> list[Part]:
    parts: list[Part] = [_rival(session, rival) for rival in story.rivals[:3]]
    if len(story.steps) > 1:
        history: Part = column(*_steps(session, story), spacing=0)
    else:
        history = Label(f"{capitalised(period(story.memory))}. No other fact came before or after it.")
    parts += [8, Label("History", "section"), history]
    if story.wordings:
        parts += [8, Label("Also said as", "section")]
        parts += [_wording(session, wording) for wording in story.wordings[-_MOST_WORDINGS:]]
    if not story.memory.erased:
        parts += [8, Label("Where it came from", "section"), _source(story)]
    return parts


def recalled(reads: list[ReadCount]) -> str:
    if not reads:
        return "No assistant has recalled it yet."
    return "\n".join(
        f"Once by {isolated(read.client)}, {ago(read.last)}"
        if read.times == 1
        else f"{read.times:,} times by {isolated(read.client)}, most recently {ago(read.last)}"
        for read in reads
    )


def _steps(session: Session, story: Story) -> list[Part]:
    steps = story.steps[::-1]
    at = next((at for at, step in enumerate(steps) if step.memory.id == story.memory.id), 0)
    first = max(0, at - _MOST_STEPS // 2)
    shown = steps[first : first + _MOST_STEPS]
    parts: list[Part] = [Label(f"{counted(first, 'later step')}\n", "small")] if first else []
    parts += [_Step(session, step, step.memory.id == story.memory.id, step is shown[-1]) for step in shown]
    if earlier := len(steps) - first - len(shown):
        parts.append(Label(counted(earlier, "earlier step"), "small"))
    return parts


class _Step(QWidget):
    def __init__(self, session: Session, step: Step, is_shown: bool, is_last: bool) -> None:
        super().__init__()
        memory = step.memory
        self._current, self._is_last = memory.state is State.CURRENT, is_last
        text = isolated(one_line(memory.text, _LONGEST_STEP)) or "An erased memory"
        self._title = Label(text, "strong" if is_shown else "muted")
        ended = lasting(memory.valid_from, memory.valid_to) if memory.valid_to else ""
        unusual = {State.RETRACTED: "retracted", State.PENDING: "awaits approval"}.get(memory.state)
        parts: list[Part] = [self._title, Label(dotted(unusual, period(memory), ended), "small")]
        links = []
        if step.reason:
            verb = "Refined" if step.relation is Relation.REFINES else "Replaced"
            what = "" if step.reason.startswith(verb) else f"{verb} the one below. "
            parts.append(Label(what + step.reason, "small"))
        if step.follows and not (memory.erased or step.follows.erased):
            both = partial(_link, session, "Both are kept", step.follows, memory, Relation.NONE)
            name = f"Both are true: {quoted(step.follows.text)} and {quoted(memory.text)}"
            links.append(Button("Both are true", both, "link", name=name))
        if not is_shown and not memory.erased:
            show = partial(session.go, "memories", memory=memory.id)
            links.append(Button("Open", show, "link", name=f"Open {quoted(memory.text)}"))
        for link in links:
            link.setProperty("small", True)
        layout = column(*parts, *([Flow(*links)] if links else []), spacing=2)
        layout.setContentsMargins(24, 0, 0, 4 if is_last else 14)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, middle = theme.colours(), self._title.fontMetrics().height() // 2
        with QPainter(self) as painter:
            if not self._is_last:
                painter.fillRect(5, middle, 2, self.height(), QColor(shades.line))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.accent if self._current else shades.faint))
            painter.drawEllipse(QPointF(6, middle + 0.5), 5.5, 5.5)


def _rival(session: Session, rival: Memory) -> Card:
    decide = Button("Decide in the inbox", partial(session.go, "inbox", memory=rival.id), "link")
    return Card(Label(f"It may conflict with {quoted(rival.text, _LONGEST_STEP)}"), decide, look="warning")


def _wording(session: Session, wording: Memory) -> Part:
    def split() -> None:
        session.act("It is a memory of its own now", lambda memories: memories.split(wording.id))

    said = Label(dotted(wording.source.client or "You", format_day(wording.written_at)), "small")
    button = Button("Split off", split, "link", name=f"Split off {quoted(wording.text)}")
    button.setProperty("small", True)
    beneath = row(said, button)
    beneath.setStretch(0, 1)
    return column(Label(isolated(one_line(wording.text, _LONGEST_STEP))), beneath, spacing=2)


def _source(story: Story) -> Card:
    memory = story.memory
    who = dotted(memory.source.client or "You", memory.source.device, day_and_time(memory.written_at))
    quote = [Label(quoted(memory.source.quote, 1200))] if memory.source.quote else []
    return Card(*quote, Label(who, "small" if quote else "muted"), look="inset")


def _link(session: Session, said: str, old: Memory, new: Memory, relation: Relation) -> None:
    session.act(said, lambda memories: memories.link(old.id, new.id, relation))
