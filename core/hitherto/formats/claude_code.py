"""Claude Code transcripts. A line of type "user" is often the harness speaking, not a person."""

import re
from collections.abc import Iterator

from hitherto.formats.claude import typed_text
from hitherto.formats.records import Item, Json, JsonFormat, Kind, Record, mapping, timestamp

NOT_TYPED = ("isMeta", "isCompactSummary", "isSidechain", "isVisibleInTranscriptOnly", "toolUseResult")
# The harness's tags, present and future, have a hyphen or underscore, unlike HTML's.
_INSERTED = re.compile(r"<([a-z]+[-_][\w-]{1,60})(?:\s[^<>]{0,500})?>.*?(?:</\1>|\Z)", re.DOTALL)
_NOTICES = ("[Request interrupted", "Caveat: The messages below", "This session is being continued")


def claims(line: Json) -> bool:
    return "type" in line and not line.keys().isdisjoint({"sessionId", "leafUuid", "parentUuid"})


def read(line: Json) -> Iterator[Item]:
    if line.get("type") != "user" or any(line.get(flag) for flag in NOT_TYPED):
        return
    content = mapping(line.get("message")).get("content")
    blocks = [content] if isinstance(content, str) else typed_text(content)
    text = "\n".join(_INSERTED.sub("", block) for block in blocks).strip()
    if not text.startswith(_NOTICES):
        yield Record(Kind.MESSAGE, text, timestamp(line.get("timestamp")), str(line.get("sessionId") or ""))


FORMAT = JsonFormat("Claude Code", claims, read)
