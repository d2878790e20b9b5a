"""Splits the user's sentences into clauses that each state one thing, and marks those that only ask."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hitherto.write.cues import (
    ASIDE,
    ASKS,
    HAS_VERB,
    LEAD_IN,
    ORDERS,
    OWN_SUBJECT,
    REQUEST,
    STANDING,
    TAIL,
    UNREAL,
)
from hitherto.write.own_words import QUOTED
from hitherto.write.pronouns import NOUNS, RELATION, leans_back

_LONGEST_SENTENCE = 1_000
_ASIDE = re.compile(rf"(?i){ASIDE}")
_LEAD_IN = re.compile(rf"(?i){LEAD_IN}")
_BREAK = re.compile(
    r"(?i)(?P<joint>(?:[,;:]| [-–]| ?—|\.\.\.) ?(?:(?:and|but|so) )?| (?:and|but|so) )"
    rf"(?=(?:{LEAD_IN})?(?:(?P<request>{ASKS}|{ORDERS})|(?:now |then )?(?:{OWN_SUBJECT}))|{ASIDE} \w+ \w)"
    # People who type no commas.
    r"| (?=(?:can|could|would) (?:you|u)\b|any (?:tips|ideas|advice)|whats |"
    r"(?:what|how|which|where) (?:should|do|can) i\b)"
)
_SUBORDINATE = re.compile(
    r"(?i)(?:if|when|whenever|while|after|before|once|unless|until|(?:ever )?since|as)\b"
)
_SECOND_VERB = re.compile(
    r"(?i),? and (?=(?:now |also |currently )?(?:live|work|have|am|own|drive|use|take|speak|study|teach|"
    r"prefer|hate|moved|joined|switched) (?!(?:it|them|is|are|was|has)\b)\w)"
    r"|, (?=(?:live|work|have|own|speak) \w)"
)
_ONE_PREDICATE = re.compile(
    r"(?i)\b(?:to (?!(?-i:[A-Z]))|will|can|could|should|not|never|who|that)|n't|'ll|'d"
)
_REASON = re.compile(
    r"(?i)(?:^|,? )(?:since|because|given(?: that)?|considering(?: that)?|now that|seeing as|"
    rf"(?:bearing|keeping) in mind(?: that)?|(?:^|(?<=, ))as) (?={OWN_SUBJECT})"
)
_NAME = r"(?-i:[A-Z\d])\w*"
# What a question lets slip about the one who asks, and the statement that it amounts to.
_IN_PASSING = (
    (r"^(?:as|being) (an? (?!rule|result|start|test|first step)[^,]{3,80})(?=,|$)", r"I am \1"),
    (r"(?:^as someone|\bsomeone like me) ([^,]{3,80})(?=,|$)", r"I am someone \1"),
    (rf"\bmy ({NOUNS}),? (?:who|which)(?='s| (?:is|has|was|\w+s|\w+ed)\b)([^,?]{{4,120}})", r"My \1\2"),
    (rf"\bmy ({NOUNS}),? (?:which|that) (i(?:'ve)? [^,?]{{4,120}})", r"I have my \1, which \2"),
    (rf"\bmy (\w+[- ](?:year|month)[- ]old(?: (?:{RELATION}))?(?: {_NAME})?)\b", r"I have a \1"),
    (rf"\bmy ({RELATION}),? ((?-i:[A-Z][a-z]+))\b", r"My \1 is called \2"),
    (rf"\bmy (new (?=[^,?]{{0,20}}{_NAME}){NOUNS})", r"I have a \1"),
    (rf"\bmy ({NOUNS}) of ([$£€]?\d[\d:.,]*\w*(?: [a-z]+s\b)?)", r"My \1 is \2"),
    (
        r"\b(?:my|our) (?:upcoming )?((?:\w+ )?(?:trip|wedding|interview|exam|surgery|marathon|presentation)"
        rf"(?: (?:to|at|in|with)(?: {_NAME})+)? (?:tomorrow|(?:next|this) \w+|(?:on|in)(?: {_NAME})+))",
        r"I have a \1",
    ),
)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    quote: str  # Only its own words, so that erasing or hiding one fact leaves nothing of it in another's.
    flagged: bool = False  # The user marked it as news: "by the way", "remember that".
    stated: bool = True  # False for a question or a request, which only gives later pronouns their meaning.


def clauses_of(sentence: str) -> Iterator[Clause]:
    if len(sentence) > _LONGEST_SENTENCE or UNREAL.match(_bare(sentence)):
        return
    flagged = bool(_ASIDE.search(sentence))
    for piece in _pieces(TAIL.sub("", sentence)):
        text = _bare(piece)
        if text.lower().startswith("if ") and not STANDING.search(text):
            return
        if not text or QUOTED in text or UNREAL.match(text):
            continue
        if name := re.fullmatch(r"(?i:(?:please |you can |just )?call me) ([A-Z][\w .-]{1,30})", text):
            yield Clause(f"I like to be called {name[1]}", text, flagged=True)
        elif not _asks(piece, text):
            reason = _REASON.match(text)
            text = text[reason.end() :] if reason and "," not in text else text
            yield from (Clause(part, quote, flagged) for part, quote in _predicates(text))
        elif STANDING.search(text) and re.match(rf"(?i){ORDERS}|(?:can|could|would|i(?:'d)? \w+) you", text):
            yield Clause(re.sub(r"(?i)^(?:can|could|would) you ", "", text), text, flagged)
        else:
            yield Clause(text, text, stated=False)
            yield from _in_passing(text)


def _asks(piece: str, text: str) -> bool:
    # "Did I mention that I moved?" tells, for all its question mark.
    tells = re.search(r"(?i)\bdid i (?:mention|tell)|\bre(?:member|call) (?:that|when|how)", piece)
    role = re.match(r"(?i)as (?:an?|someone) [^,]*$", text)
    return bool((piece.endswith("?") and not tells) or role or REQUEST.match(text))


def _without_lead_in(text: str) -> str:
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] if lead_in else text


def _bare(piece: str) -> str:
    text = TAIL.sub("", _without_lead_in(piece.strip(" (*"))).rstrip(" ,;:.!?…*–—-")
    return text.removesuffix(")") if "(" not in text else text


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for joint in _BREAK.finditer(sentence):
        left, right = _bare(sentence[start : joint.start()]), _without_lead_in(sentence[joint.end() :])
        request = joint["request"] or not joint["joint"]
        if left and (_starts_request(left, joint[0], right) if request else _starts_statement(left, right)):
            yield sentence[start : joint.start()]
            start = joint.end()
    # "I'm on warfarin, cranberry juice OK?" asks only in its last part.
    told, comma, asked = sentence[start:].rpartition(", ")
    if comma and asked.endswith("?") and re.match(rf"(?i){OWN_SUBJECT}", _bare(told)):
        yield from (told, asked)
    else:
        yield sentence[start:]


def _starts_request(left: str, joint: str, right: str) -> bool:
    """Not in "..., which is near Porto", "I write and translate" or "From now on, give me ..."."""
    if re.match(r"(?i)(?:which|who|where)\b", right):
        relative = re.match(r"(?i)\w+(?:'s| is| was| has| i\b| \w+s\b)", right)
        asked_elsewhere = REQUEST.match(left) or re.search(r", (?:what|how|can|any|is|do)", right)
        return right.endswith("?") and not (relative and asked_elsewhere)
    if re.match(rf"(?i){ORDERS}", right):
        second_verb = joint.endswith("and ") and not re.match(r"(?i)please|\w+ me\b", right)
        return not second_verb and not (STANDING.search(left) and not left.startswith("I "))
    return True


def _starts_statement(left: str, right: str) -> bool:
    """Not in "My wife and I ...", "When I travel, I ..." or "..., and I love it"."""
    if REQUEST.match(left):
        return True
    unfinished = (_SUBORDINATE.match(left) and "," not in left) or re.search(
        r"(?i)\b(?:that|where|when|because) (?:my )?\w+$|\bif\b", left
    )
    leans = leans_back(_bare(_BREAK.split(right, maxsplit=1)[0]))
    return bool(HAS_VERB.search(left)) and not unfinished and not leans


def _predicates(text: str) -> Iterator[tuple[str, str]]:
    """ "I live in Leeds and work at Acme" is two facts, and either can change alone."""
    first, *others = _SECOND_VERB.split(text)
    separate = re.match(r"(?i)i(?:'?m)? \S+ \S", first) and not _ONE_PREDICATE.search(first)
    if not others or not separate or any(leans_back(f"I {other}") for other in others):
        yield text, text
        return
    yield first, first
    yield from ((f"I {other}", other) for other in others)


def _in_passing(question: str) -> Iterator[Clause]:
    if re.search(r"(?i)\bif (?:i|we|my)\b", question):
        return
    if reason := _REASON.search(question):
        yield from clauses_of(question[reason.end() :])
        question = question[: reason.start()]
    if not re.search(r"(?i)\b(?:my|me|our|as|being)\b", question):
        return
    for pattern, statement in _IN_PASSING:
        if match := re.search(pattern, question, re.IGNORECASE):
            text = " ".join(match.expand(statement).split()).replace(" ,", ",").replace(" 's", "'s")
            yield Clause(re.sub(r"^I have a (?=[aeio]|8|1[18]\b)", "I have an ", text), match[0].strip())
            return
