"""What memories are filed under, and what is never stored."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.model import Progress, no_progress
from hitherto.write.categories import OTHER, Category
from hitherto_desktop.window.controls import TextBox
from hitherto_desktop.window.dialogs import confirm
from hitherto_desktop.window.pages.forms import labelled, tick
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Field, Label, Part, row
from hitherto_desktop.window.words import memories_counted, quoted


class Categories(Section[list[tuple[Category, int]]]):
    def read(self, memories: Memories) -> list[tuple[Category, int]]:
        counts = memories.count_by("category")
        return [(each, counts.get(each.name, 0)) for each in memories.categories.list()]

    def draw(self, found: list[tuple[Category, int]]) -> Iterator[Part]:
        add = Button("Add a category", lambda: CategoryDialog(self, self.session, None, 0).open())
        yield topic(
            "Categories",
            "The description steers what is filed where. Any category can be kept out of your memory.",
            add,
        )
        yield listed(self._entry(*pair) for pair in found)

    def _entry(self, category: Category, held: int) -> Part:
        edit = Button(
            "Edit",
            lambda: CategoryDialog(self, self.session, category, held).open(),
            name=f"Edit {category.name}",
        )
        count = Label(f"{held:,}" if held else "", "small", wrap=False)
        badge = Badge("Never stored", "warning") if category.never_store else None
        return entry(category.name, category.description, count, edit, badge=badge)


class CategoryDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, category: Category | None, held: int) -> None:
        super().__init__(parent, session, "Edit the category" if category else "A new category", "Save")
        self._old = category
        shown = category or Category("", "")
        self.name = Field("Name", text=shown.name)
        self.description = TextBox(
            "What belongs in it", "Salary, savings and debts", shown.description, lines=2
        )
        self.description.entered.connect(self.ok.click)
        self.never = tick("Never store this", shown.never_store)
        stays = f" What it already holds ({memories_counted(held)}) stays until you erase it." if held else ""
        remove = Button("Remove this category", self._ask_to_remove, "link")
        self.fill(
            labelled("Name", self.name),
            labelled("What belongs in it", self.description),
            row(self.never, None, remove),
            Label(
                f"Whatever an assistant or import brings that belongs here is then refused.{stays}", "small"
            ),
        )
        self.name.setEnabled(shown.name != OTHER.name)
        remove.setVisible(shown.name not in ("", OTHER.name))
        (self.description if category else self.name).setFocus()

    def submit(self) -> None:
        old, name = self._old, self.name.text()
        description, never = self.description.toPlainText(), self.never.isChecked()

        def keep(memories: Memories, progress: Progress = no_progress) -> None:
            if old is None:
                memories.categories.add(name, description, never)
                return
            # Only what was changed here, so that a change from another device is not taken back.
            memories.categories.edit(
                old.name,
                None if description == old.description else description,
                None if never == old.never_store else never,
            )
            if name != old.name:
                memories.categories.rename(old.name, name, progress)

        said = f"{'Changed' if old else 'Added'} the category {quoted(name)}"
        if old and name != old.name:
            self.adjust_at_length("Renaming", said, keep)
        else:
            self.adjust(said, keep)

    def _ask_to_remove(self) -> None:
        assert self._old is not None
        name = self._old.name
        text = "Its memories stay." + " What belongs in it is no longer refused." * self._old.never_store

        def remove() -> None:
            self.adjust(
                f"Removed the category {quoted(name)}", lambda memories: memories.categories.remove(name)
            )

        confirm(self, f"Remove {quoted(name)}?", text, "Remove", remove, danger=True)
