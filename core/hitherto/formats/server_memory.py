"""The knowledge graph of MCP's server-memory: entities with observations, and relations."""

from collections.abc import Iterator
from functools import partial

from hitherto.formats.prose import about, is_owner, spaced
from hitherto.formats.records import (
    BadRecordError,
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
)


def claims(record: Json) -> bool:
    return record.get("type") in ("entity", "relation", "_aim") or record.keys() == {"entities", "relations"}


def read(record: Json) -> Iterator[Item]:
    if record.get("type") == "entity":
        yield from _entity(record)
    elif record.get("type") == "relation":
        yield from _relation(record)
    elif "type" in record:
        yield Skipped("The line is neither an entity nor a relation.")
    else:  # The whole graph, as `read_graph` returns it.
        yield from each(sequence(record.get("entities")), _entity)
        yield from each(sequence(record.get("relations")), _relation)


def _name(record: Json, key: str) -> str:
    if not (name := spaced(string(record.get(key)))):
        raise BadRecordError(f"The record has no `{key}`.")
    return name


def _entity(value: object) -> Iterator[Item]:
    entity = mapping(value)
    yield from each(sequence(entity.get("observations")), partial(_observation, _name(entity, "name")))


def _observation(name: str, text: object) -> Iterator[Item]:
    if string(text).strip():
        yield Record(Kind.MEMORY, about(name, string(text)), entities=() if is_owner(name) else (name,))


def _relation(value: object) -> Iterator[Item]:
    relation = mapping(value)
    ends = _name(relation, "from"), _name(relation, "to")
    source, target = ("User" if is_owner(name) else name for name in ends)
    text = f"{source} {_name(relation, 'relationType').lower()} {target}"
    yield Record(Kind.MEMORY, text, entities=tuple(name for name in ends if not is_owner(name)))


FORMAT = JsonFormat("server-memory", claims, read)
