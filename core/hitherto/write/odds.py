"""The chance that a statement replaces or repeats a fact, from the judge's scores and what it cannot see.

The judge reads two sentences. It does not know how close they are, nor whether another fact accounts for the
statement better. A small network weighs that: see `training.odds`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hitherto.models import weigher
from hitherto.models.judge import Scores
from hitherto.models.weigher import to_log_odds
from hitherto.write.closeness import share_kind
from hitherto.write.hearing import Heard
from hitherto.write.owner import Evidence
from hitherto.write.pairing import Pair
from hitherto.write.scope import Scope
from hitherto.write.tense import is_past
from hitherto.write.wording import covers, wording, words_lost

_MOST_WORDS = 40  # The network would extrapolate from longer texts.


class Chances(NamedTuple):
    change: float
    repeat: float


class Signs(NamedTuple):
    """What the chances go by. Scores are log odds."""

    change: float
    repeat: float
    related: float
    early_change: float
    early_repeat: float
    early_related: float
    late_change: float
    late_repeat: float
    late_related: float
    # How much more the statement concerns the old fact's predecessor. Zero where that was not asked.
    change_before: float
    related_before: float
    closer_before: float
    closeness: float
    lead: float
    above_background: float
    margin: float  # Over the pair that accounts for the statement best otherwise.
    closer_rival: float
    further_rival: float
    doubt_of_subject: int
    other_subjects: int
    same_subject: bool
    owner_guessed: bool
    shared_name: bool
    may_end_among_others: bool
    shared_kind: bool
    one_at_a_time: bool
    are_twins: bool
    goes_back: bool
    old_words: int
    new_words: int
    words_lost: int
    words_added: int
    names_added: int
    figures_differ: bool
    old_covers_new: bool
    new_covers_old: bool
    old_is_past: bool
    new_is_past: bool
    sounds_like_a_change: bool
    tells_of_an_end: bool


def chances(heard: Heard, shortlist: Sequence[Heard]) -> Chances:
    return Chances(*weigher.chances("relation", signs(heard, shortlist), heard.reading.gist))


def signs(heard: Heard, shortlist: Sequence[Heard]) -> Signs:
    pair, reading, before = heard
    old, new = wording(pair.old_text), wording(pair.new_text)
    change, repeat, related = _log_odds(reading.scores)
    before_change, _, before_related = _log_odds(before or reading.scores)
    rivals = [other for other in shortlist if other is not heard and _competes(other.pair, pair)]
    concerned = [(other.pair.closeness >= pair.closeness, 1 - other.reading.scores.both) for other in rivals]
    return Signs(
        change,
        repeat,
        related,
        *_log_odds(reading.early),
        *_log_odds(reading.late),
        change_before=before_change - change,
        related_before=before_related - related,
        closer_before=pair.before.closer if pair.before else 0,
        closeness=pair.closeness,
        lead=pair.lead,
        above_background=pair.above_background,
        margin=_strength(heard) - max([0, *map(_strength, rivals)]),
        closer_rival=max((how for closer, how in concerned if closer), default=0),
        further_rival=max((how for closer, how in concerned if not closer), default=0),
        doubt_of_subject=_doubt(pair),
        other_subjects=pair.others if _doubt(pair) else 0,
        same_subject=pair.new.subject == pair.old.subject != "",
        owner_guessed=pair.owner is Evidence.ONE_NOTE,
        shared_name=pair.share_a_name,
        may_end_among_others=pair.may_end_among_others,
        are_twins=pair.are_twins,
        goes_back=pair.goes_back,
        shared_kind=share_kind(pair.new, pair.old),
        one_at_a_time=pair.one_at_a_time,
        old_words=min(len(old.words), _MOST_WORDS),
        new_words=min(len(new.words), _MOST_WORDS),
        words_lost=min(words_lost(new, old), _MOST_WORDS // 2),
        words_added=min(words_lost(old, new), _MOST_WORDS // 2),
        names_added=min(len(set(new.names) - set(old.names)), _MOST_WORDS // 8),
        figures_differ=bool(old.figures and new.figures - old.figures),
        old_covers_new=covers(old, new, surely_alike=True),
        new_covers_old=covers(new, old, surely_alike=True),
        old_is_past=is_past(pair.old_text),
        new_is_past=is_past(pair.new_text),
        sounds_like_a_change=pair.sounds_like_a_change,
        tells_of_an_end=pair.tells_of_an_end,
    )


def _log_odds(scores: Scores) -> tuple[float, float, float]:
    return to_log_odds(scores.replaces), to_log_odds(scores.same + scores.refines), -to_log_odds(scores.both)


def _doubt(pair: Pair) -> int:
    return (Scope.SAME, Scope.UNCLEAR, Scope.UNLIKELY).index(pair.scope)


def _strength(heard: Heard) -> float:
    return 8 * heard.pair.closeness - 2 * _doubt(heard.pair) - to_log_odds(heard.reading.scores.both)


def _competes(other: Pair, pair: Pair) -> bool:
    # A fact that is probably somebody else's takes nothing from one that is surely this subject's.
    return not (other.scope is Scope.UNLIKELY and pair.scope is Scope.SAME)
