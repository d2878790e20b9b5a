"""How well a memory answers a query, and whether it answers it at all."""

from collections.abc import Sequence

from hitherto.store.search import Match

_KEYWORD_WEIGHT = 0.3
_RELEVANT_BY_MEANING = 0.25
_RELEVANT_WITH_KEYWORD = 0.1


def rank(query: str, words: Sequence[str], matches: Sequence[Match]) -> list[tuple[str, float]]:
    """Each relevant (fact, score), the best first."""
    best_keyword = max((match.bm25 for match in matches), default=0) or 1
    scores: dict[str, float] = {}
    for match in matches:
        floor = _RELEVANT_WITH_KEYWORD if match.bm25 else _RELEVANT_BY_MEANING
        if match.cosine is None or match.cosine >= floor or (match.bm25 and len(words) == 1):
            score = (match.cosine or 0) + _KEYWORD_WEIGHT * match.bm25 / best_keyword
            scores[match.fact] = max(score, scores.get(match.fact, 0))
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))
