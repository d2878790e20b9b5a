"""The merge rules: from the changes of one memory, pair or setting to its state, whatever their order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hitherto.model import Rank, Relation, Status
from hitherto.store.changes import Change

SETTABLE = frozenset(
    {"status", "pinned", "category", "topic", "entities", "aliases", "space"}
    | {"valid_from", "event_at", "expires_at"}
)
FROM_TEXT = ("text", "subject", "entities", "kinds", "topic", "category", "event_at")

# (change id, field): a value that lost, and waits in the inbox.
Dispute = tuple[str, str]


class FoldedMemory(NamedTuple):
    add: Change
    fields: dict[str, Any]
    heads: list[Change]  # The revisions that nothing builds on, the shown one last.
    repeats: set[str]
    disputes: list[Dispute]


class FoldedLink(NamedTuple):
    relation: str
    reason: str
    change: Change
    disputes: list[Dispute]


def precedence(change: Change) -> tuple[int, int, str]:
    return change["rank"], change["stamp"], change["id"]


def undone_ids(changes: Sequence[Change]) -> dict[str, Change]:
    undos = sorted((change for change in changes if change["kind"] == "undo"), key=precedence)
    return {undo["body"]["change"]: undo for undo in undos}


def fold_memory(changes: Sequence[Change]) -> FoldedMemory | None:
    """`None` until the add has arrived."""
    adds = [change for change in changes if change["kind"] == "add"]
    if not adds:
        return None
    add = min(adds, key=precedence) if len(adds) > 1 else adds[0]
    fields = add["body"].copy()
    for name in ("quote", "undone", "pinned"):
        fields.pop(name, None)
    if len(changes) == 1:
        return FoldedMemory(add, fields, [add], set(), [])

    undone = undone_ids(changes)
    live = sorted((change for change in changes if change["id"] not in undone), key=precedence)
    heads = _heads(add, [change for change in changes if change["kind"] == "edit"], undone)
    shown = heads[-1]["body"]
    fields |= {key: shown.get(key) for key in FROM_TEXT}
    disputes = [(head["id"], "text") for head in heads[:-1] if head["body"].get("text") != fields["text"]]

    sets = [change for change in live if change["kind"] == "set"]
    if fields["status"] == Status.APPROVED:
        # What a person wrote, they have approved.
        sets.append({**add, "stamp": -1, "body": {"status": Status.APPROVED.value}})
    if withdrawal := undone.get(add["id"]):
        sets.append({**withdrawal, "body": {"status": Status.RETRACTED.value}})
    sets.sort(key=precedence)
    for name in SETTABLE:
        contenders = [change for change in sets if name in change["body"]]
        if winner := _winner(contenders):
            fields[name] = winner["body"][name]
            if name == "status":
                fields["undone"] = winner["kind"] == "undo"
        disputes += _overruled(contenders, name, fields.get(name, False if name == "pinned" else None))

    for change in changes:
        if change["kind"] == "quote":
            fields["quote"] = change["body"].get("text")
    repeats = {change["body"]["at"] for change in live if change["kind"] == "said"}
    return FoldedMemory(add, fields, heads, repeats, disputes)


def fold_link(changes: Sequence[Change]) -> FoldedLink | None:
    links = _live(changes, "link")
    winner = _winner(links)
    if winner is None:
        return None
    relation, reason = winner["body"]["relation"], winner["body"]["reason"]
    if winner["rank"] == Rank.JUDGE:
        verdicts = {link["device"]: link["body"]["relation"] for link in links if link["rank"] == Rank.JUDGE}
        if len(set(verdicts.values())) > 1:
            relation, reason = Relation.PROPOSED.value, "devices_disagree"
    return FoldedLink(relation, reason, winner, _overruled(links, "relation", relation))


def fold_setting(changes: Sequence[Change]) -> Change | None:
    settings = _live(changes, "setting")
    return settings[-1] if settings else None


def _live(changes: Sequence[Change], kind: str) -> list[Change]:
    undone = undone_ids(changes)
    return sorted((c for c in changes if c["kind"] == kind and c["id"] not in undone), key=precedence)


def _heads(add: Change, edits: list[Change], undone: dict[str, Change]) -> list[Change]:
    parents = {edit["id"]: edit["body"]["parents"] for edit in edits}
    live = [edit for edit in edits if edit["id"] not in undone]
    standing = [edit for edit in live if "asks" not in edit["body"]]
    built_on: set[str] = set()
    waiting = [parent for edit in standing for parent in parents[edit["id"]]]
    while waiting:
        if (revision := waiting.pop()) not in built_on:
            built_on.add(revision)
            waiting += parents.get(revision, [])
    heads = [revision for revision in (add, *live) if revision["id"] not in built_on]
    return sorted(heads or [add], key=lambda head: ("asks" not in head["body"], precedence(head)))


def _winner(contenders: list[Change]) -> Change | None:
    return next((change for change in reversed(contenders) if "asks" not in change["body"]), None)


def _overruled(contenders: list[Change], name: str, value: Any) -> list[Dispute]:
    """An assistant's latest word, if it did not take effect and no person has spoken since."""
    attempts = [c for c in contenders if c["rank"] == Rank.ASSISTANT and c["kind"] in ("set", "link")]
    if not attempts or attempts[-1]["body"][name] == value:
        return []
    attempt, strongest = attempts[-1], contenders[-1]
    answered = strongest["rank"] == Rank.PERSON and strongest["stamp"] > attempt["stamp"]
    return [] if answered else [(attempt["id"], name)]
