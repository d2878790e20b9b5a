"""Pairs that look alike: rewordings, separate episodes, several of a kind, and near twins."""

import random
from collections.abc import Iterator

from training.base import DATA
from training.examples import BOTH, REPLACES, SAME, Pair
from training.lives import vector
from training.voices import NAMES, made_up_name

_ONE_WAY = (
    "{a} reports to {b}",
    "{a} manages {b}",
    "{a} owes {b} 50 euros",
    "{a} is older than {b}",
    "{a} is {b}'s landlord",
    "{a} mentors {b}",
    "{a} works for {b}",
    "I prefer {a} to {b}",
    "{a} is the primary and {b} is the backup",
)
_DRAWS_OF_SEVERAL = 50
_SPELLED = ("My name is {}", "My surname is {}", "My manager is {}", "I live on {} Road", "My username is {}")


def _groups(name: str) -> list[list[str]]:
    return [line.split(" | ") for line in (DATA / "train" / name).read_text(encoding="utf-8").splitlines()]


def likeness_pairs(chance: random.Random) -> Iterator[Pair]:
    for forms in _groups("themes.txt"):
        for later in forms * 3:
            names = dict(zip("pq", chance.sample(NAMES, 2), strict=True))
            others = chance.sample([form for form in forms if form != later], 3)
            earlier = max(others, key=lambda form: float(vector(form) @ vector(later)))
            yield Pair(earlier.format(**names), later.format(**names), BOTH)
    for *forms, values in _groups("several.txt") * _DRAWS_OF_SEVERAL:
        form = chance.choice(forms)
        one, another = chance.sample(values.split(", "), 2)
        yield Pair(form.format(one), chance.choice([form, chance.choice(forms)]).format(another), BOTH)
    for wordings in _groups("wordings.txt"):
        for _ in wordings * 2:
            yield Pair(*chance.sample(wordings, 2), SAME)
    for form in _ONE_WAY * 8:
        a, b = chance.sample(NAMES, 2)
        yield Pair(form.format(a=a, b=b), form.format(a=b, b=a), REPLACES)
    for form in _SPELLED * 12:
        name = made_up_name(chance)
        at = chance.randrange(1, len(name))
        misspelt = name[:at] + chance.choice("aeioyszt".replace(name[at], "")) + name[at + 1 :]
        yield Pair(form.format(misspelt), form.format(name), REPLACES)
