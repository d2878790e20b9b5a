"""Reads a category's name and description: which known themes they name, and what else they say."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_STEM = 14
_EXCLUSION = re.compile(r"(?i)\b(?:not|except|excluding|other than|apart from|rather than)\b([^.;)]*)")
_LIST_BREAK = re.compile(r"(?i)[,;:.()/&\n]|\b(?:and|or|such as|including)\b")
_FILLER = frozenset(
    _WORD.findall(
        "a an the my our your their his her i me we you it its of to in on at for with about from by as "
        "is are am do that this what which who where how when any all anything everything else other "
        "thing stuff fact detail information info related should never store keep want have personal "
        "private user but and or fit nowhere whatever like"
    )
)


@dataclass(frozen=True, slots=True)
class Theme:
    names: frozenset[str]
    words: frozenset[str]
    examples: tuple[str, ...]
    weight: float = 1  # Of a telling word, against the closeness of meaning.

    def touches(self, words: set[str]) -> bool:
        return not self.words.isdisjoint(words)


def words_of(text: str) -> set[str]:
    """All the forms in which a theme may list a text's words: whole, in pairs, and cut short with a *."""
    words = _WORD.findall(text.casefold().replace("’", "'").replace("'s", "").replace("'", ""))
    forms = {*words, *map("-".join, pairwise(words))}
    for word in set(words):
        forms.update(word[:length] + "*" for length in range(3, min(len(word), _LONGEST_STEM) + 1))
        forms.update("*" + word[-length:] for length in range(4, min(len(word) - 2, _LONGEST_STEM)))
    return forms


def _singular(word: str) -> str:
    return word if word.endswith("ss") else re.sub(r"ies$", "y", word).removesuffix("s")


def _terms(text: str) -> set[str]:
    text = re.sub(r"(?i)\b(mental|sexual|reproductive) health", r"\1", text)  # Not all of health.
    return {_singular(word) for word in set(_WORD.findall(text.casefold())) - _FILLER} - _FILLER


@cache
def _known_themes() -> list[Theme]:
    entries = tomllib.loads(files("hitherto.write").joinpath("themes.toml").read_text("utf-8"))
    return [
        Theme(
            frozenset(_terms(entry["names"])),
            frozenset(entry["words"].split()),
            tuple(entry["examples"]),
            entry.get("weight", 1),
        )
        for entry in entries.values()
    ]


def _own_theme(phrase: str) -> Theme:
    """A phrase of one word or a name is telling in itself; the words of a longer one only in their pairs."""
    words = [word for word in _WORD.findall(phrase) if word.casefold() not in _FILLER]
    single = words if len(words) == 1 else [word for word in words[1:] if word[0].isupper()]
    stems = {_singular(word.casefold()) for word in [*single, *map("-".join, pairwise(words))]}
    telling = frozenset(form for stem in stems for form in (stem, f"{stem}s", re.sub("y$", "ies", stem)))
    return Theme(
        frozenset(), telling, (phrase, f"This is about {phrase}.", f"I told you about my {phrase}."), 2
    )


def themes_of(name: str, description: str) -> dict[Theme, int]:
    """A category's themes, each with the strength of its claim in case another category names it too."""
    excluded = _terms(" ".join(_EXCLUSION.findall(description)))
    description = _EXCLUSION.sub("", description)
    titled, described = _terms(name), _terms(description)
    claims = {
        theme: 2 * bool(theme.names & titled) + bool(theme.names & described)
        for theme in _known_themes()
        if theme.names & (titled | described) and not theme.names & (excluded - titled)
    }
    known = {term for theme in _known_themes() for term in theme.names}
    phrases = [phrase.strip() for phrase in _LIST_BREAK.split(f"{name}, {description}")]
    return claims | {_own_theme(phrase): 1 for phrase in phrases if _terms(phrase) - known}


def share_out(claims: Sequence[dict[Theme, int]]) -> dict[Theme, int]:
    """Gives each theme to one category: the strongest claim wins, then the narrowest category."""
    owners: dict[Theme, int] = {}
    for theme in dict.fromkeys([*_known_themes(), *(theme for claim in claims for theme in claim)]):
        bids = [(claim[theme], -len(claim), index) for index, claim in enumerate(claims) if theme in claim]
        owners[theme] = max(bids)[2] if bids else -1
    return owners
