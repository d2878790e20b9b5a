"""Splits the user's sentences into clauses that each state one thing, and leaves out those that ask."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hitherto.write.own_words import QUOTED
from hitherto.write.subjects import RELATIONS
from hitherto.write.tense import IRREGULAR_PAST, PAST_VERB

_ASIDE = (
    r"by the way|btw|fyi|for (?:context|reference|the record|what it's worth)|incidentally|"
    r"(?:just )?so you know|(?:on a |as a )?(?:side|different|related|separate) note|(?:quick |an |life )?update(?=[:,])|"
    r"(?:please )?(?:remember|note|keep in mind|bear in mind|don't forget)(?: that| when|:|(?=,? (?:i|my|we|our)\b))|"
    r"i (?:just )?(?:forgot|wanted|want|meant) to (?:mention|say|add|share|tell you|let you know)(?: that)?|"
    r"i should (?:mention|add|say)(?: that)?|did i (?:mention|tell you)(?: that)?|(?:good|big|bad) news(?=[:,!])"
)
_FILLER = (
    r"oh|ah|ok|okay|well|so|and|but|also|plus|anyway|anyways|actually|honestly|basically|yes|yeah|yep|hi|hey|"
    r"hello|ugh|wow|hmm+|um+|lol|haha|however|besides|though|although|because|unfortunately|luckily|sadly|tbh|"
    r"(?:thanks|thank you|sorry|great|cool|nice|perfect|sure|right|look|no)(?=[,!:])|guess what|"
    r"speaking of [^,]{1,50}(?=,)|as (?:you know|i (?:said|mentioned)(?: before| earlier)?)|"
    r"i (?:just )?(?:reali[sz]ed|remembered|remember|noticed|found out)(?: that|(?= (?:i|my|we)\b))"
)
_LEAD_IN = re.compile(rf"(?i)(?:(?:{_ASIDE}|{_FILLER})(?:(?<=:)|(?![\w'-]))[\s,:!.–—-]*)+")
_IS_ASIDE = re.compile(rf"(?i)\b(?:{_ASIDE})")
_TAIL = re.compile(
    r"(?i)(?:,? (?:by the way|btw|fyi|lol|haha|tbh)|, (?:thanks|though|right|you know|actually|please|remember|"
    r"if that (?:helps|matters)))[.!?]*$"
)
_AUXILIARY = r"is|are|was|were|am|do|does|did|can|could|would|should|will|shall|may|might|has|have"
_ASKS = (
    rf"(?:what|which|who|where|why|how)(?:'?s)?\b|when(?:'s| (?:{_AUXILIARY}))\b|any\b(?! ?time)|got any\b|"
    rf"(?:{_AUXILIARY})(?:n'?t)? (?:i|you|u|we|he|she|it|they|there|my|this|that|these|those|anyone)\b|"
    r"(?:is|are|does|can|should) (?:the|a|an)\b|thoughts\b|"
    r"i(?:'m| am| was|'ve been)? (?:\w+ly |also |just )?(?:wonder\w*|curious|(?:hoping|wanted) (?:you|to ask))\b|"
    r"i(?:'d| would)? (?:really |also |just )?(?:like|love|want|need|appreciate|could use) "
    r"(?:you\b|to (?:know|hear|ask|find out)|(?:some |your |a few |any |more )?"
    r"(?:help|advice|tips|ideas|suggestions|recommendations|information))|"
    r"i(?:'m| am) (?:also |just )?looking for (?:some |a few |more )?(?:\w+ )?"
    r"(?:help|advice|tips|ideas|suggestions|recommendations|information|recipes|inspiration|ways)"
)
_ORDERS = (
    r"(?:please|pls|let me|let's|lets|write|give|tell|show|make|list|explain|describe|find|create|generate|help|"
    r"suggest|recommend|add|remove|fix|translate|summari[sz]e|rewrite|convert|calculate|compare|draft|remind|"
    r"check|send|try|go|provide|come up|look up|compose|implement|refactor|delete|cancel|continue|identify)\b(?! (?:is|are|of)\b)"
)
_REQUEST = re.compile(rf"(?i){_ASKS}|{_ORDERS}")
_STANDING = re.compile(
    r"(?i)\b(?:always|never|from now on|going forward|in (?:the )?future|by default|whenever|every time|each time|"
    r"any ?time|unless i|in (?:all|every)|stop \w+ing)\b"
)
_PERSON = rf"i\b|i'?m\b|i've\b|we\b|(?:my|our)(?: [\w'-]+){{1,4}}? (?:{_AUXILIARY}|just|now|lives|works|loves|{PAST_VERB})\b"
_BREAK = re.compile(
    rf"(?i)(?P<joint>(?:[,;:]| [-–]| ?—|\.\.\.) ?(?:(?:and|but|so) )?| (?:and|but|so) )(?:{_LEAD_IN.pattern[4:]})?"
    rf"(?=(?P<request>{_ASKS}|{_ORDERS})|(?:now |then )?(?:{_PERSON}))"
    r"| (?=(?:can|could|would) (?:you|u)\b|any (?:tips|ideas|advice)|(?:what|how|which|where) (?:should|do|can) i\b|whats )"
)
_SUBORDINATE = re.compile(
    r"(?i)(?:if|when|whenever|while|after|before|once|unless|until|since|ever since|as)\b"
)
_HAS_VERB = re.compile(
    rf"(?i)\bi\b|\bwe\b|^im\b|'(?:m|re|ve|ll)\b|\b(?:it|that|he|she)'s|\b(?:{_AUXILIARY}|{PAST_VERB}|"
    r"lives|works|loves|likes|hates|plays|uses|runs|takes|starts|turns|keeps|needs|wants)\b"
)
_SECOND_VERB = re.compile(
    r"(?i),? and (?=(?:now |also |currently )?(?:live|work|have|am|own|drive|use|take|speak|study|teach|"
    r"prefer|hate|moved|joined|switched) (?!(?:it|them|is|are|was|has)\b)\w)|, (?=(?:live|work|have|own|speak) \w)"
)
_ONE_PREDICATE = re.compile(
    r"(?i)\b(?:to (?!(?-i:[A-Z]))|will|can|could|should|not|never|who|that)|n't|'ll|'d"
)
_UNREAL = re.compile(
    r"(?i)(?:what if|even if|if only|i wish|maybe|perhaps|(?:just )?kidding)\b|"
    rf"if (?:i|we|my \w+)(?:'d| (?:ever|{IRREGULAR_PAST}|\w+ed))\b|if\b.*(?:\bwould\b|'d\b)"
)
_LEANS = re.compile(
    r"(?i)\b(?:it|its|he|she|him|his|her|they|them|their|there(?! (?:is|are|was))|those|these(?! days)|"
    r"(?:one|ones|that|this|so|too)$)\b"
)
_RELATION = "|".join(RELATIONS)
_THING = (
    r"(?:(?!(?:and|or|but|for|to|in|on|at|with|that|who|which|is|be|i|so|from|as|if|when)\b)[\w'-]+ ?){1,4}"
)
_REASON = re.compile(
    r"(?i)(?:^|,? )(?:since|because|given(?: that)?|considering(?: that)?|(?:bearing|keeping) in mind(?: that)?|"
    rf"now that|seeing as|(?:^|(?<=, ))as) (?={_PERSON})"
)
# What a question lets slip about the one who asks, and the statement that it amounts to.
_IN_PASSING = (
    (r"^(?:as|being) (an? [^,]{3,80})(?=,|$)", r"I am \1"),
    (r"^as someone (who|with) ([^,]{3,80})(?=,|$)", r"I am someone \1 \2"),
    (rf"\bmy ({_THING}),? (?:who|which)(?='s| (?:is|has|was|\w+s|\w+ed)\b)([^,?]{{4,120}})", r"My \1\2"),
    (rf"\bmy ({_THING}),? (?:which|that) (i(?:'ve)? [^,?]{{4,120}})", r"My \1, which \2"),
    (rf"\bmy ([\w]+[- ](?:year|month)[- ]old(?: (?:{_RELATION}))?(?: (?-i:[A-Z])\w+)?)\b", r"I have a \1"),
    (rf"\bmy ({_RELATION}),? ((?-i:[A-Z][a-z]+))\b", r"My \1 is called \2"),
    (rf"\bmy (new (?=[^,?]{{0,20}}(?-i:[A-Z\d])){_THING})", r"I have a \1"),
    (rf"\bmy ({_THING}) of ([$£€]?\d[\d:.,]*\w*(?: [a-z]+s\b)?)", r"My \1 is \2"),
    (
        r"\b(?:my|our) (?:upcoming )?((?:\w+ )?(?:trip|wedding|interview|exam|surgery|marathon|move|presentation)"
        r"(?: (?:to|at|in|with)(?: (?-i:[A-Z])\w+)+)? (?:tomorrow|(?:next|this) \w+|(?:on|in) (?-i:[A-Z\d])\w*(?: (?-i:[A-Z\d])\w*)?))",
        r"I have a \1",
    ),
)
_LONGEST_SENTENCE = 1_000


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    quote: str  # Only its own words, so that erasing or hiding one fact leaves nothing of it in another's.
    flagged: bool = False  # The user marked it as news: "by the way", "remember that".
    stated: bool = True  # False for a question or a request, which only gives later pronouns their meaning.


def leans_back(text: str) -> bool:
    """Whether a pronoun in it points outside it."""
    pronoun = _LEANS.search(text.rstrip(".!"))
    if not pronoun or re.search(
        r"(?i)\b(?:find|make|take|love|hate|like|prefer) it (?:\w+ )?(?:to|when)\b", text
    ):
        return False
    return not re.search(r"(?i:\b(?:my|our|an?|the) )\w+|(?<=\w )[A-Z][a-z]", text[: pronoun.start()])


def clauses_of(sentence: str) -> Iterator[Clause]:
    if len(sentence) > _LONGEST_SENTENCE or _UNREAL.match(_bare(sentence)):
        return
    flagged = bool(_IS_ASIDE.search(sentence))
    for piece in _pieces(_TAIL.sub("", sentence)):
        text = _bare(piece)
        asks = piece.endswith("?") and not re.match(r"(?i)did i |(?:do you )?remember", piece)
        if text.lower().startswith("if ") and not _STANDING.search(text):
            return
        if _UNREAL.match(text) or QUOTED in text or not text:
            continue
        order = _REQUEST.match(text)
        if asks or order or re.match(r"(?i)as (?:an?|someone) [^,]*$", text):
            if _STANDING.search(text) and re.match(
                rf"(?i){_ORDERS}|(?:can|could|would) you|i(?:'d)? \w+ you", text
            ):
                yield Clause(re.sub(r"(?i)^(?:can|could|would) you ", "", text), text, flagged)
            else:
                yield Clause(text, text, stated=False)
                yield from _in_passing(text)
        else:
            reason = _REASON.match(text)
            text = text[reason.end() :] if reason and "," not in text else text
            yield from (Clause(part, quote, flagged) for part, quote in _predicates(text))


def _bare(piece: str) -> str:
    piece = piece.strip(" (*")
    lead_in = _LEAD_IN.match(piece)
    text = _TAIL.sub("", piece[lead_in.end() :] if lead_in else piece).rstrip(" ,;:.!?…*–—-")
    return text.removesuffix(")") if "(" not in text else text


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for joint in _BREAK.finditer(sentence):
        left, right = _bare(sentence[start : joint.start()]), sentence[joint.end() :]
        request = joint["request"] or not joint["joint"]
        if left and (_starts_request(left, joint[0], right) if request else _starts_statement(left, right)):
            yield sentence[start : joint.start()]
            start = joint.end()
    yield sentence[start:]


def _starts_request(left: str, joint: str, right: str) -> bool:
    """Not in "..., which is near Porto", "I write and translate" or "From now on, give me ..."."""
    if re.match(r"(?i)(?:which|who|where)\b", right):
        relative = re.match(r"(?i)\w+(?:'s| is| was| has| i\b| \w+s\b)", right)
        asked_elsewhere = _REQUEST.match(left) or re.search(r", (?:what|how|can|any|is|do)", right)
        return right.endswith("?") and not (relative and asked_elsewhere)
    if re.match(rf"(?i){_ORDERS}", right):
        second_verb = joint.endswith("and ") and not re.match(r"(?i)please|\w+ me\b", right)
        return not second_verb and not (_STANDING.search(left) and not left.startswith("I "))
    return True


def _starts_statement(left: str, right: str) -> bool:
    """Not in "My wife and I ...", "When I travel, I ..." or "..., and I love it"."""
    if _REQUEST.match(left):
        return True
    unfinished = (_SUBORDINATE.match(left) and "," not in left) or re.search(
        r"(?i)\b(?:that|where|when|because) (?:my )?\w+$|\bif\b", left
    )
    leans = leans_back(_bare(_BREAK.split(right, maxsplit=1)[0]))
    return bool(_HAS_VERB.search(left)) and not unfinished and not leans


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
    if not re.search(r"(?i)\b(?:my|our|as|being)\b", question):
        return
    for pattern, statement in _IN_PASSING:
        if match := re.search(pattern, question, re.IGNORECASE):
            text = " ".join(match.expand(statement).split()).replace(" ,", ",").replace(" 's", "'s")
            yield Clause(re.sub(r"^I have a (?=[aeio]|8|1[18]\b)", "I have an ", text), match[0].strip())
            return
