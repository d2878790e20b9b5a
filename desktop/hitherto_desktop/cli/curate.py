"""Commands that change stored memories."""

from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING

import click

from hitherto import Relation
from hitherto.errors import InvalidInputError
from hitherto.read.phrases import counted, short
from hitherto_desktop.cli import options
from hitherto_desktop.cli.browse import describe
from hitherto_desktop.cli.output import print_json, print_table, progress_bar, say, warn
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.prompts import confirm
from hitherto_desktop.cli.session import act, opened

if TYPE_CHECKING:
    from hitherto.write.curation import Fields

_SHOWN_BEFORE_ERASE = 20


class Answer(StrEnum):
    REPLACES = "replaces"
    BOTH = "both"
    SAME = "same"


_LINKED = {
    Answer.REPLACES: "One now replaces the other.",
    Answer.BOTH: "Both are true.",
    Answer.SAME: "They are now one memory.",
}


@command("inbox")
@options.as_json
def inbox(as_json: bool) -> None:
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
        rows.append([short(item.id), item.kind, item.client or "You", text])
        rows += [["", "", "", f"  proposed: {item.proposal}"]] if item.proposal else []
    print_table(["id", "kind", "from", "memory"], rows)
    say("", "Yes: `hitherto approve ID`. No (to a question: both are true): `hitherto reject ID`.")


@command("approve")
@options.ids
@options.as_json
def approve(ids: tuple[str, ...], as_json: bool) -> None:
    """Say yes to inbox items: keep the memory, or let the newer replace the older."""
    with progress_bar("Approving") as progress:
        act("Approved.", lambda memories: memories.approve(ids, progress), as_json)


@command("reject")
@options.ids
@options.as_json
def reject(ids: tuple[str, ...], as_json: bool) -> None:
    """Say no to inbox items: drop the memory, or keep both facts."""
    act("Rejected.", lambda memories: memories.reject(ids), as_json)


@command("retract")
@options.ids
@options.as_json
def retract(ids: tuple[str, ...], as_json: bool) -> None:
    """Mark memories as never true. What they replaced is current again."""
    act("Retracted.", lambda memories: memories.retract(ids), as_json)


@command("restore")
@options.ids
@options.as_json
def restore(ids: tuple[str, ...], as_json: bool) -> None:
    """Bring retracted memories back."""
    act("Restored.", lambda memories: memories.restore(ids), as_json)


@command("pin")
@options.ids
@click.option("--off", is_flag=True, help="Unpin.")
@options.as_json
def pin(ids: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Have assistants always load these memories."""
    act("Unpinned." if off else "Pinned.", lambda memories: memories.pin(ids, not off), as_json)


@command(
    "edit",
    examples=[
        'edit 3f9a1c2e "I migrated to DuckDB"',
        'edit 3f9a1c2e --valid-from "3 May 2025" --expires never',
    ],
)
@click.argument("memory_id", metavar="ID", help="Its id, or the first characters.")
@click.argument("text", required=False, help="The corrected text.")
@options.date("--valid-from", "When it became true.")
@click.option("--expires", metavar="DATE|never", help="When it stops being true.")
@click.option("--topic", metavar="NAME", help="What it is about.")
@click.option("--category", metavar="NAME", help="One of `hitherto categories`.")
@options.space("Move it to this space.")
@options.as_json
def edit(
    memory_id: str,
    text: str | None,
    valid_from: datetime | None,
    expires: str | None,
    topic: str | None,
    category: str | None,
    space: str | None,
    as_json: bool,
) -> None:
    """Correct a memory. For something that has changed, use `remember`."""
    fields: Fields = {}
    if valid_from is not None:
        fields["valid_from"] = valid_from
    if expires is not None:
        fields["expires_at"] = (
            None if expires.lower() == "never" else options.read_date(expires, forwards=True)
        )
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
    act("Edited.", lambda memories: memories.edit(memory_id, text, **fields), as_json)


@command("link", examples=["link 3f9a1c2e 77b0d4aa", "link 3f9a1c2e 77b0d4aa both"])
@click.argument("old", metavar="OLD_ID")
@click.argument("new", metavar="NEW_ID")
@click.argument("answer", type=click.Choice(Answer, case_sensitive=False), default=Answer.REPLACES)
@options.as_json
def link(old: str, new: str, answer: Answer, as_json: bool) -> None:
    """Say that the new memory replaces the old, that both are true, or that they say the same."""
    relation = Relation.NONE if answer is Answer.BOTH else Relation(answer.value)
    act(_LINKED[answer], lambda memories: memories.link(old, new, relation), as_json)


@command("undo")
@click.argument("action", required=False, help="From `hitherto activity`.")
@options.as_json
def undo(action: str | None, as_json: bool) -> None:
    """Take back your last action on this device, or the one named."""
    with opened() as memories:
        event = memories.undo(action)
    if as_json:
        return print_json(event)
    say(f"Undone ({describe(event)})" if event else "Undone.")


@command("erase", examples=["erase 3f9a1c2e", "erase --all --space shop"])
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="All memories, or all of one --space.")
@options.space("With --all: only this space.")
@options.yes
@options.as_json
def erase(ids: tuple[str, ...], everything: bool, space: str | None, yes: bool, as_json: bool) -> None:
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
            if len(doomed) > _SHOWN_BEFORE_ERASE:
                warn(f"  and {len(doomed) - _SHOWN_BEFORE_ERASE:,} more")
            confirm(f"Erase {counted(len(doomed), 'memory', 'memories')} for good, on every device?", yes)
        erased = memories.erase(ids) if ids else memories.erase_all(space)
        synced = Sync(memories).enabled
    if as_json:
        return print_json({"erased": [memory.id for memory in erased]})
    say(f"Erased {counted(len(erased), 'memory', 'memories')}.", *[ERASE_LIMIT] * synced)
