"""The tools that write. A reply tells what the store now holds, which is not always what was asked."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.limits import MAX_TEXT
from hitherto.mcp import arguments
from hitherto.mcp.replies import block, fitted
from hitherto.memories import Memories
from hitherto.model import Action, Hit, Memory, Outcome, Relation, State, Statement
from hitherto.read.frame import note
from hitherto.read.lines import line
from hitherto.read.phrases import short
from hitherto.write.dates import parse_date

if TYPE_CHECKING:
    from hitherto.write.curation import Fields

_WAITS = "waits for the user's approval in Hitherto's inbox"
_HEADINGS = {
    Action.MERGED: "merged into",
    Action.REPLACED: "saved, and replaced an older fact:",
    Action.REFINED: "saved, and refined an older fact:",
    Action.PROPOSED: "saved, and proposed as a replacement:",
}
_HOW_TO_SETTLE = note(
    "settle each conflict with revise: replaces if the older fact has ended, else both_true"
)


def remember(memories: Memories, asked: arguments.Remember) -> str:
    if asked.replaces and len(asked.memory) > 1:
        raise InvalidInputError("`replaces` goes with a single fact.", "Save that fact in a call of its own.")
    valid_from = parse_date(asked.valid_from) if asked.valid_from else None
    expires_at = parse_date(asked.expires, forwards=True) if asked.expires else None
    # Without a space, a replacement goes where the old fact is.
    space = asked.space or (memories.get(asked.replaces).space if asked.replaces else None)
    quote = asked.question if asked.question and len(asked.question) <= MAX_TEXT else ""
    statements = [
        Statement(
            text,
            valid_from=valid_from,
            expires_at=expires_at,
            topic=asked.topic,
            space=space,
            replaces=asked.replaces,
            quote=quote,
        )
        for text in asked.memory
    ]
    return _outcomes(memories, memories.remember_all(statements))


def observe(memories: Memories, asked: arguments.Observe) -> str:
    outcomes = []
    for message in asked.messages:
        try:
            outcomes += memories.observe(message, space=asked.space)
        except InvalidInputError as error:
            if len(asked.messages) == 1:
                raise
            outcomes.append(Outcome(Action.REFUSED, None, str(error)))  # The others are saved, and told of.
    return _outcomes(memories, outcomes) or note("nothing lasting was found, so nothing was saved")


def revise(memories: Memories, asked: arguments.Revise) -> str:
    if not asked.model_fields_set - {"id"}:
        raise InvalidInputError(
            "No change was given.", "Pass text, valid_from, replaces, both_true or pinned."
        )
    # Whatever can be wrong is found before anything changes.
    memory = _fact(memories, asked.id)
    ended, beside = (_fact(memories, other) if other else None for other in (asked.replaces, asked.both_true))
    valid_from = parse_date(asked.valid_from) if asked.valid_from else None
    for other in (ended, beside):
        if other and (other.id == memory.id or other.space != memory.space):
            raise InvalidInputError("Those two cannot conflict.", "Name two different memories of one space.")
    fields: Fields = {} if valid_from is None else {"valid_from": valid_from}
    if asked.pinned is not None:
        fields["pinned"] = asked.pinned

    if asked.text or fields:
        memories.edit(memory.id, asked.text, **fields)
    if ended:
        memories.link(ended.id, memory.id, Relation.REPLACES)
    if beside:
        memories.link(beside.id, memory.id, Relation.NONE)

    if (after := _if_readable(memories, memory.id)) is None:
        return f"revised [{short(memory.id)}] (it is now outside what this assistant may read)"
    (hit,) = memories.as_hits([after])
    still_linked = beside and (
        beside.id in {other.id for other in (*hit.replaced, *hit.rivals)} or after.replaced_by == beside.id
    )
    took_effect = {
        "text": not asked.text or after.text == asked.text.strip(),
        "valid_from": valid_from in (None, after.valid_from),
        "replaces": not ended or memories.get(ended.id).valid_to is not None,
        "both_true": not still_linked,
        "pinned": asked.pinned in (None, after.pinned),
    }
    waiting = [name for name, done in took_effect.items() if not done]
    memories.note_read([after, *hit.replaced, *hit.rivals])
    heading = "unchanged" if set(waiting) >= asked.model_fields_set - {"id"} else "revised"
    remark = f"the change of {' and '.join(waiting)} {_WAITS}" if waiting else ""
    return f"{heading} {block(hit, remark=remark)}"


def retract(memories: Memories, asked: arguments.Retract) -> str:
    (hit,) = memories.as_hits([memories.get(asked.id)])
    memories.retract(hit.memory.id)
    if _if_readable(memories, hit.memory.id):
        return f"unchanged [{short(hit.memory.id)}] (retracting it {_WAITS})"
    before = [_if_readable(memories, old.id) for old in hit.replaced]
    revived = [old for old in before if old and old.state is State.CURRENT]
    memories.note_read(revived)
    done = f"retracted [{short(hit.memory.id)}] (the user can restore it, or erase it for good, in Hitherto)"
    return "\n".join([done, *(f"  current again {line(old)}" for old in revived)])


def _fact(memories: Memories, memory_id: str) -> Memory:
    memory = memories.get(memory_id)
    return memories.get(memory.merged_into) if memory.merged_into else memory


def _if_readable(memories: Memories, memory_id: str) -> Memory | None:
    try:
        return memories.get(memory_id)
    except NotFoundError:
        return None


def _outcomes(memories: Memories, outcomes: Sequence[Outcome]) -> str:
    def cut_note(left: int) -> str:
        tally = Counter(outcome.action for outcome in outcomes[-left:])
        return note("cut, " + ", ".join(f"{number} more {action}" for action, number in tally.items()))

    for outcome in outcomes:
        known = [outcome.memory] if outcome.memory and outcome.action is Action.MERGED else []
        memories.note_read([*known, *outcome.replaced, *outcome.rivals])
    lines = fitted([_outcome(outcome) for outcome in outcomes], cut_note)
    return "\n".join([*lines, _HOW_TO_SETTLE] if any(outcome.rivals for outcome in outcomes) else lines)


def _outcome(outcome: Outcome) -> str:
    if outcome.memory is None:
        return f"{outcome.action} ({outcome.reason})"
    says_it_all = outcome.action in (Action.ADDED, Action.REPLACED, Action.REFINED)
    remark = "" if says_it_all and outcome.memory.state is State.CURRENT else outcome.reason
    hit = Hit(outcome.memory, 0, outcome.replaced, outcome.rivals)
    return f"{_HEADINGS.get(outcome.action, outcome.action)} {block(hit, remark=remark)}"
