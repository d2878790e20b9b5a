"""Letta's agent file: memory is held in labelled blocks of free text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from hitherto.formats import notes
from hitherto.formats.records import (
    Item,
    Json,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    each,
    mapping,
    sequence,
    string,
    timestamp,
)

_USER_BLOCK = re.compile(r"human|user|preferences|profile|customer")
_AGENT_BLOCK = re.compile(r"persona(?!l)|soul")
_PLACEHOLDER = re.compile(
    r"(?::\s*(?:\?+|unknown|n/a|tbd)|(?:^|:\s*)[\[(][^\[\]()]*[\])])\.?$|^This is (?:what I know|my section)",
    re.IGNORECASE,
)
_AGENT_SPEAKS = re.compile(r"\b(?:I|me)\b|\byet\b")


def claims(record: Json) -> bool:
    return "core_memory" in record or {"agents", "blocks"} <= record.keys()


def read(record: Json) -> Iterator[Item]:
    blocks = [*sequence(record.get("blocks")), *sequence(record.get("core_memory"))]
    for agent in sequence(record.get("agents")):
        blocks += sequence(mapping(agent).get("memory_blocks"))
    yield from each(blocks, partial(_block, timestamp(record.get("created_at"))))


def _block(exported: datetime | None, value: object) -> Iterator[Item]:
    block = mapping(value)
    label = string(block.get("label")).lower()
    if _AGENT_BLOCK.search(label):
        yield Skipped("The block describes the agent, not the user.")
        return
    written = timestamp(block.get("updated_at") or block.get("created_at")) or exported
    # Agents keep prompts to themselves among the facts, so the policy has its say.
    for item in notes.read(string(block.get("value")), Kind.LINE, None, written):
        if not isinstance(item, Record):
            yield item
        elif _PLACEHOLDER.search(item.text[:300]):
            yield Skipped("The line is a placeholder that was never filled in.")
        else:
            # Other blocks hold anything, and "I" in a block is usually the agent: the inbox asks.
            yield replace(
                item, pending=not _USER_BLOCK.search(label) or bool(_AGENT_SPEAKS.search(item.text))
            )


FORMAT = JsonFormat("Letta", claims, read)
