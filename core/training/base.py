"""What training starts from: the published models and the data."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download

from hitherto.model import no_progress
from hitherto.models import model_files

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
DATA = Path(__file__).parent / "data"
PACKAGE = Path(__file__).parents[1] / "hitherto"


def base_file(name: str) -> Path:
    return Path(hf_hub_download(BASE_MODEL, name))


def default_embedder() -> Path:
    if not model_files.is_present(model_files.DEFAULT_MODEL):
        model_files.download(model_files.DEFAULT_MODEL, no_progress)
    return model_files.folder_of(model_files.DEFAULT_MODEL)


def base_tokenizer() -> dict[str, Any]:
    return json.loads(base_file("tokenizer.json").read_text(encoding="utf-8"))


def rows(pattern: str, folder: Path = DATA / "train") -> list[dict[str, Any]]:
    return [
        json.loads(line)
        for path in sorted(folder.glob(pattern))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def unseen_lives() -> list[dict[str, Any]]:
    """Those that the judge does not learn from. Short sequences come ten to a life, which has no name."""
    return rows("lives*.jsonl", DATA / "odds")


def listed(words: str) -> list[str]:
    return words.split()
