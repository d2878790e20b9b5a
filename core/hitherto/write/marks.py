"""Differences that words, vectors and the judge all pass over: the case of a unit or a path, and symbols."""

import re
import unicodedata

# A word after a number, or one that is a path or an identifier.
_CASE_MATTERS = re.compile(r"(?<=\d)\s?([^\W\d]{1,3})\b|(?<!\S)([^\s/\\_]*[/\\_]\S*)")


def differ_in_marks(one: str, other: str) -> bool:
    """As "10 Mb" and "10 MB" do, or two texts that each have an emoji or a currency that the other lacks."""
    mine, theirs = _symbols(one), _symbols(other)
    if mine - theirs and theirs - mine:
        return True
    if any(text.islower() or text.isupper() for text in (one, other)):
        return False  # Typed without regard to case.
    mine, theirs = _cased(one), _cased(other)
    return not {word.casefold() for word in mine - theirs}.isdisjoint(map(str.casefold, theirs - mine))


def _symbols(text: str) -> set[str]:
    return {character for character in set(text) if unicodedata.category(character) in ("So", "Sc")}


def _cased(text: str) -> set[str]:
    return {(unit or name).rstrip(".,!") for unit, name in _CASE_MATTERS.findall(text)}
