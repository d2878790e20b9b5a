"""What a line of a list needs from the headings above it, to mean the same when it stands alone."""

import re
from collections.abc import Sequence

from hitherto.formats.prose import about, lacks_subject
from hitherto.write.subjects import RELATIONS

LONGEST_NAME = 4  # In words.


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_OWNER = _any_of(r"me|my(?! \w)|you|your|users?|human|profile|memory|memories|facts|remember|saved|notes?")
_TOPIC = _any_of(
    r"personal|preferences?|work|context|background|general|health|hobbies|interests|tools|tech|food|history"
    r"|mind|observations|life|other|misc|identity|career|location|style|instructions|months|family|home|travel"
    r"|professional|diet|fitness|habits|routines?|skills|education|languages|music|sports?|finances?|money"
    r"|medical|medications?|lifestyle|communication|basics|bio|job|setup|workflow|pets|relationships|people"
    r"|(?:cod|programm|writ|read|cook|learn|train|shopp)ing|development|software|technology|schedule|details"
)
_DENIES = _any_of(
    r"never|not|no[ -](?:longer|go|nos?)|cannot|\w+n['’]ts?|donts?|avoid\w*|forbidden|banned|prohibited"
    r"|dislikes?|hates?|peeves|anti-?patterns?|mistakes|deprecated|outdated|obsolete|used to|former\w*"
    r"|stopped|quit|gave up"
)
_BOTH_WAYS = re.compile(r"\b(?:do|like)['’]?s?\s*(?:and|[&/:])", re.IGNORECASE)
_QUALIFIES = _any_of(
    r"allerg\w+|intoleran\w+|past|previous\w*|old|wants?|wish\w*|goals?|plans?|ideas|someday|maybe|bucket"
    r"|if|when|before|after|unless|only"
)
_RELATION = rf"(?:(?:little|big|older|younger|best) )?(?:{'|'.join(RELATIONS)})(?:-in-law)?"
# "Mom", "My brother Sean", "Sister: Anna" and "Anna (sister)", but not "Package manager" or "Dog food".
_SOMEONE = re.compile(
    rf"(?:about |for )?(?:(?:my |our )?{_RELATION}(?:\s*[,:(–—-].*)?|(?:my|our) {_RELATION} (?-i:[A-Z])\w*"
    rf"|[\w ]+[,(]\s*(?:my )?{_RELATION}\)?)",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(r"(?:never|no|avoid|do not|don['’]t)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"(?:I|my|we|our|(?:the )?user)\b", re.IGNORECASE)
_HAS_VERB = _any_of("is|are|was|were|has|have|must|should")
_TRAIT = re.compile(
    r"(?:allergic|born|afraid|fluent|from|aged?|birthday|phone|email|address|job|favou?rite)\b", re.IGNORECASE
)
_COMMAND = re.compile(r"(?:use|prefer|run|keep|write|be|always|like|love)\b|`", re.IGNORECASE)


def standing_alone(text: str, above: Sequence[str], *, nested: bool = False, dated: bool = False) -> str:
    """`above` is outermost first. If `nested`, it ends with a bullet. A `dated` line needs less of it."""
    if not above:
        return text
    person = next((each for each in reversed(above) if _is_someone(each)), "")
    nearest = above[-1]
    if denial := next((each for each in reversed(above) if _denies(each)), ""):
        # "Push to main" under "Never" must not become an instruction.
        labelled = text if _NEGATIVE.match(text) else f"{denial}: {text}"
        return about(person, labelled) if person and person != denial else labelled
    if _FIRST_PERSON.match(text) and not nested:
        return text
    if person:
        plain = nearest == person or lacks_subject(text) or _OWNER.search(nearest)
        return about(re.sub(r"(?i)^(?:about|for) ", "", person), text if plain else f"{nearest}: {text}")
    if dated or _OWNER.search(nearest) or _NEGATIVE.match(text):
        return text
    if lacks_subject(text):
        return about(name, text) if (name := _name_among(above)) else text
    if _QUALIFIES.search(nearest) and not _HAS_VERB.search(text):
        return f"{nearest}: {text}"
    if (nested or _TRAIT.match(text)) and (name := _name_among(above)):
        return about(name, text)
    bare = len(text.split()) <= 2 and not _COMMAND.match(text) and ":" not in text
    return about(nearest, text) if bare and len(nearest.split()) <= LONGEST_NAME else text


def _denies(heading: str) -> bool:
    return bool(_DENIES.search(heading)) and not (_BOTH_WAYS.search(heading) or _is_chatter(heading))


def _is_chatter(heading: str) -> bool:
    """Such as "I can't export them, but here are your memories"."""
    return bool(re.search(r"(?i)\bhere(?:['’]s| is| are)\b|\bmemories\b|\bforget\b", heading))


def _is_someone(heading: str) -> bool:
    return len(heading.split()) <= LONGEST_NAME and bool(_SOMEONE.fullmatch(heading))


def _name_among(above: Sequence[str]) -> str:
    """The nearest heading, or the one above a mere topic, unless that is the title of the whole text."""
    for place, heading in reversed(list(enumerate(above))):
        if len(heading.split()) > LONGEST_NAME or _OWNER.search(heading) or place == 0 < len(above) - 1:
            break
        if not (_TOPIC.search(heading) or _QUALIFIES.search(heading)):
            return heading
    return ""
