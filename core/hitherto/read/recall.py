"""Recall: rank by meaning and keywords, and answer with what holds now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hitherto.model import APPROVED, Filter, Hit, Memory, State, Status
from hitherto.read.asking import asks_about_owner, names_in, sure_owner_name
from hitherto.read.hop import one_hop
from hitherto.read.latest_word import latest_word_first
from hitherto.read.ranking import is_about_another, rank
from hitherto.read.surroundings import with_surroundings
from hitherto.store import terms
from hitherto.store.mentions import SubjectReader, recent_subjects
from hitherto.store.reader import Reader
from hitherto.store.search import Match, search
from hitherto.times import now

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

FEWEST_SEARCHED = 16
_MOST_SEARCHED = 4096
_CROWDED = 0.6


def recall(
    reader: Reader, query: str, vector: Vector | None, where: Filter, limit: int, *, prefix: bool = False
) -> list[Hit]:
    follows_chains = set(where.states) == {State.CURRENT}
    matchable = replace(where, wordings=True)
    if follows_chains:
        # A replaced memory is often the better match for a question about its successor.
        matchable = replace(matchable, states=APPROVED, as_of=None)
    words = terms.search_terms(query)
    about_owner = asks_about_owner(query)
    wanted = max(FEWEST_SEARCHED, limit)
    with reader.db.reading():
        while True:
            matches = search(reader, matchable, wanted, vector, words, prefix=prefix)
            if familiar := _crowded_out(reader, matches, query):
                theirs = search(
                    SubjectReader(reader, familiar), matchable, wanted, vector, words, prefix=prefix
                )
                # Their contrast with each other tells more than that with the crowd.
                matches = list({match.id: match for match in matches + theirs}.values())
            if about_owner:
                matches = _with_owner_unnamed(reader, matches, familiar)
            ranked = rank(query, matches, familiar)
            hits = _Answers(reader, where, follows_chains).best(ranked, limit)
            # Many matches can be one fact: its wordings and its past.
            if len(hits) == limit or len(ranked) < wanted or wanted >= _MOST_SEARCHED:
                break
            wanted *= 4
        if follows_chains:
            hits = one_hop(reader, query, vector, where, hits, limit)
        return latest_word_first(query, with_surroundings(reader, hits, where.as_of))


def _crowded_out(reader: Reader, matches: Sequence[Match], query: str) -> set[str] | None:
    """The familiar subjects, if the query is about one: a hundred strangers' homes would bury the owner's."""
    about_owner, names = asks_about_owner(query), names_in(query)
    if not (about_owner or names):
        return None
    about_others = sum(is_about_another(match, query) for match in matches)
    if about_others <= _CROWDED * max(len(matches), FEWEST_SEARCHED):
        return None
    familiar = recent_subjects(reader).recurring
    return familiar if about_owner or not set(names).isdisjoint(" ".join(familiar).split()) else None


def _with_owner_unnamed(reader: Reader, matches: list[Match], familiar: set[str] | None) -> list[Match]:
    """ "Tane lives in Rotorua" is about nobody else, if Tane is the owner."""
    subjects = Counter(match.subject for match in matches if match.subject.istitle())
    names = [
        subject.partition(" ")[0]
        for subject, count in subjects.most_common()
        if (subject in familiar if familiar else count > 1)
    ]
    if not (owner := sure_owner_name(reader, names)):
        return matches
    return [each._replace(subject="") if owner.is_subject(each.subject) else each for each in matches]


class _Answers:
    """Leads from each matching memory to the one that answers for it."""

    def __init__(self, reader: Reader, where: Filter, follows_chains: bool) -> None:
        self._reader = reader
        self._where = where
        self._follows_chains = follows_chains
        self._moment = where.as_of or now()
        self._chains: dict[str, dict[str, Memory]] = {}
        self._predecessors: dict[str, Memory] = {}  # The latest of those that each memory ended.
        self._answers: dict[str, Memory] = {}

    def best(self, ranked: Sequence[tuple[str, float]], limit: int) -> list[Hit]:
        hits: dict[str, Hit] = {}
        for start in range(0, len(ranked), limit):
            page = ranked[start : start + limit]
            matched = self._reader.by_id([fact for fact, _ in page])
            answers = {fact: self._answer_for(memory) for fact, memory in matched.items()}
            allowed = self._reader.passing([answer.id for answer in answers.values()], self._where)
            for fact, score in page:
                if (answer := answers.get(fact)) and answer.id in allowed and answer.id not in hits:
                    was = [matched[fact]] if matched[fact].order < answer.order else []
                    hits[answer.id] = Hit(answer, score, replaced=was)
            if len(hits) >= limit:
                break
        return list(hits.values())[:limit]

    def _answer_for(self, memory: Memory) -> Memory:
        """The matches of a long history share their walk along it."""
        walked = []
        while self._follows_chains and memory.id not in self._answers and (step := self._step_from(memory)):
            walked.append(memory.id)
            memory = step
        answer = self._answers.get(memory.id, memory)
        self._answers |= dict.fromkeys(walked, answer)
        return answer

    def _step_from(self, memory: Memory) -> Memory | None:
        """Towards the one that held at the moment asked about."""
        if memory.replaced_by and memory.valid_to and memory.valid_to <= self._moment:
            return self._chain(memory)[memory.replaced_by]
        if self._where.as_of is None or memory.valid_from <= self._moment:
            return None
        self._chain(memory)
        return self._predecessors.get(memory.id)

    def _chain(self, memory: Memory) -> dict[str, Memory]:
        """With the steps that the caller may not see, to walk past them."""
        if memory.chain not in self._chains:
            facts = Reader(self._reader.db).find(Filter(tuple(State), chains=[memory.chain]))
            self._chains[memory.chain] = {fact.id: fact for fact in facts}
            standing = (fact for fact in reversed(facts) if fact.status is Status.APPROVED)
            self._predecessors |= {fact.replaced_by: fact for fact in standing if fact.replaced_by}
        return self._chains[memory.chain]
