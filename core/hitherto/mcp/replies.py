"""Puts replies together within their size limit."""

from collections.abc import Callable, Sequence

from hitherto.model import Hit
from hitherto.read.frame import note
from hitherto.read.lines import LINE_TOKENS, hit_lines
from hitherto.read.tokens import count_tokens

MOST_TOKENS = 2_300  # Of any reply but a `context` or `recall` that asks for more.
_ROOM_FOR_NOTE = 60
_MOST_RELATED = 4


def block(hit: Hit, most: int = LINE_TOKENS, remark: str = "") -> str:
    """A memory's line, then indented lines for what it replaced and may conflict with."""
    shown = Hit(hit.memory, hit.score, hit.replaced[:_MOST_RELATED], hit.rivals[:_MOST_RELATED])
    first, *related = hit_lines(shown, most)
    if more := len(hit.replaced) + len(hit.rivals) - len(related):
        related.append("  " + note(f"cut, {more} more"))
    return "\n".join([f"{first} ({remark})" if remark else first, *related])


def share_of(budget: int, lines: int) -> int:
    """The tokens that each text may take: few memories are shown at greater length."""
    return max(LINE_TOKENS, budget * 3 // (4 * lines + 1))


def fitted(blocks: Sequence[str], cut_note: Callable[[int], str], budget: int = MOST_TOKENS) -> list[str]:
    """The first blocks that fit, and a note on how many do not."""
    if sum(len(each.encode()) + 1 for each in blocks) <= budget:
        return list(blocks)  # No token is shorter than a byte.
    room = budget - _ROOM_FOR_NOTE
    for index, each in enumerate(blocks):
        room -= count_tokens(each) + 1
        if room < 0 and index > 0:
            return [*blocks[:index], cut_note(len(blocks) - index)]
    return list(blocks)
