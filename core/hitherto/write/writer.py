"""The write path: decide outside the transaction, then store if nothing has changed meanwhile."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta

from hitherto.caller import Caller
from hitherto.model import Action, Memory, Outcome, Relation, State, Statement, Status
from hitherto.store import unjudged, vectors
from hitherto.store.draft import Draft
from hitherto.store.links import repeat_times
from hitherto.store.reader import Reader
from hitherto.times import local_day
from hitherto.write.candidates import find_candidates
from hitherto.write.decision import Candidate, Verdict
from hitherto.write.intake import Intake, Prepared
from hitherto.write.linker import Linker, may_merge
from hitherto.write.marks import differ_in_marks
from hitherto.write.reasons import explain

Decide = Callable[[Memory, list[Candidate]], list[Verdict]]

_BATCH = 256
_MOST_DECISIONS = 3  # After that, the statement is stored and judged later.
_NEW_SAYING_AFTER = timedelta(minutes=10)
_WAITS = "It waits in the inbox for the owner's approval."
_WAS_RETRACTED = "The owner retracted this before, so it waits in the inbox."


class Writer:
    def __init__(self, caller: Caller, intake: Intake, decide: Decide) -> None:
        self._caller = caller
        self._parts = caller.parts
        self._db = caller.parts.db
        self._intake = intake
        self._decide = decide
        self._matchable = caller.matchable
        self._all = Reader(self._db)

    def remember(self, statements: Sequence[Statement], action: str | None) -> list[Outcome]:
        self._caller.draft()  # A read-only caller stops before any work.
        outcomes = []
        for start in range(0, len(statements), _BATCH):
            model = self._parts.embedder.name
            outcomes += [
                each if isinstance(each, Outcome) else self._write(each, model, self._caller.draft(action))
                for each in self._intake.prepare(statements[start : start + _BATCH])
            ]
        return outcomes

    def store_verbatim(self, statements: Sequence[Statement], action: str | None) -> list[Outcome]:
        draft = self._caller.draft(action)
        outcomes = []
        for start in range(0, len(statements), _BATCH):
            model = self._parts.embedder.name
            batch = self._intake.prepare(statements[start : start + _BATCH], verbatim=True)
            with self._db.writing():
                outcomes += self._store_unseen(
                    [each for each in batch if isinstance(each, Prepared)], model, draft
                )
        return outcomes

    def _store_unseen(self, batch: list[Prepared], model: str, draft: Draft) -> list[Outcome]:
        outcomes = []
        added: list[Prepared] = []
        in_batch: dict[tuple[str, str], list[Memory]] = defaultdict(list)
        for prepared in batch:
            new = prepared.memory
            earlier = in_batch[new.text, new.space]
            twins = [twin for twin in self._matchable.same_words(new.text, new.space) if not twin.undone]
            if known := next((twin for twin in earlier + twins if _is_same_row(twin, new)), None):
                outcomes.append(Outcome(Action.MERGED, known, "It is already there."))
            else:
                added.append(prepared)
                earlier.append(new)
                outcomes.append(Outcome(Action.ADDED, new, "Saved as it is."))
        self._add(added, model, draft)
        stored = self._matchable.by_id([outcome.memory.id for outcome in outcomes if outcome.memory])
        return [replace(outcome, memory=outcome.memory and stored[outcome.memory.id]) for outcome in outcomes]

    def _write(self, prepared: Prepared, model: str, draft: Draft) -> Outcome:
        for _ in range(_MOST_DECISIONS):
            with self._db.reading():
                seq = self._parts.log.last_seq()
                candidates = self._candidates(prepared)
            verdicts = self._decide(prepared.memory, candidates) if candidates else []
            with self._db.writing():
                if seq == self._parts.log.last_seq() or candidates == self._candidates(prepared):
                    return self._store(prepared, verdicts, model, draft)
        with self._db.writing():
            return self._store(prepared, None, model, draft)

    def _candidates(self, prepared: Prepared) -> list[Candidate]:
        new = prepared.memory
        if (
            prepared.vector is None
            or prepared.replaces
            or new.status is Status.PENDING
            or self._repeated(prepared)
        ):
            return []
        return find_candidates(self._matchable, new, prepared.vector, self._parts.embedder)

    def _store(self, prepared: Prepared, verdicts: list[Verdict] | None, model: str, draft: Draft) -> Outcome:
        """`verdicts` is `None` when the judge could not be heard."""
        new = prepared.memory
        if known := self._repeated(prepared):
            known = self._note_repeat(known, new, draft)
            outcome = Outcome(Action.MERGED, known, "It is already known in these words.")
            return self._replace_named(prepared, outcome, draft)
        if held := self._held_back(new, verdicts or []):
            return self._wait_in_inbox(prepared, held, model, draft)
        self._add([prepared], model, draft)
        # While any memory lacks its vector, the one that this replaces may have been missed.
        if (verdicts is None or vectors.count_missing(self._db, 1)) and not prepared.replaces:
            unjudged.add(self._db, [new.id])
        return self._replace_named(prepared, Linker(draft).apply(new, verdicts or []), draft)

    def _add(self, batch: list[Prepared], model: str, draft: Draft) -> None:
        for prepared in batch:
            draft.add(prepared.memory)
        draft.commit()
        if model == self._parts.embedder.name:
            vectors.save(
                self._db, [(p.memory.id, p.memory.text, p.vector) for p in batch if p.vector is not None]
            )

    def _repeated(self, prepared: Prepared) -> Memory | None:
        """The standing fact that this repeats word for word."""
        new = prepared.memory
        for twin in self._matchable.same_words(new.text, new.space):
            fact = (
                self._matchable.by_id([twin.merged_into]).get(twin.merged_into) if twin.merged_into else twin
            )
            if fact is None or twin.status is not Status.APPROVED or _event_day(twin) != _event_day(new):
                continue
            corrects_it = fact.id == prepared.replaces and fact.text != new.text
            if corrects_it or differ_in_marks(twin.text, new.text):
                continue
            if twin.written_at == new.written_at and not twin.over_by(new.written_at):
                return fact
            if may_merge(self._matchable, fact, new):
                return fact
        return None

    def _note_repeat(self, known: Memory, new: Memory, draft: Draft) -> Memory:
        sayings = [
            known.written_at,
            known.last_said_at or known.written_at,
            *repeat_times(self._db, [known.id]),
        ]
        if all(abs(new.written_at - at) > _NEW_SAYING_AFTER for at in sayings):
            draft.said(known.id, new.written_at)
            draft.commit()
        return self._all.get(known.id)

    def _held_back(self, new: Memory, verdicts: list[Verdict]) -> str | None:
        """Why it has to wait for the owner, if it has to."""
        if not self._caller.is_person:
            alike = [verdict.memory for verdict in verdicts if verdict.relation is Relation.SAME]
            alike += self._matchable.same_words(new.text, new.space)
            if any(memory.state is State.RETRACTED and not memory.undone for memory in alike):
                return _WAS_RETRACTED
        return _WAITS if new.status is Status.PENDING else None

    def _wait_in_inbox(self, prepared: Prepared, reason: str, model: str, draft: Draft) -> Outcome:
        new = replace(prepared.memory, status=Status.PENDING)
        for twin in self._all.same_words(new.text, new.space):
            if twin.status is Status.PENDING and twin.event_at == new.event_at:
                twin = self._note_repeat(twin, new, draft)
                self._note_what_it_replaces(twin, prepared.replaces, draft)
                # An assistant learns nothing of a memory that it may not read.
                return Outcome(
                    Action.PENDING, replace(new, id=twin.id) if self._caller.grant else twin, reason
                )
            is_rejected = twin.status is Status.RETRACTED and not twin.undone
            if is_rejected and reason == _WAS_RETRACTED and new.written_at <= twin.written_at:
                return Outcome(Action.REFUSED, None, "The owner has retracted this.")
        self._add([replace(prepared, memory=new)], model, draft)
        self._note_what_it_replaces(new, prepared.replaces, draft)
        return Outcome(Action.PENDING, self._all.get(new.id), reason)

    def _note_what_it_replaces(self, pending: Memory, replaces: str | None, draft: Draft) -> None:
        """It ends nothing while it is pending."""
        if replaces and replaces != pending.id:
            draft.link(replaces, pending.id, Relation.PROPOSED, self._caller.own_word)
            draft.commit()

    def _replace_named(self, prepared: Prepared, outcome: Outcome, draft: Draft) -> Outcome:
        new = outcome.memory
        if new is None or prepared.replaces in (None, new.id):
            return outcome
        old = self._matchable.get(str(prepared.replaces))
        reason = self._caller.own_word
        if draft.asks:
            draft.link(old.id, new.id, Relation.PROPOSED, reason)
            draft.commit()
        else:
            Linker(draft).replace(old, new, Relation.REPLACES, reason, self._caller.author.rank)
        old, new = self._matchable.get(old.id), self._matchable.get(new.id)
        if old.valid_to is None:
            return Outcome(
                Action.PROPOSED, new, "That is for the owner to decide. The inbox asks.", rivals=[old]
            )
        return Outcome(Action.REPLACED, new, f"Replaced. {explain(reason)}", replaced=[old])


def _event_day(memory: Memory) -> date | None:
    return memory.event_at and local_day(memory.event_at)


def _is_same_row(twin: Memory, new: Memory) -> bool:
    """Not if the same words are for another day's event, or for a period of their own."""
    starts_after = new.valid_from != new.written_at and twin.over_by(new.valid_from)
    ends_before = twin.valid_from != twin.written_at and new.over_by(twin.valid_from)
    apart = (starts_after or ends_before) and twin.valid_from != new.valid_from
    return not apart and _event_day(twin) == _event_day(new) and not differ_in_marks(twin.text, new.text)
