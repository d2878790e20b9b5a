"""Erase: the one thing that cannot be undone."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection

from hitherto.caller import Caller
from hitherto.limits import checked_space
from hitherto.model import READABLE, Filter, Memory, Relation, Status
from hitherto.store import refusals
from hitherto.store.changes import quote_target
from hitherto.store.links import linked_chains
from hitherto.store.scrub import note_scrub_due, scrub_if_due
from hitherto.store.snapshot_erasure import left_behind

_OPENING = 6  # Words.


def erase_preview(caller: Caller, ids: Collection[str]) -> list[Memory]:
    """The memories named, and those that say the same: wordings, plainer versions and waiting twins."""
    reader = caller.reader
    found = reader.by_id(ids)
    named = [found.get(each) or reader.get(each) for each in ids]
    doomed = {memory.id for memory in named}
    for chain in linked_chains(reader.db, doomed):
        for fact in reversed(chain.facts):
            if fact.id in doomed:
                doomed.update(wording.id for wording in chain.wordings[fact.id])
                before = chain.predecessors[fact.id]
                doomed.update(old for old, link in before.items() if link.relation is Relation.REFINES)
    for memory in named:
        twins = reader.same_words(memory.text, memory.space)
        doomed.update(twin.id for twin in twins if twin.status is not Status.APPROVED)
    return reader.find(Filter(READABLE, ids=doomed, wordings=True))


def erase(caller: Caller, ids: Collection[str]) -> list[Memory]:
    caller.require_person("erase")
    db = caller.parts.db
    draft = caller.draft()
    with db.writing():
        doomed = erase_preview(caller, ids)
        revisions = caller.parts.log.of_owners([memory.id for memory in doomed]).values()
        texts = {str(change["body"].get("text", "")) for changes in revisions for change in changes} - {""}
        for memory in doomed:
            draft.erase(memory.id)
        draft.commit()
        # One message can be the quote of several facts.
        shows_erased = _finder(texts)
        for sibling, quote in caller.reader.quotes().items():
            if shows_erased(quote):
                draft.erase(quote_target(sibling))
        for target, (_, words) in left_behind(db).items():
            if shows_erased(words):
                draft.erase(target)
        draft.commit()
        for refusal in refusals.recent(db):
            if shows_erased(refusal.text):
                refusals.drop(db, refusal.id)
        refusals.drop_old(db)
    scrub_if_due(db)
    return doomed


def erase_all_preview(caller: Caller, space: str | None) -> list[Memory]:
    spaces = None if space is None else [checked_space(space)]
    return caller.reader.find(Filter(READABLE, spaces, wordings=True))


def erase_all(caller: Caller, space: str | None) -> list[Memory]:
    caller.require_person("erase")
    db = caller.parts.db
    space = None if space is None else checked_space(space)
    with db.writing():
        refusals.drop_all(db, space)
        note_scrub_due(db)
        draft = caller.draft()
        for target, (its_space, _) in left_behind(db).items():
            if space in (None, its_space):
                draft.erase(target)
        draft.commit()
        doomed = erase(caller, [memory.id for memory in erase_all_preview(caller, space)])
    scrub_if_due(db)
    return doomed


def _finder(texts: Collection[str]) -> Callable[[str], bool]:
    """Tells whether a passage holds the words of any of these texts, in time that does not grow with them."""
    by_opening = defaultdict(set)
    for words in filter(None, map(_words, texts)):
        by_opening[words[:_OPENING]].add(words)

    def holds_any(passage: str) -> bool:
        words = _words(passage)
        return any(
            words[start : start + len(sought)] == sought
            for start in range(len(words))
            for length in range(1, _OPENING + 1)
            for sought in by_opening.get(words[start : start + length], ())
        )

    return holds_any


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))
