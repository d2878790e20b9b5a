"""What the policy refused lately, kept on this device so that the owner can keep it anyway."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.store import terms
from hitherto.store.database import Database
from hitherto.times import from_micros, now, to_micros

KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Refusal:
    id: int
    at: datetime
    client: str
    reason: str
    text: str  # Empty where the text must not be stored at all.
    space: str
    written_at: datetime


def note(db: Database, client: str, reason: str, text: str, space: str, written_at: datetime) -> None:
    db.run(
        """INSERT OR REPLACE INTO refusals (at, client, reason, text, space, written_at, digest)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (to_micros(now()), client, reason, text, space, to_micros(written_at), terms.digest(text or reason)),
    )


def recent(db: Database, limit: int = -1, refusal_id: int | None = None) -> list[Refusal]:
    rows = db.rows(
        """SELECT id, at, client, reason, text, space, written_at FROM refusals
        WHERE at > ?1 AND (?2 IS NULL OR id = ?2) ORDER BY id DESC LIMIT ?3""",
        (to_micros(now() - KEPT_FOR), refusal_id, limit),
    )
    return [
        Refusal(number, from_micros(at), client, reason, text, space, from_micros(written_at))
        for number, at, client, reason, text, space, written_at in rows
    ]


def keepable(db: Database, refusal_id: int) -> Refusal:
    found = recent(db, 1, refusal_id)
    if not found:
        raise NotFoundError(f"No refusal has the number {refusal_id}.", "Look it up with `hitherto refused`.")
    if not found[0].text:
        raise InvalidInputError("Its text was not kept.", "Add it yourself if you want it stored.")
    return found[0]


def last_id(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'refusals'") or 0)


def drop(db: Database, refusal_id: int) -> None:
    db.run("DELETE FROM refusals WHERE id = ?", (refusal_id,))


def drop_old(db: Database) -> None:
    db.run("DELETE FROM refusals WHERE at <= ?", (to_micros(now() - KEPT_FOR),))


def drop_all(db: Database, space: str | None = None) -> None:
    db.run("DELETE FROM refusals WHERE ?1 IS NULL OR space = ?1", (space,))
