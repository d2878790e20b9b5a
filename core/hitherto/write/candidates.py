"""The memories that a statement may repeat, refine or replace."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hitherto.model import APPROVED, Filter, Memory, State
from hitherto.store import terms
from hitherto.store.reader import Reader
from hitherto.store.search import search
from hitherto.write.decision import Candidate

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_WANTED = 8
_NEAREST = 8
_MOST = 16


def find_candidates(reader: Reader, new: Memory, vector: Vector) -> list[Candidate]:
    """Those that held at its date or came later, and retracted ones, which it may be bringing back.

    No model may run here: the writer asks again inside its transaction, to see if anything changed.
    """
    where = Filter(
        (*APPROVED, State.RETRACTED),
        spaces=[new.space],
        over_after=min(new.valid_from, new.written_at),
        wordings=True,
    )
    tags = terms.tags(new.entities, new.kinds, new.topic)
    matches = search(reader, where, _WANTED, vector, terms.search_terms(new.text), tags)
    similarity: dict[str, float] = {}
    for match in sorted(matches, key=lambda match: (-(match.cosine or 0), match.id)):
        if match.fact != new.id:
            similarity.setdefault(match.fact, match.cosine or 0)
    facts = reader.by_id(list(similarity)[: 4 * _MOST], where)
    ranked = [facts[fact] for fact in similarity if fact in facts and not facts[fact].undone]
    tagged = [old for old in ranked[_NEAREST:] if tags & terms.tags(old.entities, old.kinds, old.topic)]
    return [Candidate(old, similarity[old.id]) for old in (ranked[:_NEAREST] + tagged)[:_MOST]]
