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
    # As one row: each row fetched means a wait for the interpreter's lock.
    ((chains, first, last),) = reader.db.rows(
        f"""SELECT group_concat(chain, ' ' ORDER BY last DESC, chain), min(first), max(last) FROM (
            SELECT chain, min(valid_from) AS first, max(valid_from) AS last FROM memories m
            WHERE {condition} GROUP BY chain HAVING count(*) >= ?)""",
        [*bindings, fewest],
    )
    return (chains.split(), (from_micros(first), from_micros(last))) if chains else ([], None)
