"""News that something has changed or is over. An end may reach several facts: "I left Acme"."""

import re
from collections.abc import Sequence

from hitherto.write.wording import Wording, wording, words_shared
from hitherto.write.words import CALENDAR, FUNCTION_WORDS, Word, word_set

_OVER = re.compile(
    r"(?i)\b(?:left|quit|resigned|retired|fired|laid off|last day|graduated|finished|ended|closed|shut down|"
    r"sold|cancell?ed|called off|stopped|g[ai]ven? (?:up|away|back)|no longer|any ?more|got rid|dropped|"
    r"(?:moved|took me|came) off|moved out|split up|broken? up|divorced|died|passed away|"
    r"(?:stood|stepped) down|withdr[ae]wn?|deleted|removed|scrapped|demolished|disbanded|expired|lapsed|"
    r"paid off|handed (?:back|in)|put to sleep|healed|recovered|cleared up|completed)\b"
    r"|\b(?:for good|is over)(?! \S)"
)
_CHANGED = re.compile(
    r"(?i)\b(?:now|nowadays|these days|instead|new|again|no more|back (?:on|to|at|in)|(?:up|down|over) to|"
    r"(?:went|gone|is|are|['’]s) (?:up|down|off|over|done)|done with|as of|from (?:this|next|today)|at last|"
    r"finally|(?:switch|mov|chang|replac|swapp|migrat|upgrad|promot|transferr|shift|relocat|rais|lower|"
    r"reduc|increas|start|join|pass|approv|launch|trad|renam|postpon|reschedul)(?:ed|ing)|"
    r"took over|taken (?:over|on|up|off)|became|bought|cut|rose|grown|made me|been made|reached)\b"
)
_ONE_SHORT_CLAUSE = 10  # Words.
_ONE_OF_SEVERAL = word_set("old spare second other")
_AS_GOOD_AS_THE_THING = word_set(
    "subscription membership account contract plan lessons class classes course club team job role habit "
    "diet lease policy service tablets pills business program programme degree"
)
_NOT_THINGS = (
    FUNCTION_WORDS
    | CALENDAR
    | word_set("today yesterday tonight again altogether anymore too off out away back down over either")
    | word_set("left sold gone anything")
)


def tells_of_an_end(text: str) -> bool:
    return _OVER.search(text) is not None


def sounds_like_a_change(text: str) -> bool:
    return tells_of_an_end(text) or _CHANGED.search(text) is not None


def ends_something_else(old: Wording, new: Wording) -> bool:
    """ "I sold the boat trailer" leaves the boat, and "I sold my old guitar" the playing."""
    words = new.words
    if len(words) > _ONE_SHORT_CLAUSE:
        return False  # What else it says is for the judge to read.
    things = {word.lower for word in old.words if _is_thing(word)}
    named = [index for index, word in enumerate(words) if word.lower in things and index]
    is_part = words[-1].lower not in _AS_GOOD_AS_THE_THING and not words_shared(old, wording(words[-1].text))
    return bool(named) and all(
        (words[index - 1].lower in _ONE_OF_SEVERAL and words[index - 1].lower not in old.lowers)
        or (_is_last_but_one(words, index) and is_part)
        for index in named
    )


def _is_last_but_one(words: Sequence[Word], index: int) -> bool:
    last = words[-1]
    is_noun = _is_thing(last) and last.text.islower() and not last.lower.endswith(("ly", "ed"))
    return index == len(words) - 2 and is_noun and last.start == words[index].end + 1


def _is_thing(word: Word) -> bool:
    return len(word.lower) > 2 and word.lower.isalpha() and word.lower not in _NOT_THINGS
