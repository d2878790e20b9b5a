"""What a statement says that somebody or something is to the owner: "My dog is called Biscuit"."""

import re
from functools import cache
from typing import NamedTuple

from hitherto.write.lexicon import known_names
from hitherto.write.subjects import RELATIONS
from hitherto.write.words import CALENDAR, FUNCTION_WORDS, TITLES, is_ordinary, word_set

PETS = word_set("dog cat rabbit hamster horse pony parrot budgie tortoise ferret goldfish snake gecko pet")
# One may have many, so "my friend" is not the one friend who has been named.
MANY = word_set("friend colleague cousin neighbour client aunt uncle kid kids parents project pet")
_OTHER_WORDS = {"bunny": "rabbit", "company": "employer", "daughters": "daughter", "sons": "son"}
_PROFESSIONS = word_set(
    "vet lawyer solicitor physio teacher tutor trainer nanny cleaner barber client employer"
)
_NARROWER = {
    "pet": PETS,
    "kid": word_set("son daughter baby"),
    "kids": word_set("son daughter kid"),
    "parents": word_set("mother father"),
    "partner": word_set("wife husband spouse girlfriend boyfriend fiancé fiancée"),
    "spouse": word_set("wife husband"),
    "wife": word_set("spouse"),
    "husband": word_set("spouse"),
}
_KIN = word_set(
    "mother father sister brother son daughter grandmother grandfather grandson granddaughter aunt uncle "
    "cousin niece nephew"
)
_VERBS = {
    "employer": ["work at", "work for"],
    "manager": ["report to", "answer to"],
    "spouse": ["married to"],
}
_FORMER = word_set("ex former previous")
_NOT_IN_A_PHRASE = FUNCTION_WORDS | word_set("a an as about than called named")
_NOT_NAMES = CALENDAR - word_set("april may june august jun jan") | word_set(
    "i user ok british irish scottish welsh american canadian australian indian nigerian brazilian mexican "
    "catholic protestant christian jewish muslim hindu buddhist sikh autistic deaf"
)

_OWN = r"(?i:\b(?:my|our|user['’]s)|^(?:her|his|their))"
_PHRASE = r"(?P<phrase>(?:[a-z0-9][\w-]*(?:['’]s)? ){0,3}?(?:[a-z][\w-]*|GP))"
_PART = r"[A-ZÀ-ÞĀ-ſ](?:\w|-(?=[A-Z])|(?<=O)['’]){0,40}"
_NAME = rf"(?:(?:Dra?|Mr|Mrs|Ms)\.? )?{_PART}(?: {_PART}){{0,2}}"
_NAMES = rf"(?P<names>{_NAME}(?:(?:(?:, {_NAME}){{0,4}},? and {_NAME}))?)"
_CALLED = r"(?:['’]s name is|,? (?:(?:who|which) )?(?:is |are |was )?(?:called|named))"
_HAS = (
    r"(?i:\b(?:i|we|user)(?:['’]ve)? (?:\w+ )?|^)"
    r"(?i:have|has|got|adopted|owns?|took in|rescued) (?:an?|one|two|three)"
)
_CALLED_BY_NAME = re.compile(
    rf"(?:{_OWN}|{_HAS}) {_PHRASE}(?P<called>{_CALLED}) (?:{_NAMES}|(?P<lower>[a-z]+)(?=[.,!]|$))"
)
_ROLE_FIRST = re.compile(
    rf"(?:{_OWN}|{_HAS}) {_PHRASE}(?:[,:]| (?:is|are)(?: now)?| \()? ?(?<=[ (]){_NAMES}(?!\w)"
)
_NAME_FIRST = re.compile(
    rf"(?<!\w)(?P<names>{_NAME})(?: is(?: now)?|,| \() ?{_OWN} "
    r"(?P<phrase>[a-z][\w-]*(?:['’]s)?(?: [a-z][\w-]*){0,2})"
)
_BY_VERB = re.compile(
    r"(?:^|\b(?:I|[Uu]ser))(?:['’]m| am| is)? ?(?:now )?(?i:(?P<employer>work(?:s|ing)? (?:at|for))|"
    rf"(?P<manager>(?:report|answer)s? to)|(?P<spouse>married to)) (?P<name>{_NAME})(?!\w|['’]s)"
)
# Quick signs in the casefolded text, without which the slow patterns cannot match.
_MAY_OWN = re.compile("my |our |user['’]s |her |his |their ")
_MAY_HAVE = re.compile("(?:have|has|got|adopted|owns?|took in|rescued) (?:an?|one|two|three) ")
_MAY_HOLD_VERB = re.compile("work(?:s|ing)? (?:at|for) |reports? to |answers? to |married to ")
_OWNED = re.compile(rf"{_OWN}(?= (?P<phrase>(?:[\w-]+(?:['’]s)? ?){{1,4}}))")
_LIST_BREAK = re.compile(",? and |, ")


class Naming(NamedTuple):
    role: str  # "dog", "sister's dog", "former manager".
    name: str
    # "My sister Funke is a teller" ends when she changes jobs, and she is still the sister.
    lasts: bool = False


def namings(text: str) -> list[Naming]:
    folded, found = text.casefold(), []
    if _MAY_HOLD_VERB.search(folded):
        matches = _BY_VERB.finditer(text)
        found += [Naming(role, match["name"]) for match in matches for role in _VERBS if match[role]]
    if _MAY_OWN.search(folded) or _MAY_HAVE.search(folded):
        is_called = "called" in text or "name" in text
        for pattern in (_CALLED_BY_NAME, _ROLE_FIRST, _NAME_FIRST)[not is_called :]:
            for match in pattern.finditer(text):
                found += _read(match, name_first=pattern is _NAME_FIRST)
    return [naming for naming in dict.fromkeys(found) if naming.name.lower() not in _NOT_NAMES]


def roles_in(text: str, *, any_noun: bool = False) -> list[str]:
    """Those that it speaks of as the owner's. With `any_noun`, also words that may be one: "my boat"."""
    if not _MAY_OWN.search(text.casefold()):
        return []
    found = []
    for match in _OWNED.finditer(text):
        words = _up_to_function_word(match["phrase"].lower().replace("’", "'").split())
        heads = [end for end, word in enumerate(words, 1) if word.removesuffix("'s") in _roles()]
        # "My sister's dog" speaks of the sister too.
        for end in heads[: 2 if heads and words[heads[0] - 1].endswith("'s") else 1]:
            found.append(_role([*words[: end - 1], words[end - 1].removesuffix("'s")]))
        if any_noun and not heads:
            found += [word.removesuffix("'s") for word in words[:2]]
    return list(dict.fromkeys(found))


def role_of(word: str) -> str | None:
    return _roles().get(word)


def with_narrower(role: str) -> set[str]:
    """A question about "my kids" is one about a son or a daughter."""
    return {role, *_NARROWER.get(role, ())}


def words_for(role: str) -> list[str]:
    """What a memory that speaks of this role must hold one of."""
    head = role.rpartition(" ")[2]
    return [*_spellings().get(head, [head]), *_VERBS.get(head, ())]


def is_person(role: str) -> bool:
    head = role.rpartition(" ")[2].removesuffix("-in-law")
    return head in _spellings() and head not in PETS and head not in ("employer", "client")


def names_in(text: str, name: str) -> bool:
    """ "biscuit cannot eat chicken" names Biscuit; "I had a biscuit" does not."""
    return any(
        found[0] == name or not found[0].islower() or not found.start() or not is_ordinary(found[0])
        for found in re.finditer(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text)
    )


def first_name(name: str) -> str:
    """What else somebody is called: "Declan" for Declan Fahy, "Shah" for Dr Shah."""
    first, *rest = name.split()
    return rest[-1] if rest and first.lower().rstrip(".") in TITLES else first


def stands_alone(text: str, first_name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(first_name)}(?!\w| [A-Z]\w)", text) is not None


def _read(match: re.Match[str], *, name_first: bool) -> list[Naming]:
    parts = match.groupdict()
    words = match["phrase"].lower().replace("’", "'").split()
    if name_first:
        words = _up_to_function_word(words)
        while words and words[-1] not in _roles():
            words.pop()
    if not words or words != _up_to_function_word(words):
        return []
    if not name_first and " is " in match[0] and match.string.startswith(("'s", "’s"), match.end()):
        return []  # "My dog is Anna's favourite".
    names = _LIST_BREAK.split(parts["names"] or str(parts.get("lower")).title())
    if not words[-1].endswith("s") and words[-1] != "children":  # "My sister Anna and Tom" is one sister.
        names = names[:1]
    if parts.get("called"):
        if parts["lower"] and not re.search("name|(?:is|are) called", parts["called"]):
            return []  # "My sister called yesterday".
    elif words[-1] not in _roles() or (name_first and match["names"].lower() in FUNCTION_WORDS):
        return []
    elif _roles()[words[-1]] not in ("employer", "client"):
        names = [name for name in names if name not in _known_things()]
    if (
        name_first
        and "," in match[0]
        and not match.start()
        and is_ordinary(names[0].lower() if names else "")
    ):
        return []  # "Actually, my sister ...".
    role = _role(words)
    is_all_it_says = len(match[0]) + 3 >= len(match.string) or " is " in match[0] or bool(parts.get("called"))
    return [Naming(role, name, role in _KIN | PETS and not is_all_it_says) for name in names]


def _role(words: list[str]) -> str:
    *before, head = words
    role = _roles().get(head, head)
    if before and before[-1] == "best":
        role = f"best {role}"
    if not _FORMER.isdisjoint(before) or (before[-1:] == ["old"] and len(before) == 1 and role not in PETS):
        role = f"former {role}"
    holders = [word.removesuffix("'s") for word in before if word.endswith("'s")]
    return "".join(f"{_roles().get(holder, holder)}'s " for holder in holders) + role


def _up_to_function_word(words: list[str]) -> list[str]:
    return words[: next((index for index, word in enumerate(words) if word in _NOT_IN_A_PHRASE), None)]


@cache
def _roles() -> dict[str, str]:
    """Each word for a role, with the role."""
    breeds = (name.spelling.lower().split()[-1] for name in known_names() if name.kind == "dog breed")
    roles = dict.fromkeys(breeds, "dog") | {word: word for word in PETS | _PROFESSIONS} | RELATIONS
    roles |= {
        f"{word}-in-law": f"{word}-in-law" for word in word_set("mother father sister brother son daughter")
    }
    return {f"{word}s": role for word, role in roles.items()} | roles | _OTHER_WORDS


@cache
def _spellings() -> dict[str, list[str]]:
    """Without plurals and breeds: the keyword index finds those by the plain word."""
    found: dict[str, list[str]] = {}
    for word, role in ({word: word for word in _roles().values()} | RELATIONS | _OTHER_WORDS).items():
        if word != f"{role}s":
            found.setdefault(role, []).append(word)
    return found


@cache
def _known_things() -> frozenset[str]:
    return frozenset(name.spelling for name in known_names() if not name.ambiguous)
