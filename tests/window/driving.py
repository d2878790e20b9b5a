"""What several window tests need."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from PySide6.QtCore import Qt

from hitherto import Statement
from hitherto.model import Author, Rank, Relation
from hitherto.store.database import Database
from hitherto.times import now

Key = Qt.Key
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
NO_KEY = Qt.KeyboardModifier.NoModifier


def put(memories, text, days=0, by="Cursor", **fields):
    """Stored as it is, so that a test of the window does not hang on the judge."""
    statement = Statement(text, now() - timedelta(days=days), **fields)
    return memories.acting_as(Author(Rank.ASSISTANT, by)).store_verbatim([statement])[0].memory


def join(memories, old, new, relation=Relation.REPLACES):
    memories.acting_as(Author(Rank.ASSISTANT, "Cursor")).link(old.id, new.id, relation)


def databases(memories):
    old = put(memories, "I use Postgres", 400, topic="database", category="Work")
    new = put(memories, "I migrated to ClickHouse", 100, category="Work", quote="Done: ClickHouse is live")
    join(memories, old, new)
    return old, new


@contextmanager
def store_kept_off_this_thread():
    threads, connection = set(), Database.connection

    def noting(self):
        threads.add(threading.current_thread())
        return connection(self)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "connection", noting)
        yield
    assert threads
    assert threading.current_thread() not in threads


def texts(view):
    return [view.source.index(at).data() for at in range(view.source.rowCount())]


def click_row(user, view, text, modifier=NO_KEY):
    index = view.source.index(texts(view).index(text))
    view.scrollTo(index)
    user.qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, modifier, view.visualRect(index).center()
    )
    user.settle()


def search(user, query):
    user.press(Key.Key_F, CTRL)
    user.type(query)
    user.until(lambda: not user.page.search.pause.isActive())
    user.settle()
