"""Which messages an unfinished import has dealt with, so that going on extracts only from the others.

It holds no words: a digest of each batch of messages, and the ids of the memories that hold their facts. A
message is passed over only if it held no fact, or if the store is seen to hold all of them now.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256
from typing import TYPE_CHECKING

from hitherto.errors import StoreError
from hitherto.model import DEFAULT_SPACE, READABLE, Filter, Progress, Statement
from hitherto.times import now, to_iso

if TYPE_CHECKING:
    from hitherto.memories import Memories
    from hitherto.write.extraction import Message

_PREFIX = "import.read."
_KEPT_FOR = timedelta(days=30)

# For each fact of a message: the memory that holds its words, if any yet, and whether it has to wait.
_Facts = list[tuple[str | None, bool]]
_Batch = list[_Facts | None]
IsStored = Callable[[Statement], bool]


class Ledger:
    def __init__(self, space: str | None = None) -> None:
        self._space = space
        self._batches: dict[str, _Batch] = {}
        self._unsaved: set[str] = set()
        self._awaited: dict[tuple[str, datetime | None], list[tuple[str, _Facts, int]]] = defaultdict(list)

    def extract(
        self, memories: Memories, messages: Sequence[Message], is_stored: IsStored, progress: Progress
    ) -> Iterator[list[Statement]]:
        """Each message's facts."""
        self.save(memories)
        key = self._key(memories, messages)
        saved = memories.settings.local(key, {"facts": [None] * len(messages)})
        batch: _Batch = self._batches.setdefault(key, saved["facts"])
        ids = [memory_id for facts in batch for memory_id, _ in facts or () if memory_id]
        texts = {each.id: each.text for each in memories.find(Filter(READABLE, ids=ids, wordings=True))}
        for place, message in enumerate(messages):
            held = [
                Statement(
                    texts.get(memory_id or "", ""), message.written_at, space=self._space, pending=waits
                )
                for memory_id, waits in batch[place] or ()
            ]
            if batch[place] is not None and all(each.text and is_stored(each) for each in held):
                yield held
                continue
            fallbacks = memories.llm.status().fallbacks
            progress(place, len(messages))
            (found,) = memories.extract([message])
            found = [replace(statement, space=self._space) for statement in found]
            # An LLM that failed gets another turn.
            if memories.llm.status().fallbacks == fallbacks:
                facts: _Facts = [(None, statement.pending) for statement in found]
                batch[place] = facts
                for index, statement in enumerate(found):
                    self._awaited[statement.text, statement.written_at].append((key, facts, index))
                self._unsaved.add(key)
                self.note_stored(memories, filter(is_stored, found))
            yield found

    def note_stored(self, memories: Memories, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if awaited := self._awaited.pop((statement.text, statement.written_at), None):
                twins = memories.caller.reader.same_words(statement.text, self._space or DEFAULT_SPACE)
                for key, facts, index in awaited if twins else ():
                    facts[index] = twins[0].id, facts[index][1]
                    self._unsaved.add(key)

    def save(self, memories: Memories) -> None:
        if self._unsaved:
            # A preview must work on a full disk too.
            with suppress(StoreError), memories.parts.db.writing():
                for key in self._unsaved:
                    memories.settings.set_local(key, {"at": to_iso(now()), "facts": self._batches[key]})
                self._unsaved.clear()

    def close(self, memories: Memories) -> None:
        """Once the import is whole. What others have long left behind goes too."""
        settings = memories.settings
        with memories.parts.db.writing():
            for key, saved in settings.all_local().items():
                if key.startswith(_PREFIX) and (
                    key in self._batches or now() - datetime.fromisoformat(saved["at"]) > _KEPT_FOR
                ):
                    settings.set_local(key, None)

    def _key(self, memories: Memories, messages: Sequence[Message]) -> str:
        """Another way of extracting may find what this one did not."""
        from importlib.metadata import version

        llm = memories.llm
        way = llm.config and (llm.config.url, llm.config.model, llm.prompt)
        return _PREFIX + sha256(ascii((version("hitherto"), way, self._space, messages)).encode()).hexdigest()
