"""Any order and repetition of the same changes gives the same state."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto import Filter, Memories, State
from hitherto.errors import InvalidInputError
from hitherto.model import EVERYTHING
from hitherto.store.changes import pair_target

IDS = [f"{n:016x}" for n in range(1, 6)]
START = datetime(2024, 1, 1, tzinfo=UTC)
homes = count()

ids = st.sampled_from(IDS)
days = st.integers(0, 3).map(lambda day: (START + timedelta(days=day)).isoformat())
texts = st.sampled_from(["alpha", "beta", "gamma"])
statuses = st.sampled_from(["approved", "approved", "pending", "retracted"])
earlier_changes = st.integers(0, 30).map(lambda n: f"c{n}")


def bodies(**fields):
    return st.fixed_dictionaries(fields)


add_bodies = bodies(text=texts, written_at=days, valid_from=days, status=statuses, space=st.just("default"))
links = st.tuples(
    st.just("link"),
    st.lists(ids, min_size=2, max_size=2, unique=True).map(lambda pair: pair_target(*pair)),
    bodies(
        relation=st.sampled_from(["replaces", "replaces", "refines", "same", "proposed", "none"]),
        reason=st.just("judge_changed"),
    ),
)
sets = st.fixed_dictionaries(
    {},
    optional={
        "status": statuses,
        "pinned": st.booleans(),
        "valid_from": days,
        "topic": texts,
        "space": st.sampled_from(["default", "work"]),
        "asks": st.just(True),
    },
)
others = st.one_of(
    links,
    links,
    st.tuples(st.just("set"), ids, sets),
    st.tuples(st.just("edit"), ids, bodies(text=texts, parents=st.lists(earlier_changes, max_size=2))),
    st.tuples(st.just("said"), ids, bodies(at=days)),
    st.tuples(st.just("quote"), ids.map("{}/quote".format), bodies(text=texts)),
    st.tuples(st.just("erase"), ids | ids.map("{}/quote".format), bodies()),
    st.tuples(st.just("setting"), st.just("setting=colour"), bodies(value=texts)),
    st.tuples(st.just("from the future"), ids, bodies(anything=texts)),
)


@st.composite
def logs(draw):
    parts = [("add", memory_id, draw(add_bodies)) for memory_id in IDS] + draw(st.lists(others, max_size=22))
    for index in draw(st.lists(st.integers(0, len(parts) - 1), max_size=3)):
        parts.append(("undo", parts[index][1], {"change": f"c{index}"}))
    return [
        {
            "id": f"c{index}",
            "stamp": draw(st.integers(1, 6)),
            "device": draw(st.sampled_from("ab")),
            "rank": draw(st.integers(0, 2)),
            "author": "",
            "action": f"a{index}",
            "kind": kind,
            "target": target,
            "body": body,
        }
        for index, (kind, target, body) in enumerate(parts)
    ]


def state(memories):
    return {
        "memories": sorted(memories.find(EVERYTHING), key=lambda memory: memory.id),
        "log": sorted(json.dumps(change, sort_keys=True) for _, change in memories.log.read()),
        "inbox": sorted((item.id, item.kind, item.memory.id) for item in memories.inbox.items()),
        "histories": [memories.steps(memory_id) for memory_id in IDS],
        "keywords": memories.parts.db.column("SELECT text FROM keywords ORDER BY text"),
        "erased": memories.log.erased_targets(),
        "setting": memories.settings.shared("colour"),
    }


@settings(max_examples=80)
@given(logs(), st.data())
def test_order_and_repetition_do_not_matter(tmp_path_factory, log, data):
    root = tmp_path_factory.getbasetemp()
    with Memories.open(root / f"m{next(homes)}") as one, Memories.open(root / f"m{next(homes)}") as other:
        one.log.receive(log)
        # What another device passes on has been stripped of whatever was erased there.
        relayed = [change for _, change in one.log.read()]
        repeats = data.draw(st.lists(st.sampled_from(log + relayed), max_size=8))
        for change in data.draw(st.permutations(log + repeats)):
            other.log.receive([change])
        expected = state(one)
        assert state(other) == expected

        other.log.rebuild()
        assert state(other) == expected

        for memory in expected["memories"]:
            if memory.replaced_by and not memory.merged_into:
                assert memory.order < one.get(memory.replaced_by).order
            if memory.merged_into and memory.state is State.CURRENT:
                assert one.get(memory.merged_into).state is State.CURRENT


def test_a_write_wins_over_one_from_a_clock_that_is_years_ahead(memories):
    memory = memories.remember("I keep bees").memory
    memories.pin(memory.id)
    (*_, (_, pin)) = memories.log.read()
    memories.log.receive([pin | {"id": "ahead", "device": "wrong", "stamp": pin["stamp"] + 10**14}])

    memories.pin(memory.id, False)
    later = memories.remember("I play the oboe").memory

    assert not memories.get(memory.id).pinned
    assert later.stamp < pin["stamp"] + 10**9
    assert [device.id for device in memories.log.future_stamps()].count("wrong") == 1


@pytest.mark.parametrize(
    "damage",
    [
        {"stamp": "soon"},
        {"target": "not an id"},
        {"body": {"text": "no dates"}},
        {"rank": 7},
        {"kind": "set", "body": {"valid_from": "2024-01-01"}},
        {"kind": "set", "body": {"entities": "not a list"}},
        {"kind": "setting", "target": "setting=category.work.name", "body": {"value": 5}},
        {"kind": "setting", "target": "setting=check-in.0123456789abcdef", "body": {"value": "soon"}},
    ],
)
def test_a_malformed_change_is_refused_whole(memories, tmp_path, damage):
    memories.remember("I keep bees")
    ((_, add),) = memories.log.read()
    with Memories.open(tmp_path / "other") as other:
        with pytest.raises(InvalidInputError, match="malformed"):
            other.log.receive([add, add | {"id": "second"} | damage])
        assert other.find(replace(Filter(), states=tuple(State))) == []
