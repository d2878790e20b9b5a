"""The statements of a text, however it is laid out: lines, bullets, numbers or paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hitherto.formats.headings import standing_alone
from hitherto.formats.prose import lacks_subject, sentences
from hitherto.formats.spelled_dates import DATE

WRAPPED_WIDTH = 55  # A shorter line was ended by its writer, not by an editor.
LONG_BULLET = 400
LONGEST_LABEL = 80
LONGEST_LEAD_IN = 200
BOLD_LEVEL = 6
LEAD_IN_LEVEL = 7

_BULLET = re.compile(
    r"(?:[-*+–—·]\s+|[•◦▪▫‣●○■□➤►\uf0b7]\s*|\(?\d{1,6}[.)]\s+|\(?[a-z]\)\s+"
    r"|(?:-|\d{1,3}[.)])(?=[A-Z][a-z ']))"
)
_HEADING = re.compile(r"(#{1,6})\s+(.*)|(?:\*\*|__|\*)([^*_.]{1,80})(?:\*\*|__|\*):?")
_RULE = re.compile(r"([-=*_])(?:\s?\1){2,}")
_FENCE = re.compile(r"(`{3,}|~{3,})\s*([\w+#-]*)[^`]*")
_COMMENT = re.compile(r"(?<!\\)<!--.*?(?:-->|\Z)", re.DOTALL)
_EMPHASIS = re.compile(r"\*\*(\S[^*]{0,300})\*\*")
_LINK = re.compile(r"(?<![\[\\])\[([^\[\]]{1,200})\]\(([^()\s]{1,500})\)")
_ESCAPE = re.compile(r"\\([\\`*_\[\]<>#|~&!])")
_TITLE = re.compile(
    r"(?:(?:my|your|all|saved|manage|exported|chatgpt|claude)\s){0,3}(?:memory|memories|notes|facts)"
    r"(?:\s(?:list|export|full|about me|from \w+))?|(?:exported|generated|last updated)\b.{0,30}\d.{0,12}",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(r"\b(?:memories|export(?:ed)?|about me)\b", re.IGNORECASE)
_DATE = re.compile(DATE, re.IGNORECASE)
_SPACE = re.compile(r"(?:Space: |Only in the project )(.+)")  # As our own exports write it.
_WORDED = re.compile(r"[\W\d]*[A-Z]|[\W\d]{0,8}\[")
_PLAIN_FENCES = {"", "text", "txt", "plaintext", "markdown", "md"}
_ENDINGS = tuple(".!?。！？")


@dataclass(slots=True)
class Entry:
    text: str
    line: int
    bullet: bool = False
    indent: int = 0
    heading: int = 0  # Its level, if it is one.
    opens_block: bool = True
    above: tuple[str, ...] = ()  # Its headings, then the bullets that it is nested in.
    space: str | None = None
    dated: bool = False  # It began with a date of its own.
    nested: bool = False
    date: str = ""  # From the heading above it, as in a journal.


def statements(text: str) -> list[str]:
    return [statement for entry in entries(text) for statement in split(entry, entry.text)]


def split(entry: Entry, text: str) -> list[str]:
    """The statements in `text`, which is the entry's own less any marks that its format adds."""
    text = _EMPHASIS.sub(r"\1", text)
    text = _LINK.sub(lambda link: f"{link[1]} ({link[2]})" if "://" in link[2] else link[1], text)
    text = _ESCAPE.sub(r"\1", text).strip()
    if not any(character.isalnum() for character in text):
        return []
    parts = [text] if entry.bullet and len(text) <= LONG_BULLET else sentences(text)
    return [standing_alone(part, entry.above, nested=entry.nested, dated=entry.dated) for part in parts]


def entries(text: str) -> Iterator[Entry]:
    """What the text states, without its titles, labels, comments and code."""
    found = _unwrapped(list(_lines(text)))
    date, date_level, space = "", 0, None
    headings: list[tuple[int, str]] = []
    labels: list[Entry] = []
    for previous, entry, following in zip([None, *found], found, [*found[1:], None], strict=False):
        name = entry.text.replace("*", "").rstrip(": ") if len(entry.text) <= LONGEST_LEAD_IN else ""
        while labels and (not entry.bullet or labels[-1].indent >= entry.indent):
            labels.pop()
        if previous and previous.bullet and not entry.bullet:  # A lead-in holds until its list ends.
            headings = [each for each in headings if each[0] < LEAD_IN_LEVEL]
        if _is_heading(entry, following):
            level = entry.heading or LEAD_IN_LEVEL
            headings = [each for each in headings if each[0] < level]
            if named := _SPACE.fullmatch(name):
                space = _ESCAPE.sub(r"\1", named[1])
            elif name and not _DATE.search(name):
                headings.append((level, name))
            if _DATE.fullmatch(name.strip("[]")):
                date, date_level = name.strip("[]"), entry.heading
            elif entry.heading <= date_level:
                date = ""
        elif name and following and following.indent > entry.indent and _is_label(entry.text):
            labels.append(Entry(name, entry.line, indent=entry.indent))
        else:
            entry.above = (*(text for _, text in headings), *(label.text for label in labels[-8:]))
            entry.nested, entry.date, entry.space = bool(labels), date, space
            yield entry


def _is_label(text: str) -> bool:
    if text.rstrip("*").endswith(":"):
        return True
    return len(text.split()) <= 3 and not _is_clause(text)


def _is_clause(text: str) -> bool:
    verb = re.search(r"\b(?:I|we|is|are|has|user)\b", text, re.IGNORECASE)
    return bool(verb) or lacks_subject(text) or text.endswith(_ENDINGS)


def _is_heading(entry: Entry, following: Entry | None) -> bool:
    if entry.heading or entry.bullet:
        return bool(entry.heading)
    if entry.text.endswith(":") or _TITLE.fullmatch(entry.text) or _DATE.fullmatch(entry.text):
        return True
    if entry.line == 1 and following and following.opens_block and not _is_clause(entry.text):
        return bool(_TITLE_WORD.search(entry.text[:LONGEST_LABEL]))
    return bool(following and following.bullet and _is_label(entry.text))


def _lines(text: str) -> Iterator[Entry]:
    lines = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text).splitlines()
    previous: Entry | None = None
    for number, raw in _outside_code(lines):
        line = raw.strip().lstrip("\ufeff\u200b>").strip()
        if not line or _RULE.fullmatch(line):
            if (
                line
                and previous
                and previous.opens_block
                and not previous.bullet
                and _is_label(previous.text)
            ):
                previous.heading = 1
            previous = None
            continue
        entry = Entry(line, number, indent=len(raw) - len(raw.lstrip()), opens_block=previous is None)
        if heading := _HEADING.fullmatch(line):
            entry.text, entry.heading = heading[2] or heading[3] or "", len(heading[1] or "") or BOLD_LEVEL
        elif line.startswith("|"):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if previous and not line.strip("|-: "):
                previous.heading = LEAD_IN_LEVEL
            entry.text, entry.bullet = ": ".join(filter(None, cells)), True
        elif bullet := _BULLET.match(line):
            entry.text, entry.bullet = line[bullet.end() :], True
        previous = None if entry.heading else entry
        yield entry


def _outside_code(lines: list[str]) -> list[tuple[int, str]]:
    """Code is no statement. But an assistant asked for its memories puts the list itself in a fence."""
    outside: list[tuple[int, str]] = []
    plain: list[tuple[int, str]] = []
    fence = language = ""
    for number, line in enumerate(lines, 1):
        mark = _FENCE.fullmatch(line.strip())
        if mark and (not fence or mark[1].startswith(fence)):
            fence, language = ("", "") if fence else (mark[1], mark[2].lower())
            outside.append((number, ""))
        elif not fence:
            outside.append((number, line))
        elif language in _PLAIN_FENCES:
            plain.append((number, line))
    around = [line for _, line in outside if line.strip()]
    listed = [line for _, line in plain if line.strip()]
    is_reply = len(around) <= 4 and not any(line.startswith(("#", "- ", "* ")) for line in around)
    worded = sum(bool(_WORDED.match(line)) for line in listed)
    return plain if listed and (not around or (is_reply and worded * 2 > len(listed))) else outside


def _unwrapped(lines: list[Entry]) -> list[Entry]:
    """Join the lines of a paragraph or bullet that an editor wrapped."""
    runs: list[list[Entry]] = []
    for line in lines:
        if runs and _may_continue(runs[-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    joined: list[Entry] = []
    for first, *rest in runs:
        # Long lines with no full stop in sight are a list typed in lower case.
        if rest and (first.bullet or rest[-1].text.endswith(_ENDINGS)):
            first.text = " ".join(line.text for line in (first, *rest))
            rest = []
        joined += [first, *rest]
    return joined


def _may_continue(run: list[Entry], line: Entry) -> bool:
    last = run[-1]
    if line.opens_block or line.bullet or line.heading or last.heading:
        return False
    if run[0].bullet and line.indent > run[0].indent:
        return True
    dangling = re.search(r"(?:,|\b(?:a|an|the|of|in|at|to|and|or|with|for|my|is|from))$", last.text[-8:])
    return (
        len(last.text) >= WRAPPED_WIDTH
        and not last.text.endswith((*_ENDINGS, ":"))
        and bool(line.text[:1].islower() or dangling)
    )
