"""Pairs made from the lexicon: a move within a kind replaces, a move in another kind or scope does not."""

import random
from collections.abc import Iterator
from functools import cache

from hitherto.write.lexicon import known_names
from training.examples import BOTH, REFINES, REPLACES, SAME, UNCLEAR, Pair
from training.values import SYSTEMS
from training.voices import made_up_name

_NOT_USED = {"city", "country", "state or province", "language", "university", "dog breed", "sport", "diet"}
_NOT_USED |= {"musical instrument", "cryptocurrency", "time zone"}
_SERVER_SIDE = [
    "database",
    "data warehouse",
    "vector database",
    "search server",
    "cache",
    "programming language",
    "web framework",
    "frontend framework",
    "package manager",
    "build tool",
    "test framework",
    "linter",
    "ORM",
    "cloud provider",
    "hosting provider",
    "CDN",
    "CI service",
    "web server",
    "monitoring tool",
    "message queue",
    "job queue",
    "auth provider",
    "payment processor",
]

_USES = [
    "I use {x}",
    "I use {x}",
    "We use {x}",
    "I'm on {x}",
    "My {k} is {x}",
    "{x} is my {k}",
    "I use {x} as my {k}",
    "I'm a {x} user",
    "We're using {x}",
    "I rely on {x}",
    "Our {k} is {x}",
    "I'm using {x} at the moment",
    "My {k} of choice is {x}",
]
_MOVES = [
    "I migrated to {x}",
    "I switched to {x}",
    "I've moved to {x}",
    "We moved over to {x}",
    "I use {x} now",
    "I'm on {x} now",
    "My {k} is {x} now",
    "I went back to {x}",
    "I changed to {x}",
    "Switched to {x} last week",
    "I now use {x}",
    "We migrated everything to {x}",
    "I've gone over to {x}",
    "I use {x} these days",
    "I use {x} instead",
    "Back on {x}",
    "We've switched to {x}",
    "I made the jump to {x}",
    "I moved to {x}",
    "I'm using {x} again",
    "My new {k} is {x}",
    "After months of putting it off, User finished moving to {x} and says the change was well worth it.",
]
_ENDS = [
    "I stopped using {o}",
    "I no longer use {o}",
    "I ditched {o} for {x}",
    "I switched from {o} to {x}",
    "I dropped {o}",
    "I don't use {o} anymore",
    "{x} has replaced {o} for me",
    "We moved off {o}",
    "I gave up on {o}",
    "I replaced {o} with {x}",
]
_LEAVES = [
    "I also use {x}",
    "I tried {x} once",
    "I'm thinking about switching to {x}",
    "I might move to {x}",
    "I used {x} years ago",
    "We're evaluating {x}",
    "My friend switched to {x}",
    "I don't like {x}",
    "I've never used {x}",
    "I'm learning about {x}",
    "I added {x} alongside {o}",
    "I stopped using {x}",
    "I decided against {x}",
    "I use {x} too",
    "{o} has been slow lately",
    "I used {x} at my last job",
    "I want to try {x}",
    "I'd like to get better at {o}",
    "I used to use {x}",
    "I no longer use {x}",
    "A client of mine uses {x}",
    "I wrote a blog post about {o}",
    "I didn't switch to {x} after all",
]
_DETAILS = ["I use {o} every day for work", "I've used {o} since 2019", "I use {o} with the default settings"]
_PURPOSES = [
    "at work",
    "at home",
    "for personal projects",
    "for client work",
    "on my laptop",
    "on my phone",
    "for school",
    "when travelling",
]
_SYSTEM_USES = [
    "{s} uses {x}",
    "{s} runs on {x}",
    "{s} is built on {x}",
    "{s} is on {x}",
    "We use {x} for {s}",
    "The {k} for {s} is {x}",
]
_SYSTEM_MOVES = [
    "{s} now uses {x}",
    "{s} moved to {x}",
    "We migrated {s} to {x}",
    "{s} is on {x} now",
    "{s} switched to {x}",
    "We finished moving {s} over to {x}",
    "{s} has been ported to {x}",
    "The {k} for {s} is now {x}",
]


@cache
def _names_by_kind() -> dict[str, list[str]]:
    by_kind: dict[str, dict[str, str]] = {}
    for name in known_names():
        if name.kind not in _NOT_USED:
            by_kind.setdefault(name.kind, {}).setdefault(name.display, name.spelling)
    return {kind: list(names.values()) for kind, names in by_kind.items()}


def kind_pairs(chance: random.Random, count: int) -> Iterator[Pair]:
    for _ in range(count):
        yield _system_pair(chance) if chance.random() < 0.3 else _personal_pair(chance)


def _personal_pair(chance: random.Random) -> Pair:
    names = _names_by_kind()
    kind, other_kind = chance.sample(sorted(names), 2)
    old, new = chance.sample(names[kind], 2)
    stranger = chance.choice(names[other_kind])

    def say(forms: list[str], name: str, kind: str = kind) -> str:
        return chance.choice(forms).format(x=name, o=old, k=kind)

    earlier = say(_USES if chance.random() < 0.7 else _MOVES, old)
    here, there = chance.sample(_PURPOSES, 2)
    scoped = f"I use {old} {here}"
    choices = [
        (6, earlier, say(_MOVES, new), REPLACES),
        (2, earlier, say(_ENDS, new), REPLACES),
        (1, f"My {kind} is {old}", f"My {kind} is {chance.choice([new, made_up_name(chance)])}", REPLACES),
        (1, scoped, f"{say(_MOVES[:6], new)} {here}", REPLACES),
        (0.7, f"I use {old}", f"I use {new}", UNCLEAR),
        (0.3, earlier, say(_MOVES[:4], made_up_name(chance)), (0, 0, 0.3, 0.7)),
        (6, earlier, say(_MOVES + _USES[:6], stranger, other_kind), BOTH),
        (4, earlier, say(_LEAVES, new), BOTH),
        (1.5, scoped, f"{say(_MOVES[:6] + _USES[:3], new)} {there}", BOTH),
        (1.5, earlier, say(_USES, old), SAME),
        (0.5, say(_USES[:4], old), say(_DETAILS, old), REFINES),
    ]
    return Pair(*chance.choices(choices, [choice[0] for choice in choices])[0][1:])


def _system_pair(chance: random.Random) -> Pair:
    names = _names_by_kind()
    kind, other_kind = chance.sample(_SERVER_SIDE, 2)
    old, new = chance.sample(names[kind], 2)
    form = chance.choice(["{}", "the {} service", "the {} app", "our {} API", "project {}"])
    named = (
        [made_up_name(chance), made_up_name(chance)] if chance.random() < 0.3 else chance.sample(SYSTEMS, 2)
    )
    system, other = map(form.format, named)

    def say(forms: list[str], system: str, name: str, kind: str = kind) -> str:
        text = chance.choice(forms).format(s=system, x=name, k=kind)
        return text[0].upper() + text[1:]

    earlier = say(_SYSTEM_USES + _SYSTEM_MOVES[:2], system, old)
    either = _SYSTEM_USES + _SYSTEM_MOVES
    return chance.choice(
        [
            Pair(earlier, say(_SYSTEM_MOVES, system, new), REPLACES),
            Pair(earlier, say(_SYSTEM_MOVES, system, new), REPLACES),
            Pair(earlier, say(either, other, chance.choice([old, new, new])), BOTH),
            Pair(earlier, say(either, other, chance.choice([old, new, new])), BOTH),
            Pair(earlier, say(either, system, chance.choice(names[other_kind]), other_kind), BOTH),
            Pair(earlier, say(_SYSTEM_USES, system, old), SAME),
        ]
    )
