"""What counts as usable input, checked once for every way in."""

from datetime import datetime

from hitherto.errors import InvalidInputError
from hitherto.model import IMPORT_SUFFIX

MAX_TEXT = 10_000
MAX_LABEL = 200
MAX_HITS = 1_000
YEARS = range(1800, 2400)


def checked_text(text: str, what: str = "text", limit: int = MAX_TEXT) -> str:
    if len(text) > limit:
        raise InvalidInputError(
            f"The {what} has {len(text):,} characters, and the limit is {limit:,}.",
            "Shorten it, or split it into separate facts." if what == "text" else "Shorten it.",
        )
    text = text.strip()
    if not text.strip("\u200b\u200c\u200d\u2060\ufeff"):
        raise InvalidInputError(f"The {what} is empty.", "Write at least one word.")
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise InvalidInputError(f"The {what} holds bytes that are not text.", "Give it as UTF-8 text.")
    return text


def checked_label(label: str, what: str) -> str:
    return " ".join(checked_text(label, what, MAX_LABEL).split())


def checked_client(name: str) -> str:
    name = checked_label(name, "assistant's name")
    if name.endswith(IMPORT_SUFFIX):
        raise InvalidInputError(
            f"The name {name!r} would pass for an import's.", "Give the assistant another name with --client."
        )
    return name


def checked_space(space: str) -> str:
    """ "Work" and "work" are one space."""
    return checked_label(space, "space").casefold()


def checked_time(moment: datetime, what: str = "date") -> datetime:
    if not isinstance(moment, datetime) or moment.utcoffset() is None:
        raise InvalidInputError(
            f"The {what} is not a time with a time zone.", "Pass an aware datetime: datetime.now(UTC)."
        )
    if moment.year not in YEARS:
        raise InvalidInputError(
            f"The {what} is in the year {moment.year}.", f"Use a year from {YEARS[0]} to {YEARS[-1]}."
        )
    return moment
