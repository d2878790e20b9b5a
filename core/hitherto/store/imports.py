"""Which changes a restored backup brought. They keep their own action ids, yet one undo takes them back."""

from collections.abc import Iterable

from hitherto.store.database import Database


def note(db: Database, action: str, change_ids: Iterable[str]) -> None:
    with db.writing():
        db.run_many("INSERT OR IGNORE INTO imported VALUES (?, ?)", ((action, each) for each in change_ids))


def undone_adds(db: Database) -> set[str]:
    """The memories that came from a backup and were undone."""
    return set(
        db.column(
            """SELECT m.id FROM imported i JOIN changes c ON c.id = i.change
            JOIN memories m ON m.n = c.seq WHERE m.undone"""
        )
    )


def change_ids(db: Database) -> set[str]:
    return set(db.column("SELECT change FROM imported"))
