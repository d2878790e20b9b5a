"""Trains the network that settles whether a doubtful text lasts: `python -m training.lasting` in `core/`."""

from pathlib import Path

import numpy as np

from hitherto.models.judge import Impression, Judge
from hitherto.models.weigher import file_of
from hitherto.write.policy import can_judge
from training.base import DATA, rows, unseen_lives
from training.weighing import Shape, write_weighing

_SHAPE = Shape(signs=2, features=32, judges_odds=[1])
_FEWEST_WORDS = 3  # The short sequences also store single words and scraps of code, by force.


def labelled() -> dict[str, bool]:
    steps = (step for life in unseen_lives() for step in life["steps"])
    lasts = {
        step["text"]: step["expect"] != "skip"
        for step in steps
        if "space" not in step or sum(map(str.isalpha, step["text"].split())) >= _FEWEST_WORDS
    }
    messages = rows("messages*.jsonl") + rows("messages*.jsonl", DATA / "odds")
    lasts |= {message["text"]: message["label"] == "keep" for message in messages}
    return {text: label for text, label in lasts.items() if can_judge(text)}


def write_model(seen: list[tuple[Impression, bool]], path: Path) -> None:
    doubtful = [(np.concatenate(each), [lasts]) for each, lasts in seen if each.gist is not None]
    write_weighing(_SHAPE, *map(np.array, zip(*doubtful, strict=True)), path)


if __name__ == "__main__":
    judge, lasts = Judge(), labelled()
    write_model(
        list(zip(judge.threads.map(judge.impression, lasts), lasts.values(), strict=True)), file_of("lasting")
    )
