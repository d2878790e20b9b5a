"""Erase: the one thing that cannot be undone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from hitherto.caller import Caller
from hitherto.limits import checked_space
from hitherto.model import READABLE, Filter, Memory, Progress, State, no_progress
from hitherto.store import refusals, terms
from hitherto.store.changes import quote_target
from hitherto.store.links import linked_chains
from hitherto.store.reader import Reader
from hitherto.store.scrub import note_scrub_due, scrub_if_due
from hitherto.store.snapshot_erasure import left_behind

_OPENING = 6  # Words.
_STEM = 4  # Letters.


def erase_preview(caller: Caller, ids: Collection[str]) -> list[Memory]:
    """The memories named, and those that say the same: wordings, plainer versions, twins that do not hold."""
    reader = caller.reader
    named = reader.get_each(ids)
    doomed = _with_tellings(reader, {memory.id for memory in named})
    twins = {
        twin.id
        for text, space in {(m.text, m.space) for m in reader.by_id(doomed).values() if not m.erased}
        for twin in reader.same_words(text, space)
        if twin.state is not State.CURRENT
    }
    return reader.find(Filter(READABLE, ids=doomed | _with_tellings(reader, twins - doomed), wordings=True))


def _with_tellings(reader: Reader, ids: set[str]) -> set[str]:
    return ids.union(*(chain.tellings(ids) for chain in linked_chains(reader.db, ids)))


def erase(caller: Caller, ids: Collection[str], progress: Progress = no_progress) -> list[Memory]:
    caller.require_person("erase")
    with caller.parts.db.writing():
        doomed = erase_preview(caller, ids)
        erase_exactly(caller, doomed, progress)
    scrub_if_due(caller.parts.db)
    return doomed


def erase_exactly(caller: Caller, doomed: Collection[Memory], progress: Progress = no_progress) -> None:
    """These memories and no others. Their words leave the files at the next `scrub_if_due`."""
    db = caller.parts.db
    draft = caller.draft()
    with db.writing():
        revisions = caller.parts.log.of_owners([memory.id for memory in doomed]).values()
        texts = {str(change["body"].get("text", "")) for changes in revisions for change in changes} - {""}
        for memory in doomed:
            draft.erase(memory.id)
        draft.commit(progress)
        # One message can be the quote of several facts.
        quotes = caller.reader.quotes()
        shows_erased, hints_at_erased = _finder(texts), _loose_finder(texts if quotes else ())
        for sibling, quote in quotes.items():
            if shows_erased(quote) or hints_at_erased(quote):
                draft.erase(quote_target(sibling))
        for target, (_, words) in left_behind(db).items():
            if shows_erased(words):
                draft.erase(target)
        draft.commit()
        for refusal in refusals.recent(db):
            if shows_erased(refusal.text):
                refusals.drop(db, refusal.id)
        refusals.drop_old(db)


def erase_all_preview(caller: Caller, space: str | None) -> list[Memory]:
    spaces = None if space is None else [checked_space(space)]
    return caller.reader.find(Filter(READABLE, spaces, wordings=True))


def erase_all(caller: Caller, space: str | None, progress: Progress = no_progress) -> list[Memory]:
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
        doomed = erase(caller, [memory.id for memory in erase_all_preview(caller, space)], progress)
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


def _loose_finder(texts: Collection[str]) -> Callable[[str], bool]:
    """As `_finder`, for the telling words in any order and form: assistants reword what they were told."""
    sought = set(filter(None, map(_stems, texts)))
    uses = Counter(stem for stems in sought for stem in stems)
    by_rarest = defaultdict(list)
    for stems in sought:
        by_rarest[min(stems, key=uses.__getitem__)].append(stems)

    def holds_any(passage: str) -> bool:
        held = _stems(passage)
        return any(stems <= held for stem in held for stems in by_rarest.get(stem, ()))

    return holds_any


def _stems(text: str) -> frozenset[str]:
    return frozenset(
        word[:_STEM].removesuffix("s") if word.isalpha() else word
        for word in _words(text)
        if word not in terms.STOP_WORDS
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", terms.indexable(text).casefold()))
