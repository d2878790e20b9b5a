"""Small invented exports, in the shapes that their makers write."""

import json
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime

from hitherto.formats import files, sources
from hitherto.formats.records import Record
from hitherto.model import Filter, State, no_progress


def day(year, month=1, number=1):
    return datetime(year, month, number, 12, tzinfo=UTC)


def turn(text, at=None, role="user", **extra):
    content = text if isinstance(text, dict) else {"content_type": "text", "parts": [text]}
    return {"author": {"role": role}, "create_time": at and at.timestamp(), "content": content, **extra}


def chatgpt_chat(name, *turns, **extra):
    mapping = {"0": {"id": "0", "message": None, "parent": None}}
    for number, message in enumerate(turns, 1):
        mapping[str(number)] = {"id": str(number), "message": message, "parent": str(number - 1)}
    return {"id": name, "title": name, "current_node": str(len(turns)), "mapping": mapping, **extra}


def claude_turn(uuid, text, at, sender="human", **extra):
    content = [{"type": "text", "text": text}]
    return {
        "uuid": uuid,
        "sender": sender,
        "text": "",
        "content": content,
        "created_at": at.isoformat(),
        **extra,
    }


def as_text(content):
    return content if isinstance(content, str | bytes) else json.dumps(content)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = as_text(content)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def lines(*records):
    return "\n".join(map(as_text, records))


def archive(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, as_text(content))
    return path


def items(path, kind=Record, order=None):
    with ExitStack() as stack:
        found = sources.read(files.members(path, stack), order, no_progress)
        return [replace(each.item, where=each.where) for each in found if isinstance(each.item, kind)]


def texts(path):
    return [record.text for record in items(path) if record.text]


def chatgpt_export(path, *said):
    """One chat for each (text, time), newest first, as ChatGPT lists them."""
    chats = [
        chatgpt_chat(str(at.timestamp()), turn(text, at), turn("Noted.", at, "assistant"))
        for text, at in said
    ]
    return archive(path, {"conversations.json": chats[::-1]})


def held(store, state=State.CURRENT):
    return sorted(memory.text for memory in store.find(Filter(states=[state])))
