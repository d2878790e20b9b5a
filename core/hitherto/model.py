"""The values that go in and out of `Memories`. All times are aware datetimes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, StrEnum

from hitherto.times import local_day, now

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

    @property
    def binds(self) -> bool:
        """Whether it makes the two part of one history."""
        return self not in (Relation.PROPOSED, Relation.NONE)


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
IMPORT_SUFFIX = " import"  # Ends the name of an import's author, and of no assistant.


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
    stamp: int = 0  # Of the change that added it.
    undone: bool = False  # Retracted by undoing its addition, which says nothing about its truth.

    @property
    def order(self) -> tuple[datetime, datetime, int, str]:
        """Of two linked memories, the one with the greater order replaces the other."""
        return self.valid_from, self.written_at, self.stamp, self.id

    def over_by(self, moment: datetime) -> bool:
        return any(end is not None and end <= moment for end in (self.valid_to, self.expires_at))

    @property
    def state(self) -> State:
        if self.erased:
            return State.ERASED
        if self.status is not Status.APPROVED:
            return State(self.status.value)
        return State.PAST if (self.valid_to or self.expires_at) and self.over_by(now()) else State.CURRENT

    @property
    def upcoming(self) -> bool:
        """A dated event stays upcoming through its own day."""
        return self.event_at is not None and local_day(self.event_at) >= local_day(now())


@dataclass(frozen=True, slots=True)
class Outcome:
    action: Action
    memory: Memory | None
    reason: str
    replaced: list[Memory] = field(default_factory=list)
    rivals: list[Memory] = field(default_factory=list)
    holds_credential: bool = False  # Why it was refused, if it was.


@dataclass(frozen=True, slots=True)
class Hit:
    memory: Memory
    score: float
    replaced: list[Memory] = field(default_factory=list)
    rivals: list[Memory] = field(
        default_factory=list
    )  # Current facts that may contradict it; the inbox asks.


@dataclass(frozen=True, slots=True)
class Filter:
    """Which memories to list or search. `None` means any."""

    states: Collection[State] = (State.CURRENT,)
    spaces: Collection[str] | None = None
    categories: Collection[str] | None = None
    clients: Collection[str] | None = None
    ids: Collection[str] | None = None
    chains: Collection[str] | None = None
    pinned: bool | None = None
    entity: str | None = None
    since: datetime | None = None  # On `valid_from`, as is `until`.
    until: datetime | None = None
    events_since: datetime | None = None
    as_of: datetime | None = None  # Tell current from past as they stood then.
    over_after: datetime | None = None  # Only what had not yet ended or expired then.
    wordings: bool = False  # Also the wordings that were merged into another memory.


APPROVED = (State.CURRENT, State.PAST)
READABLE = (*APPROVED, State.PENDING, State.RETRACTED)
EVERYTHING = Filter(states=tuple(State), wordings=True)


@dataclass(frozen=True, slots=True)
class Step:
    """One memory of a history, and why it follows the one before."""

    memory: Memory
    follows: Memory | None = None
    relation: Relation | None = None
    reason: str = ""
