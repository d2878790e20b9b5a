"""How many tokens a text takes, without a tokenizer. It errs high, so that a budget holds for any model."""

import math
import re

DEFAULT_BUDGET = 800  # Of the context block.

# A lower-case run is mostly one token; a change of case, a digit or a sign starts another.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[^\sa-zA-Z\x80-\U0010ffff]|\n| {2,4}|\t")
# What English words rarely hold: the mark of other languages, hashes and keys, which split finely.
_UNUSUAL = re.compile(r"[jqxz]|[bcdfghkmpvw]{2}(?<!ch|gh|ph|wh|ck|mp)|aa|ii|uu|[aiou]\b(?<=[a-z]{4})")
_CHARACTERS_PER_TOKEN = 3.5


def count_tokens(text: str) -> int:
    tokens: float = len(_PIECE.findall(text)) + len(_UNUSUAL.findall(text))
    if not text.isascii():
        tokens += sum(map(_cost_beyond_ascii, text))
    return math.ceil(max(tokens, len(text) / _CHARACTERS_PER_TOKEN))


def _cost_beyond_ascii(character: str) -> float:
    if character < "\x80":
        return 0
    if "\u0400" <= character < "\u0460":  # Cyrillic.
        return 0.8
    if character < "\u0530" or "\u0590" <= character < "\u0700" or "\u3000" <= character < "\u3100":
        return 1.3
    common = character < "\u0e80" or "\u4e00" <= character < "\ua000" or "\uac00" <= character < "\ud7b0"
    return 2 if common else 3
