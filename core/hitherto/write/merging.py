"""Whether one of two statements that say the same can stand for both, and which."""

import re

from hitherto.model import Relation
from hitherto.models.judge import Scores
from hitherto.times import local_day
from hitherto.write.endings import tells_of_an_end
from hitherto.write.pairing import Pair
from hitherto.write.wording import covers, wording, words_lost

_MOST_WORDS_LOST_IN_REFINING = 4
_WORDS_THAT_ADD_DETAIL = 3
_HINT_OF_A_CHANGE = 0.03
_SURELY_REFINES = 0.9
_AT_PRESENT = re.compile(r"(?<!\bfor) (?:now|currently|nowadays|these days)\b")


def says_it_still_holds(pair: Pair) -> bool:
    """The judge hears a change in "I'm a sous chef now", even after "I'm a sous chef"."""
    old, new = (text.rstrip(".!") for text in (pair.old_text, pair.new_text))
    return pair.old.event_at == pair.new.event_at and _AT_PRESENT.sub("", new) == old


def spells_out(pair: Pair, scores: Scores) -> bool:
    """The old fact word for word, and more: "I have a dog", "I have a dog, a beagle called Rex"."""
    old = pair.old_text.rstrip(".!")
    goes_on = pair.new_text.startswith((f"{old}, ", f"{old} called ", f"{old} named "))
    return goes_on and scores.refines >= _SURELY_REFINES


def lossless_merge(pair: Pair, scores: Scores) -> Relation | None:
    """SAME keeps the old one in sight, and REFINES the new."""
    days = {local_day(memory.event_at) for memory in (pair.old, pair.new) if memory.event_at}
    old, new = wording(pair.old_text), wording(pair.new_text)
    if len(days) > 1:
        return None
    if min(len(old.words), len(new.words)) < 2 and old.lowers.isdisjoint(new.lowers):
        return None  # One word gives the judge too little to go by.
    added, dropped = words_lost(old, new), words_lost(new, old)
    new_covers = covers(new, old, surely_alike=True)
    # "I live in Dayton", "I rent a studio in downtown Dayton".
    if new_covers and dropped <= 1 and added >= _WORDS_THAT_ADD_DETAIL:
        return Relation.REFINES
    is_news_of_an_end = pair.tells_of_an_end and not tells_of_an_end(pair.old_text)
    may_hide_an_end = is_news_of_an_end and scores.replaces > _HINT_OF_A_CHANGE
    if scores.same >= scores.refines and not may_hide_an_end and covers(old, new, surely_alike=True):
        return Relation.SAME
    says_more = scores.refines > scores.same or len(new.words) >= len(old.words)
    if says_more and new_covers and dropped <= _MOST_WORDS_LOST_IN_REFINING:
        return Relation.REFINES
    return None
