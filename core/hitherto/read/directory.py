"""Who and what the memories speak of, with all the names that each goes by. Nothing of it is stored."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, MutableSequence
from dataclasses import dataclass, field
from sys import intern
from typing import Self

from hitherto.model import APPROVED, Filter
from hitherto.read import aliases, roles
from hitherto.read.readings import Readings, key_of
from hitherto.store import names
from hitherto.store.names import Named
from hitherto.store.reader import Reader
from hitherto.write.words import is_ordinary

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
        self._readings = Readings()
        with reader.db.reading():
            self.marks = names.aliases(reader, self._where)
            openings, spoken_of = self._read_all(earlier._readings if earlier else Readings())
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

    def _read_all(self, known: Readings) -> tuple[dict[str, Mentions], list[tuple[int, int, str]]]:
        """Returns the memories by their opening, and each (number, start, role) that gives no name."""
        holding, uses, subjects = self.holding, self._uses, set()
        openings: dict[str, Mentions] = defaultdict(Mentions)
        spoken_of = []
        for row in names.every(self._reader, self._where):
            number, _, text, subject, _, start, _ = row
            held, introduced, unnamed_roles, opening = self._readings.take(row, known)
            subjects.add(subject)
            for spelled in held:
                holding[spelled[0]].add(number, start, text)
                uses[spelled] += 1
            for role, name, lasts in introduced:
                self._roles[key_of(name)][role].append(row._replace(end=None) if lasts else row)
            for role in unnamed_roles:
                spoken_of.append((number, start, intern(role)))
            if opening:
                openings[opening].add(number, start, text)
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
