"""Values for the slots of attribute sheets: a list ("a, b"), or a source such as `@town` or `@n 5 200 5`."""

import calendar
import random
from functools import cache

from hitherto.write.lexicon import known_names
from training.base import listed
from training.voices import NAMES, made_up_name

SYSTEMS = listed(
    "billing search checkout payments auth ledger inventory reporting analytics notifications gateway admin "
    "onboarding scheduler ingest catalog shipping blog dashboard mobile payroll booking"
)
_FIRMS = listed(
    "Acme Google Siemens Deloitte Shopify Unilever Initech Globex Maersk Airbus Infosys Nestlé Bosch"
)
_PETS = ["Biscuit", "Luna", "Rex", "Milo", "Pepper", "Bella", "Scout", "Mochi", "Otis", "Ziggy"]
_TITLES = [
    "Dune",
    "Middlemarch",
    "Blue Train",
    "The Wire",
    "Arrival",
    "Night Ferry",
    "Salt and Stone",
    "The Long Field",
    "Beloved",
]


@cache
def of_kind(kind: str) -> list[str]:
    return sorted({name.display for name in known_names() if name.kind == kind})


def two_values(source: str, chance: random.Random) -> tuple[str, str]:
    style = chance.random()  # Shared, so that both are written alike.
    first = second = _value(source, style, chance)
    while second == first:
        second = _value(source, style, chance)
    return first, second


def _value(source: str, style: float, chance: random.Random) -> str:
    pick, invented = chance.choice, made_up_name(chance)
    match source.split(" ", 1):
        case ["@town"]:
            return pick([invented, pick(of_kind("city"))])
        case ["@name"]:
            return pick(NAMES) if style < 0.7 else f"{pick(NAMES)} {invented}"
        case ["@doctor"]:
            return f"Dr {invented}" if style < 0.5 else f"Dr. {pick(NAMES)} {invented}"
        case ["@firm"]:
            return pick([pick(_FIRMS), invented, f"{invented} {pick(['Ltd', 'Group', 'Labs', '& Sons'])}"])
        case ["@school"]:
            return f"{invented} {pick(['Primary', 'Academy', 'High', 'College', 'School'])}"
        case ["@pet"]:
            return pick(_PETS)
        case ["@title"]:
            return pick(_TITLES)
        case ["@system"]:
            names = [
                pick(SYSTEMS),
                f"the {pick(SYSTEMS)} service",
                invented,
                f"service s{chance.randrange(99):02}",
            ]
            return names[int(style**1.5 * len(names))]
        case ["@day"]:
            return pick(calendar.day_name)
        case ["@time"]:
            return f"{chance.randint(5, 11)}{pick([':00', ':15', ':30', ':45', 'am'])}"
        case ["@date"]:
            day, month = chance.randint(1, 28), pick(calendar.month_name[1:])
            return (
                f"{day} {month}"
                if style < 0.5
                else f"{month} {day}"
                if style < 0.8
                else f"{day} {month} 2026"
            )
        case ["@n", limits]:
            return str(chance.randrange(*map(int, limits.split())))
        case ["@kind", kind]:
            return pick(of_kind(kind))
    return pick(source.split(", "))
