"""People and things: a list, a page for each, and the owner's merges and renames."""

import builtins
import re
import threading
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from hitherto.caller import Caller
from hitherto.collector import collector_paused
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.limits import checked_label
from hitherto.model import APPROVED, Filter, Memory, State
from hitherto.read import roles
from hitherto.read.directory import Directory, Entry, role_name
from hitherto.read.graph import Graph, graph, holds_now
from hitherto.read.readings import key_of
from hitherto.times import from_micros
from hitherto.write import naming
from hitherto.write.lexicon import known_names
from hitherto.write.words import TITLES, is_ordinary

_PLACES = ("city", "country", "state or province")
_BEFORE_A_PLACE = re.compile(r"(?i)(?:\bin|\bnear|\b(?:mov|relocat|fl[eiy]|trip)\w* to) $")
_AFTER_A_SYSTEM = re.compile(
    r" (?:now )?(?:uses|runs on|listens|stores|depends|deploys|is (?:owned|based|built))"
)


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    kind: str  # "person", "pet", "place" or "thing".
    aliases: tuple[str, ...]
    roles: tuple[str, ...]  # What it is to the owner now: "dog", "manager".
    count: int  # Of memories, current and past.
    last_mentioned: datetime


@dataclass(frozen=True, slots=True)
class Page:
    entity: Entity
    facts: list[Memory]  # Newest first, as is `history`.
    history: list[Memory]
    graph: Graph


class Entities:
    """Of the default space, and of `space` if one is named. Changes return their action's id, for undo."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._latest: tuple[object, Directory] | None = None
        self._reading = threading.Lock()  # Two threads would each build the same.

    @collector_paused()
    def list(self, space: str | None = None) -> builtins.list[Entity]:
        """The most mentioned first."""
        directory = self._directory(space)
        entities = [_entity(directory, entry) for entry in directory.entries()]
        return sorted(entities, key=lambda each: (-each.count, not each.roles, each.name.casefold()))

    def page(self, name: str, space: str | None = None) -> Page:
        """By any of its names."""
        directory = self._directory(space)
        entry = _find(directory, name)
        rows = directory.rows(entry.memories)
        memories = self._caller.reader.find(Filter(APPROVED, ids=[row.id for row in rows]))
        return Page(
            _entity(directory, entry),
            [memory for memory in memories if memory.state is State.CURRENT],
            [memory for memory in memories if memory.state is not State.CURRENT],
            graph(directory, entry, rows, lambda each: _kind(directory, each)),
        )

    def rename(self, name: str, new_name: str, space: str | None = None) -> str:
        """Its old name stays as an alias. The memories keep their words."""
        directory, new_name = self._directory(space), checked_label(new_name, "name")
        entry = _find(directory, name)
        if (other := directory.by_key.get(key_of(new_name), entry)) is not entry:
            raise InvalidInputError(
                f"{other.name} already goes by that name.", "Merge the two, or choose another name."
            )
        return naming.join(self._caller, directory, [entry], new_name)

    def merge(self, name: str, into: str, space: str | None = None) -> str:
        directory = self._directory(space)
        entry, staying = _find(directory, name), _find(directory, into)
        if entry is staying:
            raise InvalidInputError(f"Both are {entry.name} already.", "Name two different ones.")
        return naming.join(self._caller, directory, [entry, staying], staying.name)

    def separate(self, name: str, space: str | None = None) -> str:
        """Make each of its names an entity of its own."""
        directory = self._directory(space)
        entry = _find(directory, name)
        if len(entry.spellings) < 2:
            raise InvalidInputError(f"{entry.name} has only one name.", "There is nothing to separate.")
        return naming.separate(self._caller, directory, entry)

    def release(self) -> None:
        """Free what was read, which is large for a large store."""
        self._latest = None

    def _directory(self, space: str | None) -> Directory:
        spaces = self._caller.spaces_to_read(space)
        with self._reading:
            state, latest = (self._caller.parts.log.last_seq(), set(spaces)), self._latest
            if latest is None or latest[0] != state:
                with collector_paused():
                    directory = Directory(self._caller.reader, spaces, latest and latest[1])
                self._latest = latest = state, directory
        return latest[1]


def _find(directory: Directory, name: str) -> Entry:
    key = key_of(checked_label(name, "name"))
    for sought in (key, *map(role_name, roles.roles_in(key) or roles.roles_in(role_name(key)))):
        if (entry := directory.by_key.get(sought)) and entry.memories:
            return entry
        holders = [each for each in directory.entries() if sought in map(role_name, _roles_now(each))]
        if len(holders) == 1:
            return holders[0]
        if holders:
            some = ", ".join(each.name for each in holders[:10])
            raise InvalidInputError(f"{name!r} could be any of these: {some}.", "Give the name.")
    raise NotFoundError(f"No memory speaks of {name!r}.", "See who is known with `hitherto people`.")


def _entity(directory: Directory, entry: Entry) -> Entity:
    held = _roles_now(entry)
    names = dict.fromkeys([*entry.spellings.values(), *map(role_name, held)])
    return Entity(
        name=entry.name,
        kind=_kind(directory, entry),
        aliases=tuple(name for name in names if key_of(name) != key_of(entry.name)),
        roles=tuple(held),
        count=len(entry.memories),
        last_mentioned=from_micros(entry.memories.latest),
    )


def _roles_now(entry: Entry) -> list[str]:
    return [role for role, rows in entry.roles.items() if not rows or any(map(holds_now, rows))]


def _kind(directory: Directory, entry: Entry) -> str:
    if any(role.rpartition(" ")[2] in roles.PETS for role in entry.roles):
        return "pet"
    if entry.roles:
        return "person" if any(map(roles.is_person, entry.roles)) else "thing"
    if known := next(filter(None, map(_known_kinds().get, entry.spellings)), None):
        return "place" if known in _PLACES else "thing"
    first = key_of(entry.name).split()[0]
    around = [
        (before, after)
        for text in entry.memories.texts
        for name in entry.spellings.values()
        for before, found, after in [text.partition(name)]
        if found
    ]
    if first in TITLES - {"st"}:
        return "person"
    if any(_BEFORE_A_PLACE.search(before[-30:]) for before, _ in around):
        return "place"
    words = entry.name.split()
    if len(words) == 2 and entry.name.istitle() and not is_ordinary(words[1].lower()):
        return "person"
    is_system = is_ordinary(first) or any(_AFTER_A_SYSTEM.match(after) for _, after in around)
    return "person" if directory.acts(entry) and not is_system else "thing"


@cache
def _known_kinds() -> dict[str, str]:
    return {name.display.casefold(): name.kind for name in reversed(known_names())}
