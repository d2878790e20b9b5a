"""Pairs from attribute sheets: the ways of stating, changing and merely touching one thing about a life.

A sheet starts with `# name`, then optionally `many` (several values hold at once), `ordered` (stages only go
forwards), `often` (drawn more) and `~group` (sheets of one group affect each other). Its lines hold sentences
separated by ` | `:

    v: the values, {x} for the new and {o} for the old
    w: the things it may be about, {w}, and {u} for another
    s: states    c: changes    e: endings    l: what leaves the fact true
    g: one stage of a fact without values; the first two sentences say the same
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from training.base import DATA
from training.examples import BOTH, REPLACES, Pair, rewording
from training.lives import vector
from training.values import two_values
from training.voices import NAMES

_RIVALS_TRIED = 25
_OFTEN = 6


@dataclass
class Sheet:
    flags: list[str]
    group: str
    lines: dict[str, list[str]] = field(default_factory=dict)
    stages: list[list[str]] = field(default_factory=list)

    def slots(self, chance: random.Random) -> dict[str, str]:
        old, new = two_values(self.lines.get("v", ["a, b"])[0], chance)
        thing, other = two_values(self.lines.get("w", ["a, b"])[0], chance)
        person = chance.choice([name for name in NAMES if name not in (old, new)])
        return {"o": old, "x": new, "w": thing, "u": other, "p": person}

    def statements(self) -> list[str]:
        return [*self.lines.get("s", []), *self.lines.get("c", []), *chain(*self.stages)]


@cache
def _sheets() -> list[Sheet]:
    sheets: list[Sheet] = []
    for path in sorted((DATA / "train").glob("attributes*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("#"):
                flags = line.split()
                sheets.append(Sheet(flags, next((flag for flag in flags if flag[0] == "~"), line)))
            elif line.startswith("g: "):
                sheets[-1].stages.append(line[3:].split(" | "))
            else:
                sheets[-1].lines[line[0]] = line[3:].split(" | ")
    return sheets


def _fill(form: str, slots: dict[str, str]) -> str:
    text = form.format(**slots)
    return text[0].upper() + text[1:]


def attribute_pairs(chance: random.Random) -> Iterator[Pair]:
    sheets = _sheets()
    samples = [
        (sheet.group, _fill(form, sheet.slots(chance))) for sheet in sheets for form in sheet.statements()
    ]
    for sheet in sheets:
        draws = round(len(sheet.statements()) * 1.8) + 5
        for _ in range(draws * (_OFTEN if "often" in sheet.flags else 1)):
            yield _stage_pair(sheet, chance) if sheet.stages else _value_pair(sheet, chance)
    for group, later in chance.sample(samples, len(samples) * 2 // 3):
        others = [text for other, text in chance.sample(samples, 8 * _RIVALS_TRIED) if other != group]
        yield Pair(max(others, key=lambda text: float(vector(text) @ vector(later))), later, BOTH)


def _stage_pair(sheet: Sheet, chance: random.Random) -> Pair:
    slots = sheet.slots(chance)
    first, second = chance.sample(range(len(sheet.stages)), 2)
    if "ordered" in sheet.flags:
        first, second = sorted((first, second))
    roll = chance.random()
    if roll < 0.15:
        return rewording(*(_fill(form, slots) for form in chance.sample(sheet.stages[second][:2], 2)))
    earlier = _fill(chance.choice(sheet.stages[first]), slots)
    if roll < 0.4:
        return Pair(earlier, _fill(chance.choice(sheet.lines["l"]), slots), BOTH)
    return Pair(earlier, _fill(chance.choice(sheet.stages[second]), slots), REPLACES)


def _value_pair(sheet: Sheet, chance: random.Random) -> Pair:
    slots = sheet.slots(chance)
    as_before = slots | {"x": slots["o"]}
    states, changes, endings = (sheet.lines.get(key, []) for key in "sce")
    many = "many" in sheet.flags
    stated = chance.choice(states * 2 + [form for form in changes if "{o}" not in form])
    earlier = _fill(stated, as_before)
    roll = chance.random()
    if roll < 0.12 and changes and not many:
        return rewording(
            earlier, _fill(chance.choice([form for form in states if form != stated]), as_before)
        )
    if roll < 0.36:
        return Pair(earlier, _fill(chance.choice(sheet.lines["l"]), slots), BOTH)
    if endings and (roll < (0.55 if many else 0.46) or not changes):
        ending = chance.choice(endings)
        if "{x}" not in ending and "{o}" in ending and chance.random() < 0.3:
            return Pair(earlier, _fill(ending, slots | {"o": slots["x"]}), BOTH)
        return Pair(earlier, _fill(ending, slots), REPLACES)
    return Pair(earlier, _fill(chance.choice(states + changes * 2), slots), BOTH if many else REPLACES)
