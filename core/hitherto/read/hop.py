"""Recall's one step: from "my dog" to what is known about Biscuit, and back."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from hitherto.model import APPROVED, Filter, Hit
from hitherto.read import aliases, roles
from hitherto.read.roles import Naming
from hitherto.store import names, terms
from hitherto.store.reader import Reader
from hitherto.write.words import is_ordinary

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_HITS_READ = 3
_INTRODUCTIONS_READ = 12
_FACTS_READ = 64
_MOST_BRIDGES = 4
_MOST_ADDED = 3
# What a fact's cosine would gain by holding the query's own word for its subject.
_SAME_SUBJECT = 0.25
_SHARED_WORD = 0.1
_STEM = 4
_VERB_WORDS = {
    "employer": ["work at", "work for"],
    "manager": ["report to", "answer to"],
    "spouse": ["married"],
}


def one_hop(
    reader: Reader, query: str, vector: Vector | None, where: Filter, hits: list[Hit], limit: int
) -> list[Hit]:
    """The hits, with facts that speak of the query's subject by another name, and the fact that says so."""
    hop = _Hop(reader, query, where)
    hop.from_roles(hits)
    hop.from_names(hits)
    hop.from_aliases()
    if not hop.reached:
        return hits
    shown = [memory.id for hit in hits for memory in (hit.memory, *hit.replaced)]
    cosines = names.cosines(reader, [*hop.reached, *shown], vector)
    closeness = {each: cosines.get(each, 0) + hop.bonus(text) for each, (text, _) in hop.reached.items()}
    best = sorted(closeness, key=lambda each: (-closeness[each], each))[:_MOST_ADDED]
    bridge = hop.reached[best[0]][1]
    found = {hit.memory.id: hit for hit in hits}
    found |= {
        each: Hit(memory, 0)
        for each, memory in reader.by_id({*best, bridge or ""} - found.keys(), where).items()
    }

    def is_closer(each: str, than: str) -> bool:
        wordings = (found[than].memory, *found[than].replaced)
        return closeness[each] > max(closeness.get(than, 0), *(cosines.get(m.id, 1) for m in wordings))

    order = [hit.memory.id for hit in hits]
    for each in best:
        place = next(
            (place for place, other in enumerate(order) if other == each or is_closer(each, other)),
            len(order),
        )
        order = [*order[:place], each, *(other for other in order[place:] if other != each)]
    if bridge in found and bridge not in order[:limit]:
        order = list(dict.fromkeys([*order[: order.index(best[0]) + 1], str(bridge), *order]))
    # The scores stay in order: each place keeps the score that it had.
    scores = [hit.score for hit in hits] or [closeness[best[0]]]
    return [
        replace(found[each], score=scores[min(place, len(scores) - 1)])
        for place, each in enumerate(order[:limit])
    ]


class _Hop:
    def __init__(self, reader: Reader, query: str, where: Filter) -> None:
        self._reader = reader
        self._query = query
        self._where = where
        self._words = terms.search_terms(query)
        self._followed: set[str] = set()
        # By id, each with its text and the id of the memory that leads to it.
        self.reached: dict[str, tuple[str, str | None]] = {}

    def from_roles(self, hits: list[Hit]) -> None:
        """ "My dog" leads to Biscuit. So does "dog food", if recall has found who the dog is."""
        owned = roles.roles_in(self._query, any_noun=True)
        # Of "my sister's dog", the sister is not the subject.
        owned = [role for role in owned if not any(other.startswith(f"{role}'s ") for other in owned)]
        asked = {each for role in owned for each in roles.with_narrower(role)}
        bridges = self._holders(asked) if asked else []
        if bare := set(map(roles.role_of, self._words)) - {None} if not bridges else None:
            bridges = [(hit.memory.id, naming) for hit, naming in _namings(hits) if naming.role in bare]
        if any(roles.names_in(self._query, naming.name) for _, naming in bridges):
            return  # "My sister Anna" is not about the other sister.
        for bridge, naming in bridges[:_MOST_BRIDGES]:
            self._follow_name(naming.name, bridge)

    def from_names(self, hits: list[Hit]) -> None:
        """Biscuit leads to "my dog", as long as there is only one."""
        lower = self._query.lower()
        for hit, (role, name) in _namings([hit for hit in hits if _shares_a_name(hit, lower)]):
            is_asked_about = roles.names_in(lower, name.split()[0].lower()) and role not in roles.MANY
            if is_asked_about and {naming.name for _, naming in self._holders({role})} <= {name}:
                self._follow_role(role, hit.memory.id)

    def from_aliases(self) -> None:
        everything = Filter(APPROVED, self._where.spaces)
        for marks in aliases.groups(names.aliases(self._reader, everything).values()):
            lower = self._query.lower()
            asked = [m for m in marks if m.name.lower() in lower and roles.names_in(lower, m.name.lower())]
            if asked or any(mark.name in self._followed for mark in marks):
                for mark in marks:
                    if mark not in asked:
                        self._follow_name(mark.name, None)

    def bonus(self, text: str) -> float:
        stems = {word[:_STEM] for word in self._words if not roles.role_of(word)}
        shared = stems.intersection(word[:_STEM] for word in text.lower().split())
        return _SAME_SUBJECT + _SHARED_WORD * bool(shared)

    def _holders(self, asked: Collection[str]) -> list[tuple[str, Naming]]:
        words = [word for role in asked for word in (*roles.words_for(role), *_VERB_WORDS.get(role, ()))]
        rows = names.introducing(self._reader, self._where, words, _INTRODUCTIONS_READ)
        found = {
            naming: each for each, text in rows for naming in roles.namings(text) if naming.role in asked
        }
        return [(each, naming) for naming, each in found.items()]

    def _follow_name(self, name: str, bridge: str | None) -> None:
        if name in self._followed:
            return
        self._followed.add(name)
        first = name.split()[0]
        # "Declan" is Declan Fahy; "Declan Moore" is not.
        is_short = bridge is not None and first != name and not is_ordinary(first.lower()) and len(first) > 3

        def speaks_of(text: str) -> bool:
            return roles.names_in(text, name) or (is_short and roles.stands_alone(text, first))

        self._follow([first if is_short else name], speaks_of, bridge)

    def _follow_role(self, role: str, bridge: str) -> None:
        self._follow(roles.words_for(role), lambda text: role in roles.roles_in(text), bridge)

    def _follow(self, words: list[str], speaks_of: Callable[[str], bool], bridge: str | None) -> None:
        for each, text in names.holding(self._reader, self._where, words, _FACTS_READ):
            if each != bridge and speaks_of(text):
                self.reached.setdefault(each, (text, bridge))


def _namings(hits: list[Hit]) -> list[tuple[Hit, Naming]]:
    return [(hit, naming) for hit in hits[:_HITS_READ] for naming in roles.namings(hit.memory.text)]


def _shares_a_name(hit: Hit, lower_query: str) -> bool:
    """Spares most queries the reading of their hits."""
    words = (*hit.memory.entities, hit.memory.text)
    return any(word.partition(" ")[0].lower() in lower_query for word in words)
