"""The memories that a statement may repeat, refine or replace."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from hitherto.model import APPROVED, Filter, Memory, State
from hitherto.store import terms
from hitherto.store.mentions import SubjectReader, recent_subjects
from hitherto.store.names import cosines
from hitherto.store.reader import Reader
from hitherto.store.search import search
from hitherto.write.closeness import rough_closeness
from hitherto.write.owner import find_owner_name
from hitherto.write.pairing import Before, Candidate
from hitherto.write.scope import subject_keys
from hitherto.write.subjects import RELATIONS
from hitherto.write.wording import wording
from hitherto.write.words import is_ordinary

if TYPE_CHECKING:
    from hitherto.models.embedder import Embedder, Vector

_WANTED = 12
_CROWD = 3
_ENOUGH = 10
_MOST_JUST_MET = 3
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
    named = {"", new.subject, *new.entities, *RELATIONS.values()}
    if len({each.memory.subject for each in nearest} - named) >= _CROWD:
        # Where a hundred other people live would crowd out where this one does.
        lately, is_full = recent_subjects(reader), len(nearest) == _MOST
        familiar = named | lately.recurring | _spoken_of(new, nearest)
        just_met = [each for each in nearest if each.memory.subject in lately.latest - familiar]
        nearest = [each for each in nearest if each.memory.subject in familiar]
        if len(nearest) < _ENOUGH and is_full:
            nearest = _nearest(SubjectReader(reader, familiar), where, new, vector)
        nearest = just_met[:_MOST_JUST_MET] + nearest
    names = _first_names([new, *(each.memory for each in nearest[:_READ_FOR_NAMES])])
    owner = find_owner_name(reader, names, new.text)
    before = _before(reader, nearest, vector)
    return [Candidate(each.memory, each.similarity, owner, before.get(each.memory.id)) for each in nearest]


def _before(reader: Reader, candidates: list[Candidate], vector: Vector) -> dict[str, Before]:
    similarity = {each.memory.id: each.similarity for each in candidates}
    latest = {str(old.replaced_by): old for old in reversed(reader.ended_by(similarity))}
    cosine = cosines(reader, [old.id for old in latest.values()], vector)
    length = float(vector @ vector) ** 0.5
    return {
        fact: Before(old.text, length * cosine[old.id] - similarity[fact])
        for fact, old in latest.items()
        if old.id in cosine
    }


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


def _spoken_of(new: Memory, candidates: list[Candidate]) -> set[str]:
    """As "the ledger service" is by "Ledger has moved"."""
    subjects = (each.memory.subject for each in candidates)
    return {subject for subject in subjects if subject_keys(subject) & wording(new.text).lowers}


def _first_names(memories: list[Memory]) -> list[str]:
    """Those that may be the owner's, the commonest first."""
    names = Counter(name for memory in memories for name in _first_names_in(memory.text, memory.entities))
    return sorted(names, key=lambda name: (is_ordinary(name.lower()), -names[name]))[:_MOST_NAMES]


@lru_cache(maxsize=1024)
def _first_names_in(text: str, entities: tuple[str, ...]) -> list[str]:
    firsts = (entity.partition(" ")[0] for entity in entities)
    return [name for name in firsts if (name.lower(), "") in wording(text).names]
