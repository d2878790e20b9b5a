"""Recall's one step: from "my dog" to what is known about Biscuit, and back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import APPROVED, Filter, Hit
from hitherto.read import aliases, roles
from hitherto.store import names, terms
from hitherto.store.reader import Reader
from hitherto.times import now, to_micros
from hitherto.write.words import is_ordinary

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_HITS_READ = 3
_INTRODUCTIONS_READ = 16
_FACTS_READ = 10
_MOST_HOLDERS = 4
# About what a cosine would gain if the fact used the query's word for its subject. Runners-up get less,
# so that they do not push out what was found directly.
_BONUSES = (0.25, 0.1, 0.05)
_SHARED_WORD = 0.1
_STEM = 4


class _Reached(NamedTuple):
    closeness: float
    bridge: str | None  # The id of the memory that says who is meant.


def one_hop(
    reader: Reader, query: str, vector: Vector | None, where: Filter, hits: list[Hit], limit: int
) -> list[Hit]:
    """The hits, with facts that speak of the query's subject by another name, and the fact that says so."""
    reached = _Hop(reader, query, vector, where).reach(hits)
    if not reached:
        return hits
    best = sorted(reached, key=lambda each: (-reached[each].closeness, each))[: len(_BONUSES)]
    found = {hit.memory.id: hit for hit in hits}
    shown = {each: [each, *(old.id for old in hit.replaced)] for each, hit in found.items()}
    cosines = names.cosines(reader, [each for ids in shown.values() for each in ids], vector)
    closeness = {each: max(cosines.get(one, 1) for one in ids) for each, ids in shown.items()}

    order = list(found)
    for each, bonus in zip(best, _BONUSES, strict=False):
        closeness[each] = reached[each].closeness + bonus
        ahead = (other != each and closeness[other] >= closeness[each] for other in order)
        place = next((place for place, is_ahead in enumerate(ahead) if not is_ahead), len(order))
        bridge = reached[each].bridge
        brought = [each] if bridge is None or bridge in order[:limit] else [each, bridge]
        closeness |= dict.fromkeys(brought, closeness[each])
        order = list(dict.fromkeys([*order[:place], *brought, *order[place:]]))
    found |= {each: Hit(memory, 0) for each, memory in reader.by_id(order - found.keys(), where).items()}
    # Each place keeps its score, so that the scores stay in order.
    scores = [hit.score for hit in hits] or [closeness[best[0]]]
    ordered = [found[each] for each in order if each in found][:limit]
    return [replace(hit, score=scores[min(place, len(scores) - 1)]) for place, hit in enumerate(ordered)]


class _Hop:
    def __init__(self, reader: Reader, query: str, vector: Vector | None, where: Filter) -> None:
        self._reader = reader
        self._query = query
        self._lower = query.lower()
        self._vector = vector
        self._where = where
        self._words = terms.search_terms(query)
        self._followed: set[str] = set()
        self._reached: dict[str, _Reached] = {}

    def reach(self, hits: list[Hit]) -> dict[str, _Reached]:
        self._from_roles(hits[:_HITS_READ])
        self._from_names(hits[:_HITS_READ])
        self._from_aliases()
        return self._reached

    def _from_roles(self, hits: list[Hit]) -> None:
        """ "My dog" leads to Biscuit. So does "dog food", if recall has found who the dog is."""
        owned = roles.roles_in(self._query, any_noun=True)
        # Of "my sister's dog", the sister is not the subject.
        owned = [role for role in owned if not any(other.startswith(f"{role}'s ") for other in owned)]
        holders = self._holders({each for role in owned for each in roles.with_narrower(role)})
        if not holders and (bare := set(filter(None, map(roles.role_of, self._words)))):
            introduced = (
                (hit.memory.id, naming) for hit in hits for naming in roles.namings(hit.memory.text)
            )
            holders = {naming.name: each for each, naming in introduced if naming.role in bare}
        if not any(map(self._is_named, holders)):  # "My sister Anna" is not about the other sister.
            self._follow_names(holders)

    def _from_names(self, hits: list[Hit]) -> None:
        """Biscuit leads to "my dog", as long as there is only one."""
        for memory in (hit.memory for hit in hits):
            # Spares most queries the reading of their hits.
            if any(name.partition(" ")[0].lower() in self._words for name in (*memory.entities, memory.text)):
                for role, name, _ in roles.namings(memory.text):
                    if (
                        self._is_named(name)
                        and role not in roles.MANY
                        and set(self._holders({role})) <= {name}
                    ):
                        self._follow_role(role, memory.id)

    def _from_aliases(self) -> None:
        def is_meant(name: str) -> bool:
            return name in self._followed or (
                name.lower() in self._lower and self._is_named(name, whole=True)
            )

        if not any(map(is_meant, aliases.names_of(names.all_aliases(self._reader.db)))):
            return
        for marks in aliases.groups(
            names.aliases(self._reader, Filter(APPROVED, self._where.spaces)).values()
        ):
            others = [mark.name for mark in marks if not is_meant(mark.name)]
            if len(others) < len(marks):
                self._follow_names(dict.fromkeys(others))

    def _is_named(self, name: str, *, whole: bool = False) -> bool:
        return roles.names_in(self._lower, (name if whole else roles.first_name(name)).lower())

    def _holders(self, asked: Collection[str]) -> dict[str, str]:
        """Who has one of these roles, each with the id of the memory that says so."""
        if not asked:
            return {}
        words = [word for role in asked for word in roles.words_for(role)]
        open_nouns = [role for role in asked if not roles.role_of(role.rpartition(" ")[2])]
        where = Filter(APPROVED, self._where.spaces, as_of=self._where.as_of)
        known = [word for word in words if word not in open_nouns]
        moment = to_micros(self._where.as_of or now())
        holders: dict[str, str] = {}
        for each, text, end in names.introducing(self._reader, where, known, open_nouns, _INTRODUCTIONS_READ):
            for naming in roles.namings(text):
                if naming.role in asked and (end is None or end > moment or naming.lasts):
                    holders.setdefault(naming.name, each)
            if len(holders) >= _MOST_HOLDERS:
                break
        return holders

    def _follow_names(self, bridges: Mapping[str, str | None]) -> None:
        self._followed.update(bridges)
        short = {name: _goes_by(name) if bridge else name for name, bridge in bridges.items()}

        def leads_to(text: str) -> list[str | None]:
            lower = text.lower()
            return [
                bridges[name]
                for name, first in short.items()
                if first.lower() in lower and (roles.names_in(text, name) or roles.stands_alone(text, first))
            ]

        if short:
            self._follow(short.values(), leads_to)

    def _follow_role(self, role: str, bridge: str) -> None:
        self._follow(roles.words_for(role), lambda text: [bridge] if role in roles.roles_in(text) else [])

    def _follow(self, words: Collection[str], leads_to: Callable[[str], list[str | None]]) -> None:
        """`leads_to` gives the bridges that lead to a text."""
        stems = {word[:_STEM] for word in self._words if not roles.role_of(word)}
        nearest = names.nearest_holding(self._reader, self._where, words, self._vector, _FACTS_READ)
        for each, text, cosine in nearest:
            if (bridges := leads_to(text)) and each not in bridges:
                shares_a_word = not stems.isdisjoint(word[:_STEM] for word in text.lower().split())
                self._reached.setdefault(each, _Reached(cosine + _SHARED_WORD * shares_a_word, bridges[0]))


def _goes_by(name: str) -> str:
    """ "Declan" is Declan Fahy, but "Global" is not Global Freight."""
    first = roles.first_name(name)
    return name if is_ordinary(first.lower()) else first
