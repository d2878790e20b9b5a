from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto import Statement
from hitherto.model import Filter, State
from hitherto.store.id_list import IdList

IDS = st.integers(0, 2**64 - 1).map("{:016x}".format)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(IDS, unique=True, min_size=1, max_size=8), st.integers(0, 9), st.slices(8))
def test_it_behaves_as_a_list(ids, at, part):
    new = ids.pop()
    packed = IdList(" ".join(ids))
    assert new not in packed
    packed.insert(at, new)
    ids.insert(at, new)
    assert (list(packed), packed[part], packed[-1]) == (ids, ids[part], ids[-1])
    assert packed.index(new) == ids.index(new)
    assert new in packed
    assert new[1:] not in packed
    assert packed == IdList(" ".join(ids))


def test_it_has_the_order_of_find(memories):
    memories.store_verbatim([Statement(f"Shelf {number} holds jam") for number in range(9)])
    memories.edit(memories.find()[0].id, valid_from=memories.find()[-1].valid_from.replace(year=2020))
    assert list(memories.id_list()) == [memory.id for memory in memories.find()]
    assert not memories.id_list(Filter([State.RETRACTED]))
