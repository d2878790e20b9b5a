"""What each category is called now.

Changes, grants and retention rules hold a category's label, which is its first name and never changes. A
rename is one shared setting, so in whatever order things arrive, it moves no memory into a grant.
"""

import json

from hitherto.store.changes import SETTING_PREFIX, new_id
from hitherto.store.database import Database
from hitherto.store.rows import EACH, json_list, to_json

_BEFORE, _AFTER = "renamed.", ".to"
_OTHER = " (other)"


class CategoryNames:
    """No two labels share a name: one whose name another category has taken gets a suffix."""

    def __init__(self, db: Database) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()
        for key, value in db.rows(
            f"SELECT key, value FROM shared_settings WHERE key GLOB '{_BEFORE}*{_AFTER}' ORDER BY key"
        ):
            if isinstance(wanted := json.loads(value), str) and wanted:
                self._names[key[len(_BEFORE) : -len(_AFTER)]] = name = self._free(wanted)
                self._taken.add(name.casefold())
        self._labels = {name: label for label, name in self._names.items()}

    def name_of(self, label: str) -> str:
        return self._names.get(label) or self._free(label)

    def label_of(self, name: str) -> str:
        if name in self._labels:
            return self._labels[name]
        label = name
        while label.endswith(_OTHER):
            label = label.removesuffix(_OTHER)
        return label if self.name_of(label) == name else name

    def label_for_new(self, name: str) -> str:
        """Never that of a category that has given the name up. A removed one's is taken again."""
        label = self.label_of(name)
        is_usable = self.name_of(label) == name and not name.endswith(_OTHER)
        return label if is_usable else f"{name} {new_id()[:6]}"

    def renames(self, label: str, name: str) -> dict[str, str]:
        """The settings that give it this name, which a removed category may have to give up."""
        holders = (each for each, held in self._names.items() if held.casefold() == name.casefold())
        return {setting_for(each): self._free(name) for each in holders} | {setting_for(label): name}

    def _free(self, name: str) -> str:
        while name.casefold() in self._taken:
            name += _OTHER
        return name


def setting_for(label: str) -> str:
    return f"{_BEFORE}{label}{_AFTER}"


def was_renamed_elsewhere(db: Database, label: str, after_seq: int = 0) -> bool:
    """On another device, or in an imported backup."""
    target = SETTING_PREFIX + setting_for(label)
    received = "SELECT 1 FROM changes WHERE owner = ? AND NOT local AND seq > ? LIMIT 1"
    return bool(db.rows(received, (target, after_seq)))


def is_rename(target: str) -> bool:
    return target.startswith(SETTING_PREFIX + _BEFORE)


def show_renames(db: Database, before: CategoryNames, after: CategoryNames) -> None:
    """The `memories` table holds names."""
    held = db.column("SELECT DISTINCT category FROM memories WHERE category NOTNULL")
    changed = {old: new for old in held if (new := after.name_of(before.label_of(old))) != old}
    if changed:
        db.run(
            f"""UPDATE memories SET category = (SELECT value FROM json_each(?) WHERE key = category)
            WHERE category IN {EACH}""",
            (to_json(changed), json_list(changed.keys())),
        )
