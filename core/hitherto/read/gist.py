"""The few words that tell one step of a history from its neighbour: "Postgres", "10 km"."""

import re

from hitherto.model import Memory

_MOST_PARTS = 2
_AMOUNT = re.compile(
    r"(?<![\w-])[$€£]?\d+(?:[.,:]\d+)*(?:%| ?(?!(?:and|or|to|in|on|at|of|for|the|a)\b)[^\W\d]+)?"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?! ?(?:IU|m[gl]|k?cal))")
# "Vim" would stand for the opposite of "I no longer use Vim".
_ENDING = re.compile(
    r"(?i)\b(?:not|no|never|quit|left|stop(?:s|ped)?|gave up|sold|dropp\w+|ditch\w+|cancel\w+|off|away|"
    r"broke|used to|anymore|died|passed|lost|finished|former\w*|leav\w+|divorc\w+)\b|n['’]t\b"
)
_CHANGE = re.compile(r"\b(?:from|now|instead|replac\w+)\b")


def gist(memory: Memory, other: Memory | None) -> str:
    """The whole text, where no name or amount sets it apart."""
    if other is None or _ENDING.search(memory.text):
        return memory.text
    for parts in (_amounts, _names):
        own, others = parts(memory), parts(other)
        apart = [part for part in own if part not in others]
        # "From Leeds to Lisbon" also names what it left, and only its predecessor tells which that is.
        if other.order > memory.order and len(own) > 1 and _CHANGE.search(memory.text):
            break
        if others and 0 < len(apart) <= _MOST_PARTS:
            return " ".join(apart) if " ".join(apart) in memory.text else ", ".join(apart)
    return memory.text


def _names(memory: Memory) -> list[str]:
    return sorted(memory.entities, key=memory.text.find)


def _amounts(memory: Memory) -> list[str]:
    return [] if _YEAR.search(memory.text) else _AMOUNT.findall(memory.text)
