"""Tells from its verbs whether a piece of English is about the past, the present or the future."""

import re
from typing import Literal

Tense = Literal["past", "present", "future"]

IRREGULAR_PAST = (
    "was|were|had|did|went|got|left|quit|began|became|bought|sold|took|gave|made|met|ran|saw|won|lost|found|"
    "came|flew|drove|rode|broke|fell|wrote|spent|paid|taught|told|said|ate|drank|swam|sang|built|sent|felt|"
    "caught|brought|kept|held|led|hit|hurt|put|cut|set|split|threw|tore|woke|wore|grew|chose|spoke|slept|"
    "heard|drew|sat|stood|shot|beat|dug|forgot|shut|hung|fought|lent|stole|withdrew|underwent|rebuilt|rewrote"
)
PAST_VERB = rf"{IRREGULAR_PAST}|(?!(?:hundred|need|speed|feed|seed|weed|breed|shed|indeed)\b)[a-z]{{2,}}ed"
_VERB = re.compile(
    r"(?P<future>\b(?:will|won't|shall|gonna|going to|about to|due|upcoming|booked|scheduled|planned|"
    r"(?:decided|agreed|promised|invited|supposed|asked) to|(?:signed up|registered|tickets?) for|"
    r"(?:plan|hope|want|aim|intend|need)s? to|planning|hoping|aiming|goal|deadline)\b|'ll\b|'ve got\b)"
    r"|(?P<perfect>(?:\b(?:have|has)|'ve|'s) (?:\w+ly |just |now |not |never )?"
    r"(?:been|had|done|gone|taken|known|kept|run|driven|[a-z]{2,}ed)\b)"
    r"|(?P<present>(?:\b(?:am|is|are|be|getting|being)|'m|'re|(?<=\bit)'s|(?<=he)'s)\b(?: [a-z]{2,}ed\b)?"
    r"|\b(?:have|has|do|does|now|still|currently|starts|begins|ends|opens|expires|leaves)\b"
    rf"|(?:(?<=\bi )|(?<=\bwe ))(?!(?:{PAST_VERB}|just|also|finally|recently|first|\w+ly)\b)[a-z]+\b)"
    rf"|(?P<past>(?<!\ba )(?<!\ban )(?<!\bthe )(?<!\bmy )(?<!\bto )\b(?:{PAST_VERB})(?:n't)?\b)"
)


def _tenses(text: str) -> list[str]:
    return [verb.lastgroup or "" for verb in _VERB.finditer(text.lower().replace("’", "'"))]


def tense_at(before: str, after: str) -> Tense:
    """The tense of the verb that governs a date: the last one before it, or else the first one after it."""
    match _tenses(before)[-1:] or _tenses(after)[:1]:
        case ["past" | "perfect"]:
            return "past"
        case ["future"]:
            return "future"
    return "present"


def is_aside(before: str) -> bool:
    """Whether a past verb only describes something in a present statement: "I live in a house built ..."."""
    tenses = _tenses(before)
    joined = re.search(r"\b(?:and|but|since|after|because|think)\b|, (?:i|we)\b", before)
    return tenses[:1] == ["present"] and tenses[-1] == "past" and not joined


def reaches_present(text: str) -> bool:
    return any(tense != "past" for tense in _tenses(text))


def is_past(text: str) -> bool:
    return set(_tenses(text)) == {"past"}
