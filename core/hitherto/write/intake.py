"""From statements to memories that are ready to store: checks, policy, and what the text tells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hitherto.caller import Caller
from hitherto.errors import InvalidInputError, NotAllowedError
from hitherto.limits import checked_label, checked_text, checked_time
from hitherto.model import Action, Memory, Outcome, Source, Statement, Status
from hitherto.store import refusals
from hitherto.store.changes import new_id
from hitherto.times import now
from hitherto.write import policy
from hitherto.write.analysis import analyse
from hitherto.write.categories import Categories, Category
from hitherto.write.credentials import find_credential
from hitherto.write.dates import read_timing
from hitherto.write.echo import echo_outcome, without_echo
from hitherto.write.lexicon import with_kinds

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_NOT_YET_STAMPED = 2**62  # It will be stamped after everything that is stored.


@dataclass(frozen=True, slots=True)
class Prepared:
    memory: Memory
    vector: Vector | None
    replaces: str | None = None


class Intake:
    def __init__(self, caller: Caller, categories: Categories) -> None:
        self._caller = caller
        self._parts = caller.parts
        self._categories = categories

    def prepare(self, statements: Sequence[Statement], *, verbatim: bool = False) -> list[Prepared | Outcome]:
        """An `Outcome` for each statement that stops here. Bad input raises before anything is written."""
        if not verbatim:
            statements = [each if self._is_insisted_on(each) else without_echo(each) for each in statements]
        memories = [self._to_memory(statement) for statement in statements]
        targets = [self._target(s, memory) for s, memory in zip(statements, memories, strict=True)]
        results: dict[int, Prepared | Outcome] = {}
        if not verbatim:
            results |= self._screen(statements, memories)
        kept = [index for index in range(len(memories)) if index not in results]
        vectors, categories = self._embed_and_classify([memories[index].text for index in kept])
        told_too_much: set[str] = set()
        for index, vector, category in zip(kept, vectors, categories, strict=True):
            memory, statement = memories[index], statements[index]
            named = self._categories.get(statement.category) if statement.category else category
            banned = next((each for each in (category, named) if each.never_store), None)
            if banned and not (verbatim or self._is_insisted_on(statement)):
                results[index] = self._refuse(memory, _never_stored(banned), keep_text=False)
                told_too_much.add(memory.source.quote)
            else:
                # Outside its grant it could not be judged against what is known there.
                status = memory.status if self._is_granted(named) else Status.PENDING
                filed = replace(memory, category=named.name, status=status)
                results[index] = Prepared(filed, vector, targets[index])
        return self._without_barred_quotes([results[index] for index in range(len(memories))], told_too_much)

    def reword(self, memory: Memory, text: str) -> Prepared:
        """The memory as an edit would leave it."""
        text = checked_text(text)
        (vector,), (category,) = self._embed_and_classify([text])
        if not self._caller.is_person:
            if credential := find_credential(text):
                raise InvalidInputError(_holds(credential), "Leave the value out.")
            if category.never_store:
                raise InvalidInputError(_never_stored(category), "Leave that out.")
            if not self._is_granted(category):
                raise NotAllowedError(
                    f"That text belongs to {category.name}, which is closed to this assistant.",
                    "Save it as a new fact, which the owner can approve.",
                )
        read = self._to_memory(Statement(text, memory.written_at, space=memory.space))
        edited = replace(
            memory,
            text=text,
            subject=read.subject,
            entities=read.entities,
            kinds=read.kinds,
            topic=read.topic or memory.topic,
            event_at=read.event_at,
            category=category.name,
        )
        return Prepared(edited, vector)

    def _to_memory(self, statement: Statement) -> Memory:
        text = checked_text(statement.text)
        for moment in (statement.written_at, statement.valid_from, statement.event_at, statement.expires_at):
            if moment is not None:
                checked_time(moment)
        written_at = statement.written_at or now()
        timing, analysis = read_timing(text, written_at), analyse(text)
        grant = self._caller.grant
        named = (checked_label(name, "name") for name in statement.entities)
        memory_id = new_id()
        return Memory(
            id=memory_id,
            chain=memory_id,
            text=text,
            written_at=written_at,
            valid_from=checked_time(statement.valid_from or timing.valid_from or written_at),
            event_at=statement.event_at or (timing.event_at and checked_time(timing.event_at)),
            expires_at=statement.expires_at,
            status=Status.PENDING if statement.pending or (grant and grant.ask_first) else Status.APPROVED,
            space=self._caller.space_to_write(statement.space),
            topic=checked_label(statement.topic, "topic") if statement.topic else analysis.topic,
            subject=analysis.subject,
            entities=tuple(dict.fromkeys((*analysis.entities, *named))),
            kinds=analysis.kinds,
            source=Source(
                client=self._caller.author.name,
                conversation=_provenance(statement.conversation, "conversation"),
                quote=_provenance(statement.quote, "quote"),
            ),
            stamp=_NOT_YET_STAMPED,
        )

    def _target(self, statement: Statement, memory: Memory) -> str | None:
        if not statement.replaces:
            return None
        target = self._caller.reader.get(statement.replaces)
        if target.space != memory.space:
            raise InvalidInputError(
                f"The memory to replace is in the space {target.space!r}, and this one in {memory.space!r}.",
                "Write it to the same space.",
            )
        return target.merged_into or target.id

    def _screen(self, statements: Sequence[Statement], memories: Sequence[Memory]) -> dict[int, Outcome]:
        stopped: dict[int, Outcome] = {}
        may_be_chatter = []
        for index, (statement, memory) in enumerate(zip(statements, memories, strict=True)):
            if self._is_insisted_on(statement):
                continue
            if credential := find_credential(memory.text) or find_credential(statement.topic or ""):
                refusal = self._refuse(memory, _holds(credential), keep_text=False)
                stopped[index] = replace(refusal, holds_credential=True)
            elif echo := echo_outcome(self._caller.reader, memory.text, replaces=bool(statement.replaces)):
                stopped[index] = echo
            elif not (statement.force or statement.replaces or self._is_known(memory)):
                may_be_chatter.append(index)
        reasons = policy.refusals([memories[index].text for index in may_be_chatter], self._parts.judge)
        for index, reason in zip(may_be_chatter, reasons, strict=True):
            if reason is not None:
                stopped[index] = self._refuse(
                    memories[index], reason, keep_text=self._may_list(memories[index])
                )
        return stopped

    def _embed_and_classify(self, texts: list[str]) -> tuple[Sequence[Vector | None], list[Category]]:
        if not texts:
            return [], []
        vectors = self._parts.embedder.try_embed([with_kinds(text) for text in texts])
        return [None] * len(texts) if vectors is None else list(vectors), self._categories.classify(
            texts, vectors
        )

    def _is_insisted_on(self, statement: Statement) -> bool:
        return statement.force and self._caller.is_person

    def _is_granted(self, category: Category) -> bool:
        grant = self._caller.grant
        return grant is None or grant.categories is None or category.name in grant.categories

    def _is_known(self, memory: Memory) -> bool:
        twins = self._caller.reader.same_words(memory.text, memory.space)
        return any(twin.status is Status.APPROVED for twin in twins)

    def _may_list(self, memory: Memory) -> bool:
        """ "Never store" covers the list of refusals too."""
        return not self._categories.barred([memory.text])

    def _without_barred_quotes(
        self, results: list[Prepared | Outcome], known: set[str]
    ) -> list[Prepared | Outcome]:
        """A fact's quote may be a whole message, which can tell more than the fact does."""
        quotes = {each.memory.source.quote for each in results if isinstance(each, Prepared)}
        barred = known | self._categories.barred(quotes - {""})
        return [
            replace(each, memory=replace(each.memory, source=replace(each.memory.source, quote="")))
            if isinstance(each, Prepared) and each.memory.source.quote in barred
            else each
            for each in results
        ]

    def _refuse(self, memory: Memory, reason: str, *, keep_text: bool) -> Outcome:
        text = memory.text if keep_text else ""
        refusals.note(self._parts.db, memory.source.client, reason, text, memory.space, memory.written_at)
        return Outcome(Action.REFUSED, None, reason)


def _provenance(text: str, what: str) -> str:
    return checked_text(text, what) if text.strip() and not find_credential(text) else ""


def _holds(credential: str) -> str:
    return f"It holds {credential}, and credentials do not belong where assistants can read them."


def _never_stored(category: Category) -> str:
    return f"It belongs to {category.name}, which is set to never be stored."
