"""ChatGPT's data export: each conversation is a tree of messages."""

import re
from collections.abc import Iterator
from datetime import datetime

from hitherto.formats.outline import statements
from hitherto.formats.records import (
    BadRecordError,
    Item,
    Json,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    Unreadable,
    branch,
    mapping,
    sequence,
    string,
    timestamp,
)

_FENCED = re.compile(r"```(.*)```", re.DOTALL)
_FORGET = re.compile(r"\s*(?:please )?(?:forget|remove|delete)\b", re.IGNORECASE)


def claims(record: Json) -> bool:
    return "mapping" in record or _is_saved_memory(record)


def read(record: Json) -> Iterator[Item]:
    if not _is_saved_memory(record):
        yield from _conversation(record)
    elif record["enabled"]:
        written = timestamp(record.get("updated_at") or record.get("created_at"))
        yield Record(Kind.MEMORY, string(record["content"]), written)
    else:
        yield Skipped("The memory was switched off in ChatGPT.")


def _is_saved_memory(record: Json) -> bool:
    """Some exports are said to hold a `memory.json` of these."""
    return "content" in record and "enabled" in record


def _conversation(conversation: Json) -> Iterator[Item]:
    if conversation.get("is_do_not_remember"):
        yield Skipped("The chat is marked as not to be remembered.")
        return
    nodes = mapping(conversation.get("mapping"))
    if not nodes:
        yield Unreadable("The conversation has no messages.")
        return
    name = str(conversation.get("conversation_id") or conversation.get("id") or "")
    thread = _visible_thread(nodes, conversation.get("current_node"))
    # A message without a time was sent just after the one before it.
    said_at = timestamp(conversation.get("create_time"))
    said_at = said_at or min(filter(None, map(_node_time, thread)), default=None)
    said_at = said_at or timestamp(conversation.get("update_time"))
    for node in thread:
        try:
            message = mapping(mapping(node).get("message"))
            said_at = timestamp(message.get("create_time")) or said_at
            yield from _message(message, said_at, name)
        except BadRecordError as error:
            yield Unreadable(str(error))


def _node_time(node: object) -> datetime | None:
    try:
        return timestamp(mapping(mapping(node).get("message")).get("create_time"))
    except BadRecordError:
        return None


def _visible_thread(nodes: Json, leaf: object) -> list[object]:
    """The branch that the user last saw. The others hold wordings that they corrected."""
    parents = {
        key: node["parent"]
        for key, node in nodes.items()
        if isinstance(node, dict) and isinstance(node.get("parent"), str)
    }
    if not parents:
        return list(nodes.values())
    if not isinstance(leaf, str) or leaf not in nodes:
        inner = set(parents.values())
        leaves = [key for key in reversed(nodes) if key not in inner]
        times = {key: moment.timestamp() for key in leaves if (moment := _node_time(nodes[key]))}
        leaf = max(leaves, key=lambda key: times.get(key, 0), default="")
    return list(branch(nodes, parents, leaf).values())


def _message(message: Json, said_at: datetime | None, name: str) -> Iterator[Item]:
    role = mapping(message.get("author")).get("role")
    content = mapping(message.get("content"))
    metadata = mapping(message.get("metadata"))
    if role == "assistant" and message.get("recipient") == "bio":
        text = _text(content) or string(content.get("text"))
        if _FORGET.match(text):
            yield Skipped("A request to forget is not a fact.", forgets=Record(Kind.NOTED, text, said_at))
        else:
            yield from (Record(Kind.NOTED, fact, said_at, name) for fact in statements(text))
    elif instructions := _custom_instructions(content, metadata):
        for fact in statements("\n\n".join(instructions)):
            yield Record(Kind.NOTED, fact, said_at, name, roughly_dated=True)
    elif role == "user" and not metadata.get("is_visually_hidden_from_conversation"):
        yield Record(Kind.MESSAGE, _text(content), said_at, name)


def _custom_instructions(content: Json, metadata: Json) -> list[str]:
    if plain := mapping(metadata.get("user_context_message_data")):
        return [string(plain.get(key)) for key in ("about_user_message", "about_model_message")]
    if content.get("content_type") != "user_editable_context":
        return []
    # ChatGPT wraps the user's words in a fence, after a preamble of its own.
    texts = [string(content.get(key)) for key in ("user_profile", "user_instructions")]
    return [match[1] if (match := _FENCED.search(text)) else text for text in texts]


def _text(content: Json) -> str:
    if content.get("content_type", "text") not in ("text", "multimodal_text"):
        return ""
    return "\n".join(
        part if isinstance(part, str) else string(part.get("text"))
        for part in sequence(content.get("parts"))
        if isinstance(part, str)
        or (isinstance(part, dict) and part.get("content_type") == "audio_transcription")
    )


FORMAT = JsonFormat("ChatGPT", claims, read)
