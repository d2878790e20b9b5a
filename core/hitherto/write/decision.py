"""From the judge's scores to what happens to the memories that a new statement meets.

Hiding a true fact is the worst error, and a question is cheap: every doubt lowers a verdict to a question.
The thresholds are tuned with `python -m benchmarks.lives --set dev`.
"""

import re
from dataclasses import dataclass

from hitherto.model import Memory, Relation
from hitherto.models.judge import Judge, Scores
from hitherto.times import local_day
from hitherto.write.closeness import share_topic
from hitherto.write.employment import may_change_employer
from hitherto.write.owner import Evidence
from hitherto.write.pairing import Candidate as Candidate
from hitherto.write.pairing import Pair, shortlist
from hitherto.write.policy import can_judge
from hitherto.write.scope import Scope
from hitherto.write.wording import are_twins, covers, wording, words_lost

# Probabilities.
_MERGE = 0.8
_MERGE_ANY_WORDS = 0.97
_REPLACE = 0.8
_REPLACE_IF_CLOSE = 0.5
_REPLACE_ON_LITTLE = 0.93
_REPLACE_LONG_NOTE = 0.98
_ASK = 0.3
_ASK_IF_CLOSE = 0.05

# Closeness.
_CLOSE = 0.45
_NOT_DISTANT = 0.3

_MOST_WORDS_LOST_IN_MERGE = 3
_MOST_WORDS_LOST_IN_REFINING = 2
_MOST_ASKED = 2
_LONG_NOTE = 12  # Words.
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
    for pair in shortlist(new, candidates):
        if (merge or replaced) and not _may_also_end(pair):
            continue
        scores = pair.scores(judge)
        if verdict := _merge(pair, scores):
            merge = merge or verdict
        elif _is_sure_change(pair, scores, another=bool(merge or replaced)):
            replaced.append(Verdict(pair.old, Relation.REPLACES, "judge_changed"))
        elif _is_worth_asking(pair, scores):
            asked.append(Verdict(pair.old, Relation.PROPOSED, "judge_unsure"))
    return [merge] if merge and not replaced else replaced + asked[:_MOST_ASKED]


def _may_also_end(pair: Pair) -> bool:
    """Once a statement has found its fact. "I left Acme" may still end others that name Acme."""
    names = set(pair.new.entities) - {pair.new.subject}
    return pair.closeness >= _CLOSE + 0.15 or not names.isdisjoint(pair.old.entities)


def _merge(pair: Pair, scores: Scores) -> Verdict | None:
    days = {local_day(memory.event_at) for memory in (pair.old, pair.new) if memory.event_at}
    if scores.same + scores.refines < _MERGE or len(days) > 1 or pair.owner is Evidence.ONE_NOTE:
        return None
    old, new = wording(pair.old_text), wording(pair.new_text)
    loses_little = words_lost(old, new) <= _MOST_WORDS_LOST_IN_MERGE or scores.same >= _MERGE_ANY_WORDS
    if scores.same >= scores.refines and loses_little and covers(old, new):
        return Verdict(pair.old, Relation.SAME, "judge_same")
    says_more = scores.refines > scores.same or len(new.words) >= len(old.words)
    if says_more and words_lost(new, old) <= _MOST_WORDS_LOST_IN_REFINING and covers(new, old):
        return Verdict(pair.old, Relation.REFINES, "judge_detail")
    return None


def _is_sure_change(pair: Pair, scores: Scores, *, another: bool) -> bool:
    close = pair.closeness >= _CLOSE
    kinds = set(pair.old.kinds), set(pair.new.kinds)
    if (
        (pair.closeness < _NOT_DISTANT and not share_topic(pair.new, pair.old))
        or pair.owner is Evidence.ONE_NOTE
        or (another and (pair.owner is Evidence.NOTES or pair.scope is Scope.UNCLEAR))
        or (not close and all(kinds) and not set.intersection(*kinds))
        or _ADDS.search(pair.new_text)
    ):
        return False
    # Two long notes are more often two episodes than one change.
    if all(len(wording(text).words) >= _LONG_NOTE for text in (pair.old_text, pair.new_text)):
        return scores.replaces >= _REPLACE_LONG_NOTE
    if another or pair.scope is Scope.UNCLEAR:
        return scores.replaces >= _REPLACE_ON_LITTLE
    return scores.replaces >= (_REPLACE_IF_CLOSE if close else _REPLACE)


def _is_worth_asking(pair: Pair, scores: Scores) -> bool:
    if scores.replaces >= (_ASK_IF_CLOSE if pair.closeness >= _CLOSE and pair.scope is Scope.SAME else _ASK):
        return True
    if pair.scope is Scope.SAME and may_change_employer(pair.old_text, pair.new_text):
        return True
    # Near twins that cannot merge: "Reed" and "Reid", or two names swapped.
    old, new = wording(pair.old_text), wording(pair.new_text)
    alike = scores.same + scores.refines >= _MERGE or old.lowers == new.lowers
    return alike and are_twins(old, new) and not covers(old, new)
