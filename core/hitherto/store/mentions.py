"""Whom the memories are about, and how a name has been used in them."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import orjson

from hitherto.model import APPROVED, Filter
from hitherto.store import terms
from hitherto.store.reader import Condition, Reader
from hitherto.store.rows import EACH, json_list

_SAID = Filter(APPROVED, wordings=True)
_RECENT = 256
_LATEST = 64


class SubjectReader(Reader):
    """Reads only the memories about these subjects."""

    def __init__(self, reader: Reader, subjects: Collection[str]) -> None:
        super().__init__(reader.db, reader.grant, only_approved=reader.only_approved)
        self._subjects = json_list(subjects)

    def condition(self, where: Filter) -> Condition:
        condition, bindings = super().condition(where)
        return f"m.subject IN {EACH} AND {condition}", [self._subjects, *bindings]


class Lately(NamedTuple):
    recurring: set[str]  # The owner, and the subjects that keep coming up, as the owner's name does.
    latest: set[str]


def recent_subjects(reader: Reader) -> Lately:
    listed = "SELECT json_group_array(subject) FROM (SELECT subject FROM memories ORDER BY n DESC LIMIT ?)"
    subjects = orjson.loads(reader.db.value(listed, (_RECENT,)))
    recurring = {subject for subject, times in Counter(subjects).items() if times > 1}
    return Lately({"", *recurring}, set(subjects[:_LATEST]))


class Usage(NamedTuple):
    text: str
    follows_owner: bool  # One of the few memories stored just before it has no other subject.


def first_usages(reader: Reader, name: str, most: int) -> list[Usage]:
    condition, bindings = reader.condition(_SAID)
    rows = reader.db.rows(
        f"""SELECT m.text, coalesce(
            (SELECT min(subject) FROM (SELECT subject FROM memories WHERE n < m.n ORDER BY n DESC LIMIT 3)),
            '') = ''
        FROM keywords CROSS JOIN memories m ON m.n = keywords.rowid
        WHERE keywords MATCH ? AND {condition} ORDER BY keywords.rowid LIMIT ?""",
        [f"text: {terms.phrase(name)}", *bindings, most],
    )
    return [Usage(*row) for row in rows]


def about_own_name(reader: Reader, most: int) -> list[str]:
    condition, bindings = reader.condition(_SAID)
    return reader.db.column(
        f"""SELECT m.text FROM tags CROSS JOIN memories m USING (n)
        WHERE tag = 'topic:name' AND m.subject = '' AND {condition} ORDER BY tags.n DESC LIMIT ?""",
        [*bindings, most],
    )
