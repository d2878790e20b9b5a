"""Varied, realistic statements in any number, for filling a store, and others to write and ask."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent.parent / "core" / "training" / "data"
_FACT_SHARE = 0.15
SYLLABLES = ["ka", "lo", "mi", "ren", "tav", "dor", "sel", "vi", "nu", "bry", "an", "esh", "pol", "ti"]
_FRAMES = ['{who} said: "{text}"', "From {who}: {text}", "{text} (noted for {who})", "{who}'s update: {text}"]


def rows(pattern: str) -> list[Any]:
    lines = (line for path in sorted(DATA.glob(pattern)) for line in path.read_text("utf-8").splitlines())
    return [json.loads(line) for line in lines]


def stored_facts(count: int) -> list[str]:
    """The training statements. Once they run out, they come again about other people, with other numbers."""
    chance = random.Random(0)
    texts = {t for row in rows("train/clusters*.jsonl") for key in ("fact", "both") for t in row[key]}
    texts.update(statements("train"), statements("odds", "lives-daily"))
    texts |= {row["text"] for row in rows("train/messages*.jsonl") if row["label"] == "keep"}
    base = chance.sample(sorted(texts), len(texts))
    facts = dict.fromkeys(base[:count])
    while len(facts) < count:
        text = re.sub(r"\d", lambda _: str(chance.randint(1, 9)), chance.choice(base))
        who = "".join(chance.choices(SYLLABLES, k=3)).title()
        facts[chance.choice(_FRAMES).format(who=who, text=text)] = None
    return list(facts)


def statements(part: str, files: str = "lives*") -> list[str]:
    """What the lives of one part of the data say, in order, without their chatter."""
    lives = rows(f"{part}/{files}.jsonl")
    return [step["text"] for life in lives for step in life["steps"] if step["expect"] != "skip"]


def questions(part: str) -> list[str]:
    return [question["q"] for life in rows(f"{part}/lives.jsonl") for question in life["questions"]]


def user_messages(count: int) -> Iterator[str]:
    """One to three remarks or requests, and now and then a fact among them."""
    chance, messages = random.Random(0), rows("train/messages*.jsonl")
    chatter = [row["text"] for row in messages if row["label"] == "skip"]
    facts = [row["text"] for row in messages if row["label"] == "keep"]
    for cluster in rows("train/clusters.jsonl"):
        facts += cluster["fact"] + cluster["replaces"]
    chance.shuffle(facts)
    for _ in range(count):
        parts = chance.sample(chatter, chance.randint(1, 3))
        if chance.random() < _FACT_SHARE:
            facts.insert(0, facts.pop())
            parts.insert(0, facts[0])
        yield " ".join(part if part.endswith((".", "?", "!")) else part + "." for part in parts)


def made_up_sentences(count: int) -> list[str]:
    """Of 12 invented words, as unevenly common as real ones, for work that uses no model."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=chance.randint(3, 9))) for _ in range(20_000)]
    rarity = [1 / rank for rank in range(1, len(words) + 1)]
    drawn = iter(chance.choices(words, rarity, k=10 * count))
    return [
        f"I {' '.join(next(drawn) for _ in range(8))} with {next(drawn).title()} {next(drawn)}"
        for _ in range(count)
    ]
