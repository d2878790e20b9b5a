"""Pinned facts: the small tier that every context holds."""

from collections.abc import Collection

from hitherto.caller import Caller
from hitherto.errors import NotAllowedError
from hitherto.model import DEFAULT_SPACE, Filter, Memory
from hitherto.read.lines import line
from hitherto.read.tokens import DEFAULT_BUDGET, count_tokens
from hitherto.store import shelves

PIN_BUDGET = DEFAULT_BUDGET // 2


def pinned_line(memory: Memory) -> str:
    return line(memory, PIN_BUDGET)


def check_room(caller: Caller, facts: Collection[Memory]) -> None:
    """Before these are pinned. The owner may go beyond the budget; an assistant may not."""
    if caller.grant is None:
        return
    adding = [fact for fact in facts if not fact.pinned]
    for space in {fact.space for fact in adding}:
        spaces = {DEFAULT_SPACE, space, *caller.spaces_to_read(None)}
        used = _cost(shelves.pinned(caller.reader, Filter(spaces=spaces)))
        needed = _cost([fact for fact in adding if fact.space in spaces])
        if used + needed > PIN_BUDGET:
            raise NotAllowedError(
                f"Pinned facts may take {PIN_BUDGET} tokens: {used} are in use, and this needs {needed}.",
                "Unpin a fact that matters less, or leave this one to recall.",
            )


def _cost(memories: Collection[Memory]) -> int:
    return sum(count_tokens(pinned_line(memory) + "\n") for memory in memories)
