"""How well a memory answers a query, and whether it answers it at all."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from hitherto.read.asking import asks_about_owner, asks_only_about_owner
from hitherto.store.search import Match
from hitherto.times import local_day, now, to_micros
from hitherto.write.analysis import topic_in
from hitherto.write.date_phrases import find_phrases

_ASKS_WHAT_CAME_BEFORE = re.compile(r"(?i)\b(?:before|used to|previous\w*|formerly|originally|earlier)\b")

_COSINE_WEIGHT = 0.8
_KEYWORD_WEIGHT = 0.4
_TOPIC_BONUS = 0.06
_OTHER_SUBJECT_PENALTY = 0.2
_STRANGER_PENALTY = 0.5
_PERIOD_BONUS = 0.3
_SAME_TALK_BONUS = 0.08  # What was said around the best match often completes it.
_ONE_TALK = 3600 * 1_000_000
_ENDED_BONUS = 0.2
_TOLD_WITHIN = timedelta(days=9)  # What happened in May is often told early in June.
_RECENCY_BONUS = 0.01  # Only enough to break near ties.
_HALF_AS_RECENT = 365 * 24 * 3600 * 1_000_000

# Nothing is known unless the best match reaches the first. Others need the second, and a share of the best.
_SOMETHING_KNOWN = 0.2
_RELEVANT = 0.12
_SHARE_OF_BEST = 0.4
_KEYWORD_RELEVANCE = 0.25


def is_about_another(match: Match, query: str) -> bool:
    """Than the owner, and than anybody whom the query names."""
    return bool(match.subject) and not any(part in query.lower() for part in match.subject.lower().split())


def rank(query: str, matches: Sequence[Match], familiar: set[str] | None = None) -> list[tuple[str, float]]:
    """Each relevant (fact, score), the best first. `familiar` are the subjects that stand out of a crowd."""
    topic = topic_in(query)
    on_topic = [_TOPIC_BONUS * (topic is not None and match.topic == topic) for match in matches]
    relevance = [_relevance(match) + bonus for match, bonus in zip(matches, on_topic, strict=True)]
    if max(relevance, default=0) < _SOMETHING_KNOWN:
        return []
    about_owner = asks_about_owner(query)
    off_subject = [about_owner and is_about_another(match, query) for match in matches]
    # A good match about somebody else must not raise the bar for the owner's own fact.
    best = max((each for each, off in zip(relevance, off_subject, strict=True) if not off), default=0)
    floor = max(_RELEVANT, _SHARE_OF_BEST * best)
    periods, moment = _periods(query), to_micros(now())
    ended_bonus = _ENDED_BONUS if _ASKS_WHAT_CAME_BEFORE.search(query) else 0
    only_owner = familiar is not None and asks_only_about_owner(query)
    best_said = max(matches, key=_fit).said
    scores: dict[str, float] = {}
    for match, relevant, bonus, off in zip(matches, relevance, on_topic, off_subject, strict=True):
        if relevant < floor:
            continue
        score = _fit(match) + bonus + _SAME_TALK_BONUS * (abs(match.said - best_said) < _ONE_TALK)
        score += _RECENCY_BONUS * 0.5 ** (max(0, moment - match.said) / _HALF_AS_RECENT)
        if off:
            is_stranger = familiar and match.subject not in familiar and only_owner
            score -= _STRANGER_PENALTY if is_stranger else _OTHER_SUBJECT_PENALTY
        if match.valid_to is not None:
            score += ended_bonus
        if periods and any(start <= at < end for start, end in periods for at in (match.said, match.about)):
            score += _PERIOD_BONUS
        scores[match.fact] = max(score, scores.get(match.fact, score))
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))


def _fit(match: Match) -> float:
    return match.contrast + _COSINE_WEIGHT * (match.cosine or 0) + _KEYWORD_WEIGHT * match.coverage


def _relevance(match: Match) -> float:
    if match.cosine is None:
        return _SOMETHING_KNOWN + _KEYWORD_RELEVANCE * match.coverage  # There is nothing else to go by.
    return max(0, match.cosine) + _KEYWORD_RELEVANCE * match.coverage


def _periods(query: str) -> list[tuple[int, int]]:
    """The spans of time that the query names, in microseconds."""
    named = (phrase.period(local_day(now()), forwards=False) for phrase in find_phrases(query))
    return [(_start(period.first), _start(period.last + _TOLD_WITHIN)) for period in named if period]


def _start(day: date) -> int:
    return to_micros(datetime.combine(day, time.min, now().astimezone().tzinfo))
