"""A fact's dated chain, and what else belongs to it."""

import re
from dataclasses import replace

from hitherto.caller import Caller
from hitherto.model import EVERYTHING, Memory, Step
from hitherto.store.links import chain_of
from hitherto.write.reasons import explain


def looks_like_id(text: str) -> bool:
    return re.fullmatch(r"(?=.*\d)[0-9a-f]{8,16}", text.strip()) is not None


def steps(caller: Caller, memory_id: str) -> list[Step]:
    """Oldest first. The owner also sees retracted steps, and erased ones without their text."""
    with caller.parts.db.reading():
        asked = caller.reader.get(memory_id)
        chain = chain_of(caller.parts.db, asked.id)
        lineage = chain.lineage(asked.id)
        visible = caller.reader.by_id([fact.id for fact in lineage])
    found = []
    for fact in lineage:
        if fact.id not in visible or (fact.undone and fact.id != chain.root[asked.id].id):
            continue
        before = [visible[each] for each in chain.predecessors[fact.id] if each in visible]
        if follows := max(before, key=lambda memory: memory.order, default=None):
            link = chain.predecessors[fact.id][follows.id]
            found.append(Step(fact, follows, link.relation, explain(link.reason)))
        else:
            found.append(Step(fact))
    return found


def wordings(caller: Caller, memory_id: str) -> list[Memory]:
    """The other wordings that were merged into this fact, oldest first."""
    fact = caller.reader.get(memory_id)
    members = caller.reader.find(replace(EVERYTHING, chains=[fact.chain]))
    return [member for member in reversed(members) if member.merged_into == fact.id and not member.erased]
