"""LoCoMo's observations go in through `remember`, and its questions through `recall`.

    python -m benchmarks.locomo FILE

FILE holds conversations in the form of LoCoMo's `locomo10.json` (Maharana et al., CC BY-NC 4.0). Each gets a
store. The score is the share of a question's evidence that the top results cover.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any

from hitherto import Memories
from hitherto.model import Action

DEPTHS = (5, 10)
_ADVERSARIAL = 5  # The category of questions that have no answer.


def _turn_ids(evidence: object) -> set[str]:
    return set(re.findall(r"D\d+:\d+", str(evidence)))


def observations(sample: dict[str, Any]) -> Iterator[tuple[str, set[str], datetime]]:
    for key, by_speaker in sample["observation"].items():
        written = sample["conversation"][key.replace("observation", "date_time")]
        at = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for text, *evidence in (each for listed in by_speaker.values() for each in listed):
            yield text, _turn_ids(evidence), at


def measure(sample: dict[str, Any], actions: Counter[Action], covered: dict[int, list[float]]) -> None:
    evidence_of: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as home, Memories.open(home) as memories:
        for text, evidence, at in observations(sample):
            outcome = memories.remember(text, written_at=at)
            actions[outcome.action] += 1
            if outcome.memory:
                # A fact answers for its wordings and what it refines, not for what it replaces.
                absorbed = outcome.replaced if outcome.action is Action.REFINED else []
                own = evidence_of.setdefault(outcome.memory.id, set())
                own.update(evidence, *(evidence_of[old.id] for old in absorbed))
        for question in sample["qa"]:
            wanted = _turn_ids(question["evidence"])
            if question["category"] == _ADVERSARIAL or not wanted:
                continue
            hits = memories.recall(question["question"], limit=max(DEPTHS))
            for depth in DEPTHS:
                found = {turn for hit in hits[:depth] for turn in evidence_of.get(hit.memory.id, ())}
                covered[depth].append(len(wanted & found) / len(wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--conversations", type=int, help="only the first so many")
    options = parser.parse_args()
    actions: Counter[Action] = Counter()
    covered: dict[int, list[float]] = {depth: [] for depth in DEPTHS}
    for sample in json.loads(options.file.read_text(encoding="utf-8"))[: options.conversations]:
        measure(sample, actions, covered)
    for action, count in actions.most_common():
        print(f"{action:<10}{count / actions.total():>7.1%}  ({count} of {actions.total()})")
    for depth, shares in covered.items():
        print(f"recall@{depth:<3}{mean(shares):>7.3f}  ({len(shares)} questions)")


if __name__ == "__main__":
    main()
