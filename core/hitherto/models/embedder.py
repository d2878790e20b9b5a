"""Turns text into vectors with the model that this device has chosen."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.errors import ModelError
from hitherto.model import Progress, no_progress
from hitherto.models import model_files
from hitherto.models.runtime import DamagedInstall
from hitherto.store import vectors
from hitherto.store.database import Database
from hitherto.store.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hitherto.models.encoders import Encoder
    from hitherto.models.maps import Map

    Vector = NDArray[np.float32]  # Of unit length, but for those to search with.
    Vectors = NDArray[np.float32]  # One in each row.

_RETRY_SECONDS = 60


class Embedder:
    """Loads, and if need be downloads, on first use. May be shared between threads."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self.on_download: Progress = no_progress
        self.wait_for_download = 20.0  # Seconds, when another thread is at it.
        self.problem: ModelError | None = None  # Why the last use failed.
        self._db = db
        self._settings = settings
        self._lock = threading.Lock()
        self._loaded: tuple[str, Encoder] | None = None
        self._retry_at = 0.0

    @property
    def name(self) -> str:
        return str(self._settings.local("embedder", model_files.DEFAULT_MODEL))

    @property
    def downloaded(self) -> bool:
        return model_files.is_present(self.name)

    def load(self, progress: Progress | None = None) -> None:
        """Download if need be, and load. Unlike other uses, this retries a failure at once."""
        self._retry_at = 0.0
        self._model(progress)

    def choose(self, name: str, progress: Progress = no_progress) -> None:
        """Switch to a catalogue model or a local folder. `Memories.catch_up` then embeds everything anew."""
        name = model_files.resolve_name(name)
        model = _load(name, progress)
        with self._db.writing():
            if name != self.name:
                self._settings.set_local("embedder", name)
                vectors.discard_all(self._db)
        with self._lock:
            self._loaded, self.problem, self._retry_at = (name, model), None, 0.0

    def release(self) -> None:
        """Frees the model's memory until it is next needed."""
        self._loaded = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._model().passages(texts)

    def try_embed(self, texts: Sequence[str]) -> Vectors | None:
        """`None` while there is no model; `problem` says why."""
        try:
            return self.embed(texts) if texts else None
        except ModelError:
            return None

    def try_embed_query(self, query: str) -> Vector | None:
        """Where to look for its answers."""
        try:
            return self._moved(self._model().query(query), "to_answers")
        except ModelError:
            return None

    def towards_earlier_facts(self, vector: Vector) -> Vector:
        """Where to look for what a statement repeats or replaces. It loads no model."""
        return self._moved(vector, "to_earlier_facts")

    def _moved(self, vector: Vector, by: Map) -> Vector:
        from hitherto.models import maps

        is_default = self.name == model_files.DEFAULT_MODEL
        return maps.moved(vector, by) if is_default else vector * maps.UNMAPPED_LENGTH

    def _model(self, progress: Progress | None = None) -> Encoder:
        name = self.name
        is_ready = self._loaded is not None or progress is not None or self.downloaded
        if not self._lock.acquire(timeout=-1 if is_ready else self.wait_for_download):
            raise ModelError(f"The model {name} is still downloading.", "Keyword search works meanwhile.")
        try:
            loaded = self._loaded
            if loaded is None or loaded[0] != name:
                if self.problem is not None and time.monotonic() < self._retry_at:
                    raise self.problem.with_traceback(None)
                try:
                    self._loaded = loaded = name, _load(name, progress or self.on_download)
                except ModelError as error:
                    self.problem, self._retry_at = error, time.monotonic() + _RETRY_SECONDS
                    raise
                self.problem = None
            return loaded[1]
        finally:
            self._lock.release()


def _load(name: str, progress: Progress) -> Encoder:
    if not model_files.is_present(name):
        model_files.download(name, progress)
    from hitherto.models.encoders import Encoder

    try:
        return Encoder(name)
    except DamagedInstall:
        raise
    except Exception as error:  # onnxruntime and tokenizers raise plain subclasses of Exception.
        model_files.mark_damaged(name)
        raise ModelError(
            f"The embedding model in {model_files.folder_of(name)} is damaged or incomplete.",
            "It needs an .onnx file and tokenizer.json."
            if model_files.is_local(name)
            else "Run `hitherto model download` to fetch it again.",
        ) from error
