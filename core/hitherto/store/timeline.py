"""When memories were said, replaced and expired."""

import json
from collections import Counter
from collections.abc import Collection
from datetime import date, datetime

from hitherto.model import APPROVED, Filter, Memory
from hitherto.store import terms
from hitherto.store.reader import Reader
from hitherto.store.rows import EACH, json_list
from hitherto.times import from_micros, local_day, to_micros

# Every time zone's midnight falls on a quarter of an hour.
_QUARTER = 15 * 60 * 1_000_000


def days_said(reader: Reader, ids: Collection[str]) -> dict[str, set[date]]:
    """For each of these facts, the days on which it was said in any wording."""
    condition, bindings = reader.condition(Filter(APPROVED, wordings=True))
    rows = reader.db.rows(
        f"""SELECT f.id, m.written_at, r.at FROM json_each(?) CROSS JOIN memories f ON f.id = value
        CROSS JOIN memories m ON m.id IN (
            SELECT f.id
            UNION SELECT id FROM memories WHERE chain <> id AND chain = f.chain AND merged_into = f.id
        ) LEFT JOIN repeats r ON r.id = m.id WHERE {condition}""",
        [json_list(ids), *bindings],
    )
    days: dict[str, set[date]] = {}
    for fact, *moments in rows:
        days.setdefault(fact, set()).update(local_day(from_micros(at)) for at in moments if at is not None)
    return days


def with_words(reader: Reader, where: Filter, words: Collection[str], limit: int) -> list[Memory]:
    """The latest to arrive of the memories that hold any of these words or phrases, in any form."""
    condition, bindings = reader.condition(where)
    ids = reader.db.column(
        f"""SELECT m.id FROM keywords k CROSS JOIN memories m ON m.n = k.rowid
        WHERE keywords MATCH ? AND {condition} ORDER BY k.rowid DESC LIMIT ?""",
        [f"text: ({' OR '.join(map(terms.phrase, words))})", *bindings, limit],
    )
    return reader.select(where, (f"m.id IN {EACH}", [json_list(ids)]))


def replaced_between(reader: Reader, where: Filter, start: datetime, end: datetime) -> list[tuple[str, str]]:
    """Each (old id, new id), the latest first."""
    condition, bindings = reader.condition(where)
    return reader.db.rows(
        f"""SELECT id, replaced_by FROM memories m INDEXED BY memories_by_successor
        WHERE replaced_by IS NOT NULL AND valid_to BETWEEN ? AND ? AND coalesce(expires_at >= valid_to, 1)
        AND {condition} ORDER BY valid_to DESC""",
        [to_micros(start), to_micros(end), *bindings],
    )


def expired_between(reader: Reader, where: Filter, start: datetime, end: datetime) -> list[str]:
    condition, bindings = reader.condition(where)
    return reader.db.column(
        f"""SELECT id FROM memories m WHERE expires_at BETWEEN ? AND ? AND coalesce(valid_to > expires_at, 1)
        AND {condition} ORDER BY expires_at DESC""",
        [to_micros(start), to_micros(end), *bindings],
    )


def added_by_day(reader: Reader, where: Filter) -> list[tuple[date, str, int]]:
    """Each (day, category, count)."""
    condition, bindings = reader.condition(where)
    # A row for each category, since one for each quarter is nearly one for each memory.
    rows = reader.db.rows(
        f"""SELECT coalesce(category, ''), json_group_array(written_at / {_QUARTER}) FROM memories m
        WHERE {condition} GROUP BY 1""",
        bindings,
    )
    return [
        (day, category, count)
        for category, quarters in rows
        for day, count in Counter(map(_day, json.loads(quarters))).items()
    ]


def replaced_by_day(reader: Reader, where: Filter) -> list[tuple[date, int]]:
    condition, bindings = reader.condition(where)
    rows = reader.db.rows(
        f"""SELECT valid_to / {_QUARTER}, count(*) FROM memories m INDEXED BY memories_by_successor
        WHERE replaced_by IS NOT NULL AND {condition} GROUP BY 1""",
        bindings,
    )
    return [(_day(quarter), count) for quarter, count in rows]


def _day(quarter: int) -> date:
    return local_day(from_micros(quarter * _QUARTER))
