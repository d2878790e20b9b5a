"""Changing memories that are already stored. Each call is one action, and returns its id for undo."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any, TypedDict

from hitherto.caller import Caller
from hitherto.errors import ConflictError, InvalidInputError
from hitherto.grants import Grants
from hitherto.limits import checked_label, checked_time
from hitherto.model import EVERYTHING, Memory, Progress, Rank, Relation, State, Status, no_progress
from hitherto.read import pins
from hitherto.store import unjudged, vectors
from hitherto.store.draft import Draft
from hitherto.store.fold import fold_memory
from hitherto.store.links import chain_of, linked_chains, links_of
from hitherto.store.reader import Reader
from hitherto.write.catch_up import CatchUp
from hitherto.write.categories import Categories
from hitherto.write.credentials import find_credential
from hitherto.write.intake import Intake
from hitherto.write.linker import Linker

Ids = str | Collection[str]


class Fields(TypedDict, total=False):
    """What can be set on a memory beside its text. `None` clears a field."""

    pinned: bool
    category: str
    topic: str | None
    entities: Collection[str]
    space: str
    valid_from: datetime
    event_at: datetime | None
    expires_at: datetime | None


class Curation:
    def __init__(self, caller: Caller, intake: Intake, categories: Categories, catch_up: CatchUp) -> None:
        self._caller = caller
        self._db = caller.parts.db
        self._all = Reader(self._db)
        self._grants = Grants(self._db, caller.parts.settings)
        self._intake = intake
        self._categories = categories
        self._catch_up = catch_up

    def edit(self, memory_id: str, text: str | None, fields: Fields, action: str | None = None) -> str:
        draft = self._caller.draft(action)
        (memory,) = self.facts(memory_id)
        reworded = None if text is None else self._intake.reword(memory, text)
        model = self._caller.parts.embedder.name
        with self._db.writing():
            if reworded is not None:
                self._reword(reworded.memory, draft)
                if reworded.vector is not None and model == self._caller.parts.embedder.name:
                    vectors.save(self._db, [(memory.id, reworded.memory.text, reworded.vector)])
            return self.update(memory.id, fields, draft.action) if fields else draft.action

    def update(
        self, ids: Ids, fields: Fields, action: str | None = None, progress: Progress = no_progress
    ) -> str:
        draft = self._caller.draft(action)
        checked = self._checked(fields)
        with self._db.writing():
            facts = self.facts(ids)
            if checked.get("pinned"):
                pins.check_room(self._caller, facts)
            # Facts in different spaces do not replace each other, so a history moves as a whole.
            if space := checked.pop("space", None):
                for member in self._all.find(replace(EVERYTHING, chains={fact.chain for fact in facts})):
                    draft.set(member.id, space=space)
            if "category" in checked:
                for filed in self._filed_with(facts, checked["category"]):
                    draft.set(filed, category=checked["category"])
            for fact in facts if checked else ():
                draft.set(fact.id, **checked)
            draft.commit(progress)
            if "valid_from" in checked:
                for fact in facts:
                    Linker(draft).keep_order(fact)
        return draft.action

    def retract(self, ids: Ids, action: str | None = None, progress: Progress = no_progress) -> str:
        """A fact goes with all its wordings; a wording goes alone."""
        draft = self._caller.draft(action)
        with self._db.writing():
            named = self._named(ids)
            facts = [memory for memory in named if not memory.merged_into]
            for memory in {memory.id: memory for memory in named + self._wordings(facts)}.values():
                draft.set(memory.id, status=Status.RETRACTED.value)
            draft.commit(progress)
        return draft.action

    def approve(self, ids: Ids, progress: Progress, action: str | None = None) -> str:
        """Also restores. What has not been judged against today's store is judged now."""
        self._caller.require_person("approve or restore a memory")
        draft = self._caller.draft(action)
        with self._db.writing():
            named = self._named(ids)
            retracted_facts = [m for m in named if m.state is State.RETRACTED and not m.merged_into]
            for memory in named + self._wordings(retracted_facts):
                draft.set(memory.id, status=Status.APPROVED.value)
            draft.commit()
            arrived = sorted((m for m in named if m.status is not Status.APPROVED), key=lambda m: m.order)
            self._replace_as_asked([memory for memory in arrived if memory.status is Status.PENDING], draft)
            unjudged.add(self._db, [memory.id for memory in arrived])
        for done, memory in enumerate(arrived, start=1):
            self._catch_up.judge(memory.id, draft)
            progress(done, len(arrived))
        return draft.action

    def link(self, old_id: str, new_id: str, relation: Relation, action: str | None = None) -> str:
        draft = self._caller.draft(action)
        rank, reason = self._caller.author.rank, self._caller.own_word
        with self._db.writing():
            one, other = self._named([old_id, new_id])
            if relation is Relation.NONE and one.id != other.id:
                self._unlink(one, other, draft)
                return draft.action
            (old,), (new,) = self.facts(old_id), self.facts(new_id)
            if old.id == new.id:
                raise InvalidInputError("Those two are one memory.", "Name two different memories.")
            if old.space != new.space:
                raise InvalidInputError("The two are in different spaces.", "Move one to the other's space.")
            if relation is Relation.PROPOSED or draft.asks:
                reason = reason if draft.asks else "judge_unsure"
                draft.link(old.id, new.id, Relation.PROPOSED, reason, Rank.JUDGE)
                draft.commit()
            elif relation is Relation.SAME:
                self._merge(old, new, draft)
            else:
                Linker(draft).replace(old, new, relation, reason, rank)
        return draft.action

    def split(self, wording_id: str) -> str:
        (wording,) = self._named(wording_id)
        if wording.merged_into is None:
            raise InvalidInputError("That memory is not a merged wording.", "Name one of a fact's wordings.")
        return self.link(wording.merged_into, wording.id, Relation.NONE)

    def facts(self, ids: Ids) -> list[Memory]:
        """The memories named, with a merged wording standing for its fact."""
        facts = (self._caller.reader.get(m.merged_into) if m.merged_into else m for m in self._named(ids))
        return list({fact.id: fact for fact in facts}.values())

    def _named(self, ids: Ids) -> list[Memory]:
        named = self._caller.reader.get_each([ids] if isinstance(ids, str) else ids)
        if any(memory.erased for memory in named):
            raise InvalidInputError("That memory has been erased.", "Add it again if you want it back.")
        return named

    def file_if_more_private(self, memory_id: str, category: str | None, draft: Draft) -> None:
        """For a new text, whose own category does not count once the memory has been filed elsewhere."""
        if category and self._grants.is_more_private(category, than=self._all.get(memory_id).category):
            draft.set(memory_id, category=category)
            draft.commit()

    def _wordings(self, facts: list[Memory]) -> list[Memory]:
        ids = {fact.id for fact in facts}
        members = self._all.find(replace(EVERYTHING, chains={fact.chain for fact in facts}))
        return [member for member in members if member.merged_into in ids and not member.erased]

    def _filed_with(self, facts: list[Memory], category: str) -> set[str]:
        """What says the same as these facts, and their past if it would be shown to more assistants."""
        ids = {fact.id for fact in facts}
        found: set[str] = set()
        for chain in linked_chains(self._db, ids):
            same = chain.tellings(ids)
            found.update(
                member.id
                for member in chain.members.values()
                if not member.erased
                and (
                    member.id in same
                    or (member.replaced_by and self._grants.is_more_private(category, than=member.category))
                )
            )
        return found - ids

    def _merge(self, one: Memory, other: Memory, draft: Draft) -> None:
        """The one that stands for both must last as long as either would have."""
        Linker(draft).merge(one, other, self._caller.own_word, self._caller.author.rank)
        ends = [each.expires_at for each in (one, other)]
        expires_at = None if None in ends else max(filter(None, ends))
        (fact,) = self.facts(one.id)
        if fact.expires_at != expires_at:
            draft.set(fact.id, expires_at=expires_at)
            draft.commit()
        if State.CURRENT in (one.state, other.state) and self._all.get(fact.id).state is not State.CURRENT:
            raise ConflictError(
                "One of the two has been replaced, so merging would hide the other.",
                "Keep both, or first say that the replaced one is still true.",
            )

    def _reword(self, edited: Memory, draft: Draft) -> None:
        changes = self._caller.parts.log.of_owners([edited.id])[edited.id]
        folded = fold_memory(changes)
        assert folded is not None
        # An edit builds only on what its author may override. The rest stays beside it, and the inbox asks.
        rank = self._caller.author.rank
        label = folded.fields.get("category")
        filed = label and self._caller.parts.settings.category_names().name_of(label)
        # Of the old category and the new text's, the one that fewer assistants see.
        if self._caller.is_person:
            stays = not self._grants.is_more_private(edited.category, than=filed)
        else:
            stays = self._grants.is_more_private(filed, than=edited.category)
        if filed and stays:
            edited = replace(edited, category=filed)
        filed_above = any(
            c["kind"] == "set" and "category" in c["body"] and c["rank"] > rank for c in changes
        )
        if filed_above and self._grants.is_more_private(edited.category, than=filed):
            draft.asks = True  # It could not take the new text out of sight.
        draft.edit(edited, [head["id"] for head in folded.heads if head["rank"] <= rank])
        draft.commit()
        if self._all.get(edited.id).text == edited.text:
            self.file_if_more_private(edited.id, edited.category, draft)

    def _unlink(self, one: Memory, other: Memory, draft: Draft) -> None:
        """Both are true: cut every link between the two, whichever of their wordings it hangs on."""
        if (one.merged_into or one.id) == (other.merged_into or other.id):
            leaving = other if other.merged_into else one
            group = {each.id for each in chain_of(self._db, leaving.id).wordings[str(leaving.merged_into)]}
            sides = {leaving.id}, group - {leaving.id}
        else:
            older, newer = sorted(self.facts([one.id, other.id]), key=lambda fact: fact.order)
            chain = chain_of(self._db, older.id)
            between = [chain.members[each] for each in chain.ways_around(older.id, newer.id)]
            sides = self._group(older), self._group(newer).union(*map(self._group, between))
        pairs = {frozenset((one.id, other.id))}
        for link in links_of(self._db, sides[0]):
            if {link.a, link.b} & sides[1]:
                pairs.add(frozenset((link.a, link.b)))
        for a, b in pairs:
            draft.link(a, b, Relation.NONE, self._caller.own_word)
        draft.commit()

    def _group(self, memory: Memory) -> set[str]:
        return {each.id for each in chain_of(self._db, memory.id).wordings[memory.merged_into or memory.id]}

    def _replace_as_asked(self, approved: list[Memory], draft: Draft) -> None:
        """A pending memory may have come with the word that it replaces another."""
        by_id = {memory.id: memory for memory in approved}
        for link in links_of(self._db, by_id.keys()):
            if link.relation is Relation.PROPOSED and link.reason in ("assistant_said", "person_said"):
                old, new = sorted(self._all.by_id([link.a, link.b]).values(), key=lambda memory: memory.stamp)
                if new.id in by_id:
                    Linker(draft).replace(old, new, Relation.REPLACES, link.reason, Rank.PERSON)

    def _checked(self, fields: Fields) -> dict[str, Any]:
        if unknown := fields.keys() - Fields.__annotations__.keys():
            raise InvalidInputError(
                f"A memory has no field {min(unknown)!r}.",
                f"Set one of: {', '.join(Fields.__annotations__)}.",
            )
        checked: dict[str, Any] = dict(fields)
        for name in ("valid_from", "event_at", "expires_at"):
            if checked.get(name) is not None or (name == "valid_from" and name in checked):
                checked_time(checked[name])
        if "pinned" in fields:
            checked["pinned"] = bool(fields["pinned"])
        if "category" in fields:
            checked["category"] = self._categories.get(fields["category"]).name
        if "topic" in fields:
            checked["topic"] = checked_label(topic, "topic") if (topic := fields["topic"]) else None
            if credential := find_credential(topic or ""):
                raise InvalidInputError(f"The topic holds {credential}.", "Leave the value out.")
        if "entities" in fields:
            checked["entities"] = [checked_label(name, "name") for name in fields["entities"]]
        if "space" in fields:
            checked["space"] = self._caller.space_to_write(fields["space"])
        return checked
