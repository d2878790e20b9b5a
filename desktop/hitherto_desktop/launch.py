"""Opens the window, or says why it cannot."""

import os
import sys

from hitherto.errors import HithertoError
from hitherto_desktop.qt_libraries import missing_libraries, remedy


def has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return not sys.platform.startswith("linux") or any(os.environ.get(name) for name in named)


def open_window(home: str | os.PathLike[str] | None = None) -> None:
    if not has_display():
        raise HithertoError(
            "There is no display to open the window on.",
            "Run `hitherto --help` for the commands, or `hitherto demo` for a tour.",
        )
    if missing := missing_libraries():
        raise HithertoError("The window needs system libraries that are not installed.", remedy(missing))
    from hitherto_desktop.window.app import run

    raise SystemExit(run(home))
