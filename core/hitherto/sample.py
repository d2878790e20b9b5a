"""Sample memories, for looking around in a throw-away store."""

import tomllib
from datetime import timedelta
from importlib.resources import files
from typing import Any

from hitherto.mcp.assistants import Assistants
from hitherto.memories import Memories
from hitherto.model import IMPORT_SUFFIX, Author, Progress, Rank, Relation, Statement, no_progress
from hitherto.times import format_day, now


def fill(memories: Memories, progress: Progress = no_progress) -> None:
    """The histories are given, not judged, so that the sample is the same with or without a model."""
    sample = tomllib.loads(files("hitherto").joinpath("sample.toml").read_text(encoding="utf-8"))
    slots: dict[str, str] = {}
    for done, entry in enumerate(sample["statements"], start=1):
        writer = memories.acting_as(Author(Rank.ASSISTANT, entry["by"]))
        store = writer.remember_all if entry.get("repeat") else writer.store_verbatim
        memory = store([_statement(entry)])[0].memory
        assert memory is not None
        slot, relation = entry.get("slot"), Relation(entry.get("relation", "replaces"))
        if slot in slots:
            writer.link(slots[slot], memory.id, relation)
        if slot and relation is Relation.REPLACES:
            slots[slot] = memory.id
        if entry.get("pinned"):
            writer.update(memory.id, pinned=True)
        progress(done, len(sample["statements"]))
    for name in {entry["by"] for entry in sample["statements"] if not entry["by"].endswith(IMPORT_SUFFIX)}:
        Assistants(memories).note_seen(name)
    assistant = memories.as_assistant("Cursor")
    for line in sample["chatter"]:
        assistant.remember(line)
    assistant.note_read([memories.get(memory_id) for memory_id in slots.values()])


def _statement(entry: dict[str, Any]) -> Statement:
    event_at = now() + timedelta(days=entry["event_in"]) if "event_in" in entry else None
    return Statement(
        entry["text"].format(event=event_at and format_day(event_at)),
        written_at=now() - timedelta(days=entry["days"]),
        event_at=event_at,
        topic=entry.get("slot"),
        category=entry["category"],
        quote=entry.get("quote", ""),
        force=True,
        pending=entry.get("pending", False),
    )
