"""Commands that change stored memories."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from hitherto import Memories, Relation
from hitherto.errors import InvalidInputError
from hitherto.read.phrases import counted, short
from hitherto_desktop.cli.browse import describe
from hitherto_desktop.cli.output import AsJson, print_json, print_table, progress_bar, say, warn
from hitherto_desktop.cli.session import Ids, Space, Yes, confirm, date_option, opened

if TYPE_CHECKING:
    from hitherto.write.curation import Fields

_SHOWN_BEFORE_ERASE = 20


class Answer(StrEnum):
    REPLACES = "replaces"
    BOTH = "both"
    SAME = "same"


def inbox(as_json: AsJson = False) -> None:
    """List what waits for your answer."""
    with opened() as memories:
        items = memories.inbox.items()
    if as_json:
        return print_json(items)
    if not items:
        return say("The inbox is empty.")
    rows = []
    for item in items:
        text = f"{item.other.text} -> {item.memory.text}" if item.other else item.memory.text
        rows.append([short(item.id), item.kind, item.client or "you", text])
        rows += [["", "", "", f"  proposed: {item.proposal}"]] if item.proposal else []
    print_table(["id", "kind", "from", "memory"], rows)
    say(
        "",
        "Yes: `hitherto approve ID`. No (to a question: both are true): `hitherto reject ID`.",
    )


def approve(ids: Ids, as_json: AsJson = False) -> None:
    """Say yes to inbox items: keep the memory, or let the newer replace the older."""
    with progress_bar("Approving") as progress:
        _act("Approved.", lambda memories: memories.approve(ids, progress), as_json)


def reject(ids: Ids, as_json: AsJson = False) -> None:
    """Say no to inbox items: drop the memory, or keep both facts."""
    _act("Rejected.", lambda memories: memories.reject(ids), as_json)


def retract(ids: Ids, as_json: AsJson = False) -> None:
    """Mark memories as never true. What they replaced is current again."""
    _act("Retracted.", lambda memories: memories.retract(ids), as_json)


def restore(ids: Ids, as_json: AsJson = False) -> None:
    """Bring retracted memories back."""
    _act("Restored.", lambda memories: memories.restore(ids), as_json)


def pin(
    ids: Ids, off: Annotated[bool, typer.Option("--off", help="Unpin.")] = False, as_json: AsJson = False
) -> None:
    """Have assistants always load these memories."""
    _act("Unpinned." if off else "Pinned.", lambda memories: memories.pin(ids, not off), as_json)


def edit(
    memory_id: Annotated[str, typer.Argument(metavar="ID")],
    text: Annotated[str | None, typer.Argument(help="The corrected text.")] = None,
    valid_from: Annotated[str | None, typer.Option(metavar="DATE", help="When it became true.")] = None,
    expires: Annotated[
        str | None, typer.Option(metavar="DATE|never", help="When it stops being true.")
    ] = None,
    topic: Annotated[str | None, typer.Option(help="What it is about.")] = None,
    category: Annotated[str | None, typer.Option(help="One of `hitherto categories`.")] = None,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Correct a memory. For something that has changed, use `remember`."""
    fields: Fields = {}
    if start := date_option(valid_from):
        fields["valid_from"] = start
    if expires is not None:
        fields["expires_at"] = None if expires.lower() == "never" else date_option(expires, forwards=True)
    if topic is not None:
        fields["topic"] = topic
    if category is not None:
        fields["category"] = category
    if space is not None:
        fields["space"] = space
    if text is None and not fields:
        raise InvalidInputError(
            "Nothing to change was given.", "Give the new text, or an option from --help."
        )
    _act("Edited.", lambda memories: memories.edit(memory_id, text, **fields), as_json)


def link(
    old: Annotated[str, typer.Argument(metavar="OLD_ID")],
    new: Annotated[str, typer.Argument(metavar="NEW_ID")],
    answer: Annotated[Answer, typer.Argument(case_sensitive=False)] = Answer.REPLACES,
    as_json: AsJson = False,
) -> None:
    """Say that the new memory replaces the old, that both are true, or that they say the same."""
    relation = Relation.NONE if answer is Answer.BOTH else Relation(answer.value)
    _act("Done.", lambda memories: memories.link(old, new, relation), as_json)


def undo(
    action: Annotated[str | None, typer.Argument(help="From `hitherto activity`.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take back your last action on this device, or the one named."""
    with opened() as memories:
        event = memories.undo(action)
    if as_json:
        return print_json(event)
    say(f"Undone ({describe(event)})" if event else "Undone.")


def erase(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All memories, or all of one --space.")] = False,
    space: Space = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Remove memories for good, on every device. This cannot be undone."""
    from hitherto_sync import ERASE_LIMIT, Sync

    if bool(ids) == everything or (ids and space is not None):
        raise InvalidInputError(
            "It is not clear what to erase.", "Give either ids, or --all and maybe --space."
        )
    with opened() as memories:
        if not yes:
            doomed = memories.erase_preview(ids) if ids else memories.erase_all_preview(space)
            for memory in doomed[:_SHOWN_BEFORE_ERASE]:
                warn(f"  {short(memory.id)}  {memory.text}")
            confirm(f"Erase {counted(len(doomed), 'memory', 'memories')} for good, on every device?", yes)
        erased = memories.erase(ids) if ids else memories.erase_all(space)
        synced = Sync(memories).enabled
    if as_json:
        return print_json({"erased": [memory.id for memory in erased]})
    say(f"Erased {counted(len(erased), 'memory', 'memories')}.", *[ERASE_LIMIT] * synced)


def _act(done: str, change: Callable[[Memories], str], as_json: bool) -> None:
    with opened() as memories:
        action = change(memories)
    if as_json:
        return print_json({"action": action})
    say(f"{done} `hitherto undo` takes it back.")
