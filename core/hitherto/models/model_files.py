"""Where an embedding model's files are, and their one download."""

import io
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hitherto.errors import CancelledError, InvalidInputError, ModelError
from hitherto.home import cache_folder
from hitherto.model import Progress

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_DOWNLOADED = ".downloaded"
_WAIT_FOR_OTHER_DOWNLOAD = 20


@dataclass(frozen=True, slots=True)
class KnownModel:
    name: str
    description: str
    megabytes: int
    repository: str
    files: tuple[str, ...]  # The network first.


DEFAULT = KnownModel(
    DEFAULT_MODEL, "Small and fast. English.", 23, DEFAULT_MODEL, ("onnx/model_quantized.onnx",)
)


@cache
def known_models() -> dict[str, KnownModel]:
    """The default, then fastembed's catalogue."""
    from fastembed import TextEmbedding

    return {DEFAULT_MODEL: DEFAULT} | {
        model["model"]: KnownModel(
            model["model"],
            model["description"],
            round(model["size_in_GB"] * 1000),
            model["sources"]["hf"],
            (model["model_file"], *model["additional_files"]),
        )
        for model in TextEmbedding.list_supported_models()
        if model["sources"]["hf"] and model["description"]
    }


def is_local(name: str) -> bool:
    return Path(name).is_absolute()


def resolve_name(name: str) -> str:
    """A catalogue name as it is spelled there, or a folder's absolute path."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return str(folder.resolve())
    for known in known_models():
        if known.casefold() == name.casefold():
            return known
    raise InvalidInputError(
        f"{name!r} is neither a known embedding model nor a folder.", "See `hitherto model list`."
    )


def folder_of(name: str) -> Path:
    return Path(name) if is_local(name) else cache_folder() / "models" / name.replace("/", "--")


def is_present(name: str) -> bool:
    return is_local(name) or (folder_of(name) / _DOWNLOADED).exists()


def mark_damaged(name: str) -> None:
    """So that the next use downloads it again."""
    if not is_local(name):
        (folder_of(name) / _DOWNLOADED).unlink(missing_ok=True)


def download(name: str, progress: Progress) -> None:
    """`progress` gets the bytes of the file in hand."""
    from filelock import FileLock, Timeout
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), mininterval=0.1)

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress(int(self.n), int(self.total or 0))

    model = DEFAULT if name == DEFAULT_MODEL else known_models()[name]
    folder = folder_of(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=_WAIT_FOR_OTHER_DOWNLOAD):
            if is_present(name):
                return
            # Unlike a download, this is not retried for half a minute when there is no network.
            get_hf_file_metadata(hf_hub_url(model.repository, model.files[0]), token=False)
            for file in (*_TOKENIZER_FILES, *model.files):
                (folder / file).unlink(missing_ok=True)
                try:
                    hf_hub_download(
                        model.repository, file, local_dir=folder, token=False, tqdm_class=Reporting
                    )
                except RemoteEntryNotFoundError:
                    if file in model.files:
                        raise
            (folder / _DOWNLOADED).touch()
    except CancelledError:
        raise
    except Timeout:
        raise ModelError(
            f"The model {name} is still downloading.", "Keyword search works meanwhile."
        ) from None
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the system's.
        raise ModelError(
            f"The model {name} could not be downloaded from huggingface.co ({_cause(error)}).",
            "Memories are kept and found by keyword meanwhile. When online, run `hitherto model download`.",
        ) from error


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"it answered {response.status_code}"
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "no connection"
