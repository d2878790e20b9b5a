"""Splitting a statement into words, and telling ordinary English words from names."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

# Keeps "C++", "Node.js", "s07" and "9:30" whole; "Anna's" is "Anna" and "'s".
_WORD = re.compile(
    r"['’](?:s|m|ve|d|ll|re)\b|\w+(?:(?:[.&]|(?<=\d)[:,](?=\d)|['’](?!(?:s|m|ve|d|ll|re)\b))\w+)*[+#]*"
)
_SENTENCE_BREAK = re.compile(r"[.!?:;\n(\"“*•—–]|- ")
_READ_AGAIN = 32  # Texts. Each step of a write reads the statement and its candidates.


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


CALENDAR = word_set(
    "january february march april may june july august september october november december jan feb mar apr "
    "jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mondays "
    "tuesdays wednesdays thursdays fridays saturdays sundays"
)
TITLES = word_set("dr mr mrs ms mx prof professor doctor st")
# Usually capitalised, only because they open sentences.
_OPENERS = word_set(
    "i ive im id hi hello hey oh ok okay yes yeah yep nope wow well please thank thanks however meanwhile "
    "anyway besides moreover furthermore nevertheless although despite whilst whether fyi btw ps tbh lol "
    "haha ugh hmm sorry sadly luckily finally lately update note reminder correction according welcome dear"
)
# English function words that are not also words of the languages that look most like it.
FUNCTION_WORDS = word_set(
    "the of and to is are was were be been has have had with for from at on by it its this that these my "
    "our your his her their you we they he she not now and but or if what how can will would should does "
    "did 's 'm"
)


class Word(NamedTuple):
    text: str
    lower: str
    start: int
    end: int
    opens_sentence: bool


def split_words(text: str) -> list[Word]:
    return list(_split(text))


@lru_cache(maxsize=_READ_AGAIN)
def _split(text: str) -> list[Word]:
    words: list[Word] = []
    end = 0
    for match in _WORD.finditer(text):
        word, start = match[0], match.start()
        opens = not end or ((gap := text[end:start]) != " " and _SENTENCE_BREAK.search(gap) is not None)
        end = match.end()
        words.append(Word(word, word.lower().replace("’", "'"), start, end, opens))
    return words


@cache
def _ordinary_words() -> frozenset[str]:
    listed = files("hitherto.write").joinpath("ordinary_words.txt").read_text(encoding="utf-8")
    return word_set(listed) | _OPENERS


def is_ordinary(lower: str) -> bool:
    known = _ordinary_words()
    if lower in known or lower.endswith(("n't", "lled", "ised", "ises", "isation", "ization", "ologist")):
        return True
    return len(lower) > 6 and _stem(lower) in known


def _stem(lower: str) -> str:
    return lower.removesuffix("s").removesuffix("ing").removesuffix("ed")


def looks_like_name(word: Word) -> bool:
    if word.text.islower() or not word.text[0].isalpha() or word.text == word.lower:
        return False
    if word.lower in CALENDAR or word.lower in ("i", "user", "ok"):
        return False
    return not (word.opens_sentence and word.text[1:] == word.lower[1:] and is_ordinary(word.lower))


@lru_cache(maxsize=_READ_AGAIN)
def is_english(text: str) -> bool:
    """Names say nothing about the language, so only the other words count."""
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    if sum(letter > "\u1eff" or "\u036f" < letter < "\u1e00" for letter in letters) * 3 > len(letters):
        return False
    words = split_words(text)
    plain = [word.lower for word in words if word.text[0].isalpha() and word.text.islower()]
    if words and words[0].lower == "i":
        plain.append("i")
    strange = sum(not is_ordinary(word) and word not in CALENDAR for word in plain)
    english = sum(word in FUNCTION_WORDS for word in plain)
    foreign = sum(word.lower in _FOREIGN for word in words if word.text.islower() or word.opens_sentence)
    if foreign > english and (strange or foreign > 1):
        return False
    return english > 0 or strange < 2 or strange * 2 <= len(plain) + 1


# The commonest words of other languages in Latin script, less those that are English too.
_FOREIGN = word_set(
    "ich mein meine meinen wir unser unsere ist sind und nicht habe ein eine einen der das bei mit für bin "
    "je j'ai j'habite mon mes nous est suis et le les une des du pas avec à yo mi mis tengo estoy vivo es "
    "el los las una en y que con por para de la un eu meu minha sou tenho moro em não com um uma é io mio "
    "mia sono il che di è ho abito ik mijn heb woon het een niet jag är har och inte jeg er og ikke bor "
    "jestem mam mój moja nie się w na jest jsem mám ben bir ve benim saya aku tôi là của olen ja"
) - {"ben"}
