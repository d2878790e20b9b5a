"""Who and what the memories speak of, with all the names that each goes by. Nothing of it is stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple, Self

from hitherto.model import APPROVED, Filter
from hitherto.read import aliases, roles
from hitherto.store import names
from hitherto.store.names import Named
from hitherto.store.reader import Reader
from hitherto.store.rows import split_names
from hitherto.write.subjects import RELATIONS
from hitherto.write.words import is_ordinary

_OPENING = re.compile(r"[\w-]+(?= (?!(?:the|an?|you|me|my|it|this|that)\b)|['’]s)")


@dataclass(slots=True, eq=False)
class Entry:
    name: str
    spellings: dict[str, str] = field(default_factory=dict)  # Its names, by their key.
    roles: dict[str, list[Named]] = field(default_factory=dict)  # Each with the memories that say so.
    memories: dict[str, Named] = field(default_factory=dict)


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
        where = Filter(APPROVED, spaces)
        with reader.db.reading():
            rows = names.every(reader, where)
            self.marks = names.aliases(reader, where)
        self.holding: dict[str, dict[str, Named]] = defaultdict(dict)  # The memories that hold each name.
        self.by_key: dict[str, Entry] = {}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        self._roles: dict[str, dict[str, list[Named]]] = defaultdict(lambda: defaultdict(list))
        self._subjects = set(map(key_of, {row.subject for row in rows if row.subject}))
        read: dict[Named, _Reading] = earlier._readings if earlier else {}
        self._readings: dict[Named, _Reading] = {row: read.get(row) or _read(row) for row in rows}

        self._note_readings()
        self._note_openings()
        self._join_as_marked()
        self._join_first_names()
        for key in self.holding:
            self._add(self.by_key.get(key) or Entry(self._spelling(key)), key)
        self._resolve([(row, role) for row, each in self._readings.items() for role in each.unnamed_roles])

    def entries(self) -> list[Entry]:
        return [entry for entry in dict.fromkeys(self.by_key.values()) if entry.memories]

    def acts(self, entry: Entry) -> bool:
        """Whether it is the subject of some memory."""
        return not self._subjects.isdisjoint(entry.spellings)

    def _note_readings(self) -> None:
        holding, spellings = self.holding, self._spellings
        for row, reading in self._readings.items():
            for key, name in reading.names:
                holding[key][row.id] = row
                spellings[key].append(name)
            for role, name, lasts in reading.introduced:
                self._roles[key_of(name)][role].append(row._replace(end=None) if lasts else row)

    def _note(self, name: str, row: Named) -> None:
        key = key_of(name)
        self.holding[key][row.id] = row
        self._spellings[key].append(name)

    def _note_openings(self) -> None:
        """Only its introduction shows that "Biscuit cannot eat chicken" begins with a name."""
        introduced = {roles.first_name(key) for key in self._roles}
        for row, reading in self._readings.items():
            if reading.opening and reading.opening.casefold() in introduced:
                self._note(reading.opening.title(), row)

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
                self.by_key[first] = self.by_key.setdefault(full, Entry(self._spelling(full)))

    def _add(self, entry: Entry, key: str) -> None:
        self.by_key[key] = entry
        entry.spellings.setdefault(key, self._spelling(key))
        entry.memories |= self.holding[key]
        for role, rows in self._roles.get(key, {}).items():
            entry.roles.setdefault(role, []).extend(rows)

    def _resolve(self, spoken_of: list[tuple[Named, str]]) -> None:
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
        for row, role in spoken_of:
            key = role_name(role)
            if key not in marked:
                if role in roles.MANY:
                    continue
                if holder := _holder(terms[role], row.start):
                    holder.memories[row.id] = row
                    continue
            self._note(key, row)
            entry = self.by_key.setdefault(key, Entry(key, {key: key}))
            entry.memories[row.id] = row
            entry.roles.setdefault(role, [])

    def _spelling(self, key: str) -> str:
        return Counter(self._spellings[key]).most_common(1)[0][0]


def _read(row: Named) -> _Reading:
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
            held.append((intern(key_of(name)), intern(name)))
    if introduced:
        spoken_of = [role for role in spoken_of if all(role != each.role for each in introduced)]
    match = _OPENING.match(row.text)
    opening = intern(match[0]) if match and not row.entities.startswith(match[0]) else ""
    return _Reading(tuple(held), tuple(introduced), tuple(spoken_of), opening)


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
