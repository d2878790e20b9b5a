"""A change: the unit of the log, of sync and of the lossless export."""

import os
from typing import Any, TypedDict


class Change(TypedDict):
    id: str
    stamp: int  # Hybrid logical clock, in microseconds.
    device: str
    rank: int
    author: str
    action: str  # Shared by the changes that one undo takes back.
    kind: str  # add, quote, said, edit, set, link, erase, undo, setting; others are carried along.
    target: str
    body: dict[str, Any]


SETTING_PREFIX = "setting="

# What an erase leaves. Everything else goes, fields of later versions included.
_NOT_CONTENT = frozenset(
    {"written_at", "valid_from", "expires_at", "at", "status", "space", "parents", "change", "asks", "erased"}
)


def new_id() -> str:
    return os.urandom(8).hex()


def pair_target(one: str, other: str) -> str:
    return ":".join(sorted((one, other)))


def quote_target(memory_id: str) -> str:
    """Facts from one message can share a quote, so a quote can be erased apart from its memory."""
    return f"{memory_id}/quote"


def owner_of(target: str) -> str:
    return target.removesuffix("/quote")


def holds_content(change: Change) -> bool:
    return not _NOT_CONTENT.issuperset(change["body"])


def tells_of_erase(change: Change) -> bool:
    # A stripped change may arrive before the erase that stripped it.
    return change["kind"] == "erase" or "erased" in change["body"]


def stripped(change: Change) -> Change:
    body = {key: value for key, value in change["body"].items() if key in _NOT_CONTENT}
    return {**change, "body": body | {"erased": True}}
