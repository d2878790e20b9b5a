"""Trains the models of `hitherto.write.odds`: `python -m training.odds`, run in `core/`.

Their lives are ones that the judge and the pooling never saw, since both are too sure of their own.
"""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from hitherto.model import Relation
from hitherto.models.judge import Judge
from hitherto.models.weigher import correction_file_of, file_of, to_log_odds
from hitherto.write.hearing import hear
from hitherto.write.odds import Signs, signs
from hitherto.write.pairing import shortlist
from training.base import DATA, rows
from training.replay import STORES, Meeting, meetings

RELATIONS = {"change": Relation.REPLACES, "repeat": Relation.SAME}
_NETWORKS = 3
_FOLDS = 4
_FREEDOM_OF_CORRECTION = 0.001
_GAIN_OF_ODDS = 10  # So that only the weights of the gist are held back.

# Stores are not all like these lives, so the trees may follow these signs only in the way that makes sense.
_RAISING = {
    "change": "change early_change late_change change_before related_before one_at_a_time "
    "sounds_like_a_change",
    "repeat": "repeat early_repeat late_repeat old_covers_new new_covers_old",
}
_RAISING_BOTH = "closer_before related early_related late_related closeness lead above_background margin"
_LOWERING = {"change": "repeat early_repeat late_repeat old_is_past", "repeat": "figures_differ names_added"}
_LOWERING_BOTH = "closer_rival further_rival doubt_of_subject other_subjects"


class Example(NamedTuple):
    life: int
    signs: Signs
    gist: np.ndarray
    relation: Relation


def examples(life: int, meeting: Meeting, judge: Judge) -> Iterator[Example]:
    new, candidates, truth = meeting
    hearing = hear(shortlist(new, candidates), judge)
    relations = {verdict.memory.id: verdict.relation for verdict in truth}
    for heard in hearing:
        relation = relations.get(heard.pair.old.id, Relation.NONE)
        yield Example(life, signs(heard, hearing), heard.reading.gist, relation)


def voters(name: str) -> VotingClassifier:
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
    members = [("forest", forest), *((f"network {seed}", _network(seed)) for seed in range(_NETWORKS))]
    weights = np.array([_NETWORKS] + [1] * _NETWORKS)
    return VotingClassifier(members, voting="soft", weights=weights, flatten_transform=False)


def _network(seed: int) -> Pipeline:
    # It stops after a few passes, on purpose: more would only learn the lives by heart.
    passes = {"max_iter": 25, "batch_size": 128, "learning_rate_init": 2e-3}
    return make_pipeline(StandardScaler(), MLPClassifier((48,), alpha=0.03, random_state=seed, **passes))


def correction(chances: np.ndarray, gists: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A constant, the weight of the voters' log odds, and those of the gist."""
    mean, spread = gists.mean(axis=0), gists.std(axis=0)
    given = np.c_[[_GAIN_OF_ODDS * to_log_odds(chance) for chance in chances], (gists - mean) / spread]
    line = LogisticRegression(C=_FREEDOM_OF_CORRECTION, max_iter=200).fit(given, labels)
    of_gist = line.coef_[0, 1:] / spread
    return np.r_[line.intercept_ - of_gist @ mean, _GAIN_OF_ODDS * line.coef_[0, 0], of_gist]


def write_models(seen: list[Example]) -> None:
    given = np.array([each.signs for each in seen], np.float32)
    if unused := [sign for sign, spread in zip(Signs._fields, given.std(axis=0), strict=True) if not spread]:
        raise SystemExit(f"These signs never vary, so what feeds them is broken: {', '.join(unused)}")
    gists = np.array([each.gist for each in seen], np.float32)
    folds = PredefinedSplit([each.life // len(STORES) % _FOLDS for each in seen])
    types = [("signs", FloatTensorType([None, len(Signs._fields)]))]
    corrected = np.array([not each.signs.are_twins for each in seen])
    for name, relation in RELATIONS.items():
        labels = np.array([int(each.relation is relation) for each in seen])
        graph = to_onnx(voters(name).fit(given, labels), None, name, types, options={"zipmap": False})
        file_of(name).write_bytes(graph.SerializeToString())
        # It must see the errors that the voters make on lives that they did not learn from.
        unseen = cross_val_predict(voters(name), given, labels, cv=folds, method="predict_proba")[:, 1]
        weights = correction(unseen[corrected], gists[corrected], labels[corrected])
        np.save(correction_file_of(name), weights.astype(np.float32))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    judge, lives = Judge(), enumerate(meetings(rows("lives*.jsonl", DATA / "odds")))
    write_models([each for number, life in lives for met in life for each in examples(number, met, judge)])
