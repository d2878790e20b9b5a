"""Says a statement again in another voice, about someone else, or with other names and numbers."""

import random
import re

from hitherto.write.words import is_ordinary, word_set
from training.base import listed

NAMES = listed(
    "Anna Ben Chloe Dev Elif Farid Greta Hugo Imani Jonas Keiko Luis Mei Nadia Omar Priya Quentin Rosa Sven "
    "Tariq Uma Viktor Wanjiru Xavier Yusuf Zofia Tom Sarah Mike Emma Jack Lucy Raj Aisha Carlos Ivan Chen "
    "Kofi Niamh Oskar Leila Mateo Sanne Tiago Yara Bram Dagny Eamon Fumiko Gwen Hamid Ines Jelena Kwame "
    "Lars Marta Noor Olu Pavel Rhys Siobhan Thandi Vikram Wren Alice Bob Dave Karen Steve Maria John Kate "
    "Paul Nina Sam Alex"
)
RELATIVES = listed(
    "sister brother mum mom dad mother father wife husband partner son daughter friend colleague neighbour "
    "cousin boss flatmate uncle aunt grandma girlfriend boyfriend coworker nephew niece manager"
)
_PRESENT = word_set(
    "live work use take drive play prefer like love hate drink eat own run go teach study speak keep pay "
    "earn rent write read wear ride cycle walk swim need want get make manage report sleep wake train "
    "volunteer support follow listen watch cook bank shop commute smoke weigh sing coach lead hold attend "
    "see buy grow avoid enjoy start finish leave stay host store track code build share spend save owe sell "
    "bake do lift"
)
_IRREGULAR_PAST = word_set(
    "got went left quit took bought sold gave lost won broke became began ran found made met had was came "
    "cut put can can't cannot will won't might may did didn't paid built swam wrote grew kept spent set"
)
_CHANGED = {"am": "is", "'m": "is", "have": "has", "'ve": "has", "don't": "doesn't", "haven't": "hasn't"}
_ADVERBS = r"(?:(?:now|just|also|only|still|always|never|usually|mostly|finally|recently|no longer|really) )*"
_FIRST_PERSON = re.compile(rf"[Ii](?: |(?='))({_ADVERBS})([a-z']+)(.*)")
_MORE_OF_OWNER = re.compile(r"\b(i|me|we|us|our|myself|user)\b", re.IGNORECASE)
_SECOND_VERB = re.compile(rf"\b(?:and|but) (?:{'|'.join(sorted(_PRESENT))}|am|have)\b")
_USER = re.compile(r"(?:[Tt]he user|User)((?:'s)? .*)")


def about(text: str, subject: str) -> str | None:
    """ "I live in Leeds" about "My sister"; None where the grammar is beyond these rules."""
    if match := _USER.fullmatch(text):
        rest = match[1]
    elif match := re.fullmatch("[Mm]y (.*)", text):
        rest = f"'s {match[1]}"
    elif (match := _FIRST_PERSON.fullmatch(text)) and (verb := _third_person(match[2])):
        if _SECOND_VERB.search(match[3]):
            return None
        rest = f" {match[1]}{verb}{match[3]}"
    else:
        return None
    return None if _MORE_OF_OWNER.search(rest) else subject + re.sub(r"\b[Mm]y\b", "their", rest)


def _third_person(verb: str) -> str | None:
    if verb in _CHANGED:
        return _CHANGED[verb]
    if verb in _PRESENT:
        return re.sub("(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("o", "ch", "sh")) else "s")
    return verb if verb in _IRREGULAR_PAST or verb.endswith("ed") else None


def revoiced(text: str, chance: random.Random) -> str:
    """The same statement as an assistant might note it, or a person type it."""
    if chance.random() < 0.35 and (told := about(text, "User")):
        text = chance.choice([told, "The u" + told[1:], _without_subject(told)])
    return retyped(text, chance)


def retyped(text: str, chance: random.Random) -> str:
    """Capitals and a full stop must not decide anything."""
    roll = chance.random()
    if roll < 0.07:
        return text.lower().rstrip(".")
    if roll < 0.45:
        return text.rstrip(".")
    if roll > 0.85:
        return text[0].upper() + text[1:]
    return text + "." if roll < 0.6 and text[-1].isalnum() else text


def now_and_then_signed(text: str, chance: random.Random) -> str:
    """As in a list of notes on several people: "Anna Kelton: Drives a Golf"."""
    return f"{chance.choice(NAMES)} {made_up_name(chance)}: {text}" if chance.random() < 0.02 else text


def _without_subject(told: str) -> str:
    rest = told.removeprefix("User").removeprefix("'s").strip()
    return rest[0].upper() + rest[1:]


def someone(chance: random.Random) -> list[str]:
    """Ways to name one other person, the fullest first."""
    name, relative = chance.choice(NAMES), chance.choice(RELATIVES)
    return chance.choice(
        [
            [name],
            [name],
            [f"My {relative}", f"User's {relative}", f"The user's {relative}"],
            [
                f"{chance.choice(['My', 'User' + chr(39) + 's'])} {relative} {name}",
                name,
                name,
                f"My {relative}",
            ],
        ]
    )


def made_up_name(chance: random.Random) -> str:
    """A town, firm or product that no model has seen."""
    starts = (
        "Bra Kel Tor Vin Ash Mor Quil Zen Hal Dun Pen Os Lum Fer Nor Sil Tam Wex Yar Cor Al Bel Gra Ist Ul"
    )
    middles = ["", "", "a", "en", "i", "o", "ber", "lin", "ta", "ra"]
    ends = "ton by wick ford dal ra via mo nix ley stad berg ne sk lo gan dor ville ka ria"
    while True:
        name = chance.choice(starts.split()) + chance.choice(middles) + chance.choice(ends.split())
        if not is_ordinary(name.lower()):
            return name
