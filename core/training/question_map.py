"""Trains the map that moves a question towards its answer.

Run `python -m training.question_map` in `core/`. It needs only Hitherto's own environment.
"""

import json
from pathlib import Path

import numpy as np

from hitherto.model import no_progress
from hitherto.models import model_files
from hitherto.models.encoders import QUESTION_MAP, Encoder
from hitherto.read.ranking import in_first_person
from hitherto.write.lexicon import with_kinds

DATA = Path(__file__).parent / "data" / "train"
PASSES = 4
BATCH = 128
RATE = 1e-3
SHARPNESS = 20
PULL_TO_IDENTITY = 0.01  # Keeps what the embedder knows of subjects that the questions do not cover.


def embedded_pairs() -> tuple[np.ndarray, np.ndarray]:
    lines = [
        line
        for path in sorted(DATA.glob("questions-*.jsonl"))
        for line in path.read_text("utf-8").splitlines()
    ]
    rows = [json.loads(line) for line in lines]
    model_files.download(model_files.DEFAULT_MODEL, no_progress)
    encoder = Encoder(model_files.DEFAULT_MODEL)
    facts = encoder.passages([with_kinds(row["fact"]) for row in rows])
    questions = encoder.passages([in_first_person(each) for row in rows for each in row["questions"]])
    return questions, facts.repeat([len(row["questions"]) for row in rows], axis=0)


def gradient(change: np.ndarray, questions: np.ndarray, facts: np.ndarray) -> np.ndarray:
    """Of the cross-entropy with which each question picks its own fact out of the batch."""
    moved = questions + questions @ change
    lengths = np.linalg.norm(moved, axis=1, keepdims=True)
    moved /= lengths
    chances = np.exp(SHARPNESS * moved @ facts.T)
    errors = chances / chances.sum(axis=1, keepdims=True) - np.eye(len(facts), dtype=np.float32)
    pull = SHARPNESS * errors @ facts
    return questions.T @ ((pull - moved * (pull * moved).sum(axis=1, keepdims=True)) / lengths) / len(facts)


def fit(questions: np.ndarray, facts: np.ndarray) -> np.ndarray:
    """Adam, with a rate that falls to zero."""
    chance = np.random.default_rng(0)
    change, momentum, spread = np.zeros((3, facts.shape[1], facts.shape[1]), np.float32)
    splits = len(facts) // BATCH
    batches = [each for _ in range(PASSES) for each in np.array_split(chance.permutation(len(facts)), splits)]
    for step, batch in enumerate(batches, start=1):
        slope = gradient(change, questions[batch], facts[batch]) + PULL_TO_IDENTITY * change
        momentum = 0.9 * momentum + 0.1 * slope
        spread = 0.99 * spread + 0.01 * slope**2
        direction = momentum / (1 - 0.9**step) / (np.sqrt(spread / (1 - 0.99**step)) + 1e-8)
        change -= RATE * (1 - step / len(batches)) * direction
    return np.eye(len(change), dtype=np.float32) + change


if __name__ == "__main__":
    np.save(QUESTION_MAP, fit(*embedded_pairs()).astype(np.float16))
