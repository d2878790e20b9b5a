"""Trains the two models of `hitherto.write.odds`: `python -m training.odds`, run in `core/`.

Their lives are ones that the judge and the pooling never saw, since both are too sure of their own.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from hitherto.model import Relation
from hitherto.models.judge import Judge
from hitherto.models.weigher import file_of
from hitherto.write.hearing import hear
from hitherto.write.odds import Signs, signs
from hitherto.write.pairing import shortlist
from training.base import DATA, rows
from training.replay import Meeting, meetings

RELATIONS = {"change": Relation.REPLACES, "repeat": Relation.SAME}
_NETWORKS = 3

# Stores are not all like these lives, so the trees may follow these signs only in the way that makes sense.
_RAISING = {
    "change": "change early_change late_change change_before related_before",
    "repeat": "repeat early_repeat late_repeat old_covers_new new_covers_old",
}
_RAISING_BOTH = "closer_before related early_related late_related closeness lead above_background margin"
_LOWERING = {"change": "repeat early_repeat late_repeat old_is_past", "repeat": "figures_differ names_added"}
_LOWERING_BOTH = "closer_rival further_rival doubt_of_subject other_subjects"


def examples(meeting: Meeting, judge: Judge) -> Iterator[tuple[Signs, Relation]]:
    new, candidates, truth = meeting
    hearing = hear(shortlist(new, candidates), judge)
    relations = {verdict.memory.id: verdict.relation for verdict in truth}
    for heard in hearing:
        yield signs(heard, hearing), relations.get(heard.pair.old.id, Relation.NONE)


def fit(name: str, seen: list[tuple[Signs, Relation]]) -> VotingClassifier:
    """Boosted trees and small networks, which err in different places."""
    directions = dict.fromkeys(f"{_RAISING[name]} {_RAISING_BOTH}".split(), 1)
    directions |= dict.fromkeys(f"{_LOWERING[name]} {_LOWERING_BOTH}".split(), -1)
    forest = HistGradientBoostingClassifier(
        max_iter=250,
        learning_rate=0.05,
        max_leaf_nodes=14,
        min_samples_leaf=40,
        l2_regularization=5,
        max_features=0.4,
        monotonic_cst=[directions.get(sign, 0) for sign in Signs._fields],
        early_stopping=False,
        random_state=0,
    )
    voters = [("forest", forest), *((f"network {seed}", _network(seed)) for seed in range(_NETWORKS))]
    weights = np.array([_NETWORKS] + [1] * _NETWORKS)
    both = VotingClassifier(voters, voting="soft", weights=weights, flatten_transform=False)
    labels = [int(relation is RELATIONS[name]) for _, relation in seen]
    return both.fit(np.array([each for each, _ in seen], np.float32), labels)


def _network(seed: int) -> Pipeline:
    # It stops after a few passes, on purpose: more would only learn the lives by heart.
    passes = {"max_iter": 25, "batch_size": 128, "learning_rate_init": 2e-3}
    return make_pipeline(StandardScaler(), MLPClassifier((48,), alpha=0.03, random_state=seed, **passes))


def write_models(seen: list[tuple[Signs, Relation]]) -> None:
    given = [("signs", FloatTensorType([None, len(Signs._fields)]))]
    for name in RELATIONS:
        graph = to_onnx(fit(name, seen), initial_types=given, name=name, options={"zipmap": False})
        file_of(name).write_bytes(graph.SerializeToString())


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    judge, lives = Judge(), rows("lives*.jsonl", DATA / "odds")
    write_models([each for life in meetings(lives) for meeting in life for each in examples(meeting, judge)])
