"""The first half of an import: read everything and work out what is new. It saves no memory."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.formats import backup, files, projects, sources
from hitherto.formats.claude import MANIFEST
from hitherto.formats.erased_lines import Line
from hitherto.formats.forgotten import Forgotten
from hitherto.formats.known import Known
from hitherto.formats.ledger import Ledger
from hitherto.formats.records import Found, Kind, Record, Skipped, Unreadable
from hitherto.formats.report import Candidate, Preview
from hitherto.formats.spelled_dates import DateOrder
from hitherto.limits import MAX_LABEL, checked_label, checked_space, checked_text, checked_time
from hitherto.model import Progress, Statement
from hitherto.times import now
from hitherto.write.credentials import find_credential
from hitherto.write.extraction import Message

if TYPE_CHECKING:
    from hitherto.memories import Memories

MESSAGES_AT_ONCE = 256
CHARACTERS_AT_ONCE = 2_000_000
_NOT_UNICODE = re.compile("[\udc80-\udcff]")
_HALF_CHARACTERS = re.compile("[\0\ud800-\udfff]")


def preview(
    memories: "Memories",
    path: Path | files.Pasted,
    *,
    verbatim: bool,
    space: str | None,
    date_order: DateOrder | None,
    progress: Progress,
) -> Preview:
    space = None if space is None else checked_space(space)
    with ExitStack() as stack:
        members = files.members(path, stack)
        if file := backup.among(members):
            if verbatim or space:
                raise InvalidInputError(
                    f"{file.path} is a Hitherto backup, which is restored as it is.",
                    "Import it without a space and not verbatim.",
                )
            return backup.preview(memories, path, file, progress)
        collector = _Collector(memories, Preview(path, verbatim, ledger=Ledger(space)), space, progress)
        if verbatim:
            collector.collect(sources.lines(members, collector.report))
        else:
            everything = sources.read(members, date_order, collector.report)
            collector.collect(projects.named(projects.one_owner(everything)))
    _require_something(collector.preview)
    return collector.preview


def _require_something(found: Preview) -> None:
    if found.new or found.known or found.erased or found.messages or found.refused.count:
        return
    if found.unreadable.count:
        first = next(iter(found.unreadable))
        raise InvalidInputError(f"Nothing could be read ({', '.join(first.places[:1])}).", first.reason)
    if any(each.reason == MANIFEST for each in found.skipped):
        raise InvalidInputError(f"{found.path.name} holds no chats.", MANIFEST)
    if not found.formats or not found.skipped.count:
        raise InvalidInputError(f"{found.path.name} holds nothing that can be imported.", sources.UNDERSTOOD)


class _Collector:
    def __init__(self, memories: "Memories", preview: Preview, space: str | None, progress: Progress) -> None:
        self.preview = preview
        self._memories = memories
        self._space = space
        self._progress = progress
        self._position = (0, 0)
        self._started = now()
        self._known = Known(memories)
        self._forgotten = Forgotten()
        self._messages: list[tuple[Found, Record]] = []
        self._characters = 0
        self._facts: list[tuple[datetime, Found, Record, Statement]] = []

    def report(self, done: int, total: int) -> None:
        self._position = done, total
        self._progress(done, total)

    def collect(self, everything: Iterator[Found]) -> None:
        try:
            self._read(everything)
        except BaseException:
            self.preview.ledger.save(self._memories)
            raise
        self._sift()

    def _read(self, everything: Iterator[Found]) -> None:
        for count, found in enumerate(everything):
            if count % 2000 == 0:
                self._progress(*self._position)
            if found.format and found.format not in self.preview.formats:
                self.preview.formats.append(found.format)
            if isinstance(item := found.item, Skipped | Unreadable):
                tally = self.preview.skipped if isinstance(item, Skipped) else self.preview.unreadable
                tally.add(item.reason, found.where)
                if isinstance(item, Skipped) and item.forgets:
                    self._forgotten.add(item.forgets.text, self._date(found, item.forgets))
                continue
            try:
                self._take(found, self._checked(item))
            except InvalidInputError as error:
                self.preview.unreadable.add(str(error), found.where)
            if len(self._messages) >= MESSAGES_AT_ONCE or self._characters >= CHARACTERS_AT_ONCE:
                self._extract()
        self._extract()

    def _checked(self, record: Record) -> Record:
        if _HALF_CHARACTERS.search(record.text):
            if _NOT_UNICODE.search(record.text):
                raise InvalidInputError("The text is not Unicode.", "Save the file as UTF-8.")
            record = replace(record, text=_HALF_CHARACTERS.sub("", record.text))
        for moment in filter(None, (record.said_at, record.valid_from, record.event_at, record.expires_at)):
            checked_time(moment)
        if record.said_at and record.said_at > self._started + timedelta(days=1):
            raise InvalidInputError("The date on which it was said is in the future.", "Check the date.")
        return record

    def _take(self, found: Found, record: Record) -> None:
        if record.kind is not Kind.MESSAGE:
            self._keep(found, record, self._statement(found, record))
        elif record.text.strip():
            self.preview.messages += 1
            self._messages.append((found, record))
            self._characters += len(record.text)

    def _date(self, found: Found, record: Record) -> datetime:
        """What bears no date was written by the time that its file was."""
        return min(record.said_at or found.member.modified, self._started)

    def _statement(self, found: Found, record: Record) -> Statement:
        return Statement(
            checked_text(record.text),
            written_at=self._started if self.preview.verbatim else self._date(found, record),
            valid_from=record.valid_from,
            event_at=record.event_at,
            expires_at=record.expires_at,
            topic=record.topic and checked_label(record.topic, "topic"),
            category=self._category(record.category),
            space=self._space or (record.space and checked_space(record.space)),
            entities=tuple(filter(None, map(_label, record.entities))),
            conversation=_label(record.conversation),
            force=record.kind is not Kind.LINE,
            pending=record.pending,
        )

    def _category(self, name: str | None) -> str | None:
        """Another system's category means nothing here, so the text decides."""
        try:
            return self._memories.categories.get(name).name if name else None
        except NotFoundError:
            return None

    def _extract(self) -> None:
        batch, self._messages, self._characters = self._messages, [], 0
        messages = [
            Message(record.text, self._date(found, record), _label(record.conversation))
            for found, record in batch
        ]
        if messages:
            extracted = self.preview.ledger.extract(
                self._memories, messages, self._known.holds, lambda *_: self._progress(*self._position)
            )
            for (found, record), statements in zip(batch, extracted, strict=True):
                if not statements and (credential := find_credential(record.text)):
                    self.preview.refused.add(f"The message holds {credential}.", found.where)
                # The message is let go: an export's messages need not fit in memory together.
                origin = replace(record, text="")
                for statement in statements:
                    self._keep(replace(found, item=origin), origin, statement)

    def _keep(self, found: Found, record: Record, statement: Statement) -> None:
        if credential := find_credential(statement.text):
            self.preview.refused.add(f"It holds {credential}.", found.where)
        else:
            self._facts.append((statement.written_at or self._started, found, record, statement))

    def _sift(self) -> None:
        """Exports list the newest chat first, but only oldest first tells "back to Vim" from a repeat."""
        self._facts.sort(key=lambda fact: fact[0])
        first_seen: dict[tuple[str, str | None, datetime | None], tuple[datetime, files.Member]] = {}
        new: dict[int, Candidate] = {}
        lists: dict[files.Member, dict[int, Line]] = defaultdict(dict)
        for number, (said_at, found, record, statement) in enumerate(self._facts):
            dated = record.said_at is not None and not record.roughly_dated
            key = statement.text, statement.space, said_at if dated else None
            if first_seen.setdefault(key, (said_at, found.member)) != (said_at, found.member):
                continue  # The same record, in a second file or as the preamble of each chat.
            from_chat = record.kind in (Kind.MESSAGE, Kind.NOTED)
            if from_chat and self._forgotten.covers(statement.text, said_at):
                statement = replace(statement, pending=True)  # No blanket approval brings it back.
            candidate = Candidate(statement, found.format, from_chat)
            if memory_id := self._known.find(statement, dated=dated):
                self.preview.known += 1
                if candidate.from_chat and not statement.pending and self._known.is_waiting(memory_id):
                    self.preview.waiting.append(memory_id)
            elif record.said_at and self._known.was_erased(said_at):
                self.preview.erased.append(candidate)
                continue
            else:
                new[number] = candidate
            if not (candidate.from_chat or self.preview.verbatim):
                lists[found.member][number] = Line(memory_id, said_at, dated)
        for lines in lists.values():
            self._hold_erased(lines, new)
        self.preview.new = list(new.values())

    def _hold_erased(self, lines: dict[int, Line], new: dict[int, Candidate]) -> None:
        """A line that may as well be a new one waits in the inbox, where no assistant reads it."""
        numbers = list(lines)
        for place, sure in self._known.erased_lines.among(list(lines.values())):
            candidate = new[number := numbers[place]]
            if sure:
                self.preview.erased.append(new.pop(number))
            else:
                new[number] = replace(candidate, statement=replace(candidate.statement, pending=True))


def _label(text: str) -> str:
    return text and " ".join(_HALF_CHARACTERS.sub("", text[:MAX_LABEL]).split())
