"""What happened to the store, action by action."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from hitherto.caller import Caller
from hitherto.model import Author, Memory, Rank, Relation, Status
from hitherto.store import journal
from hitherto.store.changes import Change, owner_of
from hitherto.times import from_micros, to_micros

_CHANGES_READ = 12
_LINK_VERBS = {
    Relation.REPLACES: "replaced",
    Relation.REFINES: "refined",
    Relation.SAME: "merged",
    Relation.PROPOSED: "asked about",
    Relation.NONE: "kept both",
}
_KIND_VERBS = {"said": "repeated", "edit": "edited", "erase": "erased", "undo": "undid a change to"}


@dataclass(frozen=True, slots=True)
class Event:
    action: str  # For undo.
    at: datetime
    author: Author
    verb: str
    memory: Memory
    other: Memory | None  # The one that it replaced, joined or may have replaced.
    added: int  # More than one for an import.
    touched: int  # The memories that it added or changed. Links do not count.
    undone: bool
    can_undo: bool

    @property
    def who(self) -> str:
        return self.author.name or ("You" if self.author.rank is Rank.PERSON else "Hitherto")


def activity(caller: Caller, limit: int, before: datetime | None) -> list[Event]:
    caller.require_person("see the activity")
    db = caller.parts.db
    with db.reading():
        actions = journal.latest_actions(db, limit, to_micros(before) if before else None)
        events = (event_of(caller, action) for action in actions)
        return [event for event in events if event is not None and (before is None or event.at < before)]


def event_of(caller: Caller, action: str) -> Event | None:
    """`None` while the memories that it names have not arrived."""
    changes, added, touched, stamp, undone = journal.action_summary(caller.parts.db, action, _CHANGES_READ)
    if not changes:
        return None
    telling = _most_telling(changes, added)
    ids = owner_of(telling["target"]).split(":")
    memories = sorted(caller.reader.by_id(ids).values(), key=lambda memory: memory.order, reverse=True)
    if len(memories) != len(ids):
        return None
    return Event(
        action=action,
        at=from_micros(stamp),
        author=Author(Rank(max(change["rank"] for change in changes)), changes[0]["author"]),
        verb=_verb(telling),
        memory=memories[0],
        other=memories[1] if len(memories) > 1 else None,
        added=added,
        touched=touched,
        undone=undone,
        can_undo=not undone and telling["kind"] not in ("erase", "undo"),
    )


def _most_telling(changes: Sequence[Change], added: int) -> Change:
    first = changes[0]
    moves_a_date = first["kind"] == "set" and first["body"].keys() <= {"valid_from", "expires_at"}
    if (first["kind"] == "add" and added == 1) or moves_a_date:
        return next((change for change in changes if change["kind"] == "link"), first)
    return first


def _verb(change: Change) -> str:
    body = change["body"]
    if "asks" in body:
        return "asked to change"
    if change["kind"] == "add":
        return "suggested" if body["status"] == Status.PENDING else "added"
    if change["kind"] == "link":
        return _LINK_VERBS[Relation(body["relation"])]
    if change["kind"] == "set" and "status" in body:
        return str(body["status"])
    if change["kind"] == "set" and "pinned" in body:
        return "pinned" if body["pinned"] else "unpinned"
    return _KIND_VERBS.get(change["kind"], "changed")
