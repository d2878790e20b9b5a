"""From the judge's scores to what happens to the memories that a new statement meets.

Hiding a true fact is the worst error, and a question is cheap: every doubt lowers a verdict to a question.
The thresholds are tuned with `python -m benchmarks.lives --set dev`.
"""

import re
from dataclasses import dataclass

from hitherto.model import Memory, Relation
from hitherto.models.judge import Judge, Scores
from hitherto.times import local_day
from hitherto.write.employment import may_change_employer
from hitherto.write.odds import Chances, chances
from hitherto.write.owner import Evidence
from hitherto.write.pairing import Candidate as Candidate
from hitherto.write.pairing import Pair, shortlist
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope
from hitherto.write.wording import are_twins, covers, wording, words_lost

# Chances.
_MERGE = 0.8
_SURELY_ALIKE = 0.95
_REPLACE = 0.82
_REPLACE_ANOTHER = 0.95
_ASK = 0.07

_VERY_CLOSE = 0.5
_MOST_WORDS_LOST_IN_MERGE = 3
_MOST_WORDS_LOST_IN_REFINING = 2
_MOST_ASKED = 2
_ADDS = re.compile(r"(?i)\b(?:also|as well|on top of|in addition|alongside)\b|\btoo\W*$")


@dataclass(frozen=True, slots=True)
class Verdict:
    memory: Memory
    relation: Relation
    reason: str  # A key of `REASONS`.


def decide(new: Memory, candidates: list[Candidate], judge: Judge) -> list[Verdict]:
    """One SAME, or one REFINES, or any REPLACES and PROPOSED. Empty: just add it."""
    if not can_judge(new.text):
        return []
    merge = None
    replaced: list[Verdict] = []
    asked: list[Verdict] = []
    pairs = shortlist(new, candidates)
    scored = list(zip(pairs, judge.threads.map(lambda pair: pair.scores(judge), pairs), strict=True))
    for pair, scores in scored:
        chance = chances(pair, scores, scored)
        if verdict := _merge(pair, scores, chance):
            merge = merge or verdict
        elif _ends_it_too(pair, scores) if merge or replaced else _is_sure_change(pair, chance):
            replaced.append(Verdict(pair.old, Relation.REPLACES, "judge_changed"))
        elif _is_worth_asking(pair, chance):
            asked.append(Verdict(pair.old, Relation.PROPOSED, "judge_unsure"))
    return [merge] if merge and not replaced else replaced + asked[:_MOST_ASKED]


def _merge(pair: Pair, scores: Scores, chance: Chances) -> Verdict | None:
    days = {local_day(memory.event_at) for memory in (pair.old, pair.new) if memory.event_at}
    if chance.repeat < _MERGE or len(days) > 1 or pair.owner is Evidence.ONE_NOTE:
        return None
    old, new = wording(pair.old_text), wording(pair.new_text)
    if min(len(old.words), len(new.words)) < 2 and old.lowers.isdisjoint(new.lowers):
        return None  # One word gives the judge too little to go by.
    sure = chance.repeat >= _SURELY_ALIKE
    loses_little = sure or words_lost(old, new) <= _MOST_WORDS_LOST_IN_MERGE
    if scores.same >= scores.refines and loses_little and covers(old, new, surely_alike=sure):
        return Verdict(pair.old, Relation.SAME, "judge_same")
    says_more = scores.refines > scores.same or len(new.words) >= len(old.words)
    loses_little = words_lost(new, old) <= _MOST_WORDS_LOST_IN_REFINING * (2 if sure else 1)
    if says_more and loses_little and covers(new, old, surely_alike=sure):
        return Verdict(pair.old, Relation.REFINES, "judge_detail")
    return None


def _is_sure_change(pair: Pair, chance: Chances) -> bool:
    return (
        chance.change >= _REPLACE and pair.owner is not Evidence.ONE_NOTE and not _ADDS.search(pair.new_text)
    )


def _ends_it_too(pair: Pair, scores: Scores) -> bool:
    """Once a statement has found its fact. "I left Acme" may still end others that name Acme."""
    alone = chances(pair, scores)
    return (
        (pair.closeness >= _VERY_CLOSE or pair.share_a_name)
        and pair.scope is Scope.SAME
        and pair.owner is not Evidence.NOTES
        and alone.change >= _REPLACE_ANOTHER
        and _is_sure_change(pair, alone)
    )


def _is_worth_asking(pair: Pair, chance: Chances) -> bool:
    if chance.change >= _ASK:
        return True
    if pair.scope is Scope.SAME and may_change_employer(pair.old_text, pair.new_text):
        return True
    # Near twins that cannot merge: "Reed" and "Reid", or two names swapped.
    old, new = wording(pair.old_text), wording(pair.new_text)
    alike = chance.repeat >= _MERGE or old.lowers == new.lowers
    return alike and are_twins(old, new) and not covers(old, new)
