"""Keeps the derived tables equal to what the log says."""

from collections import defaultdict
from collections.abc import Collection, Set
from typing import Any

from hitherto.model import Status
from hitherto.store import prose, terms, vectors
from hitherto.store.category_names import CategoryNames, is_rename, show_renames
from hitherto.store.changes import SETTING_PREFIX, Change, holds_content, quote_target, stripped
from hitherto.store.database import Database, Row
from hitherto.store.fold import Dispute, FoldedMemory, fold_link, fold_memory, fold_setting
from hitherto.store.links import linked_chains
from hitherto.store.rows import CHANGE_COLUMNS, EACH, join_names, json_list, split_names, to_change, to_json
from hitherto.times import iso_to_micros, to_micros

# The change's seq, and whether it was written here.
Arrival = tuple[int, int]

_DERIVED_TABLES = ("memories", "keywords", "tags", "repeats", "links", "disputes", "shared_settings")
_INDEXED = "n, text, entities, kinds, topic"
_COLUMNS = f"""{_INDEXED},
    id, chain, local, digest,
    stamp, text_stamp, written_at, valid_from,
    event_at, expires_at,
    status, undone, erased, pinned,
    space, category, subject, aliases,
    client, conversation, device, quote,
    times_said, last_said_at"""


def clear(db: Database) -> None:
    for table in _DERIVED_TABLES:
        db.run(f"DELETE FROM {table}")


def refresh(db: Database, owners: Set[str], at_hand: Collection[Change] = ()) -> bool:
    """Derive these memories, pairs and settings anew. True if content was stripped from the log.

    The changes `at_hand` are just as the log holds them, and are not read from it again.
    """
    listed = (json_list(owners),)
    changes, arrivals = _read(db, listed, at_hand)
    erased_ones = "SELECT target FROM json_each(?) CROSS JOIN erased ON target IN (value, value || '/quote')"
    erased = set(db.column(erased_ones, listed) if _has_rows(db, "erased") else ())
    did_strip = bool(erased) and _strip(db, changes, erased)

    if _has_rows(db, "disputes"):
        db.run(f"DELETE FROM disputes WHERE owner IN {EACH}", listed)
    names = _write_settings(
        db, {each: own for each, own in changes.items() if each.startswith(SETTING_PREFIX)}
    )
    rows: dict[str, Row] = {}
    repeats: list[tuple[str, int]] = []
    linked: set[str] = set()
    for owner, own in changes.items():
        if owner.startswith(SETTING_PREFIX):
            continue
        if ":" in owner:
            linked.update(_write_link(db, owner, own))
        elif memory := fold_memory(own):
            rows[owner] = _row(memory, arrivals[memory.add["id"]], owner in erased, names)
            if memory.repeats:
                repeats += [(owner, iso_to_micros(at)) for at in memory.repeats]
            if memory.disputes and owner not in erased:
                _write_disputes(db, owner, memory.disputes)
    _write_memories(db, rows, repeats)
    _write_chains(db, linked, rows.keys())
    return did_strip


def _read(
    db: Database, listed: tuple[str], at_hand: Collection[Change]
) -> tuple[dict[str, list[Change]], dict[str, Arrival]]:
    """The changes by their owner, and how each of them arrived."""
    changes: dict[str, list[Change]] = defaultdict(list)
    arrivals: dict[str, Arrival] = {}
    logged = db.rows(
        "SELECT c.id, owner, seq, local FROM json_each(?) CROSS JOIN changes c ON owner = value ORDER BY seq",
        listed,
    )
    by_id = {change["id"]: change for change in at_hand}
    unread = json_list([seq for change_id, _, seq, _ in logged if change_id not in by_id])
    for row in db.rows(f"SELECT {CHANGE_COLUMNS} FROM changes WHERE seq IN {EACH}", (unread,)):
        by_id[row[0]] = to_change(row)
    for change_id, owner, seq, local in logged:
        changes[owner].append(by_id[change_id])
        arrivals[change_id] = seq, local
    return changes, arrivals


def _has_rows(db: Database, table: str) -> bool:
    """Asking spares a lookup for each of the thousands of memories that a joining device receives."""
    return db.value(f"SELECT 1 FROM {table} LIMIT 1") is not None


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


def _write_settings(db: Database, changes: dict[str, list[Change]]) -> CategoryNames:
    before = CategoryNames(db)
    for owner, own in changes.items():
        key = owner.removeprefix(SETTING_PREFIX)
        db.run("DELETE FROM shared_settings WHERE key = ?", (key,))
        if winner := fold_setting(own):
            db.run("INSERT INTO shared_settings VALUES (?, ?)", (key, to_json(winner["body"]["value"])))
    if not any(map(is_rename, changes)):
        return before
    show_renames(db, before, after := CategoryNames(db))
    return after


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


def _write_memories(db: Database, rows: dict[str, Row], repeats: list[tuple[str, int]]) -> None:
    if not rows:
        return
    # Deleted first, since INSERT OR REPLACE makes SQLite keep a journal for each row.
    stored = db.rows(
        f"""DELETE FROM memories WHERE n IN (SELECT n FROM json_each(?) CROSS JOIN memories m ON m.id = value)
        RETURNING {_INDEXED}, id""",
        (json_list(rows.keys()),),
    )
    ordered = sorted(rows.values())
    _reindex(db, {row[0]: row[1:5] for row in stored}, {row[0]: row[1:5] for row in ordered})
    db.run_many(f"INSERT INTO memories ({_COLUMNS}) VALUES ({', '.join('?' * len(ordered[0]))})", ordered)
    db.run(f"DELETE FROM repeats WHERE id IN {EACH}", (json_list([row[-1] for row in stored]),))
    db.run_many("INSERT OR IGNORE INTO repeats VALUES (?, ?)", repeats)
    if _has_rows(db, "prose"):
        prose.drop_outdated(db, rows.keys())


def _row(memory: FoldedMemory, arrival: Arrival, erased: bool, names: CategoryNames) -> Row:
    """The `_COLUMNS`, line by line, as if it had no links; `_write_chains` adds what they imply."""
    add, fields, get = memory.add, memory.fields, memory.fields.get
    text = get("text") or ""
    written_at = iso_to_micros(fields["written_at"])
    repeats = set(map(iso_to_micros, memory.repeats))
    event_at, expires_at, label = get("event_at"), get("expires_at"), get("category")
    return (
        arrival[0], text, join_names(get("entities")), join_names(get("kinds")), get("topic"),
        add["target"], add["target"], arrival[1], None if erased else terms.digest(text),
        add["stamp"], memory.heads[-1]["stamp"], written_at, iso_to_micros(fields["valid_from"]),
        event_at and iso_to_micros(event_at), expires_at and iso_to_micros(expires_at),
        fields["status"], get("undone", False), erased, get("pinned", False),
        fields["space"], label and names.name_of(label), get("subject") or "", join_names(get("aliases")),
        add["author"], get("conversation", ""), get("device_name", ""), get("quote") or "",
        1 + len(repeats), max(written_at, *repeats) if repeats else written_at,
    )  # fmt: skip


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
        if entities or kinds or topic
        for tag in terms.tags(split_names(entities), split_names(kinds), topic)
    ]


def _write_chains(db: Database, relinked: set[str], rewritten: Collection[str]) -> None:
    if not relinked and not _has_rows(db, "links"):
        return
    with_links = db.column(
        """SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM links WHERE a = value) OR EXISTS (SELECT 1 FROM links WHERE b = value)""",
        (json_list(rewritten),),
    )
    chains = linked_chains(db, relinked.union(with_links))
    if not chains:
        return
    members = (json_list([member for chain in chains for member in chain.members]),)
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
