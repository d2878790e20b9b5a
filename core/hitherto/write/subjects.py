"""Whom or what a statement is about, from its first words."""

from hitherto.write.words import TITLES, Word, looks_like_name, word_set

OWNER_WORDS = word_set("i im ive my me mine myself we our us user")
NAME_PARTICLES = word_set("van von de der da di al bin")
_RELATION_GROUPS = (
    "mother/mum/mom/mam/mama/mamá/maman/amma/mummy/mommy father/dad/papa/papá/appa/daddy "
    "parents sister/sis brother/bro son daughter "
    "wife husband partner girlfriend/gf boyfriend/bf fiancé/fiance fiancée/fiancee spouse ex kid/child "
    "kids/children baby grandmother/grandma/gran/granny/nan/nana grandfather/grandpa/grandad/granddad "
    "grandson granddaughter aunt/auntie/aunty uncle cousin niece nephew stepson stepdaughter stepmother "
    "stepfather friend/buddy/mate/pal neighbour/neighbor flatmate/roommate/housemate "
    "colleague/coworker/teammate/workmate manager/boss/supervisor mentor mentee intern cofounder "
    "landlord/landlady tenant doctor/gp dentist therapist accountant coach dog/puppy/pup cat/kitten"
)
RELATIONS = {word: group.split("/")[0] for group in _RELATION_GROUPS.split() for word in group.split("/")}
_ROLES = word_set(
    "manager boss supervisor mentor landlord landlady doctor gp dentist therapist accountant coach"
)
_LEAD_INS = word_set(
    "also and but so oh ok okay well btw fyi actually no now update note the my our his her their user 's "
    "little big older younger eldest oldest youngest elder twin best other new close"
)
# A word before one of these is the subject of its sentence.
_VERBS = word_set(
    "'s is was has had does did will can can't cannot doesn't isn't hasn't won't no now just still also and "
    "got went left quit took bought sold gave lost won broke became began ran found made met said told came "
    "grew spent saw drove flew wrote built brought kept felt thought put set cut read paid taught sent "
    "might would often"
)
_NOT_VERBS = word_set("his this its as us plus across towards versus")
_SYSTEM_VERBS = word_set("uses runs listens stores keeps depends deploys relies logs writes reads")
_THINGS = word_set("service app api server project repo database cluster site pipeline host")
_NOT_THINGS = word_set("he she it they this that who everything everyone also still now only mostly usually")


def subject_of(words: list[Word], products: set[int]) -> str:
    """A name, a relation ("sister") or a system ("Billing"); empty for the owner.

    `products` are the indexes of the words that belong to a known product or place.
    """
    start = next((index for index, word in enumerate(words) if word.lower not in _LEAD_INS), len(words))
    rest = words[start : start + 6]
    if len(rest) < 2 or rest[0].lower in OWNER_WORDS:
        return ""
    if rest[0].lower in RELATIONS:
        if [word.lower for word in rest[1:3]] == ["in", "law"]:
            return f"{RELATIONS[rest[0].lower]}-in-law"
        if rest[1].lower == "and":
            return "parents" if RELATIONS[rest[0].lower] in ("mother", "father") else ""
        if rest[0].lower in _ROLES and not _leading_name(rest[1:]) and _concerns_owner(rest):
            return ""
        return _leading_name(rest[1:]) or RELATIONS[rest[0].lower]
    name = "" if start in products else _leading_name(rest)
    length = len(name.split())
    owned = start > 0 and words[start - 1].lower in ("my", "our", "'s")
    if name and length < len(rest) and not owned:
        set_off = rest[length].start > rest[length - 1].end + 1  # "Anna, who ...", "Anna: ..."
        if set_off or is_verb(rest[length]):
            return name
    return _system(words, start)


def _concerns_owner(words: list[Word]) -> bool:
    """As "My boss is Fiona" and "The landlord raised my rent" do, and "My boss is vegan" does not."""
    named = words[1].lower in ("is", "'s") and any(map(looks_like_name, words[2:4]))
    return named or any(word.lower in OWNER_WORDS for word in words[1:])


def is_verb(word: Word) -> bool:
    """Roughly, and only for the word after a subject."""
    is_inflected = word.text.islower() and word.lower.endswith(("s", "ed", "ly"))
    return word.lower in _VERBS or (is_inflected and word.lower not in _NOT_VERBS)


def _leading_name(words: list[Word]) -> str:
    name: list[str] = []
    for word in words:
        if not (looks_like_name(word) or word.lower in TITLES or (name and word.text in NAME_PARTICLES)):
            break
        name.append(word.text)
    return " ".join(name)


def _system(words: list[Word], start: int) -> str:
    """As in "Billing uses Redis", "The ledger service is ...", "Service s07 listens on ..."."""
    if any(word.lower in ("my", "his", "her", "their", "user") for word in words[:start]):
        return ""
    phrase: list[Word] = []
    for word in words[start : start + 4]:
        if phrase and (word.lower in _SYSTEM_VERBS or word.lower in _VERBS):
            verbs = {later.lower for later in words[start + len(phrase) :][:2]}
            if verbs & _SYSTEM_VERBS or any(part.lower in _THINGS for part in phrase):
                return " ".join(part.text for part in phrase)
            break
        if word.lower in _NOT_THINGS or word.lower in OWNER_WORDS or word.lower in _SYSTEM_VERBS:
            break
        phrase.append(word)
    return ""
