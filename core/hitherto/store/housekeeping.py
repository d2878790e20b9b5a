"""What tidying and retention read. They act for the owner, so nothing here knows of grants."""

from collections.abc import Collection
from datetime import datetime

from hitherto.model import Filter
from hitherto.store.database import Database
from hitherto.store.reader import Reader
from hitherto.store.rows import EACH, json_list
from hitherto.times import to_micros


def bookmark(db: Database, seq: int = 2**62) -> str:
    """A place in the log, by default its end. It is a change's id, since a restore can renumber the log."""
    return str(db.value("SELECT id FROM changes WHERE seq <= ? ORDER BY seq DESC LIMIT 1", (seq,)) or "")


def seq_of(db: Database, mark: str) -> int:
    """The log's start, if a restore has taken that change away."""
    return int(db.value("SELECT seq FROM changes WHERE id = ?", (mark,)) or 0)


def changed_after(db: Database, seq: int, *, except_by: str | None = None) -> dict[str, int]:
    """The facts that arrived or changed since then, in any wording, each with its latest seq."""
    return dict(
        db.rows(
            """SELECT coalesce(m.merged_into, m.id), max(c.seq)
            FROM changes c CROSS JOIN memories m ON m.id = c.owner
            WHERE c.seq > ? AND NOT (c.author IS ? AND c.rank = 0) GROUP BY 1""",
            (seq, except_by),
        )
    )


def with_vectors(reader: Reader, where: Filter) -> list[tuple[str, bytes]]:
    """Each (id, int8 vector), oldest first."""
    condition, bindings = reader.condition(where)
    return reader.db.rows(
        f"SELECT id, vector FROM memories m JOIN vectors USING (n) WHERE {condition} ORDER BY n", bindings
    )


def ever_linked(db: Database, one: str, other: str) -> bool:
    """Whether anybody has ruled on these two facts, or been asked, in any of their wordings."""
    wordings = """SELECT ?{0} UNION SELECT id FROM memories
        WHERE chain <> id AND chain = (SELECT chain FROM memories WHERE id = ?{0}) AND merged_into = ?{0}"""
    return bool(
        db.value(
            f"""WITH x (id) AS ({wordings.format(1)}), y (id) AS ({wordings.format(2)})
            SELECT 1 FROM x, y CROSS JOIN changes ON owner = min(x.id, y.id) || ':' || max(x.id, y.id)""",
            (one, other),
        )
    )


def unheard_since(reader: Reader, where: Filter, moment: datetime, *, unending: bool) -> list[str]:
    """Neither said, begun nor due since then. With `unending`, only those that have no expiry date."""
    condition, bindings = reader.condition(where)
    return reader.db.column(
        f"""SELECT id FROM memories m WHERE max(last_said_at, valid_from, coalesce(event_at, valid_from)) <= ?
        AND {"expires_at IS NULL" if unending else "1"} AND {condition} ORDER BY last_said_at""",
        [to_micros(moment), *bindings],
    )


def set_before_by(db: Database, ids: Collection[str], author: str) -> set[str]:
    return set(
        db.column(
            f"SELECT owner FROM changes WHERE owner IN {EACH} AND kind = 'set' AND author = ? AND rank = 0",
            (json_list(ids), author),
        )
    )
