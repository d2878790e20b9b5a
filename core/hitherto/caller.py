"""The parts of one open store, and who is using them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from hitherto.errors import NotAllowedError
from hitherto.limits import checked_space
from hitherto.model import DEFAULT_SPACE, Author, Grant, Rank
from hitherto.models.embedder import Embedder
from hitherto.models.judge import Judge
from hitherto.store import unjudged, vectors
from hitherto.store.database import Database
from hitherto.store.draft import Draft
from hitherto.store.log import ChangeLog
from hitherto.store.reader import Reader
from hitherto.store.reads import ReadLog
from hitherto.store.settings import Settings

Service = TypeVar("Service")


class Parts:
    """Shared by every caller in a process."""

    def __init__(self, home: Path) -> None:
        self.db = Database(home)
        self.log = ChangeLog(self.db)
        self.settings = Settings(self.log)
        self.reads = ReadLog(self.db)
        self.embedder = Embedder(self.db, self.settings)
        self.judge = Judge()
        self.models_used_at: float | None = None  # By `time.monotonic`; `None` once they are released.
        self._services: dict[object, object] = {}

    def service(self, make: Callable[["Parts"], Service]) -> Service:
        """The one instance of that class for this store, made on first use."""
        if make not in self._services:
            self._services.setdefault(make, make(self))
        return cast(Service, self._services[make])

    def backlog(self) -> int:
        return vectors.count_missing(self.db) + unjudged.count(self.db)

    def close(self) -> None:
        self.reads.flush()
        self.db.close()
        self.release_models()

    def release_models(self) -> None:
        self.models_used_at = None
        self.embedder.release()
        self.judge.release()


@dataclass(frozen=True)
class Caller:
    parts: Parts
    author: Author
    grant: Grant | None = None  # Assistants have one; the owner and their imports do not.
    space: str | None = None  # Where it writes unless told otherwise, and reads beside the default space.

    @property
    def is_person(self) -> bool:
        return self.author.rank is Rank.PERSON

    @cached_property
    def reader(self) -> Reader:
        """What it may be shown."""
        return Reader(self.parts.db, self.grant, only_approved=self.grant is not None)

    @cached_property
    def matchable(self) -> Reader:
        """What its writes are compared with: also the pending and retracted memories within its grant."""
        return Reader(self.parts.db, self.grant)

    @property
    def own_word(self) -> str:
        """The reason code for a link that it makes itself."""
        return "person_said" if self.is_person else "assistant_said"

    def draft(self, action: str | None = None) -> Draft:
        if self.grant is not None and self.grant.read_only:
            raise NotAllowedError(
                "This assistant may only read.", "The owner can change that under Assistants in Hitherto."
            )
        return Draft(self.parts.log, self.author, action, asks=bool(self.grant and self.grant.ask_first))

    def require_person(self, verb: str) -> None:
        if not self.is_person:
            raise NotAllowedError(f"Only the owner can {verb}.", "They can do it in the Hitherto window.")

    def space_to_write(self, asked: str | None) -> str:
        allowed = self.grant.spaces if self.grant else None
        space = checked_space(asked or self.space or DEFAULT_SPACE)
        if allowed is None or space in allowed:
            return space
        if asked is None and len(allowed) == 1:
            return min(allowed)
        raise NotAllowedError(
            f"This assistant may not write to the space {space!r}.",
            f"Name one of its spaces: {', '.join(sorted(allowed)) or 'it has none'}.",
        )

    def spaces_to_read(self, asked: str | None) -> Collection[str]:
        allowed = self.grant.spaces if self.grant else None
        if own := asked or self.space:
            return {DEFAULT_SPACE, checked_space(own)}
        return {DEFAULT_SPACE} if allowed is None or DEFAULT_SPACE in allowed else allowed
