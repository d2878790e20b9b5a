"""What every reader yields, whatever its format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

from hitherto.formats.files import Member
from hitherto.times import from_micros

Json = dict[str, Any]


class Kind(Enum):
    MESSAGE = auto()  # Raw words of the user, from which facts are extracted.
    NOTED = auto()  # A fact that an assistant saved during a chat; the user may have deleted it since.
    MEMORY = auto()  # A fact that another memory system holds.
    LINE = auto()  # A statement in a list, which may be anything.


@dataclass(frozen=True, slots=True)
class Record:
    kind: Kind
    text: str
    said_at: datetime | None = None
    conversation: str = ""
    entities: tuple[str, ...] = ()
    valid_from: datetime | None = None
    event_at: datetime | None = None
    expires_at: datetime | None = None
    topic: str | None = None
    category: str | None = None
    space: str | None = None
    pending: bool = False
    user: str = ""  # Whose memory it was, in a system that serves several people.
    project: str = ""  # The id of the only project for which it holds.
    project_name: str = ""
    where: str = ""
    roughly_dated: bool = False  # The date is its container's, so a new one does not mean it was said again.


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that was understood and left out on purpose."""

    reason: str
    where: str = ""
    forgets: Record | None = None  # It asked an assistant to forget something.


@dataclass(frozen=True, slots=True)
class Unreadable:
    reason: str
    where: str = ""


Item = Record | Skipped | Unreadable


@dataclass(frozen=True, slots=True)
class Found:
    format: str
    member: Member
    item: Item

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (str(self.member.path), self.item.where)))


@dataclass(frozen=True, slots=True)
class JsonFormat:
    """A format whose files are a run of JSON objects."""

    name: str
    claims: Callable[[Json], bool]
    read: Callable[[Json], Iterable[Item]]


class BadRecordError(ValueError):
    """One record cannot be used. The message quotes none of its text."""


def mapping(value: object) -> Json:
    """A missing object reads as an empty one."""
    if value is not None and not isinstance(value, dict):
        raise BadRecordError("A field that should hold an object holds something else.")
    return value or {}


def sequence(value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise BadRecordError("A field that should hold a list holds something else.")
    return value or []


def string(value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise BadRecordError("A field that should hold text holds something else.")
    return value or ""


def timestamp(value: object) -> datetime | None:
    """A time as programs write it: ISO 8601 (UTC if it names no zone), or Unix seconds or milliseconds."""
    if not value:
        return None
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdigit():
            moment = datetime.fromisoformat(value.strip())
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        seconds = float(value)  # type: ignore[arg-type]
        return from_micros(round(seconds * (1e3 if seconds > 1e11 else 1e6)))
    except (ValueError, TypeError, OverflowError, OSError):
        raise BadRecordError("A time is neither ISO 8601 nor Unix time.") from None


def branch(messages: Json, parents: dict[str, str], leaf: str) -> Json:
    """Of a tree of messages, those that lead to this one, oldest first."""
    found: Json = {}
    while leaf in messages and leaf not in found:
        found[leaf] = messages[leaf]
        leaf = parents.get(leaf, "")
    return dict(reversed(found.items()))


def each(values: Iterable[Any], read: Callable[[Any], Iterable[Item]]) -> Iterable[Item]:
    """Read every value, so that a bad one costs only itself."""
    for value in values:
        try:
            yield from read(value)
        except BadRecordError as error:
            yield Unreadable(str(error))
