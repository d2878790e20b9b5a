"""Keeps the derived tables equal to what the log says."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from hitherto.model import Status
from hitherto.store import terms, vectors
from hitherto.store.changes import SETTING_PREFIX, Change, holds_content, quote_target, stripped
from hitherto.store.database import Database
from hitherto.store.fold import Dispute, FoldedMemory, fold_link, fold_memory, fold_setting
from hitherto.store.links import linked_chains
from hitherto.store.rows import CHANGE_COLUMNS, EACH, join_names, split_names, to_change, to_json
from hitherto.times import iso_to_micros, to_micros

# The change's seq, and whether it was written here.
Arrival = tuple[int, int]

_DERIVED_TABLES = ("memories", "keywords", "tags", "repeats", "links", "disputes", "shared_settings")


def clear(db: Database) -> None:
    for table in _DERIVED_TABLES:
        db.run(f"DELETE FROM {table}")


def refresh(db: Database, owners: Collection[str]) -> bool:
    """Derive these memories, pairs and settings anew. True if content was stripped from the log."""
    changes: dict[str, list[Change]] = defaultdict(list)
    arrivals: dict[str, Arrival] = {}
    listed = (to_json(owners),)
    for row in db.rows(
        f"SELECT {CHANGE_COLUMNS}, owner, seq, local FROM changes WHERE owner IN {EACH}", listed
    ):
        changes[row[9]].append(to_change(row))
        arrivals[row[0]] = row[10:]
    erased = set(
        db.column(
            """SELECT target FROM json_each(?) JOIN erased ON target IN (value, value || '/quote')""", listed
        )
    )
    did_strip = bool(erased) and _strip(db, changes, erased)

    db.run(f"DELETE FROM disputes WHERE owner IN {EACH}", listed)
    folded: list[FoldedMemory] = []
    linked: set[str] = set()
    for owner, own in changes.items():
        if owner.startswith(SETTING_PREFIX):
            _write_setting(db, owner, own)
        elif ":" in owner:
            linked.update(_write_link(db, owner, own))
        elif memory := fold_memory(own):
            folded.append(memory)
            if memory.disputes and owner not in erased:
                _write_disputes(db, owner, memory.disputes)
    _write_memories(db, folded, arrivals, erased)
    _write_chains(db, linked, [memory.add["target"] for memory in folded])
    return did_strip


def _strip(db: Database, changes: dict[str, list[Change]], erased: set[str]) -> bool:
    updates = []
    for owner, own in changes.items():
        if owner not in erased and quote_target(owner) not in erased:
            continue
        for index, change in enumerate(own):
            if (owner in erased or change["target"] in erased) and holds_content(change):
                own[index] = stripped(change)
                updates.append((to_json(own[index]["body"]), change["id"], change["target"]))
    db.run_many("UPDATE changes SET body = ? WHERE id = ?", (update[:2] for update in updates))
    db.run_many("INSERT OR IGNORE INTO erased VALUES (?)", (update[2:] for update in updates))
    return bool(updates)


def _write_setting(db: Database, owner: str, changes: list[Change]) -> None:
    key = owner.removeprefix(SETTING_PREFIX)
    db.run("DELETE FROM shared_settings WHERE key = ?", (key,))
    if winner := fold_setting(changes):
        db.run("INSERT INTO shared_settings VALUES (?, ?)", (key, to_json(winner["body"]["value"])))


def _write_link(db: Database, owner: str, changes: list[Change]) -> tuple[str, str]:
    a, _, b = owner.partition(":")
    db.run("DELETE FROM links WHERE a = ? AND b = ?", (a, b))
    if link := fold_link(changes):
        db.run(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?)", (a, b, link.relation, link.reason, link.change["id"])
        )
        _write_disputes(db, owner, link.disputes)
    return a, b


def _write_disputes(db: Database, owner: str, disputes: list[Dispute]) -> None:
    db.run_many("INSERT INTO disputes VALUES (?, ?, ?)", ((owner, *dispute) for dispute in disputes))


def _write_memories(
    db: Database, folded: list[FoldedMemory], arrivals: dict[str, Arrival], erased: set[str]
) -> None:
    if not folded:
        return
    ids = (to_json([memory.add["target"] for memory in folded]),)
    rows = [_row(memory, arrivals[memory.add["id"]], memory.add["target"] in erased) for memory in folded]
    rows.sort(key=lambda row: row["n"])
    indexed = {
        row[0]: row[1:]
        for row in db.rows(f"SELECT n, text, entities, kinds, topic FROM memories WHERE id IN {EACH}", ids)
    }
    wanted = {row["n"]: (row["text"], row["entities"], row["kinds"], row["topic"]) for row in rows}
    _reindex(db, indexed, wanted)
    db.run_many(
        f"INSERT OR REPLACE INTO memories ({', '.join(rows[0])}) VALUES ({', '.join('?' * len(rows[0]))})",
        (tuple(row.values()) for row in rows),
    )
    db.run(f"DELETE FROM repeats WHERE id IN {EACH}", ids)
    db.run_many(
        "INSERT OR IGNORE INTO repeats VALUES (?, ?)",
        ((memory.add["target"], iso_to_micros(at)) for memory in folded for at in memory.repeats),
    )


def _row(memory: FoldedMemory, arrival: Arrival, erased: bool) -> dict[str, Any]:
    """The memory as if it had no links; `_write_chains` adds what they imply."""
    add, fields = memory.add, memory.fields
    text = fields.get("text") or ""
    written_at = iso_to_micros(fields["written_at"])
    repeats = {iso_to_micros(at) for at in memory.repeats}
    event_at, expires_at = fields.get("event_at"), fields.get("expires_at")
    return {
        "n": arrival[0],
        "local": arrival[1],
        "id": add["target"],
        "text": text,
        "digest": None if erased else terms.digest(text),
        "stamp": add["stamp"],
        "text_stamp": memory.heads[-1]["stamp"],
        "written_at": written_at,
        "valid_from": iso_to_micros(fields["valid_from"]),
        "event_at": event_at and iso_to_micros(event_at),
        "expires_at": expires_at and iso_to_micros(expires_at),
        "status": fields["status"],
        "undone": fields.get("undone", False),
        "erased": erased,
        "pinned": fields.get("pinned", False),
        "space": fields["space"],
        "category": fields.get("category"),
        "topic": fields.get("topic"),
        "subject": fields.get("subject") or "",
        "entities": join_names(fields.get("entities")),
        "aliases": join_names(fields.get("aliases")),
        "kinds": join_names(fields.get("kinds")),
        "client": add["author"],
        "conversation": fields.get("conversation", ""),
        "device": fields.get("device_name", ""),
        "quote": fields.get("quote") or "",
        "times_said": 1 + len(repeats),
        "last_said_at": max(written_at, *repeats) if repeats else written_at,
        "chain": add["target"],
    }


def _reindex(db: Database, indexed: dict[int, tuple[Any, ...]], wanted: dict[int, tuple[Any, ...]]) -> None:
    """Both map a memory's number to its (text, entities, kinds, topic)."""
    stale = {n: old for n, old in indexed.items() if wanted.get(n) != old}
    fresh = {n: new for n, new in wanted.items() if indexed.get(n) != new and new[0]}
    db.run_many("DELETE FROM keywords WHERE rowid = ?", ((n,) for n in stale))
    db.run_many("DELETE FROM tags WHERE tag = ? AND n = ?", _tag_rows(stale))
    db.run_many(
        "INSERT INTO keywords (rowid, text, labels) VALUES (?, ?, ?)",
        (
            (n, terms.indexable(text), terms.indexable(f"{kinds} {topic or ''}"))
            for n, (text, _, kinds, topic) in fresh.items()
        ),
    )
    db.run_many("INSERT INTO tags VALUES (?, ?)", _tag_rows(fresh))
    vectors.discard(db, [n for n, old in stale.items() if n not in wanted or wanted[n][0] != old[0]])
    vectors.request(db, [n for n, new in fresh.items() if n not in indexed or indexed[n][0] != new[0]])


def _tag_rows(indexed: dict[int, tuple[Any, ...]]) -> list[tuple[str, int]]:
    return [
        (tag, n)
        for n, (_, entities, kinds, topic) in indexed.items()
        for tag in terms.tags(split_names(entities), split_names(kinds), topic)
    ]


def _write_chains(db: Database, relinked: set[str], rewritten: list[str]) -> None:
    with_links = db.column(
        """SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM links WHERE a = value) OR EXISTS (SELECT 1 FROM links WHERE b = value)""",
        (to_json(rewritten),),
    )
    chains = linked_chains(db, relinked.union(with_links))
    if not chains:
        return
    members = (to_json([member for chain in chains for member in chain.members]),)
    repeats = {
        row[0]: row[1:]
        for row in db.rows(
            f"SELECT id, count(*), max(at) FROM repeats WHERE id IN {EACH} GROUP BY id", members
        )
    }
    updates = []
    for chain in chains:
        name = min(chain.members.values(), key=lambda member: (member.stamp, member.id)).id
        enders = chain.enders()
        for member in chain.members.values():
            root = chain.root[member.id]
            sayings = [member]
            if member is root:
                sayings += [each for each in chain.wordings[root.id][1:] if each.status is Status.APPROVED]
            ender = enders.get(root.id)
            noted = [repeats[each.id] for each in sayings if each.id in repeats]
            updates.append(
                (
                    ender and to_micros(ender.valid_from),
                    ender and ender.id,
                    None if member is root else root.id,
                    len(sayings) + sum(count for count, _ in noted),
                    max([to_micros(each.written_at) for each in sayings] + [last for _, last in noted]),
                    name,
                    member.id,
                )
            )
    db.run_many(
        """UPDATE memories SET (valid_to, replaced_by, merged_into, times_said, last_said_at, chain)
            = (?1, ?2, ?3, ?4, ?5, ?6)
        WHERE id = ?7 AND (valid_to, replaced_by, merged_into, times_said, last_said_at, chain)
            IS NOT (?1, ?2, ?3, ?4, ?5, ?6)""",
        updates,
    )
