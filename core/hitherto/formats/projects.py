"""Naming the project in facts that hold for only one, or "Uses pnpm" would replace another's "Uses yarn"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from hitherto.formats import notes
from hitherto.formats.prose import one_line
from hitherto.formats.records import Found, Item, Kind, Record


def in_folder_project(items: Iterable[Item], path: PurePosixPath, text: str) -> Iterator[Item]:
    """Auto-memory lives in `<project>/memory/`. What it says of the user holds everywhere."""
    folder = path.parent.parent.name if path.parent.name == "memory" else ""
    if notes.frontmatter(text)[0].get("type") == "user":
        folder = ""
    for item in items:
        if isinstance(item, Record) and folder:
            # The folder's name is the project's path, with dashes for slashes.
            item = replace(item, project=folder, project_name=folder.rsplit("-", 1)[-1])
        yield item


def one_owner(everything: Iterable[Found]) -> Iterator[Found]:
    """Where a source holds several people's memories, nothing tells which is the owner: the inbox asks."""
    waiting: list[tuple[Found, Record]] = []
    for found in everything:
        if isinstance(record := found.item, Record) and record.user:
            waiting.append((found, record))
        else:
            yield found
    several = len({record.user.casefold() for _, record in waiting}) > 1
    for found, record in waiting:
        if several:
            record = replace(record, pending=True, entities=(*record.entities, record.user))
        yield replace(found, item=record)


def named(everything: Iterable[Found]) -> Iterator[Found]:
    """A project's facts wait for the end, since its name may stand in a later file."""
    names: dict[str, str] = {}
    waiting: list[tuple[Found, Record]] = []
    for found in everything:
        if isinstance(record := found.item, Record) and record.project:
            waiting.append((found, record))
            if record.project_name:
                names[record.project] = one_line(record.project_name)[:80]
        else:
            yield found
    several = len({record.project for _, record in waiting if record.text}) > 1
    for found, record in waiting:
        if several and record.kind is not Kind.MESSAGE:
            name = names.get(record.project, record.project[:8])
            record = replace(record, text=f"Project {name[:1].upper()}{name[1:]}: {record.text}")
        yield replace(found, item=record)
