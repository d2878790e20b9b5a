"""Writes lives into real stores with every step decided rightly, to see what each statement meets there."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hitherto import Memories
from hitherto.model import Memory, Relation, Statement
from hitherto.write.analysis import analyse
from hitherto.write.decision import Candidate, Verdict
from hitherto.write.intake import Intake
from hitherto.write.pipeline import Pipeline
from hitherto.write.writer import Writer
from training.base import rows
from training.threads import EPISODES, threaded_lives
from training.voices import about, made_up_name

STORES = ("strangers", "empty", "episodes", "empty")  # What each life in turn is written into.
_LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
_RELATIONS = {"replaces": Relation.REPLACES, "same": Relation.SAME}


class Meeting(NamedTuple):
    new: Memory
    candidates: list[Candidate]
    truth: list[Verdict]


def meetings(lives: list[dict[str, Any]]) -> Iterator[list[Meeting]]:
    """Those of each life."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, facts in {"empty": [], "strangers": _about_strangers(), "episodes": _episodes()}.items():
            with Memories.open(Path(scratch, name)) as memories:
                memories.store_verbatim([Statement(text, _LONG_AGO) for text in facts])
        for number, life in enumerate(lives):
            is_short = "space" in life["steps"][0]
            start = Path(scratch, "empty" if is_short else STORES[number % len(STORES)])
            home = shutil.copytree(start, Path(scratch, "life"))
            with Memories.open(home) as memories:
                yield _lived(life, memories)
            shutil.rmtree(home)


def _about_strangers() -> list[str]:
    chance = random.Random(0)
    facts = (text for cluster in rows("clusters*.jsonl") for text in cluster["fact"] + cluster["replaces"])
    return [told for text in facts if (told := about(text, made_up_name(chance)))]


def _episodes() -> list[str]:
    """As the owner's own: they resemble many facts, and conflict with few."""
    notes = (line.text for life in threaded_lives(EPISODES) for line in life.marked("+"))
    return [note.replace(subject, "User") for note in notes if (subject := analyse(note).subject).istitle()]


def _lived(life: dict[str, Any], memories: Memories) -> list[Meeting]:
    met: list[Meeting] = []
    stored: dict[int, Memory] = {}
    truth: list[Verdict] = []

    def decide(new: Memory, candidates: list[Candidate]) -> list[Verdict]:
        met.append(Meeting(new, candidates, truth))
        return truth

    caller = memories.caller
    writer = Writer(caller, Intake(caller, Pipeline(caller).categories), decide)
    for step in life["steps"]:
        if step["expect"] != "skip":
            targets = step["target"] if isinstance(step["target"], list) else [step["target"]]
            truth = [
                Verdict(stored[each], _RELATIONS[step["expect"]], "person_said") for each in targets if each
            ]
            at = datetime.fromisoformat(step["at"]).replace(hour=12, tzinfo=UTC)
            said = Statement(step["text"], at, space=step.get("space"), force=True)
            stored[step["id"]] = writer.remember([said], None)[0].memory
    return met
