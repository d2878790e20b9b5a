"""Memories that the judge still has to see: stored without a model, or written on devices while apart."""

from collections.abc import Collection, Sequence

from hitherto.store.changes import Change
from hitherto.store.database import Database
from hitherto.store.rows import EACH, json_list


def add(db: Database, ids: Collection[str], *, only_unmet: bool = False) -> None:
    db.run(
        f"""INSERT INTO unjudged SELECT n, ? FROM memories WHERE id IN {EACH}
        ON CONFLICT DO UPDATE SET only_unmet = only_unmet AND excluded.only_unmet""",
        (only_unmet, json_list(ids)),
    )


def remove(db: Database, memory_id: str) -> None:
    db.run("DELETE FROM unjudged WHERE n = (SELECT n FROM memories WHERE id = ?)", (memory_id,))


def count(db: Database, most: int = -1) -> int:
    return int(db.value("SELECT count(*) FROM (SELECT 1 FROM unjudged LIMIT ?)", (most,)))


def waiting(db: Database, limit: int) -> list[tuple[str, bool]]:
    """Each (id, only_unmet), in the order in which they were said."""
    return db.rows(
        "SELECT id, only_unmet FROM unjudged JOIN memories USING (n) ORDER BY written_at, stamp LIMIT ?",
        (limit,),
    )


def among(db: Database, ids: Collection[str]) -> set[str]:
    """Those that wait to be judged against all of the store."""
    found = f"SELECT id FROM memories CROSS JOIN unjudged USING (n) WHERE id IN {EACH} AND NOT only_unmet"
    return set(db.column(found, (json_list(ids),)))


def cause(db: Database, memory_id: str) -> str | None:
    """The action that last added or approved it on this device."""
    action: str | None = db.value(
        """SELECT action FROM changes WHERE owner = ? AND local AND body ->> 'status' = 'approved'
        ORDER BY seq DESC LIMIT 1""",
        (memory_id,),
    )
    return action


def note_arrivals(db: Database, device: str, arrived: Sequence[Change], last_seq_before: int) -> None:
    """Each device judges its own facts against those whose authors had not seen them.

    Either side of such pairs can be queued, so the smaller is. A device that joins has no facts and no work.
    """
    own = "SELECT id FROM memories WHERE local AND stamp > ? AND n <= ? LIMIT ?"
    latest_own = db.value("SELECT max(stamp) FROM memories WHERE local") or 0
    seen = {c["target"]: c["body"].get("seen", {}).get(device, 0) for c in arrived if c["kind"] == "add"}
    theirs = {memory_id: stamp for memory_id, stamp in seen.items() if stamp < latest_own}
    if theirs:
        ours = db.column(own, (min(theirs.values()), last_seq_before, len(theirs) + 1))
        add(db, min(ours, list(theirs), key=len), only_unmet=True)
    _note_ended_unheard(db, arrived)


def _note_ended_unheard(db: Database, arrived: Sequence[Change]) -> None:
    """Facts that have just been ended from elsewhere, though they were said again since."""
    if db.value("SELECT 1 FROM memories WHERE times_said > 1 AND last_said_at > valid_to LIMIT 1") is None:
        return
    ends = {end for c in arrived if c["kind"] in ("add", "link") for end in c["target"].split(":")}
    said_here = """SELECT 1 FROM memories w CROSS JOIN changes c ON c.owner = w.id AND c.local
        WHERE w.replaced_by = m.replaced_by"""
    ended = db.column(
        f"""SELECT id FROM memories m WHERE replaced_by IN {EACH}
        AND times_said > 1 AND last_said_at > valid_to AND EXISTS ({said_here})""",
        (json_list(ends),),
    )
    add(db, ended, only_unmet=True)


def unmet(db: Database, memory_id: str, others: Collection[str]) -> set[str]:
    """Those of the others that were written apart from this memory, where one of the two was written here."""
    return set(
        db.column(
            f"""SELECT other.id FROM memories this, memories other
            JOIN changes ours ON ours.seq = min(this.n, other.n)
            JOIN changes theirs ON theirs.seq = max(this.n, other.n)
            WHERE this.id = ? AND other.id IN {EACH} AND ours.local AND NOT theirs.local
            AND ours.stamp > coalesce(theirs.body -> 'seen' ->> ours.device, 0)""",
            (memory_id, json_list(others)),
        )
    )
