"""mem0: the result of `get_all`, or pages of the hosted API."""

from collections.abc import Iterator

from hitherto.formats.records import (
    Item,
    Json,
    JsonFormat,
    Kind,
    Record,
    Skipped,
    Unreadable,
    each,
    string,
    timestamp,
)


def claims(record: Json) -> bool:
    return isinstance(record.get("memory"), str) or any(
        isinstance(item, dict) and "memory" in item for item in _wrapped(record)
    )


def _wrapped(record: Json) -> list[object]:
    items = record.get("results") or record.get("memories")
    return items if isinstance(items, list) else []


def read(record: Json) -> Iterator[Item]:
    yield from each(_wrapped(record) or [record], _memory)


def _memory(item: object) -> Iterator[Item]:
    if not isinstance(item, dict) or not string(item.get("memory")).strip():
        yield Unreadable("The record has no `memory` text.")
    elif item.get("role") == "assistant":
        yield Skipped("These are an assistant's own words.")
    else:
        actor = string(item.get("actor_id"))
        yield Record(
            Kind.MEMORY,
            item["memory"],
            # mem0 rewrites a memory in place, so its text dates from the last update.
            timestamp(item.get("updated_at") or item.get("created_at")),
            conversation=str(item.get("run_id") or ""),
            entities=(actor,) if actor else (),
            user=str(item.get("user_id") or ""),
            expires_at=timestamp(item.get("expiration_date")),
            # "I am vegetarian" from a second speaker is not about the owner.
            pending=bool(actor) and actor.casefold() not in str(item.get("user_id") or actor).casefold(),
        )


FORMAT = JsonFormat("mem0", claims, read)
