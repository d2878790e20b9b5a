from datetime import UTC, datetime

import pytest

from hitherto import Statement
from hitherto.model import Relation


def put(memories, text, year):
    return memories.store_verbatim([Statement(text, datetime(year, 1, 1, tzinfo=UTC))])[0].memory


def only_lane(memories):
    (lane,) = memories.timeline.lanes(memories.timeline.outline().chains).values()
    return lane


@pytest.mark.parametrize(
    ("old", "new", "labels"),
    [
        ("I live in Leeds", "I moved to Lisbon", ["Leeds", "Lisbon"]),
        ("I live in Leeds", "I moved from Leeds to Lisbon", ["I live in Leeds", "Lisbon"]),
        ("I take 50 mg of sertraline", "I take 100 mg of sertraline", ["50 mg", "100 mg"]),
        ("I use Zed", "I no longer use Vim", ["Zed", "I no longer use Vim"]),
        ("I went from 5 mg to 10 mg", "I went from 10 mg to 20 mg", ["I went from 5 mg to 10 mg", "20 mg"]),
        ("I eat meat", "I am vegetarian now", ["I eat meat", "I am vegetarian now"]),
    ],
)
def test_a_short_label_never_says_the_opposite(memories, old, new, labels):
    memories.link(put(memories, old, 2020).id, put(memories, new, 2022).id, Relation.REPLACES)
    assert [bar.label for bar in only_lane(memories).bars] == labels


def test_facts_that_held_together_lie_on_two_tracks(memories):
    put(memories, "I own a kayak", 2019)
    last = put(memories, "I only use Zed", 2024)
    for text, year in [("I use Vim", 2020), ("I use Emacs", 2021)]:
        memories.link(put(memories, text, year).id, last.id, Relation.REPLACES)
    assert [bar.track for bar in only_lane(memories).bars] == [0, 1, 0]
    assert len(memories.timeline.outline(unchanged=True).chains) == 2
