"""From the judge's scores to what happens to the memories that a new statement meets.

Hiding a true fact is the worst error, and a question is cheap: every doubt lowers a verdict to a question.
The thresholds are set by cross-validation on the lives that `training.odds` learns from.
"""

from dataclasses import dataclass

from hitherto.model import Memory, Relation, State
from hitherto.models.judge import Judge
from hitherto.write.coexistence import may_hold_too
from hitherto.write.employment import may_change_employer
from hitherto.write.hearing import Heard, hear
from hitherto.write.merging import lossless_merge, says_it_still_holds, spells_out
from hitherto.write.odds import Chances, chances
from hitherto.write.owner import Evidence
from hitherto.write.pairing import Candidate as Candidate
from hitherto.write.pairing import Pair, shortlist
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope
from hitherto.write.wording import covers, wording

# Chances.
_MERGE = 0.95
_MERGE_TWINS = 0.985  # The one word in which they differ may be the news.
_REPLACE = 0.9
_REPLACE_THE_ONE_VALUE = 0.65  # "I live in Oslo", "I live in Porto".
_REPLACE_DESPITE_SUBJECTS = 0.95
_REPLACE_A_SECOND = 0.995  # Unless the statement tells of an end.
_MAY_BE_A_CHANGE = 0.2
_MAY_BE_ALIKE = 0.8
_ASK = 0.05
# The judge's own scores.
_JUDGE_SEES_A_CHANGE = 0.3
_JUDGE_LEANS_TO_A_CHANGE = 0.6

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
        ends_it = _is_sure_change(heard.pair, chance)
        ends_any |= ends_it
        if ends_it and (not (merge or replaced) or _ends_it_too(heard.pair, chance)):
            replaced.append(Verdict(heard.pair.old, Relation.REPLACES, "judge_changed"))
        elif _is_worth_asking(heard, chance):
            asked.append(Verdict(heard.pair.old, Relation.PROPOSED, "judge_unsure"))
    # Merged, it would lose what it says of another fact. But what was retracted must not slip back in.
    if merge and not (replaced if merge.memory.state is State.RETRACTED else ends_any):
        return [merge]
    return replaced + asked[:_MOST_ASKED]


def _merge(heard: Heard, chance: Chances) -> Verdict | None:
    pair, scores = heard.pair, heard.reading.scores
    if pair.rests_on_a_guess or pair.scope is Scope.UNLIKELY:
        return None  # It may be somebody else's.
    if says_it_still_holds(pair):
        return Verdict(pair.old, Relation.SAME, "judge_same")
    is_alike = chance.repeat >= _needed_to_merge(pair) or spells_out(pair, scores)
    relation = lossless_merge(pair, scores) if is_alike and chance.change < _MAY_BE_A_CHANGE else None
    reason = "judge_same" if relation is Relation.SAME else "judge_detail"
    return Verdict(pair.old, relation, reason) if relation else None


def _needed_to_merge(pair: Pair) -> float:
    if pair.old.state is State.RETRACTED:
        return _MAY_BE_ALIKE  # This hides nothing: it only sends the statement to the inbox.
    return _MERGE_TWINS if pair.are_twins else _MERGE


def _is_sure_change(pair: Pair, chance: Chances) -> bool:
    if pair.rests_on_a_guess or may_hold_too(pair):
        return False
    if pair.scope is Scope.UNLIKELY:
        return chance.change >= _REPLACE_DESPITE_SUBJECTS and pair.sounds_like_a_change
    prefers_the_other = pair.is_reordered and "prefer" in pair.new_text.lower()
    is_another_value = pair.goes_back or prefers_the_other or (pair.one_at_a_time and pair.are_twins)
    return chance.change >= (_REPLACE_THE_ONE_VALUE if is_another_value else _REPLACE)


def _ends_it_too(pair: Pair, chance: Chances) -> bool:
    """Once a statement has found its fact."""
    if pair.scope is not Scope.SAME or pair.owner is Evidence.NOTES:
        return False
    is_part_of_the_end = pair.may_end_among_others and pair.share_more_than_a_subject()
    return is_part_of_the_end or chance.change >= _REPLACE_A_SECOND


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
    alike = chance.repeat >= _MAY_BE_ALIKE or pair.is_reordered
    return alike and pair.are_twins and not covers(wording(pair.old_text), wording(pair.new_text))
