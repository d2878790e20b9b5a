"""Hears of arriving files at once. It only adds speed: the loop lists the folder anyway."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver


class Watcher:
    def __init__(self, on_event: Callable[[], None]) -> None:
        self._on_event = on_event
        self._observer: BaseObserver | None = None
        self._watched: tuple[Path, int] | None = None

    def watch(self, path: Path | None) -> None:
        """Follow this folder, or none. A watch goes silent when its folder is recreated, so it is renewed."""
        wanted = None
        with suppress(OSError):
            wanted = (path, path.stat().st_ino) if path else None
        ended = self._observer is not None and not any(
            emitter.is_alive() for emitter in self._observer.emitters
        )
        if wanted == self._watched and not ended:
            return
        if self._observer is not None:
            self._observer.stop()
            self._observer.join()
        self._observer, self._watched = None, wanted
        if wanted:
            with suppress(OSError):  # Such as the system's limit on watches.
                self._observer = self._start(wanted[0])

    def _start(self, path: Path) -> "BaseObserver":
        from watchdog import events
        from watchdog.observers import Observer

        on_event = self._on_event

        class Handler(events.FileSystemEventHandler):
            def on_any_event(self, event: events.FileSystemEvent) -> None:
                on_event()

        # Not opening or closing without a write, which our own reads would cause.
        wanted: list[type[events.FileSystemEvent]] = [
            events.FileCreatedEvent,
            events.FileMovedEvent,
            events.FileClosedEvent,
            events.FileDeletedEvent,
            events.DirDeletedEvent,
        ]
        observer = Observer()
        observer.schedule(Handler(), str(path), event_filter=wanted)
        observer.start()
        return observer
