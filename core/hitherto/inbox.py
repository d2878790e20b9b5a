"""What waits for the owner, and their answers."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from hitherto.caller import Caller
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.model import READABLE, Filter, Memory, Progress, Relation, State, no_progress
from hitherto.store import journal
from hitherto.store.fold import fold_link, fold_memory
from hitherto.times import from_micros
from hitherto.write.curation import Curation
from hitherto.write.reasons import explain

_PENDING = Filter([State.PENDING], wordings=True)
_SHORTEST_ID = 4


class InboxKind(StrEnum):
    QUESTION = "question"  # Accept: `memory` replaces `other`. Decline: both are true.
    DUPLICATE = "duplicate"  # Accept: merge `memory` into `other`. Decline: they differ.
    APPROVAL = "approval"  # Accept: approve `memory`. Decline: reject it.
    CONFLICT = "conflict"  # Accept: take the other text, `proposal`. Decline: keep the text shown.
    REQUEST = "request"  # An assistant wants what `proposal` says. Accept: do it. Decline: leave it.


_IF_ACCEPTED = {InboxKind.QUESTION: Relation.REPLACES, InboxKind.DUPLICATE: Relation.SAME}


@dataclass(frozen=True, slots=True)
class InboxItem:
    id: str
    kind: InboxKind
    memory: Memory
    at: datetime
    client: str
    other: Memory | None = None
    proposal: str = ""
    reason: str = ""


class Inbox:
    def __init__(self, caller: Caller, curation: Curation) -> None:
        caller.require_person("use the inbox")
        self._caller = caller
        self._db = caller.parts.db
        self._reader = caller.reader
        self._curation = curation

    def count(self) -> int:
        with self._db.reading():
            waiting = len(journal.open_questions(self._db)) + len(self._disputes())
            return waiting + self._reader.count(_PENDING)

    def items(self) -> list[InboxItem]:
        """Questions, then conflicts and requests, then approvals; each newest first."""
        with self._db.reading():
            approvals = [_approval(memory) for memory in self._reader.find(_PENDING)]
            return self._questions() + self._disputes() + approvals

    def accept(self, ids: Collection[str], progress: Progress = no_progress) -> str:
        """Returns the action's id, for undo."""
        return self._answer(self._find(ids), True, progress)

    def decline(self, ids: Collection[str]) -> str:
        return self._answer(self._find(ids), False, no_progress)

    def approve(self, ids: Collection[str], progress: Progress, action: str | None) -> str:
        """As `accept`, but a memory's id will do: for its one inbox item, or else to approve it."""
        items, others = self._find_by_either_id(ids)
        action = self._answer(items, True, progress, action)
        return self._curation.approve(others, progress, action) if others else action

    def reject(self, ids: Collection[str]) -> str:
        """As `decline`, but a memory's id retracts that memory."""
        items, others = self._find_by_either_id(ids, through_memory=False)
        action = self._answer(items, False, no_progress)
        return self._curation.retract(others, action) if others else action

    def _find(self, ids: Collection[str]) -> list[InboxItem]:
        items, others = self._find_by_either_id(ids, through_memory=False)
        if others:
            raise NotFoundError("That is no longer in the inbox.", "It may have been answered elsewhere.")
        return items

    def _find_by_either_id(
        self, ids: Collection[str], *, through_memory: bool = True
    ) -> tuple[list[InboxItem], list[str]]:
        """The items named, and the ids that name none."""
        pending = self._reader.by_id(ids, _PENDING)
        waiting = {item.id: item for item in self._questions() + self._disputes()}
        items, others = [], []
        for named in ids:
            if named in pending or named in waiting:
                items.append(waiting.get(named) or _approval(pending[named]))
                continue
            matching = [
                item
                for item in waiting.values()
                if len(named) >= _SHORTEST_ID
                and (item.id.startswith(named) or (through_memory and item.memory.id.startswith(named)))
            ]
            if len(matching) > 1:
                raise InvalidInputError(
                    f"{named} names several inbox items.", "Use an id from `hitherto inbox`."
                )
            items += matching
            others += [] if matching else [named]
        return items, others

    def _answer(
        self, items: list[InboxItem], yes: bool, progress: Progress, action: str | None = None
    ) -> str:
        action = self._caller.draft(action).action
        with self._db.writing():
            for item in items:
                if item.kind in _IF_ACCEPTED and item.other is not None:
                    relation = _IF_ACCEPTED[item.kind] if yes else Relation.NONE
                    # An earlier answer may have made the two one.
                    if len(self._curation.facts([item.other.id, item.memory.id])) == 2:
                        self._curation.link(item.other.id, item.memory.id, relation, action)
                elif item.kind is not InboxKind.APPROVAL:
                    self._settle(item, yes, action)
        approvals = [item.id for item in items if item.kind is InboxKind.APPROVAL]
        if approvals and yes:
            self._curation.approve(approvals, progress, action)
        elif approvals:
            self._curation.retract(approvals, action)
        return action

    def _settle(self, item: InboxItem, yes: bool, action: str) -> None:
        """The owner says it again, in their own rank: either what was asked or what stands."""
        log = self._caller.parts.log
        (asked,) = log.get([item.id])
        changes = log.of_owners([asked["target"]])[asked["target"]]
        draft = self._caller.draft(action)
        if asked["kind"] == "link" and item.other is not None:
            standing = fold_link(changes)
            relation = Relation(asked["body"]["relation"] if yes or standing is None else standing.relation)
            draft.link(item.other.id, item.memory.id, relation, self._caller.own_word)
        elif folded := fold_memory(changes):
            if item.kind is InboxKind.CONFLICT:
                shown = folded.heads[-1]
                draft.repeat_revision(asked if yes else shown, [asked["id"], shown["id"]])
                draft.commit()
                if yes:
                    category = self._named(asked["body"]).get("category")
                    self._curation.file_if_more_private(asked["target"], category, draft)
            else:
                names = [name for change_id, name in folded.disputes if change_id == asked["id"]]
                said = self._named(asked["body"] if yes else {"pinned": False} | folded.fields)
                draft.set(asked["target"], **{name: said.get(name) for name in names})
        draft.commit()

    def _questions(self) -> list[InboxItem]:
        rows = journal.open_questions(self._db)
        facts = self._reader.by_id([fact for row in rows for fact in row[1:3]])
        items = []
        for change_id, a, b, reason, stamp in rows:
            old, new = sorted((facts[a], facts[b]), key=lambda fact: (fact.written_at, fact.stamp))
            kind = InboxKind.DUPLICATE if reason == "duplicate" else InboxKind.QUESTION
            at, client = from_micros(stamp), new.source.client
            items.append(InboxItem(change_id, kind, new, at, client, old, reason=explain(reason)))
        return items

    def _disputes(self) -> list[InboxItem]:
        items: dict[str, InboxItem] = {}
        for change, name in journal.disputes(self._db):
            ids = change["target"].split(":")
            found = self._reader.by_id(ids, Filter(READABLE, wordings=True)).values()
            if len(found) == len(ids):
                memory, *other = sorted(found, key=lambda each: each.order, reverse=True)
                items[change["id"]] = InboxItem(
                    id=change["id"],
                    kind=InboxKind.CONFLICT if name == "text" else InboxKind.REQUEST,
                    memory=memory,
                    at=from_micros(change["stamp"]),
                    client=change["author"],
                    other=other[0] if other else None,
                    proposal=_proposal(name, self._named(change["body"])[name]),
                )
        return list(items.values())

    def _named(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The log holds a category's label."""
        if label := fields.get("category"):
            return fields | {"category": self._caller.parts.settings.category_names().name_of(label)}
        return fields


def _approval(memory: Memory) -> InboxItem:
    return InboxItem(memory.id, InboxKind.APPROVAL, memory, memory.written_at, memory.source.client)


def _proposal(name: str, value: Any) -> str:
    match name, value:
        case "text", _:
            return str(value)
        case "status", "retracted":
            return "Retract it"
        case "pinned", _:
            return "Pin it" if value else "Unpin it"
        case "relation", "none":
            return "Keep both"
        case "relation", _:
            return "Merge the two" if value == Relation.SAME else "Let the newer replace the older"
    label = {"valid_from": "start", "expires_at": "expiry", "event_at": "event date"}.get(name, name)
    return f"Set its {label} to {value}" if value else f"Clear its {label}"
