"""The sign bits that a process holds in memory follow the store, whoever changes it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto import Filter, Memories, Statement
from hitherto.store import signs, vectors
from hitherto.store.database import Database
from hitherto.store.search import search


class RolledBackError(Exception):
    pass


def vector_for(seed, length=100):
    vector = np.random.default_rng(seed).normal(size=length).astype(np.float32)
    return vector / np.linalg.norm(vector)


def agrees(db, stored):
    """Each vector is at no distance from itself, and nothing else is held."""
    for n, seed in stored.items():
        distances = signs.distances(db, vector_for(seed))
        if distances.numbers.tolist() != sorted(stored) or distances.among([n]).values.tolist() != [0]:
            return False
    return True


STEP = st.tuples(
    st.sampled_from(["append", "append", "replace", "discard", "discard all"]),
    st.integers(1, 12),
    st.integers(0, 1),
    st.booleans(),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(STEP, max_size=16))
def test_two_processes_follow_any_changes_and_rollbacks(tmp_path_factory, steps):
    home = tmp_path_factory.mktemp("home")
    both, stored = [Database(home), Database(home)], {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signs, "_BLOCK", 3)
        for seed, (kind, n, who, rolled_back) in enumerate(steps):
            db, after = both[who], dict(stored)
            try:
                with db.writing():
                    if kind == "discard all":
                        signs.discard_all(db)
                        after = {}
                    n = max(after, default=0) + 1 if kind == "append" else n
                    signs.discard(db, [n])
                    after.pop(n, None)
                    if kind != "discard":
                        signs.save(db, {n: vector_for(seed)})
                        after[n] = seed
                    assert agrees(db, after)
                    if rolled_back:
                        raise RolledBackError
                stored = after
            except RolledBackError:
                pass
            assert agrees(both[n % 2], stored)
        assert all(agrees(db, stored) for db in both)
    for db in both:
        db.close()


def test_recall_follows_another_process(tmp_path):
    with Memories.open(tmp_path) as ours, Memories.open(tmp_path) as theirs:

        def best(query):
            return [hit.memory.text for hit in ours.recall(query, 1)]

        theirs.remember("I am allergic to peanuts")
        assert best("which pet?") == []
        pet = theirs.remember("I have a tabby cat").memory
        assert best("which pet?") == ["I have a tabby cat"]
        theirs.edit(pet.id, "I drive a red Volvo")
        assert (best("which pet?"), best("which vehicle?")) == ([], ["I drive a red Volvo"])
        theirs.erase([pet.id])
        assert best("which vehicle?") == []
        theirs.reset()
        theirs.remember("I play the cello")
        assert best("which instrument?") == ["I play the cello"]


@pytest.mark.parametrize("one_in", [1, 4, 40, 900])
def test_a_filter_applies_before_the_cut(tmp_path, one_in):
    with Memories.open(tmp_path) as memories:
        db = memories.parts.db
        memories.embedder.try_embed = lambda texts: None
        memories.store_verbatim(
            [Statement(f"note {n}", space="other" if n % one_in else "wanted") for n in range(2_700)]
        )
        with db.writing():
            missing = vectors.missing(db, -1)
            vectors.save(db, [(*each, vector_for(n, 384)) for n, each in enumerate(missing)])
        where = Filter(spaces=["wanted"])
        stored = vectors.load(db, memories.find_ids(where))
        for seed in range(5):
            query = vector_for(10_000 + seed, 384)
            exact = max(stored, key=lambda each: stored[each] @ query)
            found = {match.id for match in search(memories.caller.reader, where, 16, query)}
            assert exact in found and found <= stored.keys()
