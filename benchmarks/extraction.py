"""How well `observe` finds facts, keeps out chatter and files what it keeps.

    python -m benchmarks.extraction [--public FOLDER]

It prints counts and never a case, so that the reported cases cannot be tuned on.
"""

import argparse
import json
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hitherto import Memories
from hitherto.write.extraction import Message
from hitherto.write.lexicon import with_kinds
from hitherto.write.words import FUNCTION_WORDS

ROOT = Path(__file__).parent.parent
DATA = ROOT / "core/training/data"
_NUMBER_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = "zeroth|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
_NUMBERS = {word: str(n) for words in (_NUMBER_WORDS, _ORDINALS) for n, word in enumerate(words.split("|"))}


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@contextmanager
def empty_store() -> Iterator[Memories]:
    with TemporaryDirectory() as home, Memories.open(home) as memories:
        yield memories


def report(label: str, count: int, total: int) -> None:
    print(f"{label:<58}{count:>5} of {total:<5}{count / total:>7.1%}")


def stored(memories: Memories, texts: list[str]) -> int:
    return sum(any(outcome.memory for outcome in memories.observe(text)) for text in texts)


def messages(memories: Memories) -> None:
    cases = rows(DATA / "test/messages.jsonl")
    facts, chatter = (
        [case["text"] for case in cases if case["label"] == label] for label in ("keep", "skip")
    )
    report("Messages with a fact that gave none", len(facts) - stored(memories, facts), len(facts))
    report("Chatter stored", stored(memories, chatter), len(chatter))


def categories(memories: Memories) -> None:
    cases = [case for case in rows(DATA / "test/messages.jsonl") if case.get("category")]
    texts, right = [case["text"] for case in cases], [case["category"] for case in cases]
    vectors = memories.embedder.embed([with_kinds(text) for text in texts])
    filed = memories.categories.classify(texts, vectors)
    report("Filed as labelled", sum(c.name == name for c, name in zip(filed, right, strict=True)), len(cases))
    barred = memories.categories.edit("health", never_store=True).name
    for label, given in (("", vectors), (", with no model", None)):
        refused = [c.never_store for c in memories.categories.classify(texts, given)]
        for kind, wanted in (("Health facts", True), ("Other facts", False)):
            group = [out for out, name in zip(refused, right, strict=True) if (name == barred) == wanted]
            report(f"{kind} refused when health is never stored{label}", sum(group), len(group))
    memories.categories.edit(barred, never_store=False)


def _terms(text: str) -> set[str]:
    words = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d),(?=\d)", "", text.lower()))
    return {
        _NUMBERS.get(word, word if word.isdigit() else word[:5])
        for word in words
        if word not in FUNCTION_WORDS
    }


def holds_answer(text: str, case: Any) -> bool:
    """All of the answer's numbers or, if it has none, half of the words that the question lacks."""
    answer = re.split(r" \(|\. ", str(case["answer"]))[0]
    wanted = _terms(answer) - _terms(case["question"]) - {"yes", "no", "a", "an", "i"}
    if numbers := {term for term in wanted if term.isdigit()}:
        return numbers <= _terms(text)
    return len(wanted & _terms(text)) * 2 >= len(wanted)


def updates(memories: Memories, path: Path) -> None:
    """Each question has a space of its own, holding its older and its newer turns."""
    cases, found, ahead = rows(path), 0, 0
    for case in cases:
        space = case["question_id"]
        for age in ("old", "new"):
            when = datetime.strptime(case[f"{age}_date"], "%Y/%m/%d (%a) %H:%M").astimezone()
            for turn in case[f"{age}_turns"]:
                memories.observe(turn, written_at=when, space=space, conversation=age)
        hits = [hit.memory for hit in memories.recall(case["question"], space=space)]
        answers = [index for index, memory in enumerate(hits) if holds_answer(memory.text, case)]
        newer = [index for index in answers if hits[index].source.conversation == "new"]
        if newer:
            found += 1
            above = (index for index in range(newer[0]) if index not in answers)
            ahead += all(hits[index].source.conversation == "new" for index in above)
    report("LongMemEval: newer value recalled", found, len(cases))
    report("LongMemEval: and above all else from the older turns", ahead, len(cases))


def public_chatter(folder: Path) -> dict[str, list[str]]:
    """The parts that the judge is not trained on."""
    intents = json.loads((folder / "clinc150/data_full.json").read_text(encoding="utf-8"))["test"]
    chat = rows(folder / "ms_chitchat/utterances.jsonl")
    tasks = rows(folder / "self_instruct/user_oriented_instructions.jsonl")
    questions = rows(folder / "fastchat/mt_bench.jsonl") + rows(folder / "fastchat/vicuna_bench.jsonl")
    return {
        "CLINC150": [text for text, _ in intents],
        "Chit-chat": [row["text"] for row in chat if zlib.crc32(row["group"].encode()) % 2 == 0],
        "Self-Instruct": [f"{task['instruction']}\n\n{task['instances'][0]['input']}" for task in tasks],
        "FastChat": [turn for question in questions for turn in question["turns"]],
    }


def chatter(memories: Memories, folder: Path) -> None:
    kept, total, seconds = 0, 0, 0.0
    for name, texts in public_chatter(folder).items():
        start = time.process_time()
        found = memories.extract([Message(text) for text in texts])
        seconds += time.process_time() - start
        count = sum(map(bool, found))
        report(f"{name}: messages that gave a fact", count, len(texts))
        kept, total = kept + count, total + len(texts)
    report("All public chatter", kept, total)
    print(f"Extraction: {1000 * seconds / total:.1f} ms of CPU a message")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", type=Path, default=ROOT.parent / "shared/data/public")
    public = parser.parse_args().public
    with empty_store() as memories:
        categories(memories)
        messages(memories)
    if not public.is_dir():
        print(f"The public sets are not in {public}; see docs/writing.md.")
        return
    with empty_store() as memories:
        updates(memories, public / "longmemeval-updates.jsonl")
        chatter(memories, public / "chatter")


if __name__ == "__main__":
    main()
