"""Linked memories as a history: which are one fact, which follows which, and when each ends."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from hitherto.model import Memory, Relation, State, Status


class Link(NamedTuple):
    a: str
    b: str
    relation: Relation
    reason: str


class Chain:
    """Merged wordings count as one fact, which its root stands for."""

    def __init__(self, members: Iterable[Memory], links: Iterable[Link]) -> None:
        self.members = {memory.id: memory for memory in members}
        usable = [link for link in sorted(links) if self._within_one_space(link)]
        self.root: dict[str, Memory] = {}
        self.wordings: dict[str, list[Memory]] = {}
        for group in connected(self.members, (link for link in usable if link.relation is Relation.SAME)):
            wordings = sorted((self.members[member] for member in group), key=_claim_to_be_root)
            self.wordings[wordings[0].id] = wordings
            self.root |= dict.fromkeys(group, wordings[0])
        self.facts = sorted((self.members[root] for root in self.wordings), key=lambda fact: fact.order)

        self.successors: dict[str, dict[str, Link]] = defaultdict(dict)
        self.predecessors: dict[str, dict[str, Link]] = defaultdict(dict)
        for link in usable:
            old, new = sorted((self.root[link.a], self.root[link.b]), key=lambda fact: fact.order)
            if link.relation is not Relation.SAME and old is not new:
                self.successors[old.id][new.id] = self.predecessors[new.id][old.id] = link

    def enders(self) -> dict[str, Memory]:
        """For each fact, its earliest approved successor, reached through pending or retracted ones."""
        enders: dict[str, Memory] = {}
        for fact in reversed(self.facts):
            following = (self.members[successor] for successor in self.successors[fact.id])
            reached = (new if new.status is Status.APPROVED else enders.get(new.id) for new in following)
            if approved := [new for new in reached if new is not None]:
                enders[fact.id] = min(approved, key=lambda new: new.order)
        return enders

    def lineage(self, memory_id: str) -> list[Memory]:
        """A fact with all that led to it and came of it, oldest first."""
        found = {self.root[memory_id].id}
        for edges in (self.predecessors, self.successors):
            waiting = [self.root[memory_id].id]
            while waiting:
                unseen = edges[waiting.pop()].keys() - found
                found |= unseen
                waiting += unseen
        return [fact for fact in self.facts if fact.id in found]

    def tellings(self, ids: Collection[str]) -> set[str]:
        """Those of these facts that are in this chain, with their wordings and their plainer versions."""
        found: set[str] = set()
        for fact in reversed(self.facts):
            if fact.id in ids or fact.id in found:
                found.update(wording.id for wording in self.wordings[fact.id])
                for old, link in self.predecessors[fact.id].items():
                    # One that holds again, since its refinement was retracted, is a fact of its own.
                    if link.relation is Relation.REFINES and self.members[old].state is not State.CURRENT:
                        found.add(old)
        return found

    def ways_around(self, old_id: str, new_id: str) -> list[str]:
        """The pending or retracted successors of one fact through which another fact ends it."""
        leading = {new_id}
        for fact in reversed(self.facts):
            if fact.status is not Status.APPROVED and not leading.isdisjoint(self.successors[fact.id]):
                leading.add(fact.id)
        return [each for each in self.successors[old_id] if each in leading and each != new_id]

    def _within_one_space(self, link: Link) -> bool:
        a, b = self.members.get(link.a), self.members.get(link.b)
        return a is not None and b is not None and a.space == b.space


def _claim_to_be_root(memory: Memory) -> tuple[bool, bool, int, str]:
    # A standing wording must never hide behind a retracted or erased one.
    return memory.status is not Status.APPROVED, memory.erased, memory.stamp, memory.id


def connected(ids: Iterable[str], links: Iterable[Link]) -> list[set[str]]:
    neighbours: dict[str, set[str]] = {each: set() for each in ids}
    for link in links:
        if link.a in neighbours and link.b in neighbours:
            neighbours[link.a].add(link.b)
            neighbours[link.b].add(link.a)
    groups = []
    while neighbours:
        start, waiting = neighbours.popitem()
        group = {start}
        while waiting:
            if (member := waiting.pop()) not in group:
                group.add(member)
                waiting |= neighbours.pop(member)
        groups.append(group)
    return groups
