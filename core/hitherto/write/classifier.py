"""Files statements under categories, by their closeness to each category's themes and by telling words."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.write.themes import share_out, themes_of, words_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hitherto.models.embedder import Embedder
    from hitherto.store.settings import Settings
    from hitherto.write.categories import Category

# Scores are in standard deviations over a text's themes, which makes them alike for all embedding models.
_SHARPNESS = 1.5
_NEAR_TIE = 0.6
_CLOSE = 2.0
_CACHE = "category_vectors"


class Classifier:
    def __init__(self, categories: Sequence[Category], settings: Settings, embedder: Embedder) -> None:
        """The last category takes the themes that no other names."""
        self._categories = categories
        self._settings = settings
        self._embedder = embedder
        claims = [themes_of(category.name, category.description) for category in categories]
        owners = share_out(claims)
        self._themes = list(owners)
        self._owners = [owner % len(categories) for owner in owners.values()]
        # A theme is barred by any never-store category that names it, whichever category it is filed under.
        self._barred = {
            index: category
            for position, category in enumerate(categories)
            if category.never_store
            for index, theme in enumerate(self._themes)
            if theme in claims[position] or self._owners[index] == position
        }
        self._centres: tuple[str, NDArray[np.float32]] | None = None

    def classify(self, texts: Sequence[str], vectors: NDArray[np.float32] | None) -> list[Category]:
        if vectors is None or not texts:
            return [self._choose(text, [0.0] * len(self._themes)) for text in texts]
        centres = self._theme_centres()
        scores = (vectors - centres[0]) @ centres[1:].T
        scores = (scores - scores.mean(1, keepdims=True)) / (scores.std(1, keepdims=True) + 1e-9)
        return [self._choose(text, row) for text, row in zip(texts, scores.tolist(), strict=True)]

    def _choose(self, text: str, closeness: list[float]) -> Category:
        words = words_of(text)
        touched = [theme.touches(words) for theme in self._themes]
        scores = [
            near + theme.weight * touch
            for theme, near, touch in zip(self._themes, closeness, touched, strict=True)
        ]
        best = max(scores)
        for index in sorted(self._barred, key=scores.__getitem__, reverse=True):
            if touched[index] or (best > 0 and scores[index] >= min(best - _NEAR_TIE, _CLOSE)):
                return self._barred[index]
        if best == 0:
            return self._categories[-1]
        totals = [0.0] * len(self._categories)
        for owner, score in zip(self._owners, scores, strict=True):
            totals[owner] += math.exp(_SHARPNESS * score) if score else 0
        return self._categories[totals.index(max(totals))]

    def _theme_centres(self) -> NDArray[np.float32]:
        """Row 0 is the mean of all examples; the others point from it to each theme."""
        import numpy as np

        model = self._embedder.name
        if self._centres and self._centres[0] == model:
            return self._centres[1]
        # Stored, since embedding the examples would add half a second to each process's first write.
        stored = self._settings.local(_CACHE, {})
        keys = [
            hashlib.sha256(repr((model, theme.examples)).encode()).hexdigest()[:16] for theme in self._themes
        ]
        if stored.keys() != set(keys):
            stored = {
                key: stored.get(key)
                or base64.b64encode(
                    self._embedder.embed(theme.examples).mean(0).astype("<f2").tobytes()
                ).decode()
                for key, theme in zip(keys, self._themes, strict=True)
            }
            self._settings.set_local(_CACHE, stored)
        means = np.array([np.frombuffer(base64.b64decode(stored[key]), "<f2") for key in keys], np.float32)
        middle = means.mean(0)
        directions = (means - middle) / np.linalg.norm(means - middle, axis=1, keepdims=True)
        self._centres = model, np.vstack([middle, directions])
        return self._centres[1]
