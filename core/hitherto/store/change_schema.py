"""Checks changes that come from outside, so that nothing in the log can fail to fold."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal, NotRequired, cast

import orjson
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from hitherto.errors import InvalidInputError
from hitherto.limits import MAX_TEXT, checked_time
from hitherto.store.changes import SETTING_PREFIX, Change

_MAX_BODY = 1_000_000
_ID = "[0-9a-f]{16}"


@lru_cache(maxsize=8)
def _aware(text: str) -> str:
    checked_time(datetime.fromisoformat(text))
    return text


_Time = Annotated[str, AfterValidator(_aware)]
_Text = Annotated[str, Field(max_length=MAX_TEXT)]
_Name = Annotated[str, Field(min_length=1, max_length=500)]
_Status = Literal["pending", "approved", "retracted"]


class _Envelope(TypedDict):
    id: _Name
    stamp: Annotated[int, Field(ge=0, lt=2**57)]
    device: _Name
    rank: Annotated[int, Field(ge=0, le=2)]
    author: _Text
    action: _Name
    kind: _Name
    target: _Name
    body: dict[str, Any]


class _Wording(TypedDict, total=False):
    text: _Text
    subject: _Text
    entities: list[_Text]
    kinds: list[_Text]
    topic: _Text | None
    category: _Text | None
    event_at: _Time | None


class _Add(_Wording):
    written_at: _Time
    valid_from: _Time
    status: _Status
    space: _Name
    expires_at: NotRequired[_Time | None]
    conversation: NotRequired[_Text]
    device_name: NotRequired[_Text]
    aliases: NotRequired[list[_Text]]
    seen: NotRequired[dict[str, int]]


class _Edit(_Wording):
    parents: list[_Name]


class _Set(_Wording, total=False):
    status: _Status
    pinned: bool
    aliases: list[_Text]
    space: _Name
    valid_from: _Time
    expires_at: _Time | None


class _Said(TypedDict):
    at: _Time


class _Link(TypedDict):
    relation: Literal["replaces", "refines", "same", "proposed", "none"]
    reason: _Name


class _Undo(TypedDict):
    change: _Name


class _Setting(TypedDict):
    value: Any
    was: NotRequired[_Text]


_ENVELOPE = TypeAdapter(_Envelope).validator
_KINDS = {
    kind: (re.compile(target), TypeAdapter(body).validator)
    for kind, target, body in [
        ("add", _ID, _Add),
        ("edit", _ID, _Edit),
        ("set", _ID, _Set),
        ("said", _ID, _Said),
        ("quote", f"{_ID}/quote", _Wording),
        ("erase", f"{_ID}(/quote)?", dict),
        ("link", f"{_ID}:{_ID}", _Link),
        ("undo", ".+", _Undo),
        ("setting", f"{SETTING_PREFIX}.+", _Setting),
    ]
}
# The settings whose readers need a type. `None` unsets any.
_SETTINGS = {
    r"category\..*\.(name|description)": TypeAdapter(_Text | None).validator,
    r"category\..*\.never_store": TypeAdapter(bool | None).validator,
    r"check-in\..*": TypeAdapter(_Time | None).validator,
}


def checked_change(raw: Mapping[str, Any]) -> Change:
    try:
        change = cast(Change, _ENVELOPE.validate_python(raw, strict=True))
        kind, body = change["kind"], change["body"]
        if len(orjson.dumps(body)) > _MAX_BODY:
            raise ValueError("it is too large")
        if kind in _KINDS:
            target, schema = _KINDS[kind]
            schema.validate_python(body, strict=True)
            if not target.fullmatch(change["target"]):
                raise ValueError("its target does not fit its kind")
            if kind in ("add", "edit", "quote") and "text" not in body and "erased" not in body:
                raise ValueError("it has no text")
            for key, value in _SETTINGS.items() if kind == "setting" else ():
                if re.fullmatch(SETTING_PREFIX + key, change["target"]):
                    value.validate_python(body["value"], strict=True)
    except (ValueError, TypeError, RecursionError, InvalidInputError) as error:
        raise InvalidInputError(
            f"A change is malformed ({_problem(error)}).", "Use the file as Hitherto wrote it."
        ) from None
    return change


def _problem(error: Exception) -> str:
    if isinstance(error, ValidationError):
        # Pydantic's own message would quote the memory.
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return error.cause if isinstance(error, InvalidInputError) else str(error)
