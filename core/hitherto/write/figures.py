"""The numbers, months and weekdays of a statement, in one spelling: "thirty-five" and "35" are the same."""

import re
from collections.abc import Sequence

from hitherto.write.words import CALENDAR, Word

_NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_UNITS = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = (
    {word: value for value, word in enumerate(_UNITS.split(), 2)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"twice": 2, "noon": 12, "dozen": 12}
)
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "million": 1_000_000}
_THOUSANDS = re.compile(r"(\d+)k")


def figures(words: Sequence[Word]) -> frozenset[str]:
    found: set[str] = set()
    parts: list[int] = []  # Of the number that is being read: [2000, 800, 50].
    for word in words:
        lower = word.lower.replace(",", "")
        if lower == "and" and parts and parts[-1] >= 100:
            continue
        if lower in _SCALES and (parts or lower != "grand"):
            scale = _SCALES[lower]
            counted = sum(part for part in parts if part < scale) or 1
            parts = [*(part for part in parts if part >= scale), counted * scale]
            continue
        value = 1 if lower == "one" and parts else _NUMBER_WORDS.get(lower)
        if parts and not (value and parts[-1] >= 20 and parts[-1] % 10 ** len(str(value)) == 0):
            found.add(str(sum(parts)))
            parts = []
            value = _NUMBER_WORDS.get(lower)
        if value:
            parts.append(value)
        elif lower.isdecimal() and len(lower) < 4 and int(lower):
            parts.append(int(lower))
        elif lower in CALENDAR and word.text != "may":
            found.add(lower[:3])
        else:
            numbers = _NUMBER.findall(_THOUSANDS.sub(r"\g<1>000", lower) if lower.endswith("k") else lower)
            found.update(number.removesuffix(":00").lstrip("0") for number in numbers)
    return frozenset(found | {str(sum(parts))} if parts else found)
