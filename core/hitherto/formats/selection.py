"""Which files of a folder or archive are worth reading."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from hitherto.errors import InvalidInputError
from hitherto.formats import files
from hitherto.formats.files import Member

TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ".mdc", ".csv", ".tsv"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".af"}

_CHAT_FILE = re.compile(r"conversations[^/]*\.json")
_CHAT_EXPORT_PART = re.compile(
    r"(?:.*/)?(?:conversations[^/]*|memory|memories|projects|(?:memories|projects)/[^/]*)\.json|.*\.zip"
)
_SET_PART = re.compile(r"[a-z_]+-\d{3}(?:\.zip|\.dat)?")  # Claude's export comes as several archives.


def wanted_among(members: Sequence[Member]) -> list[Member]:
    """Leave out the uploads in a chat export, and the tool output beside transcripts."""
    exports = {member.path.parent for member in members if _CHAT_FILE.fullmatch(member.path.name)}
    if exports:
        exports |= {
            folder for member in members for folder in member.path.parents if _SET_PART.fullmatch(folder.name)
        }
    transcripts = any(member.path.suffix == ".jsonl" and _is_transcript(member) for member in members)

    def is_wanted(member: Member) -> bool:
        path, suffix = member.path, member.path.suffix.lower()
        if member.named:
            return True
        if not exports.isdisjoint(path.parents):
            return bool(_CHAT_EXPORT_PART.fullmatch(str(path)))
        if transcripts:
            return (suffix == ".jsonl" and "tool-results" not in path.parts) or is_claude_memory(path)
        return suffix in TEXT_SUFFIXES | JSON_SUFFIXES | {".zip"}

    return list(filter(is_wanted, members))


def _is_transcript(member: Member) -> bool:
    try:
        return bool(re.search(rb'"(?:sessionId|parentUuid|leafUuid|file-history-snapshot)"', member.head()))
    except (InvalidInputError, *files.READ_ERRORS):
        return False  # Reported when it is read.


def is_claude_memory(path: PurePosixPath) -> bool:
    named = path.name.lower() in {"claude.md", "claude.local.md", "memory.md", "agents.md"}
    return named or (path.suffix == ".md" and path.parent.name in {"memory", "rules"})
