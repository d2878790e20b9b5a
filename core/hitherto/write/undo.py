"""Undo cancels the changes of one action, so what stood before counts again, with its own rank."""

from collections.abc import Sequence

from hitherto.caller import Caller
from hitherto.errors import ConflictError, NotFoundError
from hitherto.model import Progress, no_progress
from hitherto.store import journal
from hitherto.store.changes import Change, owner_of
from hitherto.store.fold import undone_ids
from hitherto.store.links import links_of

_AT_ONCE = 2_000


def undo(caller: Caller, action: str | None, progress: Progress = no_progress, after: int = 0) -> str:
    """With no action named, the owner's last one on this device that can still be undone. Returns its id."""
    caller.require_person("undo")
    db = caller.parts.db
    with db.writing():
        for candidate in [journal.resolve_action(db, action)] if action else journal.own_actions(db, after):
            changes = caller.parts.log.of_action(candidate)
            if any(change["kind"] == "erase" for change in changes):
                raise ConflictError("An erase cannot be undone.", "Add the memory again if you want it back.")
            if any(change["kind"] == "undo" and change["action"] == candidate for change in changes):
                continue
            if cancellable := _cancellable(caller, changes):
                _cancel(caller, cancellable, progress)
                return candidate
    if action:
        raise ConflictError(
            "That has been undone or changed since.", "See `hitherto activity` for what followed."
        )
    raise NotFoundError("There is nothing to undo.", "See what happened with `hitherto activity`.")


def _cancellable(caller: Caller, changes: Sequence[Change]) -> list[Change]:
    undone: set[str] = set()
    overtaken: set[str] = set()
    sayings: list[Change] = []
    for start in range(0, len(changes), _AT_ONCE):
        batch = changes[start : start + _AT_ONCE]
        by_owner = caller.parts.log.of_owners({owner_of(change["target"]) for change in batch})
        undone.update(each for own in by_owner.values() for each in undone_ids(own))
        overtaken.update(c["id"] for c in batch if _overtaken(c, by_owner[owner_of(c["target"])], undone))
        sayings += [change for own in by_owner.values() for change in own if change["kind"] == "said"]
    confirmed = _confirmed(changes, sayings, undone)
    bridges = _bridges(caller, changes) | confirmed
    return [
        change
        for change in changes
        if change["id"] not in undone
        and change["kind"] not in ("undo", "quote")
        and change["target"] not in confirmed
        and change["id"] not in overtaken
        and not (change["kind"] in ("link", "set") and bridges.intersection(change["target"].split(":")))
    ]


def _cancel(caller: Caller, changes: Sequence[Change], progress: Progress) -> None:
    # An import that brought renames is undone whatever they clash with.
    if all("was" in change["body"] for change in changes):
        from hitherto.write.categories import Categories

        renamed = changes[-1]["body"]
        Categories(caller.parts.settings, caller.parts.embedder).check_free(renamed["was"], renamed["value"])
    draft = caller.draft()
    for change in changes:
        draft.undo(change)
    draft.commit(progress)


def _overtaken(change: Change, others: Sequence[Change], undone: set[str]) -> bool:
    if change["kind"] in ("add", "said"):
        return False
    return any(
        other["kind"] == change["kind"]
        and other["stamp"] > change["stamp"]
        and other["rank"] >= change["rank"]
        and other["action"] != change["action"]
        and other["id"] not in undone
        and "asks" not in other["body"]
        and (change["kind"] != "set" or other["body"].keys() & change["body"].keys())
        for other in others
    )


def _confirmed(changes: Sequence[Change], sayings: Sequence[Change], undone: set[str]) -> set[str]:
    """Of many memories added at once, as by an import, those that have been said again since. They stay."""
    added = {change["target"] for change in changes if change["kind"] == "add"}
    silent = undone | {change["id"] for change in changes}
    repeated = added & {said["target"] for said in sayings if said["id"] not in silent}
    return repeated if repeated != added else set()  # Or the undo would fall on an earlier action.


def _bridges(caller: Caller, changes: Sequence[Change]) -> set[str]:
    """Added memories that later facts hang on. Their links stay, or their history would fall in two."""
    added = {change["target"] for change in changes if change["kind"] == "add"}
    own_links = {change["target"] for change in changes if change["kind"] == "link"}
    later = [link for link in links_of(caller.parts.db, added) if f"{link.a}:{link.b}" not in own_links]
    return added & {end for link in later if link.relation.binds for end in (link.a, link.b)}
