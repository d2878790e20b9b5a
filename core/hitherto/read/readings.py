"""What one memory says of names and roles, whatever the others do."""

import marshal
import re
from array import array
from typing import Self

from hitherto.read import roles
from hitherto.store.names import Named
from hitherto.store.rows import split_names
from hitherto.write.subjects import RELATIONS
from hitherto.write.words import is_ordinary

_OPENING = re.compile(r"[\w-]+(?= (?!(?:the|an?|you|me|my|it|this|that)\b)|['’]s)")

Reading = tuple[
    list[tuple[str, str]],  # Its names, each with its key first.
    list[tuple[str, str, bool]],  # The `roles.Naming`s.
    list[str],  # The roles that it gives no name.
    str,  # Its first word, if that may be a name that nothing else shows to be one.
]


class Readings:
    """Kept by row number as bytes. As objects they took six times the room, and Python kept it afterwards."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._slots = array("q")  # For each row: the hash of its words, and where its bytes begin and end.

    def take(self, row: Named, earlier: Self) -> Reading:
        """It is read again only if its words have changed."""
        words, at = hash((row.text, row.subject, row.entities)), 3 * row.number
        old, slots = earlier._slots, self._slots
        reading: Reading
        if at < len(old) and old[at] == words:
            reading = marshal.loads(packed := earlier._bytes[old[at + 1] : old[at + 2]])
        else:
            packed = bytearray(marshal.dumps(reading := _read(row)))
        if at >= len(slots):
            slots.frombytes(bytes(slots.itemsize * (at + 3 - len(slots))))
        slots[at], slots[at + 1] = words, len(self._bytes)
        self._bytes += packed
        slots[at + 2] = len(self._bytes)
        return reading


def key_of(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def _read(row: Named) -> Reading:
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
            held.append((key_of(name), name))
    if introduced:
        spoken_of = [role for role in spoken_of if all(role != each.role for each in introduced)]
    match = _OPENING.match(row.text)
    opening = match[0] if match and not row.entities.startswith(match[0]) else ""
    return held, [(role, name, lasts) for role, name, lasts in introduced], spoken_of, opening


def _is_a_name(name: str, text: str) -> bool:
    """Not a shouted word, a grade or a unit: "PASSED", "B2", "2000 IU"."""
    if not name.isupper():
        return True
    is_shouted = len(name) > 4 and is_ordinary(name.lower())
    is_unit = text.partition(name)[0].rstrip()[-1:].isdigit() and len(name) < 5
    return not (is_shouted or is_unit or re.fullmatch(r"[A-Z]\d", name))
