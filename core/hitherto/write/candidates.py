"""The memories that a statement may repeat, refine or replace."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from hitherto.model import APPROVED, Filter, Memory, State
from hitherto.store import terms
from hitherto.store.mentions import SubjectReader
from hitherto.store.reader import Reader
from hitherto.store.search import search
from hitherto.write.closeness import rough_closeness
from hitherto.write.owner import find_owner_name
from hitherto.write.pairing import Candidate
from hitherto.write.wording import wording
from hitherto.write.words import is_ordinary

if TYPE_CHECKING:
    from hitherto.models.embedder import Embedder, Vector

_WANTED = 12
_NEAREST = 4
_READ_FOR_NAMES = 8
_MOST_NAMES = 4
_MOST = 16


def find_candidates(reader: Reader, new: Memory, own_vector: Vector, embedder: Embedder) -> list[Candidate]:
    """Those that held at its date or came later, and retracted ones, which it may be bringing back.

    No model may run here: the writer asks again inside its transaction, to see if anything changed.
    """
    where = Filter(
        (*APPROVED, State.RETRACTED),
        spaces=[new.space],
        over_after=min(new.valid_from, new.written_at),
        wordings=True,
    )
    vector = embedder.towards_earlier_facts(own_vector)
    nearest = _nearest(reader, where, new, vector)
    own = {"", new.subject, *new.entities}
    if 2 * sum(each.memory.subject not in own for each in nearest) > _MOST:
        # Where a hundred other people live would crowd out where this one does.
        familiar = SubjectReader(reader, own)
        found = _nearest(familiar, where, new, vector)
        nearest = found + [each for each in nearest[:_NEAREST] if each not in found]
    names = _first_names([new, *(each.memory for each in nearest[:_READ_FOR_NAMES])])
    owner = find_owner_name(reader, names, new.text)
    return [replace(each, owner=owner) for each in nearest]


def _nearest(reader: Reader, where: Filter, new: Memory, vector: Vector) -> list[Candidate]:
    tags = terms.tags(new.entities, new.kinds, new.topic)
    matches = search(reader, where, _WANTED, vector, terms.search_terms(new.text), tags)
    similarity: dict[str, float] = {}
    for match in sorted(matches, key=lambda match: (-(match.cosine or 0), match.id)):
        if match.fact != new.id:
            similarity.setdefault(match.fact, match.cosine or 0)
    facts = reader.by_id(list(similarity)[: 3 * _MOST], where)
    standing = [old for old in facts.values() if not old.undone]
    nearest = sorted(standing, key=lambda old: (-rough_closeness(new, old, similarity[old.id]), old.id))[
        :_MOST
    ]
    return [Candidate(old, similarity[old.id]) for old in nearest]


def _first_names(memories: list[Memory]) -> list[str]:
    """Those that may be the owner's, the commonest first."""
    names = Counter(name for memory in memories for name in _first_names_in(memory.text, memory.entities))
    return sorted(names, key=lambda name: (is_ordinary(name.lower()), -names[name]))[:_MOST_NAMES]


@lru_cache(maxsize=1024)
def _first_names_in(text: str, entities: tuple[str, ...]) -> list[str]:
    firsts = (entity.partition(" ")[0] for entity in entities)
    return [name for name in firsts if (name.lower(), "") in wording(text).names]
