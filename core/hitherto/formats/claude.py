"""Claude's data export: conversations, memories and projects, in one archive or several."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from hitherto.formats import notes
from hitherto.formats.records import (
    Item,
    Json,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    Unreadable,
    branch,
    each,
    mapping,
    sequence,
    string,
    timestamp,
)

MANIFEST = "Claude's manifest holds only links. Download the ZIP files into one folder and import that."
MEMORY_KEYS = {"conversations_memory", "project_memories", "memory_files"}


def claims(record: Json) -> bool:
    return not record.keys().isdisjoint({"chat_messages", "prompt_template", "data_files", *MEMORY_KEYS})


def read(record: Json) -> Iterator[Item]:
    if "chat_messages" in record:
        started = timestamp(record.get("created_at"))
        yield from each(_visible_thread(record), partial(_message, started, str(record.get("uuid") or "")))
    elif not record.keys().isdisjoint(MEMORY_KEYS):
        yield from _memories(record)
    elif "data_files" in record:
        yield Skipped(MANIFEST)
    elif "prompt_template" not in record:
        yield Unreadable("The record is not a conversation, project or memory.")
    elif not record.get("is_starter_project"):
        written = timestamp(record.get("updated_at") or record.get("created_at"))
        project, name = str(record.get("uuid") or ""), string(record.get("name"))
        yield Record(
            Kind.MESSAGE, string(record["prompt_template"]), written, project=project, project_name=name
        )


def typed_text(blocks: object) -> list[str]:
    """The text blocks of a message, without tool calls, tool results and attachments."""
    return [
        string(block.get("text")) for block in map(mapping, sequence(blocks)) if block.get("type") == "text"
    ]


def _visible_thread(conversation: Json) -> list[Any]:
    """Leave out the branches that an edit or a retry abandoned."""
    messages = sequence(conversation["chat_messages"])
    by_id = {str(message.get("uuid")): message for message in messages if isinstance(message, dict)}
    parents = {key: str(message.get("parent_message_uuid")) for key, message in by_id.items()}
    if not any(parent in by_id for parent in parents.values()):
        return messages
    leaf = str(conversation.get("current_leaf_message_uuid"))
    if leaf not in by_id:
        leaves = by_id.keys() - parents.values()
        order = {
            key: (str(message.get("created_at") or ""), at) for at, (key, message) in enumerate(by_id.items())
        }
        leaf = max(leaves, key=order.__getitem__, default="")
    thread = branch(by_id, parents, leaf)
    # Messages from before Claude recorded parents belong to no branch.
    unlinked = [old for key, old in by_id.items() if key not in thread and "parent_message_uuid" not in old]
    return [*unlinked, *thread.values()]


def _message(started: datetime | None, conversation: str, value: object) -> Iterator[Item]:
    message = mapping(value)
    if message.get("sender") == "human":
        text = "\n".join(typed_text(message.get("content"))).strip() or string(message.get("text"))
        yield Record(Kind.MESSAGE, text, timestamp(message.get("created_at")) or started, conversation)


def _memories(record: Json) -> Iterator[Item]:
    yield from notes.memories(string(record.get("conversations_memory")))
    yield from each(mapping(record.get("project_memories")).items(), _project_memory)
    yield from each(sequence(record.get("memory_files")), _memory_file)


def _project_memory(pair: tuple[str, object]) -> Iterator[Item]:
    for item in notes.memories(string(pair[1])):
        yield replace(item, project=pair[0]) if isinstance(item, Record) else item


def _memory_file(value: object) -> Iterator[Item]:
    file = mapping(value)
    return notes.memories(string(file.get("content")), timestamp(file.get("updated_at")))


FORMAT = JsonFormat("Claude", claims, read)
