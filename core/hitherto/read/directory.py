"""Who and what the memories speak of, with all the names that each goes by. Nothing of it is stored."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, MutableSequence
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple, Self, cast

from hitherto.model import APPROVED, Filter
from hitherto.read import aliases, roles
from hitherto.store import names
from hitherto.store.names import Named
from hitherto.store.reader import Reader
from hitherto.store.rows import split_names
from hitherto.write.subjects import RELATIONS
from hitherto.write.words import is_ordinary

_OPENING = re.compile(r"[\w-]+(?= (?!(?:the|an?|you|me|my|it|this|that)\b)|['’]s)")
_TEXTS_KEPT = 4


@dataclass(slots=True, eq=False)
class Mentions:
    """Memories by their row numbers, since holding them all would take ten times the room."""

    numbers: MutableSequence[int] = field(default_factory=lambda: array("q"))
    texts: tuple[str, ...] = ()  # Of the first few.
    latest: int = -(2**63)  # The latest start.

    def __len__(self) -> int:
        return len(self.numbers)

    def add(self, number: int, start: int, text: str = "") -> None:
        self.numbers.append(number)
        if start > self.latest:
            self.latest = start
        if text and len(self.texts) < _TEXTS_KEPT:
            self.texts += (text,)

    def join(self, other: Self) -> None:
        self.numbers.extend(other.numbers)
        self.texts = tuple(dict.fromkeys(self.texts + other.texts))[:_TEXTS_KEPT]
        self.latest = max(self.latest, other.latest)

    def drop_repeats(self) -> None:
        self.numbers = array("q", dict.fromkeys(self.numbers))


@dataclass(slots=True, eq=False)
class Entry:
    name: str
    spellings: dict[str, str] = field(default_factory=dict)  # Its names, by their key.
    roles: dict[str, list[Named]] = field(default_factory=dict)  # Each with the memories that say so.
    memories: Mentions = field(default_factory=Mentions)


class _Reading(NamedTuple):
    """What one memory says, whatever the others do."""

    names: tuple[tuple[str, str], ...]  # Each with its key first.
    introduced: tuple[roles.Naming, ...]
    unnamed_roles: tuple[str, ...]
    opening: str  # Its first word, if that may be a name that nothing else shows to be one.


def key_of(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def role_name(role: str) -> str:
    return f"my {role}"


class Directory:
    def __init__(self, reader: Reader, spaces: Collection[str], earlier: Self | None = None) -> None:
        """The memories that an `earlier` one has read are not read again."""
        self.spaces = spaces
        self.holding: dict[str, Mentions] = defaultdict(Mentions)  # The memories that hold each name.
        self.by_key: dict[str, Entry] = {}
        self._reader, self._where = reader, Filter(APPROVED, spaces)
        self._uses: Counter[tuple[str, str]] = Counter()  # Of each key's spellings.
        self._roles: dict[str, dict[str, list[Named]]] = defaultdict(lambda: defaultdict(list))
        self._subjects: set[str] = set()
        self._readings: dict[int, _Reading] = {}
        with reader.db.reading():
            self.marks = names.aliases(reader, self._where)
            openings, spoken_of = self._read_all(earlier._readings if earlier else {})
        self._note_openings(openings)
        self._spellings = {key: name for (key, name), _ in reversed(self._uses.most_common())}
        self._join_as_marked()
        self._join_first_names()
        for key in self.holding:
            self._add(self.by_key.get(key) or Entry(self._spellings[key]), key)
        self._resolve(spoken_of)
        for entry in self.entries():
            entry.memories.drop_repeats()

    def entries(self) -> list[Entry]:
        return [entry for entry in dict.fromkeys(self.by_key.values()) if entry.memories]

    def rows(self, mentions: Mentions) -> list[Named]:
        """Newest first."""
        return names.numbered(self._reader, self._where, set(mentions.numbers))

    def acts(self, entry: Entry) -> bool:
        """Whether it is the subject of some memory."""
        return not self._subjects.isdisjoint(entry.spellings)

    def _read_all(self, known: dict[int, _Reading]) -> tuple[dict[str, Mentions], list[tuple[int, int, str]]]:
        """Returns the memories by their opening, and each (number, start, role) that gives no name."""
        holding, uses, subjects = self.holding, self._uses, set()
        openings: dict[str, Mentions] = defaultdict(Mentions)
        spoken_of = []
        shared: dict[Any, Any] = {}
        for row in names.every(self._reader, self._where):
            number, _, text, subject, entities, start, _ = row
            words = hash((text, subject, entities))
            reading = self._readings[words] = known.get(words) or _read(row, shared)
            subjects.add(subject)
            for spelled in reading.names:
                holding[spelled[0]].add(number, start, text)
                uses[spelled] += 1
            for role, name, lasts in reading.introduced:
                self._roles[key_of(name)][role].append(row._replace(end=None) if lasts else row)
            for role in reading.unnamed_roles:
                spoken_of.append((number, start, role))
            if reading.opening:
                openings[reading.opening].add(number, start, text)
        self._subjects = set(map(key_of, subjects - {""}))
        return openings, spoken_of

    def _note_openings(self, openings: dict[str, Mentions]) -> None:
        """Only its introduction shows that "Biscuit cannot eat chicken" begins with a name."""
        introduced = {roles.first_name(key) for key in self._roles}
        for opening, mentions in openings.items():
            if opening.casefold() in introduced:
                self.holding[key_of(opening)].join(mentions)
                self._uses[key_of(opening), opening.title()] += len(mentions)

    def _join_as_marked(self) -> None:
        for marks in aliases.groups(self.marks.values()):
            entry = Entry(marks[0].name)
            for mark in marks:
                entry.spellings[key_of(mark.name)] = mark.name
                self.by_key[key_of(mark.name)] = entry

    def _join_first_names(self) -> None:
        """Declan is Declan Fahy, if there is no other Declan and no other role."""
        full_names = defaultdict(list)
        for key in self.holding:
            if (first := roles.first_name(key)) != key and first in self.holding:
                full_names[first].append(key)
        for first, (full, *others) in full_names.items():
            own, theirs = self._roles.get(first, {}).keys(), self._roles.get(full, {}).keys()
            acts = first in self._subjects and not any(map(is_ordinary, (first, full.rpartition(" ")[2])))
            is_person = any(map(roles.is_person, theirs)) or (acts and not own)
            if is_person and not others and own <= theirs and first not in self.by_key:
                self.by_key[first] = self.by_key.setdefault(full, Entry(self._spellings[full]))

    def _add(self, entry: Entry, key: str) -> None:
        self.by_key[key] = entry
        entry.spellings.setdefault(key, self._spellings[key])
        entry.memories.join(self.holding[key])
        for role, rows in self._roles.get(key, {}).items():
            entry.roles.setdefault(role, []).extend(rows)

    def _resolve(self, spoken_of: list[tuple[int, int, str]]) -> None:
        """ "My manager" is whoever was that at the time, or else an entry of its own."""
        terms: dict[str, list[tuple[int, int | None, Entry]]] = defaultdict(list)
        for entry in self.entries():
            for role, rows in entry.roles.items():
                ends = [row.end for row in rows if row.end is not None]
                end = max(ends) if len(ends) == len(rows) else None
                terms[role].append((min(row.start for row in rows), end, entry))
        for held in terms.values():
            held.sort(key=lambda term: term[0])
        marked = set(self.by_key)
        for number, start, role in spoken_of:
            key = role_name(role)
            if key not in marked:
                if role in roles.MANY:
                    continue
                if holder := _holder(terms[role], start):
                    holder.memories.add(number, start)
                    continue
            self.holding[key].add(number, start)
            entry = self.by_key.setdefault(key, Entry(key, {key: key}))
            entry.memories.add(number, start)
            entry.roles.setdefault(role, [])


def _read(row: Named, shared: dict[Any, Any]) -> _Reading:
    """Equal parts are taken from `shared`, so that each is in memory once."""
    introduced = roles.namings(row.text)
    found = [*split_names(row.entities), *[naming.name for naming in introduced]]
    if row.subject[:1].isupper() and not any(row.subject in name for name in found):
        found.append(row.subject)
    spoken_of, held = roles.roles_in(row.text), []
    for name in found:
        if name.lower() in RELATIONS:  # "Dad".
            spoken_of.append(RELATIONS[name.lower()])
        # "Dr Okafor" was introduced, and "Okafor" was read as a name of its own.
        elif _is_a_name(name, row.text) and not (
            introduced and any(name != each.name and name in each.name for each in introduced)
        ):
            spelled = key_of(name), name
            held.append(shared.setdefault(spelled, spelled))
    if introduced:
        spoken_of = [role for role in spoken_of if all(role != each.role for each in introduced)]
    match = _OPENING.match(row.text)
    opening = intern(match[0]) if match and not row.entities.startswith(match[0]) else ""
    reading = _Reading(tuple(held), tuple(introduced), tuple(spoken_of), opening)
    return cast(_Reading, shared.setdefault(reading, reading))


def _is_a_name(name: str, text: str) -> bool:
    """Not a shouted word, a grade or a unit: "PASSED", "B2", "2000 IU"."""
    if not name.isupper():
        return True
    is_shouted = len(name) > 4 and is_ordinary(name.lower())
    is_unit = text.partition(name)[0].rstrip()[-1:].isdigit() and len(name) < 5
    return not (is_shouted or is_unit or re.fullmatch(r"[A-Z]\d", name))


def _holder(terms: list[tuple[int, int | None, Entry]], moment: int) -> Entry | None:
    if not terms or len(terms) > 20:
        return None
    moment = max(moment, terms[0][0])
    standing = [term for term in terms if term[1] is None or term[1] > moment]
    if not standing:
        return None
    first_start, first_end, first = standing[0]
    # A second sister who is named later was a sister all along; a second manager follows the first.
    alone = all(first_end is not None and start >= first_end for start, _, _ in standing[1:])
    return first if alone and first_start <= moment else None
