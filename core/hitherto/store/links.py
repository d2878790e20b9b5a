"""Reads the links between memories. Nothing here knows of grants: callers filter what they show."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from hitherto.model import Rank, Relation
from hitherto.store.chain import Chain, Link, connected
from hitherto.store.database import Database
from hitherto.store.journal import NOT_UNDONE
from hitherto.store.rows import EACH, MEMORY_COLUMNS, json_list, to_memory
from hitherto.times import from_micros, iso_to_micros

_BINDING = "relation IN ('replaces', 'refines', 'same')"


def links_of(db: Database, ids: Collection[str]) -> list[Link]:
    rows = db.rows(
        """SELECT a, b, relation, reason FROM json_each(?1) JOIN links ON a = value
        UNION SELECT a, b, relation, reason FROM json_each(?1) JOIN links ON b = value""",
        (json_list(ids),),
    )
    return [Link(a, b, Relation(relation), reason) for a, b, relation, reason in rows]


def rivalries(db: Database, ids: Collection[str]) -> list[tuple[str, str]]:
    """Each (fact, fact that may conflict with it) within one space, whichever wordings the doubt hangs on."""
    return db.rows(
        """SELECT DISTINCT f.id, rival.id FROM json_each(?) CROSS JOIN memories f ON f.id = value
        CROSS JOIN memories w ON w.id = f.id OR w.chain <> w.id AND w.chain = f.chain AND w.merged_into = f.id
        CROSS JOIN links ON a = w.id OR b = w.id
        CROSS JOIN memories other ON other.id = iif(a = w.id, b, a)
        CROSS JOIN memories rival ON rival.id = coalesce(other.merged_into, other.id)
        WHERE relation = 'proposed' AND reason <> 'duplicate'
        AND rival.id <> f.id AND rival.space = f.space""",
        (json_list(ids),),
    )


def linked_chains(db: Database, ids: Collection[str]) -> list[Chain]:
    """The whole chains that these memories belong to."""
    if not ids:
        return []
    rows = db.rows(
        f"""WITH RECURSIVE reached (id) AS (
            SELECT value FROM json_each(?)
            UNION SELECT b FROM reached JOIN links ON a = id WHERE {_BINDING}
            UNION SELECT a FROM reached JOIN links ON b = id WHERE {_BINDING}
        ) SELECT {MEMORY_COLUMNS} FROM reached CROSS JOIN memories m USING (id)""",
        (json_list(ids),),
    )
    members = {row[0]: to_memory(row) for row in rows}
    links = [link for link in links_of(db, members.keys()) if link.relation.binds]
    links_from = defaultdict(list)
    for link in links:
        links_from[link.a].append(link)
    return [
        Chain((members[each] for each in group), (link for each in group for link in links_from[each]))
        for group in connected(members, links)
    ]


def chain_of(db: Database, memory_id: str) -> Chain:
    return next(chain for chain in linked_chains(db, [memory_id]) if memory_id in chain.members)


def repeat_times(db: Database, ids: Collection[str]) -> list[datetime]:
    """When these memories were said again in the same words."""
    return [
        from_micros(at) for at in db.column(f"SELECT at FROM repeats WHERE id IN {EACH}", (json_list(ids),))
    ]


def said_unheard(db: Database, ids: Collection[str], link: Link) -> list[datetime]:
    """When these memories were said on this device, if the link that ends them was made on another.

    The word of a person or an assistant stands against all that was said before they gave it.
    """
    said = db.rows(
        f"""SELECT coalesce(c.body ->> 'at', c.body ->> 'written_at'), iif(made.rank = ?, 0, made.stamp)
        FROM links l CROSS JOIN changes made ON made.id = l.change CROSS JOIN changes c
        WHERE l.a = ? AND l.b = ? AND NOT made.local
        AND c.owner IN {EACH} AND c.local AND c.kind IN ('add', 'said') AND {NOT_UNDONE}""",
        (Rank.JUDGE.value, link.a, link.b, json_list(ids)),
    )
    return [from_micros(at) for iso, given_at in said if (at := iso_to_micros(iso)) > given_at]
