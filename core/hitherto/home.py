"""Where Hitherto keeps things on this device."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    chosen = home or os.environ.get("HITHERTO_HOME") or user_data_path("hitherto", appauthor=False)
    return Path(chosen).expanduser().resolve()


def cache_folder() -> Path:
    """For downloaded models, which all homes share."""
    return Path(os.environ.get("HITHERTO_CACHE") or user_cache_path("hitherto", appauthor=False))
