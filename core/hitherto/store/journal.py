"""The log read as a record of actions, and what waits for the owner's answer."""

from collections.abc import Iterator

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.model import IMPORT_SUFFIX, Rank
from hitherto.store.changes import Change
from hitherto.store.database import Database
from hitherto.store.rows import CHANGE_COLUMNS, to_change
from hitherto.times import now, to_micros

NOT_UNDONE = """NOT EXISTS (
    SELECT 1 FROM changes u WHERE u.owner = c.owner AND u.kind = 'undo' AND u.body ->> 'change' = c.id)"""
_STANDS = """{0}.status = 'approved' AND NOT {0}.erased
    AND coalesce({0}.valid_to, ?1 + 1) > ?1 AND coalesce({0}.expires_at, ?1 + 1) > ?1"""


def own_actions(db: Database, after: int = 0) -> Iterator[str]:
    """The owner's actions on this device, imports among them, newest first. `after` is a seq."""
    seen = set()
    before = 2**62
    while rows := db.rows(
        """SELECT seq, coalesce(i.action, c.action) FROM changes c LEFT JOIN imported i ON i.change = c.id
        WHERE seq > ? AND seq < ? AND (i.action NOTNULL OR local AND (rank = ? OR author GLOB '*' || ?)
            AND kind <> 'undo' AND (kind <> 'setting' OR body ->> 'was' NOTNULL))
        ORDER BY seq DESC LIMIT 500""",
        (after, before, Rank.PERSON.value, IMPORT_SUFFIX),
    ):
        before = rows[-1][0]
        for _, action in rows:
            if action not in seen:
                seen.add(action)
                yield action


def resolve_action(db: Database, prefix: str) -> str:
    found = db.column(
        """SELECT action FROM changes WHERE action >= ?1 AND action < ?1 || char(1114111)
        UNION SELECT action FROM imported WHERE action >= ?1 AND action < ?1 || char(1114111) LIMIT 2""",
        (prefix,),
    )
    if not found:
        raise NotFoundError(f"No action has the id {prefix[:40]!r}.", "Look it up with `hitherto activity`.")
    if len(found) > 1 and prefix not in found:
        raise InvalidInputError(f"Several actions begin with {prefix}.", "Give more of the id.")
    return str(found[0])


def latest_actions(db: Database, limit: int, before: int | None) -> list[str]:
    """Newest first, by their latest change. `before` is a stamp."""
    actions: dict[str, None] = {}
    with db.connection() as connection:
        for (action,) in connection.execute(
            "SELECT action FROM changes WHERE stamp < ? AND kind <> 'setting' ORDER BY stamp DESC",
            (before or 2**62,),
        ):
            actions[action] = None
            if len(actions) == limit:
                break
    return list(actions)


def action_summary(db: Database, action: str, most: int) -> tuple[list[Change], int, int, int, bool]:
    """Its first changes, how many memories it added and touched, its latest stamp, and if it is undone."""
    rows = db.rows(
        f"SELECT {CHANGE_COLUMNS}, {NOT_UNDONE} FROM changes c WHERE action = ? ORDER BY seq LIMIT ?",
        (action, most),
    )
    added, touched, stamp = db.rows(
        """SELECT sum(kind = 'add'), count(DISTINCT iif(instr(owner, ':') OR owner <> target, NULL, owner)),
        max(stamp) FROM changes WHERE action = ?""",
        (action,),
    )[0]
    return [to_change(row) for row in rows], added, touched, stamp, not all(row[-1] for row in rows)


def open_questions(db: Database) -> list[tuple[str, str, str, str, int]]:
    """Each (change, fact, fact, reason, stamp) whose two facts are current and may conflict."""
    return db.rows(
        f"""SELECT l.change, x.id, y.id, l.reason, max(c.stamp)
        FROM links l INDEXED BY links_proposed CROSS JOIN changes c ON c.id = l.change
        CROSS JOIN memories a ON a.id = l.a CROSS JOIN memories x ON x.id = coalesce(a.merged_into, a.id)
        CROSS JOIN memories b ON b.id = l.b CROSS JOIN memories y ON y.id = coalesce(b.merged_into, b.id)
        WHERE l.relation = 'proposed' AND x.id <> y.id AND x.space = y.space
        AND {_STANDS.format("x")} AND {_STANDS.format("y")}
        GROUP BY min(x.id, y.id), max(x.id, y.id) ORDER BY 5 DESC""",
        (to_micros(now()),),
    )


def disputes(db: Database) -> list[tuple[Change, str]]:
    """Each change that lost and waits for the owner, with the field in question."""
    columns = ", ".join(f"c.{column}" for column in CHANGE_COLUMNS.split(", "))
    rows = db.rows(
        f"SELECT {columns}, field FROM disputes JOIN changes c ON c.id = change ORDER BY stamp DESC"
    )
    return [(to_change(row), row[-1]) for row in rows]
