"""A category's name also stands on its memories, in grants and in retention rules. They change together."""

from collections.abc import Collection, Sequence

from hitherto.caller import Caller
from hitherto.errors import ConflictError
from hitherto.grants import Grants
from hitherto.model import READABLE, Filter, Progress
from hitherto.store import journal
from hitherto.store.changes import SETTING_PREFIX, Change
from hitherto.store.draft import Draft
from hitherto.write.categories import Categories
from hitherto.write.retention import Retention


def rename(owner: Caller, setting: str, old: str, new: str, progress: Progress) -> None:
    """As one action, so that an undo finds all of it."""
    draft = owner.draft()
    with owner.parts.db.writing():
        for memory_id in _filed_under(owner, old):
            draft.set(memory_id, category=new)
        draft.setting(setting, new, was=old)
        draft.commit(progress)
        _rename_in_rules(owner, old, new)


def rename_among(changes: Sequence[Change], action: str) -> Change | None:
    """Not one that an import brought, which has left this device's rules alone."""
    own = (change for change in changes if change["action"] == action)
    return next((change for change in own if change["kind"] == "setting" and "was" in change["body"]), None)


def stands(owner: Caller, renamed: Change) -> bool:
    return bool(_names(owner).get(_setting(renamed)) == renamed["body"]["value"])


def rename_back(owner: Caller, draft: Draft, renamed: Change, progress: Progress) -> None:
    """`draft` cancels the rename's own changes. What has been filed there since moves back too."""
    old, new = renamed["body"]["was"], renamed["body"]["value"]
    others = (name for setting, name in _names(owner).items() if setting != _setting(renamed))
    if old.casefold() in map(str.casefold, others):
        raise ConflictError(
            f"{new!r} cannot be renamed back, since another category is now called {old!r}.",
            "Rename or remove that one first.",
        )
    draft.commit(progress)
    # A removed category of that name may have left its label on memories, which must not move.
    for memory_id, changes in owner.parts.log.of_owners(_filed_under(owner, new)).items():
        if any("category" in each["body"] and each["stamp"] > renamed["stamp"] for each in changes):
            draft.set(memory_id, category=old)
    draft.setting(_setting(renamed), old)
    draft.commit(progress)
    _rename_in_rules(owner, new, old)


def update_labels(owner: Caller, draft: Draft, ids: Collection[str]) -> None:
    """Undoing what came before a rename can bring a former name back."""
    names = _names(owner)
    for former, setting in journal.former_names(owner.parts.db).items():
        if setting in names and former not in names.values():
            for memory_id in _filed_under(owner, former, ids):
                draft.set(memory_id, category=names[setting])
    draft.commit()


def _filed_under(owner: Caller, name: str, among: Collection[str] | None = None) -> list[str]:
    return owner.reader.ids(Filter(READABLE, categories=[name], ids=among, wordings=True))


def _rename_in_rules(owner: Caller, old: str, new: str) -> None:
    Grants(owner.parts.db, owner.parts.settings).rename_category(old, new)
    Retention(owner).rename_category(old, new)


def _names(owner: Caller) -> dict[str, str]:
    return Categories(owner.parts.settings, owner.parts.embedder).names_by_setting()


def _setting(renamed: Change) -> str:
    return renamed["target"].removeprefix(SETTING_PREFIX)
