"""What must hold after any sequence of the owner's steps, whatever the judge says."""

import tempfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, rule

from hitherto import Memories, Relation, State, Statement
from hitherto.errors import ConflictError, InvalidInputError
from hitherto.model import EVERYTHING

texts = st.sampled_from(
    ["I use Vim", "User edits in Vim", "I switched to Zed", "I use Helix now", "Ich halte Bienen"]
)
dates = st.sampled_from([datetime(year, 1, 15, tzinfo=UTC) for year in (2020, 2023, 2024)])
times = st.none() | dates
answers = st.sampled_from([Relation.REPLACES, Relation.REFINES, Relation.SAME, Relation.NONE])


class Owner(RuleBasedStateMachine):
    ids = Bundle("ids")

    def __init__(self):
        super().__init__()
        self.home = tempfile.TemporaryDirectory()
        self.memories = Memories.open(self.home.name)

    def teardown(self):
        try:
            before = self.memories.find(EVERYTHING)
            for memory in self.memories.current():
                hits = self.memories.recall(memory.text, 100, space=memory.space)
                assert memory.id in {hit.memory.id for hit in hits}
            self.memories.log.rebuild()
            assert self.memories.find(EVERYTHING) == before
        finally:
            self.memories.close()
            self.home.cleanup()

    def current(self):
        return {memory.id for memory in self.memories.current()}

    def fact(self, memory_id):
        return self.memories.get(self.memories.get(memory_id).merged_into or memory_id)

    def shown(self):
        current = [replace(memory, chain="") for memory in self.memories.current()]
        return current, sorted((item.kind, item.memory.id) for item in self.memories.inbox.items())

    @contextmanager
    def step(self, then_undo):
        """A step is refused whole, or else one undo takes it back whole."""
        before, seq = self.shown(), self.memories.log.last_seq()
        try:
            yield
        except (ConflictError, InvalidInputError):
            assert self.memories.log.last_seq() == seq
        if then_undo and self.memories.log.last_seq() != seq:
            self.memories.undo()
            assert self.shown() == before

    @initialize(target=ids)
    def begin(self):
        return self.memories.remember("I use Vim", written_at=datetime(2022, 1, 1, tzinfo=UTC)).memory.id

    @rule(target=ids, text=texts, at=times, old=st.none() | ids, pending=st.booleans(), undo=st.booleans())
    def remember(self, text, at, old, pending, undo):
        with self.step(undo):
            statement = Statement(text, at, replaces=old, force=True, pending=pending and not old)
            memory = self.memories.remember_all([statement])[0].memory
            assert memory.id in {step.id for step in self.memories.history(memory.id)}
            if at is None and not statement.pending:
                assert memory.id in self.current()
            old = memory.id
        return old

    @rule(one=ids, other=ids, relation=answers, undo=st.booleans())
    def link(self, one, other, relation, undo):
        with self.step(undo):
            before, (old, new) = self.current(), map(self.fact, (one, other))
            self.memories.link(one, other, relation)
            if relation is Relation.NONE:
                assert self.current() >= before
                assert self.fact(one).replaced_by != self.fact(other).id
            elif new.id in before and (relation is Relation.SAME or old.id in before):
                assert self.fact(other).id in self.current()

    @rule(memory=ids, undo=st.booleans())
    def retract(self, memory, undo):
        with self.step(undo):
            before = self.current()
            self.memories.retract(memory)
            assert self.current() >= before - {memory}

    @rule(memory=ids, undo=st.booleans())
    def approve(self, memory, undo):
        with self.step(undo):
            self.memories.restore(memory)
            assert self.fact(memory).state in (State.CURRENT, State.PAST)

    @rule(yes=st.booleans(), undo=st.booleans())
    def answer_everything(self, yes, undo):
        inbox = self.memories.inbox
        with self.step(undo):
            (inbox.accept if yes else inbox.decline)([item.id for item in inbox.items()])

    @rule(memory=ids, text=texts, undo=st.booleans())
    def edit(self, memory, text, undo):
        with self.step(undo):
            before = self.current()
            self.memories.edit(memory, text)
            assert (self.current(), self.fact(memory).text) == (before, text)

    @rule(memory=ids, start=dates, undo=st.booleans())
    def date(self, memory, start, undo):
        with self.step(undo):
            self.memories.update(memory, valid_from=start)

    @rule(memory=ids, space=st.sampled_from(["default", "work"]), undo=st.booleans())
    def move(self, memory, space, undo):
        with self.step(undo):
            before = self.current()
            self.memories.update(memory, space=space)
            assert self.current() == before

    @rule(memory=ids)
    def erase(self, memory):
        before = self.current()
        gone = {each.id for each in self.memories.erase(memory)}
        assert self.current() == before - gone


TestOwner = Owner.TestCase
TestOwner.settings = settings(max_examples=8, stateful_step_count=25)
