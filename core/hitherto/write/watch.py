"""A daily note of the date and of how far the log had got: what retention can trust instead of the clock."""

from datetime import datetime, timedelta

from hitherto.store import housekeeping
from hitherto.store.database import Database
from hitherto.store.settings import Settings
from hitherto.times import now, to_iso

_NOTES = "retention.watch"
_DAY = timedelta(days=1)
# A holiday looks like a wrong clock. Up to this long, a day's wait is protection enough.
_LONGEST_GAP = timedelta(days=21)


class Watch:
    def __init__(self, settings: Settings, db: Database) -> None:
        self._settings = settings
        self._db = db

    def note(self) -> None:
        """Notes from a clock that has since been put back are dropped."""
        notes = [note for note in self._load() if note[0] <= now()]
        if not notes or now() - notes[-1][0] >= _DAY:
            self._save([*notes, (now(), housekeeping.bookmark(self._db))])

    def restart(self) -> None:
        self._save([(now(), housekeeping.bookmark(self._db))])

    def resume(self) -> None:
        """The owner vouches for today's date."""
        self._save([note for note in self._load() if note[0] <= now()])
        self.note()

    def jumped_from(self) -> datetime | None:
        """The date of the last note, if today's is too far from it, in either direction."""
        notes = self._load()
        return notes[-1][0] if notes and abs(now() - notes[-1][0]) > _LONGEST_GAP else None

    def settled_time(self) -> datetime | None:
        """The latest date that the clock has stood by for a day."""
        return max((at for at, _ in self._load() if at <= now() - _DAY), default=None)

    def seq_at(self, moment: datetime) -> int:
        """Every change up to this one was here by then."""
        _, mark = max((note for note in self._load() if note[0] <= moment), default=(moment, ""))
        return housekeeping.seq_of(self._db, mark)

    def _load(self) -> list[tuple[datetime, str]]:
        return [(datetime.fromisoformat(at), mark) for at, mark in self._settings.local(_NOTES, [])]

    def _save(self, notes: list[tuple[datetime, str]]) -> None:
        self._settings.set_local(_NOTES, [(to_iso(at), mark) for at, mark in notes])
