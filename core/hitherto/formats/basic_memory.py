"""Basic Memory's notes: Markdown with `- [category] observation #tag` and `- relation [[Target]]` items."""

import re
from collections.abc import Iterator

from hitherto.formats import notes, outline
from hitherto.formats.prose import about, is_owner, spaced
from hitherto.formats.records import Item, Kind, Record, Skipped

_CATEGORY = re.compile(r"\[(?![xX]\]|stated|inferred|unknown|date|no date)[^\W\d][\w -]{0,40}\]\s+")
_LINK = re.compile(r"\[\[([^\[\]|]{1,200})(?:\|[^\[\]]{0,200})?\]\]")
_RELATION = re.compile(rf"([\w ]{{0,40}}){_LINK.pattern}\s*(\(.*\))?")
_TAGS = re.compile(r"(?<!\S)#[^\W\d][\w/-]*")
_ITEM = re.compile(rf"^[ \t]*[-*+] (?:{_CATEGORY.pattern}|\w+ \[\[)", re.MULTILINE)
_OWN_NOTE = re.compile(r"\b(?:me|my|user|profile|preferences|personal)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"(?:I|my|we|our|(?:the )?user)\b", re.IGNORECASE)


def claims(text: str) -> bool:
    return "permalink" in notes.frontmatter(text)[0] or bool(_ITEM.search(text))


def read(text: str, file_stem: str) -> Iterator[Item]:
    fields, body = notes.frontmatter(text)
    title = spaced(fields.get("title") or file_stem)
    own = is_owner(title) or bool(_OWN_NOTE.search(title))
    said_at = notes.written_at(fields)
    for entry in outline.entries(body):
        entry.above = ()
        linked = [spaced(name) for name in _LINK.findall(entry.text)]
        entities = tuple(dict.fromkeys(linked if own else [title, *linked]))
        category = _CATEGORY.match(entry.text)
        if entry.bullet and not category and (relation := _RELATION.fullmatch(entry.text)):
            words = ["User" if own else title, spaced(relation[1]) or "relates to", linked[0], relation[3]]
            yield Record(
                Kind.MEMORY, " ".join(filter(None, words)), said_at, entities=entities, roughly_dated=True
            )
        elif entry.text.startswith(("[ ]", "[x]", "[X]", "[-]")):
            yield Skipped("A task or a struck-out line is not a fact.", f"line {entry.line}")
        else:
            observed = entry.bullet and bool(category or _TAGS.search(entry.text))
            stated = (
                _TAGS.sub("", entry.text[category.end() if category else 0 :]) if observed else entry.text
            )
            for part in outline.split(entry, " ".join(_LINK.sub(r"\1", stated).split())):
                named = part if own or _FIRST_PERSON.match(part) else about(title, part)
                # Prose around the observations is the note's background, so the inbox asks about it.
                kind = Kind.MEMORY if observed else Kind.LINE
                yield Record(
                    kind, named, said_at, entities=entities, pending=not observed, roughly_dated=True
                )
