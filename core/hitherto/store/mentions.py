"""How a name has been used in the store."""

from typing import NamedTuple

from hitherto.model import APPROVED, Filter
from hitherto.store import terms
from hitherto.store.reader import Reader

_SAID = Filter(APPROVED, wordings=True)


class Usage(NamedTuple):
    text: str
    subject_before: str  # Of the memory that was stored just before it.


def first_usages(reader: Reader, name: str, most: int) -> list[Usage]:
    condition, bindings = reader.condition(_SAID)
    rows = reader.db.rows(
        f"""SELECT m.text, coalesce((SELECT subject FROM memories WHERE n < m.n ORDER BY n DESC LIMIT 1), '')
        FROM keywords CROSS JOIN memories m ON m.n = keywords.rowid
        WHERE keywords MATCH ? AND {condition} ORDER BY keywords.rowid LIMIT ?""",
        [f"text: {terms.phrase(name)}", *bindings, most],
    )
    return [Usage(*row) for row in rows]


def about_own_name(reader: Reader, most: int) -> list[str]:
    condition, bindings = reader.condition(_SAID)
    return reader.db.column(
        f"""SELECT m.text FROM tags CROSS JOIN memories m USING (n)
        WHERE tag = 'topic:name' AND m.subject = '' AND {condition} ORDER BY tags.n DESC LIMIT ?""",
        [*bindings, most],
    )
