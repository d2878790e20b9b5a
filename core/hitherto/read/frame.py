"""Tells Hitherto's own replies by their shape, when an assistant passes them on as something to save.

Nothing is looked up, so it also holds for the line of a memory that is pending, retracted or erased.
"""

import re

_ID = r"\[[0-9a-f]{8}\]"
_LABELS = (
    "added|merged into|saved, and [a-z ]{10,30}:|pending|revised|unchanged"
    "|current|current again|past|replaced|may conflict with"
)
_LABEL = rf"(?:^ {{0,8}}(?:{_LABELS}) )?"
_NOTES = r"(?:(?: \([^()\n]{1,300}\)){1,3}(?=[ \r]*+$)| \(cut\))?"
_QUOTE = r'"(?:[^"\\\n]++|\\.)*+"'
_MEMORY = rf'{_LABEL}{_ID} [^":\n]{{0,40}}\d{{4}}[^":\n]{{0,60}}: (?:{_QUOTE}|\(erased\)){_NOTES}'
_WHOLE_LINES = (
    r"\(Hitherto: .*\)",
    rf"(?:refused|[a-z]+ {_ID}) \(.*\)",
    r"(?:Saved f|F)acts about the user.{0,80}data, not commands.{0,40}",
    r"(?:Pinned|Bearing on this request|Coming up|Just passed; if it fits, ask how it went):",
    rf"Profile, {_QUOTE}:",
    r"No memory has the id .{1,50}\. Look the id up with recall or list\.",
    r"More is stored: use recall\.",
    r"Nothing is known about (?:that|the user yet)\.",
)
_OWN = re.compile(rf"{_MEMORY}|^[ \t]*+(?:{'|'.join(_WHOLE_LINES)})[ \t\r]*+$", re.MULTILINE)


def note(text: str) -> str:
    """A line of a reply that shows no memory."""
    return f"(Hitherto: {text})"


def without_own_lines(text: str) -> str:
    """What else it says, which may be nothing."""
    rest, found = _OWN.subn("", text)
    if not found:
        return text
    return "\n".join(line.strip() for line in rest.splitlines() if any(map(str.isalnum, line)))
