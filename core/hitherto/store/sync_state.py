"""Which pack in the sync folder holds which change. Losing this costs only a second reading of the folder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass, fields

from hitherto.store.changes import Change, holds_content
from hitherto.store.database import Database
from hitherto.store.rows import CHANGE_COLUMNS, EACH, json_list, to_change

_BATCH = 2_000
_PACK_NAMED = f"(SELECT n FROM sync_packs WHERE name IN {EACH})"
_ERASED_HERE = (
    "EXISTS (SELECT 1 FROM changes own WHERE own.owner = c.owner AND own.kind = 'erase' AND own.local)"
)
_ALL_ERASED_CONTENT = """erased e CROSS JOIN changes c ON c.owner = replace(e.target, '/quote', '')
    CROSS JOIN sync_holds h ON h.seq = c.seq AND h.with_content WHERE e.target IN (c.owner, c.target)"""
_ERASED_CONTENT_OF_PACK = """sync_holds h CROSS JOIN changes c USING (seq)
    WHERE h.pack = ?2 AND h.with_content
    AND EXISTS (SELECT 1 FROM erased WHERE target IN (c.owner, c.target))"""


@dataclass(frozen=True, slots=True)
class Pack:
    name: str
    size: int
    modified_ns: int
    digest: str
    json_bytes: int
    changes: int
    missing_since: float | None = None
    erased_since: float | None = None  # Since when it is known to hold something erased.
    erased_here: bool = False
    replaced: bool = False  # Its changes are written anew, and only its deletion is left to do.


class SyncState:
    def __init__(self, db: Database) -> None:
        self._db = db

    def packs(self) -> list[Pack]:
        return [Pack(*row[1:]) for row in self._db.rows("SELECT * FROM sync_packs ORDER BY n")]

    def record(self, pack: Pack, changes: Sequence[Change], now: float) -> None:
        """The changes are as the pack holds them, and are all in the log."""
        full = {change["id"] for change in changes if holds_content(change)}
        ids = {True: full, False: {change["id"] for change in changes} - full}
        with self._db.writing():
            self.forget([pack])
            n = self._db.value(
                f"INSERT INTO sync_packs VALUES (NULL{', ?' * len(fields(pack))}) RETURNING n", astuple(pack)
            )
            for with_content, some in ids.items():
                self._db.run(
                    """INSERT INTO sync_holds SELECT seq, ?, ?
                    FROM json_each(?) CROSS JOIN changes c ON c.id = value ORDER BY seq""",
                    (n, with_content, json_list(some)),
                )
            if self.anything_erased():
                self._mark_erased(_ERASED_CONTENT_OF_PACK, now, n)

    def update(self, pack: Pack) -> None:
        """Note what was seen of its file."""
        self._db.run(
            "UPDATE sync_packs SET size = ?, modified_ns = ?, missing_since = ? WHERE name = ?",
            (pack.size, pack.modified_ns, pack.missing_since, pack.name),
        )

    def mark_replaced(self, packs: Collection[Pack]) -> None:
        names = json_list([pack.name for pack in packs])
        self._db.run(f"UPDATE sync_packs SET replaced = 1 WHERE name IN {EACH}", (names,))

    def forget(self, packs: Collection[Pack]) -> None:
        """What only these packs held counts as unpublished again."""
        names = (json_list([pack.name for pack in packs]),)
        with self._db.writing():
            first = self._db.value(f"SELECT min(seq) FROM sync_holds WHERE pack IN {_PACK_NAMED}", names)
            if first is not None:
                self._db.run("UPDATE sync_marks SET published = min(published, ?)", (first - 1,))
            self._db.run(f"DELETE FROM sync_holds WHERE pack IN {_PACK_NAMED}", names)
            self._db.run(f"DELETE FROM sync_packs WHERE name IN {EACH}", names)

    def clear(self) -> None:
        with self._db.writing():
            self._db.run("DELETE FROM sync_holds; DELETE FROM sync_packs")
            self._db.run("UPDATE sync_marks SET published = 0, erasures = 0")

    def unpublished(self, through: int) -> list[int]:
        return self._db.column(
            """SELECT seq FROM changes c WHERE seq > (SELECT published FROM sync_marks) AND seq <= ?
            AND NOT EXISTS (SELECT 1 FROM sync_holds h WHERE h.seq = c.seq) ORDER BY seq""",
            (through,),
        )

    def mark_published(self, through: int) -> None:
        if through != self._db.value("SELECT published FROM sync_marks"):
            self._db.run("UPDATE sync_marks SET published = ?", (through,))

    def held_by(self, packs: Collection[Pack]) -> list[int]:
        return self._db.column(
            f"SELECT DISTINCT seq FROM sync_holds WHERE pack IN {_PACK_NAMED} ORDER BY seq",
            (json_list([pack.name for pack in packs]),),
        )

    def changes(self, seqs: Sequence[int]) -> Iterator[Change]:
        page = f"SELECT {CHANGE_COLUMNS} FROM changes WHERE seq IN {EACH} ORDER BY seq"
        for start in range(0, len(seqs), _BATCH):
            yield from map(to_change, self._db.rows(page, (json_list(seqs[start : start + _BATCH]),)))

    def has_all(self, ids: Collection[str]) -> bool:
        held: int = self._db.value(f"SELECT count(*) FROM changes WHERE id IN {EACH}", (json_list(ids),))
        return held == len(set(ids))

    def anything_erased(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM erased LIMIT 1"))

    def note_erasures(self, now: float) -> None:
        """Mark the packs that hold what has been erased since the last call."""
        if self._has_unnoted_erasures():
            with self._db.writing():
                self._mark_erased(_ALL_ERASED_CONTENT, now)
                self._db.run("UPDATE sync_marks SET erasures = (SELECT count(*) FROM erased)")

    def erasure_outstanding(self) -> bool:
        """Whether a pack that is known holds something erased."""
        marked = "SELECT 1 FROM sync_packs WHERE erased_since IS NOT NULL AND missing_since IS NULL"
        if self._db.value(marked):
            return True
        return self._has_unnoted_erasures() and bool(
            self._db.value(f"SELECT 1 FROM {_ALL_ERASED_CONTENT} LIMIT 1")
        )

    def _has_unnoted_erasures(self) -> bool:
        return bool(self._db.value("SELECT erasures <> (SELECT count(*) FROM erased) FROM sync_marks"))

    def _mark_erased(self, holds: str, *bindings: float) -> None:
        self._db.run(
            f"""UPDATE sync_packs SET erased_since = coalesce(erased_since, ?1),
                erased_here = erased_here OR here
            FROM (SELECT h.pack, max({_ERASED_HERE}) AS here FROM {holds} GROUP BY h.pack) WHERE n = pack""",
            bindings,
        )
