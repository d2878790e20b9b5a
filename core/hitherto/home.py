"""Where Hitherto keeps things on this device."""

import os
import sys
from pathlib import Path


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    chosen = home or os.environ.get("HITHERTO_HOME") or _default_home()
    return Path(chosen).expanduser().resolve()


def _default_home() -> Path:
    # What a packaged app such as Claude Desktop starts gets a private copy of any file that it creates in
    # AppData. Its server would keep a write-ahead log, or a whole store, that no other process sees.
    if sys.platform == "win32":
        return Path.home() / ".hitherto"
    from platformdirs import user_data_path

    return user_data_path("hitherto", appauthor=False)


def cache_folder() -> Path:
    """For downloaded models, which all homes share."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("HITHERTO_CACHE") or user_cache_path("hitherto", appauthor=False))
