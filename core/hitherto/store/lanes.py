"""Histories as a whole, for the timeline."""

from datetime import datetime

from hitherto.model import Filter
from hitherto.store.reader import Reader
from hitherto.times import from_micros


def chain_spans(
    reader: Reader, where: Filter, fewest: int
) -> tuple[list[str], tuple[datetime, datetime] | None]:
    """The chains with at least `fewest` facts, the latest changed first, and the range of their starts."""
    condition, bindings = reader.condition(where)
    rows = reader.db.rows(
        f"""SELECT chain, min(valid_from), max(valid_from) FROM memories m WHERE {condition}
        GROUP BY chain HAVING count(*) >= ? ORDER BY 3 DESC, chain""",
        [*bindings, fewest],
    )
    span = (from_micros(min(row[1] for row in rows)), from_micros(rows[0][2])) if rows else None
    return [row[0] for row in rows], span
