"""Runs the trained judge: how two statements relate, and whether one is worth keeping.

The model is cut in two. Its first layers answer the easy cases, which are most; the rest go on to the others.
"""

import math
import os
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hitherto.models import weigher
from hitherto.models.runtime import open_network, shipped

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import numpy as np
    from numpy.typing import NDArray

    Gist = NDArray[np.float32]  # What the layers made of the texts, on the way to the scores.

MODEL_FOLDER = Path(__file__).parent / "judge_model"
TOKENIZER = "tokenizer.model"
# Names inner states as further outputs. Protobuf merges it with the graph that it follows.
TAPS = "taps.onnx"
START, SEPARATOR = 1, 2  # Token ids.
MOST_TOKENS = 96  # Of one statement.
_MOST_CHARACTERS = 12 * MOST_TOKENS
_MOST_THREADS = 3
_EARLY_SAY = 0.3  # The two heads are seldom sure and wrong together.
_SURELY_CHATTER, _SURELY_KEPT = -9, 4.2  # Log odds.


class Scores(NamedTuple):
    """The probabilities of what a later statement does to an earlier one."""

    same: float
    refines: float
    replaces: float
    both: float


class Reading(NamedTuple):
    """What each of the two heads makes of a pair."""

    early: Scores
    late: Scores
    gist: "Gist"

    @property
    def scores(self) -> Scores:
        heads = zip(self.early, self.late, strict=True)
        return _shares([early**_EARLY_SAY * late ** (1 - _EARLY_SAY) for early, late in heads])


class Impression(NamedTuple):
    """What the judge makes of one text."""

    log_odds: list[float]  # That it lasts, by each head that was asked.
    gist: "Gist | None"  # Only in doubt.


class _Model(NamedTuple):
    tokenizer: Any
    early: Any
    late: Any

    def tokens(self, text: str) -> list[int]:
        return [*self.tokenizer.encode(text[:_MOST_CHARACTERS])[:MOST_TOKENS], SEPARATOR]

    def start(self, tokens: list[int]) -> tuple[list[float], Any]:
        logits, hidden = self.early.run(None, {"tokens": [[START, *tokens]]})
        return logits[0].tolist(), hidden

    def finish(self, hidden: Any) -> tuple[list[float], list[Any]]:
        logits, *inner = self.late.run(None, {"hidden": hidden})
        return logits[0].tolist(), inner


class Judge:
    """Loads on first use, and may be shared between threads.

    Texts run one at a time: a batch shares its int8 scales, so answers would depend on their neighbours.
    """

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._model: _Model | None = None

    @cached_property
    def threads(self) -> "Executor":
        """For a statement's pairs. onnxruntime's own threads only spin on texts this short."""
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "judge")

    def load(self) -> None:
        self._loaded()

    def release(self) -> None:
        """Frees the model's memory until it is next needed."""
        with self._lock:
            self._model = None
        weigher.release()

    def keep_probabilities(self, texts: Sequence[str]) -> list[float]:
        """For each text, the probability that it holds something worth remembering."""
        by_text = {text: self._keep_probability(text) for text in dict.fromkeys(texts)}
        return [by_text[text] for text in texts]

    def compare(self, earlier: str, later: str, surely_unrelated: float = math.inf) -> Reading | None:
        """`None` if the first layers give at least these log odds that both hold."""
        model = self._loaded()
        first = model.tokens(earlier)
        logits, hidden = model.start(first + model.tokens(later))
        if weigher.to_log_odds((early := _scores(logits)).both) >= surely_unrelated:
            return None
        logits, inner = model.finish(hidden)
        return Reading(early, _scores(logits), _gist([hidden, *inner], len(first)))

    def impression(self, text: str) -> Impression:
        model = self._loaded()
        (*_, early), hidden = model.start(model.tokens(text))
        if not _SURELY_CHATTER < early < _SURELY_KEPT:
            return Impression([early], None)
        (*_, late), inner = model.finish(hidden)
        return Impression([early, late], _gist([hidden, *inner]))

    def _keep_probability(self, text: str) -> float:
        log_odds, gist = self.impression(text)
        return weigher.to_chance(*log_odds) if gist is None else weigher.chances("lasting", log_odds, gist)[0]

    def _loaded(self) -> _Model:
        with self._lock:
            if self._model is None:
                self._model = _load(self._folder)
            return self._model


def _gist(states: list[Any], *lengths: int) -> "Gist":
    """For each layer, the state of the start token and the mean state of each text. Then the last head's.

    `lengths` are of all texts but the last.
    """
    import numpy as np

    *layers, head = states
    parts = np.split(np.concatenate(layers), np.cumsum([1, *lengths]), axis=1)
    return np.concatenate([*((part.sum(axis=1) / part.shape[1]).ravel() for part in parts), head[0]])


def _scores(logits: list[float]) -> Scores:
    return _shares([math.exp(logit) for logit in logits[:-1]])


def _shares(weights: list[float]) -> Scores:
    return Scores(*(weight / sum(weights) for weight in weights))


def _load(folder: Path) -> _Model:
    # It holds this vocabulary in a fraction of the memory that `tokenizers` takes.
    from sentencepiece import SentencePieceProcessor

    with shipped(folder):
        tokenizer = SentencePieceProcessor(model_proto=(folder / TOKENIZER).read_bytes())
        late = open_network((folder / "late.onnx").read_bytes() + (folder / TAPS).read_bytes())
        return _Model(tokenizer, open_network(folder / "early.onnx"), late)
