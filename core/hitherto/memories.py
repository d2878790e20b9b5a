"""The one door to the core, for the window, the command line, MCP and sync.

What loads models or formats is imported on first use, so that simple commands start quickly.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from hitherto.caller import Caller, Parts
from hitherto.curating import Curating
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.grants import Grants
from hitherto.home import home_folder
from hitherto.limits import MAX_HITS, checked_client, checked_text, checked_time
from hitherto.model import (
    PERSON,
    Author,
    Filter,
    Hit,
    Memory,
    Outcome,
    Progress,
    Rank,
    Statement,
    Step,
    no_progress,
)
from hitherto.read import history
from hitherto.read.activity import Event, activity
from hitherto.store import refusals, snapshots
from hitherto.store.id_list import IdList
from hitherto.store.scrub import scrub_if_due, wipe
from hitherto.store.sync_state import SyncState

if TYPE_CHECKING:
    from hitherto.formats.exporter import ExportFormat
    from hitherto.formats.files import Pasted
    from hitherto.formats.report import ImportReport, Preview
    from hitherto.formats.spelled_dates import DateOrder
    from hitherto.models.llm import Llm
    from hitherto.read.entities import Entities
    from hitherto.read.patterns import Patterns
    from hitherto.read.profile import Profile
    from hitherto.read.timeline import Timeline
    from hitherto.write.categories import Categories
    from hitherto.write.extraction import Message
    from hitherto.write.observe import Observer
    from hitherto.write.retention import Retention
    from hitherto.write.tidying import Tidying

_CURRENT = Filter()


class Memories(Curating):
    """One open store, as one caller may use it. Threads may share it.

    Methods that change stored memories return the id of their action, for `undo`.
    """

    def __init__(self, caller: Caller) -> None:
        super().__init__(caller)
        parts = caller.parts
        self.home = parts.db.home
        self.log = parts.log
        self.settings = parts.settings
        self.embedder = parts.embedder
        self.reads = parts.reads
        self.grants = Grants(parts.db, parts.settings)
        self.sync_state = SyncState(parts.db)

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """As the owner. `home` is a folder: by default $HITHERTO_HOME, else the platform's data folder."""
        return cls(Caller(Parts(home_folder(home)), PERSON))

    def close(self) -> None:
        self.parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def acting_as(self, author: Author) -> Memories:
        """The same store, with writes signed by somebody else, such as an import."""
        return Memories(replace(self.caller, author=author))

    def as_assistant(self, client: str, space: str | None = None) -> Memories:
        """The same store within that assistant's grant as it stands now. Cheap: make one for each call."""
        client = checked_client(client)
        return Memories(Caller(self.parts, Author(Rank.ASSISTANT, client), self.grants.get(client), space))

    # Writing

    def remember(
        self,
        text: str,
        *,
        written_at: datetime | None = None,
        valid_from: datetime | None = None,
        expires_at: datetime | None = None,
        topic: str | None = None,
        category: str | None = None,
        space: str | None = None,
        replaces: str | None = None,
        conversation: str = "",
        quote: str = "",
        force: bool = False,
    ) -> Outcome:
        statement = Statement(
            text,
            written_at=written_at,
            valid_from=valid_from,
            expires_at=expires_at,
            topic=topic,
            category=category,
            space=space,
            replaces=replaces,
            conversation=conversation,
            quote=quote,
            force=force,
        )
        return self.remember_all([statement])[0]

    def remember_all(self, statements: Sequence[Statement], *, action: str | None = None) -> list[Outcome]:
        """One outcome each. With `action`, one undo takes them all back."""
        self._pipeline().catch_up.run_if_small()
        return self._pipeline().writer.remember(statements, action)

    def store_verbatim(self, statements: Sequence[Statement], *, action: str | None = None) -> list[Outcome]:
        """Without policy or judge, for what is already curated."""
        return self._pipeline().writer.store_verbatim(statements, action)

    def observe(
        self,
        message: str,
        *,
        written_at: datetime | None = None,
        space: str | None = None,
        conversation: str = "",
    ) -> list[Outcome]:
        """Save what lasts from a raw message of the user's."""
        from hitherto.write.extraction import Message

        def write(statements: list[Statement]) -> list[Outcome]:
            return self.remember_all([replace(statement, space=space) for statement in statements])

        self.caller.draft()  # A read-only caller stops here.
        return self._observer().observe(Message(message, written_at, conversation), write)

    def extract(self, messages: Sequence[Message], progress: Progress = no_progress) -> list[list[Statement]]:
        return self._observer().extract(messages, progress)

    def _observer(self) -> Observer:
        from hitherto.write.observe import Observer

        return Observer(self.parts.judge, self.llm, self.categories)

    # Reading

    def recall(
        self, query: str, limit: int = 8, as_of: datetime | None = None, *, space: str | None = None
    ) -> list[Hit]:
        """What is current, or was at `as_of`, in the default space and the one named."""
        where = Filter(spaces=self.caller.spaces_to_read(space), as_of=as_of and checked_time(as_of))
        hits = self.search(query, where, limit)
        self.note_read([memory for hit in hits for memory in (hit.memory, *hit.replaced, *hit.rivals)])
        return hits

    def search(
        self, query: str, where: Filter = _CURRENT, limit: int = 50, *, prefix: bool = False
    ) -> list[Hit]:
        """As `recall`, under any filter. With `prefix`, the last word may be unfinished."""
        from hitherto.read.asking import in_first_person, without_owner_name
        from hitherto.read.recall import recall

        query = checked_text(query, "query")
        if not 1 <= limit <= MAX_HITS:
            raise InvalidInputError(f"The limit is {limit}.", f"Ask for 1 to {MAX_HITS:,} results.")
        catch_up = self._pipeline().catch_up
        if not prefix:
            query = without_owner_name(self.caller.reader, query)
        vector = self.embedder.try_embed_query(in_first_person(query))
        if vector is not None:
            catch_up.run_if_small()
        return recall(self.caller.reader, query, vector, where, limit, prefix=prefix)

    def get(self, memory_id: str) -> Memory:
        """By its id, or by a beginning that only one id has."""
        return self.caller.reader.get(memory_id)

    def current(self) -> Iterator[Memory]:
        """In all spaces, newest first."""
        return self.stream()

    def stream(self, where: Filter = _CURRENT, limit: int | None = None) -> Iterator[Memory]:
        """As `find`, read a page at a time."""
        return self.caller.reader.stream(where, limit)

    def find(self, where: Filter = _CURRENT, limit: int | None = None, offset: int = 0) -> list[Memory]:
        """Newest first."""
        return self.caller.reader.find(where, limit, offset)

    def find_ids(self, where: Filter = _CURRENT) -> list[str]:
        return self.caller.reader.ids(where)

    def id_list(self, where: Filter = _CURRENT) -> IdList:
        """As `find_ids`, in far less memory."""
        return self.caller.reader.id_list(where)

    def count(self, where: Filter = _CURRENT) -> int:
        return self.caller.reader.count(where)

    def count_by(
        self, field: Literal["category", "space", "client"], where: Filter = _CURRENT
    ) -> dict[str, int]:
        return self.caller.reader.count_by(field, where)

    def as_hits(self, memories: Sequence[Memory]) -> list[Hit]:
        """Each with what it replaced and its rivals."""
        from hitherto.read.surroundings import with_surroundings

        return with_surroundings(self.caller.reader, [Hit(memory, 0.0) for memory in memories])

    def history(self, memory_id: str) -> list[Memory]:
        """The chain that it belongs to, oldest first."""
        return [step.memory for step in self.steps(memory_id)]

    def steps(self, memory_id: str) -> list[Step]:
        """The history, with the reason for each step."""
        steps = history.steps(self.caller, memory_id)
        self.note_read([step.memory for step in steps])
        return steps

    def locate(self, id_or_query: str, *, space: str | None = None) -> Memory:
        """The memory with that id, or else the best answer to it as a query."""
        try:
            return self.get(id_or_query)
        except NotFoundError:
            if history.looks_like_id(id_or_query):
                raise
        hits = self.search(id_or_query, Filter(spaces=self.caller.spaces_to_read(space)), 1)
        if not hits:
            raise NotFoundError("No memory matches that.", "Try other words, or give an id.")
        return hits[0].memory

    def wordings(self, memory_id: str) -> list[Memory]:
        return history.wordings(self.caller, memory_id)

    def note_read(self, memories: Sequence[Memory]) -> None:
        """Record that an assistant was shown these."""
        if self.caller.grant is not None:
            self.reads.note(self.caller.author.name, [memory.id for memory in memories])

    def activity(self, limit: int = 50, before: datetime | None = None) -> list[Event]:
        return activity(self.caller, limit, before)

    def revision(self) -> int:
        """Moves whenever any process writes or refuses something."""
        return self.log.last_seq() + refusals.last_id(self.parts.db)

    def context(
        self, query: str | None = None, budget: int = 800, *, space: str | None = None, peek: bool = False
    ) -> str:
        """One block for a system prompt, within `budget` tokens. With `peek`, no check-in is used up."""
        from hitherto.read.context import context

        return context(self, query, budget, space, peek=peek)

    @cached_property
    def profile(self) -> Profile:
        from hitherto.read.profile import Profile

        return Profile(self.caller)

    @cached_property
    def patterns(self) -> Patterns:
        from hitherto.read.patterns import Patterns

        return Patterns(self.caller)

    @cached_property
    def entities(self) -> Entities:
        from hitherto.read.entities import Entities

        return Entities(self.caller)

    @cached_property
    def tidying(self) -> Tidying:
        from hitherto.write.tidying import Tidying

        return Tidying(self)

    @cached_property
    def retention(self) -> Retention:
        from hitherto.write.retention import Retention

        return Retention(self.caller)

    @cached_property
    def timeline(self) -> Timeline:
        from hitherto.read.timeline import Timeline

        return Timeline(self.caller)

    # What belongs to this device

    def reset(self) -> None:
        """Wipe this device only. Leave sync first."""
        self.caller.require_person("wipe this device")
        self.sync_state.clear()
        wipe(self.parts.db)

    def refused(self, limit: int = -1) -> list[refusals.Refusal]:
        """What the policy turned away on this device in the last 30 days, newest first."""
        self.caller.require_person("see what was refused")
        return refusals.recent(self.parts.db, limit)

    def keep_anyway(self, refusal_id: int) -> Outcome:
        self.caller.require_person("keep what was refused")
        refusal = refusals.keepable(self.parts.db, refusal_id)
        outcome = self.remember(refusal.text, written_at=refusal.written_at, space=refusal.space, force=True)
        refusals.drop(self.parts.db, refusal_id)
        return outcome

    @property
    def categories(self) -> Categories:
        return self._pipeline().categories

    @property
    def llm(self) -> Llm:
        return self._pipeline().llm

    # Import and export

    def preview_import(
        self,
        path: str | os.PathLike[str] | Pasted,
        *,
        verbatim: bool = False,
        space: str | None = None,
        date_order: DateOrder | None = None,
        progress: Progress = no_progress,
    ) -> Preview:
        from hitherto.formats.preview import preview

        source = Path(path) if isinstance(path, str | os.PathLike) else path
        return preview(self, source, verbatim=verbatim, space=space, date_order=date_order, progress=progress)

    def import_file(
        self,
        source: str | os.PathLike[str] | Preview,
        *,
        approve: bool = False,
        verbatim: bool = False,
        restore_erased: bool = False,
        progress: Progress = no_progress,
    ) -> ImportReport:
        from hitherto.formats import importer

        if isinstance(source, str | os.PathLike):
            source = self.preview_import(source, verbatim=verbatim, progress=progress)
        return importer.run(self, source, approve=approve, restore_erased=restore_erased, progress=progress)

    def export(
        self, path: str | os.PathLike[str], format: ExportFormat | None = None, only: Filter | None = None
    ) -> int:
        from hitherto.formats.exporter import export

        return export(self, Path(path), format, only)

    # Upkeep

    def backlog(self) -> int:
        """How many memories wait to be embedded or judged."""
        return self.parts.backlog()

    def catch_up(self, progress: Progress = no_progress) -> None:
        if self.backlog():
            self._pipeline().catch_up.run(progress)

    def warm_up(self) -> None:
        """Load what recall needs, ahead of its first use."""
        self._pipeline()
        self.embedder.try_embed_query("hello")

    def release_models(self, idle_for: float = 0) -> None:
        used_at = self.parts.models_used_at
        if used_at is not None and time.monotonic() - used_at >= idle_for:
            from hitherto.heap import give_back_memory

            self.parts.release_models()
            give_back_memory()

    def take_snapshot(self) -> snapshots.Snapshot:
        self.caller.require_person("take a snapshot")
        return snapshots.take(self.parts.db)

    def do_chores(self, *, urgent_only: bool = False) -> None:
        """What `Upkeep` does once an hour. The urgent part writes nothing unless something is due."""
        if not urgent_only:
            refusals.drop_old(self.parts.db)
            self.reads.drop_old()
            self.retention.run_unattended()
            snapshots.copy_settings(self.parts.db)
        scrub_if_due(self.parts.db)
        snapshots.take_if_due(self.parts.db)
