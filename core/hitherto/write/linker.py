"""Turns verdicts into links, and keeps the histories that they touch in order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from hitherto.grants import Grants
from hitherto.model import APPROVED, Action, Filter, Memory, Outcome, Rank, Relation, State, Status
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.store.links import chain_of, links_of, repeat_times, rivalries, said_unheard
from hitherto.store.reader import Reader
from hitherto.store.settings import Settings
from hitherto.times import TICK, format_day
from hitherto.write.decision import Verdict
from hitherto.write.marks import differ_in_marks
from hitherto.write.ordering import holds_when_said, old_and_new
from hitherto.write.reasons import explain


def may_merge(reader: Reader, one: Memory, other: Memory) -> bool:
    """Not across a change (Vim, Zed, Vim is three memories), nor behind something that expires sooner."""
    if one.expires_at != other.expires_at:
        return False
    earlier, later = sorted((one.order, other.order))
    between = Filter(APPROVED, chains=[one.chain, other.chain], since=earlier[0], until=later[0])
    if any(earlier < fact.order < later for fact in reader.find(between)):
        return False
    if any(fact.order == earlier and fact.over_by(later[0]) for fact in (one, other)):
        return False
    first, last = sorted((one, other), key=lambda fact: fact.written_at)
    ended_between = first.over_by(last.written_at) and not first.over_by(first.written_at)
    return not (ended_between and holds_when_said(last))


def _said_again_since(fact: Memory, other: Memory) -> bool:
    return fact.last_said_at is not None and fact.last_said_at > max(fact.written_at, other.written_at)


def _lapses_first(one: Memory, other: Memory) -> bool:
    return one.expires_at is not None and (other.expires_at is None or one.expires_at < other.expires_at)


class Linker:
    """Works on stored memories, inside the caller's write transaction."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._db = draft.log.db
        self._all = Reader(self._db)
        self._grants = Grants(self._db, Settings(draft.log))

    def apply(self, memory: Memory, verdicts: Sequence[Verdict]) -> Outcome:
        """The judge's verdicts on one memory."""
        added = Outcome(Action.ADDED, memory, "Saved as a new fact.")
        outcomes = [self._apply(self._fresh(memory), verdict) for verdict in verdicts]
        strength = [Action.ADDED, Action.PROPOSED, Action.REFINED, Action.REPLACED, Action.MERGED]
        found = [outcome for outcome in outcomes if outcome is not None]
        return replace(
            max([*found, added], key=lambda outcome: strength.index(outcome.action)),
            memory=self._fresh(memory),
            replaced=[self._fresh(old) for outcome in found for old in outcome.replaced],
            rivals=[rival for outcome in found for rival in outcome.rivals],
        )

    def replace(self, old: Memory, new: Memory, relation: Relation, reason: str, rank: Rank) -> None:
        """Make `new` follow `old`, whatever their dates say."""
        draft = self._draft
        if old.order > new.order:
            self._put_in_order(old, new, rank)
            new = self._all.get(new.id)
        draft.link(old.id, new.id, relation, reason, rank)
        if old.pinned and not new.pinned:
            draft.set(new.id, Rank.JUDGE, pinned=True)
        self._hand_on_category(old, new)
        self._hand_on_questions(old, new)
        follower = new
        if relation is Relation.REPLACES and rank is Rank.JUDGE:
            follower = self._revive_if_said_since(old, new) or new
        if old.replaced_by not in (None, new.id):
            ender = self._all.get(str(old.replaced_by))
            # Two facts that stood side by side may each replace a part of the old one.
            slots_in = rank is Rank.JUDGE or follower.stamp > ender.stamp
            if slots_in and follower.order < ender.order and not _said_again_since(new, ender):
                draft.link(follower.id, ender.id, Relation.REPLACES, "chain", Rank.JUDGE)
            elif ender.state is State.CURRENT and not self._are_linked(ender, new):
                draft.link(ender.id, new.id, Relation.PROPOSED, "open_question", Rank.JUDGE)
        draft.commit()

    def merge(self, one: Memory, other: Memory, reason: str, rank: Rank) -> None:
        self._draft.link(one.id, other.id, Relation.SAME, reason, rank)
        if one.pinned != other.pinned:
            self._draft.set((other if one.pinned else one).id, Rank.JUDGE, pinned=True)
        self._hand_on_category(*sorted((one, other), key=lambda memory: memory.stamp))
        self._draft.commit()

    def keep_order(self, before: Memory) -> None:
        """Once its start is moved back, it follows what it would if it had been said with that date."""
        moved = self._all.get(before.id)
        if moved.valid_from >= before.valid_from:
            return
        chain = chain_of(self._db, moved.id)
        for old in (chain.members[each] for each in chain.successors[moved.id]):
            if old.order < before.order and old_and_new(old, moved) == (old, moved):
                self._put_in_order(old, moved, self._draft.author.rank)
        self._draft.commit()

    def revive_if_said_apart(self, old: Memory) -> None:
        """Another device has ended a fact, unaware that it was said again on this one."""
        if old.replaced_by is None or old.merged_into or old.state is not State.PAST:
            return
        new, chain = self._all.get(old.replaced_by), chain_of(self._db, old.id)
        link = chain.successors[old.id].get(new.id)
        revived = any(each.reason == "said_again" for each in chain.successors[new.id].values())
        if link is None or link.relation is not Relation.REPLACES or revived:
            return
        wordings = [each.id for each in chain.wordings[old.id] if each.status is Status.APPROVED]
        sayings = said_unheard(self._db, wordings, link)
        self._revive(replace(old, valid_to=None), new, [at for at in sayings if not new.over_by(at)])
        self._draft.commit()

    def _apply(self, memory: Memory, verdict: Verdict) -> Outcome | None:
        other, reason = self._fresh(verdict.memory), verdict.reason
        if other.id == memory.id or other.status is not Status.APPROVED:
            return None
        if verdict.relation in (Relation.SAME, Relation.REFINES) and differ_in_marks(memory.text, other.text):
            return self._apply(memory, Verdict(other, Relation.PROPOSED, "judge_unsure"))
        if verdict.relation is Relation.SAME:
            if not may_merge(self._all, memory, other):
                return None
            self.merge(memory, other, reason, Rank.JUDGE)
            return Outcome(Action.MERGED, memory, explain(reason))
        if verdict.relation in (Relation.REPLACES, Relation.REFINES):
            ordered = old_and_new(memory, other)
            if verdict.relation is Relation.REFINES:
                return self._refine(memory, other, reason)
            if ordered is None:
                reason = "dates_unclear"
            elif _lapses_first(ordered[1], ordered[0]):
                reason = "only_for_a_while"
            else:
                self.replace(*ordered, Relation.REPLACES, reason, Rank.JUDGE)
                if ordered[1] is memory:
                    return Outcome(Action.REPLACED, memory, explain(reason), replaced=[other])
                since = format_day(other.valid_from)
                return Outcome(Action.ADDED, memory, f"Saved as history: a fact from {since} follows it.")
        if verdict.relation is Relation.NONE or State.PAST in (memory.state, other.state):
            return None
        self._draft.link(memory.id, other.id, Relation.PROPOSED, reason, Rank.JUDGE)
        self._draft.commit()
        return Outcome(Action.PROPOSED, memory, explain(reason), rivals=[other])

    def _refine(self, memory: Memory, other: Memory, reason: str) -> Outcome | None:
        """The judge saw the one added last as the fuller. It must not end a fact that was said after it."""
        plain, full = sorted((memory, other), key=lambda fact: fact.stamp)
        if full.written_at < plain.written_at or full.expires_at != plain.expires_at:
            return None
        self.replace(plain, full, Relation.REFINES, reason, Rank.JUDGE)
        return Outcome(Action.REFINED, memory, explain(reason), replaced=[other]) if full is memory else None

    def _put_in_order(self, old: Memory, new: Memory, rank: Rank) -> None:
        chain = chain_of(self._db, old.id)
        before = [chain.members[each] for each in chain.predecessors[old.id] if each != new.id]
        if old.valid_from > max(new.written_at, old.written_at):
            if new.valid_from > new.written_at:
                self._draft.set(old.id, rank, expires_at=new.written_at)
            else:
                # A plan that never came true has ended nothing.
                for predecessor in before:
                    link = chain.predecessors[old.id][predecessor.id]
                    self._draft.link(link.a, link.b, Relation.NONE, "plan_dropped", rank)
                before = []
        start = max([new.valid_from, *(predecessor.valid_from + TICK for predecessor in before)])
        start = min(start, old.valid_from)  # Moving it forward could take it past its successors.
        self._draft.set(old.id, rank, valid_from=start)
        if replace(old, valid_from=start).order > new.order:
            self._draft.set(new.id, rank, valid_from=start + TICK)
        self._draft.commit()
        old, new = self._all.get(old.id), self._all.get(new.id)
        if old.order > new.order:  # Somebody of higher rank has fixed the old one's date.
            self._draft.set(new.id, rank, valid_from=old.valid_from + TICK)
            self._draft.commit()

    def _hand_on_category(self, old: Memory, new: Memory) -> None:
        """What is closed to an assistant stays closed when it changes or is put in other words."""
        if old.category and self._grants.is_more_private(old.category, than=new.category):
            self._draft.set(new.id, Rank.JUDGE, category=old.category)

    def _hand_on_questions(self, old: Memory, new: Memory) -> None:
        """A fact that `old` may have replaced must not slip out of the inbox when `old` ends."""
        rivals = {rival for _, rival in rivalries(self._db, [old.id])}
        for rival in self._all.by_id(rivals - {new.id}, Filter()).values():
            if rival.order < old.order and not self._are_linked(rival, new):
                self._draft.link(rival.id, new.id, Relation.PROPOSED, "open_question", Rank.JUDGE)

    def _revive_if_said_since(self, old: Memory, new: Memory) -> Memory | None:
        """An old chat must not end a fact that was repeated later: the repeat becomes a memory of its own."""
        if not _said_again_since(old, new):
            return None
        wordings = [w for w in chain_of(self._db, old.id).wordings[old.id] if w.status is Status.APPROVED]
        sayings = [w.written_at for w in wordings] + repeat_times(self._db, [w.id for w in wordings])
        return self._revive(old, new, sayings)

    def _revive(self, old: Memory, new: Memory, sayings: list[datetime]) -> Memory | None:
        since = max(old.written_at, new.written_at, new.valid_from)
        later = sorted(at for at in sayings if at > since and not old.over_by(at))
        if not later:
            return None
        again = replace(old, id=new_id(), written_at=later[0], valid_from=later[0])
        self._draft.add(again)
        for at in later[1:]:
            self._draft.said(again.id, at)
        if old.pinned:
            self._draft.set(again.id, Rank.JUDGE, pinned=True)
        self._draft.link(new.id, again.id, Relation.REPLACES, "said_again", Rank.JUDGE)
        return again

    def _are_linked(self, one: Memory, other: Memory) -> bool:
        return any(other.id in (link.a, link.b) for link in links_of(self._db, [one.id]))

    def _fresh(self, memory: Memory) -> Memory:
        """As it is stored now, or the fact that it was merged into."""
        stored = self._all.get(memory.id)
        return self._all.get(stored.merged_into) if stored.merged_into else stored
