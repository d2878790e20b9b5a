"""The shapes of training examples."""

from typing import NamedTuple

Label = tuple[float, float, float, float]

SAME: Label = (1, 0, 0, 0)
REFINES: Label = (0, 1, 0, 0)
REPLACES: Label = (0, 0, 1, 0)
BOTH: Label = (0, 0, 0, 1)
SAME_OR_REFINES: Label = (0.5, 0.5, 0, 0)  # A much longer rewording.
UNCLEAR: Label = (0, 0, 0.5, 0.5)  # A person would ask.


class Pair(NamedTuple):
    earlier: str
    later: str
    label: Label


class Message(NamedTuple):
    text: str
    keep: bool


def rewording(earlier: str, later: str) -> Pair:
    return Pair(earlier, later, SAME_OR_REFINES if len(later) > len(earlier) + 40 else SAME)
