"""The tools that read. Each gets the store as that assistant may see it."""

from hitherto.errors import InvalidInputError
from hitherto.mcp import arguments
from hitherto.mcp.replies import MOST_TOKENS, block, fitted, share_of
from hitherto.memories import Memories
from hitherto.read.frame import note
from hitherto.read.lines import line
from hitherto.times import through_day
from hitherto.write.dates import parse_date

_TOKENS_FOR_A_HIT = 80
_MOST_TOKENS_ASKED_FOR = 9_000  # Clients warn at 10,000.


def recall(memories: Memories, asked: arguments.Recall) -> str:
    as_of = through_day(parse_date(asked.as_of)) if asked.as_of else None
    hits = memories.recall(asked.query, asked.limit, as_of)
    budget = min(max(MOST_TOKENS, asked.limit * _TOKENS_FOR_A_HIT), _MOST_TOKENS_ASKED_FOR)
    most = share_of(budget, sum(1 + len(hit.replaced) + len(hit.rivals) for hit in hits))
    blocks = [block(hit, most) for hit in hits]
    shown = fitted(
        blocks,
        lambda left: note(f"cut, {left} more did not fit; ask something narrower"),
        budget,
    )
    if not hits:
        shown.append("Nothing is known about that.")
    elif len(hits) == asked.limit > 1 and shown == blocks:
        shown.append(note(f"cut at the best {asked.limit}; raise limit for more"))
    if problem := memories.embedder.problem:
        shown.append(note(f"searched by keyword only. {problem}"))
    return "\n".join(shown)


def history(memories: Memories, asked: arguments.History) -> str:
    if not (wanted := asked.id or asked.query):
        raise InvalidInputError("Neither an id nor a query was given.", "Pass one of them.")
    found = memories.locate(wanted)
    steps = memories.steps(found.id)
    most = share_of(MOST_TOKENS, len(steps))
    blocks = [f"{step.memory.state} {line(step.memory, most)}" for step in steps]
    # A long history is read backwards: from its end, then from the oldest id that was shown.
    shown = _latest(blocks)
    upto = next((n for n, step in enumerate(steps, start=1) if step.memory.id == found.id), len(steps))
    if blocks[upto - 1] not in shown[2:] and shown != blocks:
        shown = [*_latest(blocks[:upto]), note(f"cut, {len(blocks) - upto} later")]
    return "\n".join(shown)


def context(memories: Memories, asked: arguments.Context) -> str:
    return memories.context(asked.query, min(asked.budget, _MOST_TOKENS_ASKED_FOR))


def _latest(blocks: list[str]) -> list[str]:
    return fitted(blocks[::-1], lambda left: note(f"cut, {left} earlier; pass the oldest id shown"))[::-1]
