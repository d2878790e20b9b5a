"""Wordings under which the old fact may still hold, however sure the judge is of a change."""

import re

from hitherto.write.endings import ends_something_else
from hitherto.write.pairing import Pair
from hitherto.write.wording import Wording, wording
from hitherto.write.words import CALENDAR, word_set

_ADDS = re.compile(r"(?i)\b(?:also|as well|on top of|in addition|alongside)\b|\btoo\W*$")
_ASIDE = re.compile(r", (?:which|who)\b.*")
_ON_ALLERGY = re.compile(
    r"(?i)allerg|tolera|react|outgr|gr[eo]wn? out|desensiti|\bcan (?:now )?(?:eat|have|take)\b"
)
_OF_ANY_ALLERGY = "allergy intolerance reaction severe serious mild very highly badly deadly known confirmed"
_IS = word_set("is are 's")
_TIMES_OF_DAY = word_set("morning mornings afternoon afternoons evening evenings night nights")
_EXCLUSIVE = word_set("only alone solely exclusively")


def may_hold_too(pair: Pair) -> bool:
    """Where the judge is often sure and wrong, or where that could do harm."""
    if pair.old.topic == "allergy" and not _speaks_of_that_allergy(pair):
        return True
    old, new = wording(pair.old_text), wording(pair.new_text)
    if _may_be_another_day(old, new) and not pair.sounds_like_a_change:
        return True
    return _adds(pair) or (pair.tells_of_an_end and ends_something_else(old, new))


def _speaks_of_that_allergy(pair: Pair) -> bool:
    """ "Teo has a nut allergy" says nothing of his allergy to egg."""
    names_it = pair.share_more_than_a_subject(apart_from=_OF_ANY_ALLERGY)
    return names_it and _ON_ALLERGY.search(pair.new_text) is not None


def _may_be_another_day(old: Wording, new: Wording) -> bool:
    """ "I teach yoga on Fridays" may hold beside Mondays; "The class is on Fridays" does not."""
    differing = old.lowers ^ new.lowers
    return any(word in CALENDAR and "day" in word for word in differing & new.lowers) and (
        differing <= CALENDAR | _TIMES_OF_DAY and _IS.isdisjoint(new.lowers)
    )


def _adds(pair: Pair) -> bool:
    """Not where it widens what was exclusive: "Cash only", "Takes cards as well as cash"."""
    widens = "as well" in pair.new_text and not _EXCLUSIVE.isdisjoint(wording(pair.old_text).lowers)
    return not widens and _ADDS.search(_ASIDE.sub("", pair.new_text)) is not None
