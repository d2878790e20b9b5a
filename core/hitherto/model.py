"""The values that go in and out of `Memories`. All times are aware datetimes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import IntEnum, StrEnum

DEFAULT_SPACE = "default"

# Called with (done, total); total is 0 while unknown. It may raise CancelledError.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""


class Rank(IntEnum):
    """Whose word counts when two changes disagree. Imports rank as assistants."""

    JUDGE = 0
    ASSISTANT = 1
    PERSON = 2


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    RETRACTED = "retracted"


class State(StrEnum):
    """Where a memory stands now, given its status and dates."""

    CURRENT = "current"
    PAST = "past"
    PENDING = "pending"
    RETRACTED = "retracted"
    ERASED = "erased"


class Relation(StrEnum):
    REPLACES = "replaces"
    REFINES = "refines"
    SAME = "same"
    PROPOSED = "proposed"
    NONE = "none"


class Action(StrEnum):
    ADDED = "added"
    MERGED = "merged"
    REFINED = "refined"
    REPLACED = "replaced"
    PROPOSED = "proposed"
    PENDING = "pending"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Author:
    rank: Rank
    name: str = ""


PERSON = Author(Rank.PERSON)


@dataclass(frozen=True, slots=True)
class Grant:
    """What one assistant may see and do. `None` means all."""

    spaces: frozenset[str] | None = None
    categories: frozenset[str] | None = None
    read_only: bool = False
    ask_first: bool = False


@dataclass(frozen=True, slots=True)
class Source:
    client: str = ""
    conversation: str = ""
    device: str = ""
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Statement:
    """Something said, on its way in. What is left out is worked out from the text."""

    text: str
    written_at: datetime | None = None
    valid_from: datetime | None = None
    event_at: datetime | None = None
    expires_at: datetime | None = None
    topic: str | None = None
    category: str | None = None
    space: str | None = None
    entities: tuple[str, ...] = ()
    replaces: str | None = None
    conversation: str = ""
    quote: str = ""
    force: bool = False  # Keep it even if it looks like chatter.
    pending: bool = False  # Wait in the inbox, and end nothing until approved.


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str  # Empty once erased.
    written_at: datetime
    valid_from: datetime
    valid_to: datetime | None = None
    event_at: datetime | None = None
    expires_at: datetime | None = None
    status: Status = Status.APPROVED
    erased: bool = False
    pinned: bool = False
    space: str = DEFAULT_SPACE
    category: str | None = None
    topic: str | None = None
    subject: str = ""  # Empty for the owner.
    entities: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    source: Source = Source()
    times_said: int = 1
    last_said_at: datetime | None = None
    replaced_by: str | None = None
    merged_into: str | None = None
    chain: str = ""  # Shared by all the memories of one history.

    @property
    def state(self) -> State:
        if self.erased:
            return State.ERASED
        if self.status is not Status.APPROVED:
            return State(self.status.value)
        now = datetime.now(UTC)
        ended = any(end is not None and end <= now for end in (self.valid_to, self.expires_at))
        return State.PAST if ended else State.CURRENT

    @property
    def upcoming(self) -> bool:
        """A dated event stays upcoming through its own day."""
        return self.event_at is not None and self.event_at.astimezone().date() >= local_today()


def local_today() -> date:
    return datetime.now(UTC).astimezone().date()


@dataclass(frozen=True, slots=True)
class Outcome:
    action: Action
    memory: Memory | None
    reason: str
    replaced: list[Memory] = field(default_factory=list)
    rivals: list[Memory] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Hit:
    memory: Memory
    score: float
    replaced: list[Memory] = field(default_factory=list)
    rivals: list[Memory] = field(default_factory=list)  # Current facts that may contradict it; the inbox asks.
