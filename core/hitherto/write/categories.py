"""The user's categories, and the switch that keeps a category out of the store."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from hitherto.errors import ConflictError, InvalidInputError, NotFoundError
from hitherto.limits import checked_label, checked_text
from hitherto.model import Progress, no_progress
from hitherto.write.classifier import Classifier
from hitherto.write.lexicon import with_kinds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hitherto.model import Memory
    from hitherto.models.embedder import Embedder
    from hitherto.store.settings import Settings

MOST_CATEGORIES = 100
_LONGEST_DESCRIPTION = 1_000
# Each field is a setting of its own, so that no edit on another device can undo "never store".
_PREFIX = "category."


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    description: str
    never_store: bool = False


OTHER = Category("Other", "Whatever fits nowhere else")
_DEFAULT_BY_KEY = {
    "preferences": Category(
        "Preferences", "Likes and dislikes, food and drink, entertainment, tools and the style of answers"
    ),
    "work": Category("Work", "Job, studies, colleagues, projects, clients and systems"),
    "people": Category("People and relationships", "Partner, family, friends and pets"),
    "health": Category(
        "Health and wellness", "Conditions, medication, allergies, mental health, sleep and exercise"
    ),
    "problems": Category("Problems and worries", "Fears, stress, conflicts and troubles"),
    "goals": Category("Goals and progress", "Aims, learning and achievements"),
    "other": OTHER,
}
DEFAULT = tuple(_DEFAULT_BY_KEY.values())


class Categories:
    def __init__(self, settings: Settings, embedder: Embedder) -> None:
        self._settings = settings
        self._embedder = embedder
        self._classifier: tuple[builtins.list[Category], Classifier] | None = None

    def list(self) -> builtins.list[Category]:
        """The defaults, then the user's own by name, then Other."""
        return [*self._by_key().values()]

    def get(self, name: str) -> Category:
        return self._find(name)[1]

    def add(self, name: str, description: str = "", never_store: bool = False) -> Category:
        if len(self.list()) >= MOST_CATEGORIES:
            raise InvalidInputError(f"There are {MOST_CATEGORIES} categories already.", "Remove one first.")
        category = Category(self._unused(name), _checked_description(description), never_store)
        names = self._settings.category_names()
        label = names.label_for_new(category.name)
        if names.name_of(label) != category.name:
            self._settings.name_category(label, category.name)
        self._set(uuid4().hex, description=category.description, never_store=never_store, name=label)
        return category

    def edit(self, name: str, description: str | None = None, never_store: bool | None = None) -> Category:
        key, category = self._find(name)
        if description is not None and description != category.description:
            category = replace(category, description=_checked_description(description))
            self._set(key, description=category.description)
        if never_store is not None and never_store != category.never_store:
            category = replace(category, never_store=never_store)
            self._set(key, never_store=never_store)
        return category

    def rename(self, name: str, new_name: str, progress: Progress = no_progress) -> Category:
        key, category = self._find_changeable(name)
        renamed = replace(category, name=self._unused(new_name, own_key=key))
        if renamed != category:
            label = self._settings.category_names().label_of(category.name)
            self._settings.name_category(label, renamed.name, progress, was=category.name)
        return renamed

    def check_free(self, name: str, instead_of: str) -> None:
        """Before a category gets a former name back."""
        others = (each.name for each in self.list() if each.name != instead_of)
        if name.casefold() in map(str.casefold, others):
            raise ConflictError(
                f"{instead_of!r} cannot be renamed back, since another category is now called {name!r}.",
                "Rename or remove that one first.",
            )

    def remove(self, name: str) -> None:
        """Its memories keep their label: filing them elsewhere could show them to more assistants."""
        self._set(self._find_changeable(name)[0], name="")

    def classify(self, texts: Sequence[str], vectors: NDArray[np.float32] | None) -> builtins.list[Category]:
        """Each text's category. One that is never stored wins whenever it comes close."""
        categories = self.list()
        if self._classifier is None or self._classifier[0] != categories:
            self._classifier = categories, Classifier(categories, self._settings, self._embedder)
        return self._classifier[1].classify(texts, vectors)

    def barred(self, texts: Iterable[str]) -> set[str]:
        """Those that belong to a category that is never stored."""
        if not self._never_stored() or not (listed := [*dict.fromkeys(texts)]):
            return set()
        filed = self.classify(listed, self._embedder.try_embed([with_kinds(text) for text in listed]))
        return {text for text, category in zip(listed, filed, strict=True) if category.never_store}

    def without_barred(self, memories: Sequence[Memory]) -> builtins.list[Memory]:
        """A memory can be older than its category's switch, or have been forced past it."""
        names, texts = self._never_stored(), self.barred(memory.text for memory in memories)
        return [memory for memory in memories if memory.category not in names and memory.text not in texts]

    def _never_stored(self) -> set[str]:
        return {category.name for category in self.list() if category.never_store}

    def _by_key(self) -> dict[str, Category]:
        fields: dict[str, dict[str, Any]] = {
            key: {"name": each.name, "description": each.description} for key, each in _DEFAULT_BY_KEY.items()
        }
        for setting, value in self._settings.shared_under(_PREFIX).items():
            key, _, field = setting.removeprefix(_PREFIX).partition(".")
            fields.setdefault(key, {})[field] = value
        names = self._settings.category_names()
        for stored in fields.values():
            if label := stored.get("name"):
                stored["name"] = names.name_of(label)
        own = sorted(fields.keys() - _DEFAULT_BY_KEY, key=lambda key: (fields[key].get("name", ""), key))
        *defaults, other = _DEFAULT_BY_KEY
        by_name: dict[str, tuple[str, Category]] = {}
        for key in (*defaults, *own, other):
            stored = fields[key]
            if name := stored.get("name"):
                category = Category(name, stored.get("description", ""), stored.get("never_store", False))
                # Two devices may each have added the same name; the stricter one counts.
                if name.casefold() not in by_name or category.never_store:
                    by_name[name.casefold()] = key, category
        return dict(by_name.values())

    def _find(self, name: str) -> tuple[str, Category]:
        """ "health" is enough for "Health and wellness"."""
        wanted, categories = " ".join(name.casefold().split()), self._by_key().items()
        found = [pair for pair in categories if pair[1].name.casefold() == wanted] or [
            pair for pair in categories if wanted in set(pair[1].name.casefold().split()) - {"and"}
        ]
        if len(found) != 1:
            names = ", ".join(category.name for _, category in categories)
            raise NotFoundError(f"There is no category called {name[:80]!r}.", f"Choose one of: {names}.")
        return found[0]

    def _find_changeable(self, name: str) -> tuple[str, Category]:
        key, category = self._find(name)
        if category.name == OTHER.name:
            raise InvalidInputError(
                "Other cannot be renamed or removed.",
                "It holds what fits nowhere else; add a category instead.",
            )
        return key, category

    def _unused(self, name: str, own_key: str = "") -> str:
        name = checked_label(name, "category's name")
        for key, category in self._by_key().items():
            if key != own_key and category.name.casefold() == name.casefold():
                raise InvalidInputError(
                    f"There is a category called {category.name!r} already.",
                    "Edit it, or choose another name.",
                )
        return name

    def _set(self, key: str, **fields: Any) -> None:
        for field, value in fields.items():
            self._settings.set_shared(f"{_PREFIX}{key}.{field}", value)


def _checked_description(description: str) -> str:
    return description.strip() and checked_text(description, "description", _LONGEST_DESCRIPTION)
