"""From the judge's scores to what happens to the memories that a new statement meets.

Hiding a true fact is the worst error, and a question is cheap: every doubt lowers a verdict to a question.
The thresholds are set by cross-validation on the lives that `training.odds` learns from.
"""

from dataclasses import dataclass

from hitherto.model import Memory, Relation
from hitherto.models.judge import Judge
from hitherto.write.coexistence import may_hold_too
from hitherto.write.employment import may_change_employer
from hitherto.write.hearing import Heard, hear
from hitherto.write.merging import lossless_merge
from hitherto.write.odds import Chances, chances
from hitherto.write.owner import Evidence
from hitherto.write.pairing import Candidate as Candidate
from hitherto.write.pairing import Pair, shortlist
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope
from hitherto.write.wording import are_twins, covers, wording, words_shared

# Chances.
_MERGE = 0.8
_SURELY_ALIKE = 0.95
_REPLACE = 0.85
_REPLACE_THE_ONE_VALUE = 0.65  # "I live in Oslo", "I live in Porto".
_REPLACE_ANOTHER = 0.94
_REPLACE_DESPITE_SUBJECTS = 0.95
_REPLACE_ANOTHER_WITHOUT_AN_END = 0.99
_MAY_BE_A_CHANGE = 0.2
_ASK = 0.1
# The judge's own scores. Circumstance alone never hides a fact.
_JUDGE_SEES_A_CHANGE = 0.3
_JUDGE_LEANS_TO_A_CHANGE = 0.6
_JUDGE_SEES_A_REPEAT = 0.6

_VERY_CLOSE = 0.5
_BARE_NEWS = 5  # Words: "I have sold the boat".
_MOST_ASKED = 2


@dataclass(frozen=True, slots=True)
class Verdict:
    memory: Memory
    relation: Relation
    reason: str  # A key of `REASONS`.


def decide(new: Memory, candidates: list[Candidate], judge: Judge) -> list[Verdict]:
    """One SAME, or one REFINES, or any REPLACES and PROPOSED. Empty: just add it."""
    if not can_judge(new.text):
        return []
    merge, ends_any = None, False
    replaced: list[Verdict] = []
    asked: list[Verdict] = []
    hearing = hear(shortlist(new, candidates), judge)
    weighed = [(heard, chances(heard, hearing)) for heard in hearing]
    for heard, chance in sorted(weighed, key=lambda each: -max(each[1])):
        if verdict := _merge(heard, chance):
            merge = merge or verdict
            continue
        is_further = bool(merge or replaced)
        ending = _further_ending(heard, replaced) if is_further else _first_ending(heard, chance)
        ends_any |= ending is not None
        if ending is Relation.REPLACES:
            replaced.append(Verdict(heard.pair.old, Relation.REPLACES, "judge_changed"))
        elif ending or _is_worth_asking(heard, chance):
            asked.append(Verdict(heard.pair.old, Relation.PROPOSED, "judge_unsure"))
    # Merged, it would lose what it says of the other fact.
    return [merge] if merge and not ends_any else replaced + asked[:_MOST_ASKED]


def _merge(heard: Heard, chance: Chances) -> Verdict | None:
    pair, scores = heard.pair, heard.reading.scores
    is_repeat = chance.repeat >= _MERGE and chance.change < _MAY_BE_A_CHANGE
    may_be_anothers = pair.rests_on_a_guess or pair.scope is Scope.UNLIKELY
    if may_be_anothers or not (is_repeat and scores.same + scores.refines >= _JUDGE_SEES_A_REPEAT):
        return None
    sure = chance.repeat >= _SURELY_ALIKE
    relation = lossless_merge(pair, scores, sure=sure)
    if relation is Relation.REFINES and not sure:
        return None  # It would put the old fact out of sight.
    reason = "judge_same" if relation is Relation.SAME else "judge_detail"
    return Verdict(pair.old, relation, reason) if relation else None


def _first_ending(heard: Heard, chance: Chances) -> Relation | None:
    return Relation.REPLACES if _is_sure_change(heard, chance) else None


def _is_sure_change(heard: Heard, chance: Chances) -> bool:
    pair = heard.pair
    if pair.rests_on_a_guess or may_hold_too(pair) or not _judge_sees_a_change(heard):
        return False
    if pair.scope is Scope.UNLIKELY:
        return chance.change >= _REPLACE_DESPITE_SUBJECTS and pair.sounds_like_a_change
    is_another_value = pair.goes_back or (pair.one_at_a_time and pair.are_twins)
    return chance.change >= (_REPLACE_THE_ONE_VALUE if is_another_value else _REPLACE)


def _judge_sees_a_change(heard: Heard) -> bool:
    readings = (heard.reading.early, heard.reading.late, heard.against_before)
    return any(scores.replaces >= _JUDGE_SEES_A_CHANGE for scores in readings if scores)


def _further_ending(heard: Heard, ended: list[Verdict]) -> Relation | None:
    """Once a statement has found its fact."""
    pair = heard.pair
    is_very_close = pair.closeness >= _VERY_CLOSE and pair.scope is Scope.SAME
    if pair.owner is Evidence.NOTES or not (is_very_close or pair.may_end_among_others):
        return None
    alone = chances(heard)
    needed = _REPLACE_ANOTHER if pair.may_end_among_others else _REPLACE_ANOTHER_WITHOUT_AN_END
    if alone.change < needed or not _is_sure_change(heard, alone):
        return None
    return Relation.REPLACES if _is_bound_to(pair, ended) else Relation.PROPOSED


def _is_bound_to(pair: Pair, ended: list[Verdict]) -> bool:
    """To a fact that has just ended: by a word that both share with the news ("Acme"), or as its twin."""
    old, new = wording(pair.old_text), wording(pair.new_text)
    of_subject = words_shared(old, new, wording(f"{pair.old.subject} {pair.new.subject}"))
    firsts = (wording(verdict.memory.text) for verdict in ended)
    is_plain = pair.share_a_name or len(new.words) <= _BARE_NEWS
    return any(
        (is_plain and words_shared(old, new, first) > of_subject) or are_twins(old, first) for first in firsts
    )


def _is_worth_asking(heard: Heard, chance: Chances) -> bool:
    pair = heard.pair
    if pair.scope is Scope.UNLIKELY and heard.reading.scores.replaces < _JUDGE_SEES_A_CHANGE:
        return False
    if chance.change >= _ASK:
        return True
    if pair.are_twins and heard.reading.scores.replaces >= _JUDGE_LEANS_TO_A_CHANGE:
        return True
    if pair.scope is Scope.SAME and may_change_employer(pair.old_text, pair.new_text):
        return True
    # Near twins that cannot merge: "Reed" and "Reid", or two names swapped.
    old, new = wording(pair.old_text), wording(pair.new_text)
    alike = chance.repeat >= _MERGE or old.lowers == new.lowers
    return alike and pair.are_twins and not covers(old, new)
