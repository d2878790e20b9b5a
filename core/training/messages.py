"""Examples for the policy head: what is worth keeping and what is not."""

import json
import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from training.base import rows
from training.examples import Message
from training.threads import EPISODES, threaded_lives

_FACTS_FROM_CLUSTERS = 1000
_FACTS_PER_LIFE = 16
_PUBLIC_CHATTER = {"clinc150": 450, "ms_chitchat": 300, "self_instruct": 100}
# Nobody labelled the public sets for facts, so what may hold one is not taught as chatter.
_MAY_HOLD_A_FACT = re.compile(
    r"^(my|our|we|i(?! (need|want|would|can't|don't (know|understand))))\b"
    r"|\b(call me|my name|i am|i'm|i have|always|never)\b",
    re.IGNORECASE,
)


def thread_messages(chance: random.Random) -> Iterator[Message]:
    for life in threaded_lives() + threaded_lives(EPISODES):
        lines = life.marked("-") + chance.sample(life.marked("+>=~"), _FACTS_PER_LIFE)
        yield from (Message(line.text, line.mark != "-") for line in lines)


def messages(chance: random.Random, chatter: Path | None) -> Iterator[Message]:
    yield from (Message(row["text"], row["label"] == "keep") for row in rows("messages*.jsonl"))
    for life in rows("lives*.jsonl"):
        for step in life["steps"]:
            if step["expect"] == "skip" or chance.random() < 0.5:
                yield Message(step["text"], step["expect"] != "skip")
    facts = [text for row in rows("clusters*.jsonl") for text in row["fact"] + row["replaces"]]
    yield from (Message(text, True) for text in chance.sample(facts, _FACTS_FROM_CLUSTERS))
    if chatter:
        for name, texts in _public_chatter(chatter).items():
            plain = [text for text in texts if not _MAY_HOLD_A_FACT.search(text)]
            yield from (Message(text, False) for text in chance.sample(plain, _PUBLIC_CHATTER[name]))


def is_held_out(group: str) -> bool:
    """Half of the chit-chat set's groups are never trained on."""
    return zlib.crc32(group.encode()) % 2 == 0


def _public_chatter(folder: Path) -> dict[str, list[str]]:
    intents = json.loads((folder / "clinc150/data_full.json").read_text(encoding="utf-8"))["train"]
    chat = rows("ms_chitchat/utterances.jsonl", folder)
    return {
        "clinc150": [text for text, intent in intents if "name" not in intent],
        "ms_chitchat": [row["text"] for row in chat if not is_held_out(row["group"])],
        "self_instruct": [row["instruction"] for row in rows("self_instruct/seed_tasks.jsonl", folder)],
    }
