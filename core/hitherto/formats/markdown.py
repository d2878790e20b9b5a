"""A readable export: what holds now by space and category, each fact above what it replaced."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import IO

from hitherto.formats.prose import one_line
from hitherto.model import DEFAULT_SPACE, Memory, State
from hitherto.times import local_day

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]")
_LAST = {State.PAST: "No longer current", State.PENDING: "Waiting in the inbox", State.RETRACTED: "Retracted"}


def write(memories: Sequence[Memory], stream: IO[str]) -> None:
    """`memories` are oldest first."""
    standing = {memory.chain: memory for memory in memories if memory.state is State.CURRENT}
    by_id = {memory.id: memory for memory in memories}
    earlier: dict[str, list[Memory]] = defaultdict(list)
    sections: dict[tuple[str, bool, str], list[Memory]] = defaultdict(list)
    heads: dict[str, Memory] = {}
    for memory in reversed(memories):
        state = memory.state
        successor = by_id.get(memory.replaced_by or "")
        head = (successor and heads.get(successor.id)) or standing.get(memory.chain)
        if state is State.PAST and memory.replaced_by and head:
            heads[memory.id] = head
            earlier[head.id].append(memory)
        else:
            heads[memory.id] = memory
            title = _LAST.get(state) or ("Pinned" if memory.pinned else memory.category or "Other")
            sections[memory.space, state in _LAST, title[:1].upper() + title[1:]].append(memory)
    stream.write("# Memories\n")
    shown_space = DEFAULT_SPACE
    for key in sorted(
        sections, key=lambda key: (key[0] != DEFAULT_SPACE, *key[:2], key[2] != "Pinned", key[2])
    ):
        space, _, title = key
        if space != shown_space:
            stream.write(f"\n# Space: {_escaped(shown_space := space)}\n")
        stream.write(f"\n## {_escaped(title)}\n\n")
        for memory in sections[key]:
            stream.write(f"- {_entry(memory)}\n")
            stream.writelines(f"  - {_entry(old)}\n" for old in earlier[memory.id])


def _entry(memory: Memory) -> str:
    text = f"[{local_day(memory.valid_from)}] {_escaped(memory.text)}"
    if memory.state is State.CURRENT:
        return text
    if memory.state is State.PENDING:
        return f"[ ] {text}"
    end = min(filter(None, (memory.valid_to, memory.expires_at)), default=None)
    return f"~~{text}~~ until {local_day(end)}" if end and memory.state is State.PAST else f"~~{text}~~"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
