"""Trains the network of `hitherto.write.odds`: `python -m training.odds`, run in `core/`.

Its lives are ones that the judge never saw, since the judge is too sure of its own.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hitherto.model import Relation
from hitherto.models.judge import Judge
from hitherto.models.weigher import file_of
from hitherto.write.hearing import hear
from hitherto.write.odds import Chances, Signs, signs
from hitherto.write.pairing import shortlist
from training.halves import meetings_of
from training.replay import Meeting
from training.weighing import Shape, write_weighing

_RELATIONS = (Relation.REPLACES, Relation.SAME)  # In the order of `Chances`.
_SHAPE = Shape(len(Signs._fields), 128, [Signs._fields.index(name) for name in Chances._fields])


class Example(NamedTuple):
    given: np.ndarray
    relation: Relation


def examples(meetings: Iterable[Meeting], judge: Judge) -> Iterator[Example]:
    for new, candidates, truth in meetings:
        hearing = hear(shortlist(new, candidates), judge)
        relations = {verdict.memory.id: verdict.relation for verdict in truth}
        for heard in hearing:
            given = np.concatenate([signs(heard, hearing), heard.reading.gist], dtype=np.float16)
            yield Example(given, relations.get(heard.pair.old.id, Relation.NONE))


def write_model(seen: list[Example], path: Path) -> None:
    given = np.array([each.given for each in seen])
    if unused := [sign for place, sign in enumerate(Signs._fields) if not np.ptp(given[:, place])]:
        raise SystemExit(f"These signs never vary, so what feeds them is broken: {', '.join(unused)}")
    labels = np.array([[each.relation is relation for relation in _RELATIONS] for each in seen])
    write_weighing(_SHAPE, given, labels, path)


def _examples_of(half: int) -> list[Example]:
    return list(examples((meeting for life in meetings_of(half) for meeting in life), Judge()))


if __name__ == "__main__":
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        write_model([each for seen in pool.map(_examples_of, (0, 1)) for each in seen], file_of("relation"))
