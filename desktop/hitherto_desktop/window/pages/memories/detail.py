"""The pane beside the list: one memory, or what can be done to several."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from hitherto.model import DEFAULT_SPACE, Memory, State
from hitherto.store.reads import ReadCount
from hitherto.times import format_day
from hitherto_desktop.window.controls import Flow
from hitherto_desktop.window.editor import Editor
from hitherto_desktop.window.pages.memories.actions import Actions, filled_on_demand
from hitherto_desktop.window.pages.memories.listing import STATE_BADGES
from hitherto_desktop.window.pages.memories.story import Story, read_story, recalled, sections
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import (
    Badge,
    Button,
    Empty,
    Label,
    add,
    boxed,
    clear,
    column,
    restyle,
    row,
    scrolling,
    tooltip,
)
from hitherto_desktop.window.words import dotted, memories_counted, one_line

_MARGIN = 22
_LONGEST_TITLE = 100
_LONGEST_UNFOLDED = 400


class Detail(QStackedWidget):
    edit_ended = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._story: Story | None = None
        self._editors: dict[str, Editor] = {}  # An unfinished edit waits while other memories are looked at.
        self._edit_wanted = False
        self._nothing = Empty("", "Choose a memory to see its history and where it came from.")
        self._how_many = Label(look="title")
        self._several = self._make_several()
        self._state, self._pinned = Badge(), Badge("Pinned")
        self.title, self._facts, self._recalled = Label(look="title"), Label(look="small"), Label()
        self._unfolded = ""
        self._unfold = Button("Show all of it", self._show_all, "link")
        self._pin = Button("Pin", actions.pin)
        self._retract = Button("Retract", actions.retract)
        self._retract.setToolTip(tooltip("It was never true. What it replaced is current again."))
        self._restore = Button("Restore", actions.restore)
        more = Button("More", menu=filled_on_demand(actions.fill_more))
        self._buttons = Flow(Button("Edit", self.edit), self._pin, self._retract, self._restore, more)
        self._reading = boxed(column(self.title, self._unfold, self._facts, 2, self._buttons))
        self._editing, self._sections = column(), column()
        self._content = column(
            row(self._state, self._pinned, None, spacing=6),
            self._reading,
            self._editing,
            self._sections,
            column(8, Label("Recalled on this device", "section"), self._recalled),
            None,
            spacing=10,
            margin=_MARGIN,
        )
        self._one = scrolling(boxed(self._content), "The chosen memory")
        for widget in (self._nothing, self._several, self._one):
            self.addWidget(widget)

    @property
    def editor(self) -> Editor | None:
        return self._editors.get(self._story.memory.id) if self._story else None

    def show_ids(self, ids: list[str], known: Memory | None) -> None:
        self._actions.ids, self._actions.memory, self._edit_wanted = ids, known, False
        if len(ids) != 1:
            self._how_many.setText(memories_counted(len(ids)))
            self.setCurrentWidget(self._several if ids else self._nothing)
        self.refresh()

    def refresh(self) -> None:
        ids = self._actions.ids

        def show(found: tuple[Story, list[ReadCount]]) -> None:
            if ids == self._actions.ids:
                self._show(*found)

        if len(ids) == 1:
            self._session.read(self, lambda memories: read_story(memories, ids[0]), show, key="story")

    def edit(self) -> None:
        memory = self._story.memory if self._story else None
        self._edit_wanted = memory is None or memory != self._actions.memory
        if memory is None or self._edit_wanted or memory.erased:
            return
        if memory.id not in self._editors:
            self._editors[memory.id] = editor = Editor(
                self._session, memory, self._actions.options.categories
            )
            editor.finished.connect(lambda: self._end_edit(memory.id))
            self._editing.addWidget(editor)
        self._show_editor()
        self._editors[memory.id].setFocus()

    def _end_edit(self, memory_id: str) -> None:
        if editor := self._editors.pop(memory_id, None):
            if editor.isAncestorOf(self.window().focusWidget()):
                self.edit_ended.emit()
            editor.hide()
            editor.deleteLater()
        self._show_editor()

    def _show_editor(self) -> None:
        for editor in self._editors.values():
            editor.setVisible(editor is self.editor)
        self._reading.setVisible(self.editor is None)

    def _show(self, story: Story, reads: list[ReadCount]) -> None:
        memory, before = story.memory, self._story
        self._story, self._actions.memory = story, memory
        self._recalled.setText(recalled(reads))
        if story != before:
            self._show_head(memory)
            clear(self._sections)
            add(self._sections, *sections(self._session, story))
            if memory.erased:
                self._end_edit(memory.id)
            if self.editor is not None:
                self.editor.note_latest(memory)
            self._show_editor()
        if before is None or before.memory.id != memory.id:
            self._one.verticalScrollBar().setValue(0)
        self.setCurrentWidget(self._one)
        if self._edit_wanted:
            self.edit()

    def _show_all(self) -> None:
        if self._story is not None:
            self._unfolded = self._story.memory.id
            self._show_head(self._story.memory)

    def _show_head(self, memory: Memory) -> None:
        state, tone = STATE_BADGES[memory.state]
        self._state.setText(state.capitalize())
        restyle(self._state, "tone", tone)
        self._pinned.setVisible(memory.pinned)
        metrics = self.fontMetrics()  # By width, since a Chinese character takes that of two letters.
        letters = metrics.horizontalAdvance(memory.text[: 2 * _LONGEST_TITLE]) / metrics.horizontalAdvance(
            "x"
        )
        restyle(self.title, "look", "title" if letters <= _LONGEST_TITLE else "large")
        folded = len(memory.text) > _LONGEST_UNFOLDED and memory.id != self._unfolded
        self._unfold.setVisible(folded)
        self.title.setText(one_line(memory.text) if folded else memory.text or "An erased memory")
        self._facts.say(
            dotted(
                memory.category,
                memory.topic and f"topic: {memory.topic}",
                ", ".join(memory.entities),
                "" if memory.space == DEFAULT_SPACE else f"in the space {memory.space}",
                f"expires {format_day(memory.expires_at)}" if memory.expires_at else "",
            )
        )
        standing = memory.state in (State.CURRENT, State.PAST)
        self._buttons.setVisible(not memory.erased)
        self._pin.setText("Unpin" if memory.pinned else "Pin")
        self._pin.setVisible(standing)
        self._retract.setVisible(memory.state is not State.RETRACTED)
        self._retract.setText("Retract" if standing else "Reject")
        self._restore.setVisible(not standing)
        self._restore.setText("Approve" if memory.state is State.PENDING else "Restore")

    def _make_several(self) -> QWidget:
        actions = self._actions
        buttons = Flow(
            Button("Retract", actions.retract),
            Button("Restore", actions.restore),
            Button("Category", menu=filled_on_demand(actions.fill_categories)),
            Button("Space", menu=filled_on_demand(actions.fill_spaces)),
            Button("Pin", lambda: actions.pin(True)),
            Button("Unpin", lambda: actions.pin(False)),
            Button("Erase…", actions.erase, "danger"),
        )
        advice = Label(
            "Retracting says that they were never true, and can be undone. Erasing cannot.", "small"
        )
        return boxed(column(self._how_many, buttons, advice, None, spacing=14, margin=_MARGIN))
