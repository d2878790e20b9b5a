"""Times a ChatGPT import, and its peak memory: python -m benchmarks.importing [--messages N] [--megabytes M]

The messages are drawn from the judge's training data, so this measures speed and says nothing of accuracy.
"""

import argparse
import json
import random
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hitherto import Memories

DATA = Path(__file__).parents[1] / "core/training/data/train"
TURNS = 10
FACT_SHARE = 0.15
START, SPAN = 1_670_000_000, 3 * 365 * 86_400


def user_messages(count: int) -> Iterator[str]:
    """One to three remarks or requests, and now and then a fact among them."""
    chance = random.Random(0)
    rows = [
        json.loads(line)
        for path in sorted(DATA.glob("messages*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]
    chatter = [row["text"] for row in rows if row["label"] == "skip"]
    facts = [row["text"] for row in rows if row["label"] == "keep"]
    for line in (DATA / "clusters.jsonl").read_bytes().splitlines():
        cluster = json.loads(line)
        facts += cluster["fact"] + cluster["replaces"]
    chance.shuffle(facts)
    for _ in range(count):
        parts = chance.sample(chatter, chance.randint(1, 3))
        if chance.random() < FACT_SHARE:
            facts.insert(0, facts.pop())
            parts.insert(0, facts[0])
        yield " ".join(part if part.endswith((".", "?", "!")) else part + "." for part in parts)


def conversation(number: int, started: float, texts: list[str], reply: str) -> dict[str, Any]:
    turns = [turn for text in texts for turn in (("user", text), ("assistant", reply))]
    mapping = {
        str(at): {
            "parent": str(at - 1) if at else None,
            "message": {
                "author": {"role": role},
                "create_time": started + 60 * at,
                "content": {"content_type": "text", "parts": [text]},
            },
        }
        for at, (role, text) in enumerate(turns)
    }
    return {"id": str(number), "current_node": str(len(turns) - 1), "mapping": mapping}


def write_export(path: Path, messages: int, megabytes: int) -> None:
    texts = list(user_messages(messages))
    sentence = "Here is a long answer, with one emoji 🎉 to make it costly to hold. "
    reply = sentence * (megabytes * 2**20 // messages // len(json.dumps(sentence)[1:-1]))
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as stream,
    ):
        for start in range(0, messages, TURNS):
            newest_first = START + SPAN * (1 - start / messages)
            chat = conversation(start, newest_first, texts[start : start + TURNS], reply)
            stream.write((b"," if start else b"[") + json.dumps(chat).encode())
        stream.write(b"]")


@contextmanager
def timed(label: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(
        f"{label:<28}{time.perf_counter() - wall:7.1f} s {time.process_time() - cpu:7.1f} s CPU", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=20_000)
    parser.add_argument("--megabytes", type=int, default=1024, help="size of the unpacked export")
    parser.add_argument("--inbox", action="store_true", help="leave the facts pending, and so unjudged")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_export(folder / "export.zip", options.messages, options.megabytes)
        with Memories.open(folder / "home") as memories, Memories.open(folder / "copy") as copy:
            with timed("read and extract"):
                preview = memories.preview_import(folder / "export.zip")
            with timed(f"save {len(preview.new):,} facts"):
                report = memories.import_file(preview, approve=not options.inbox)
            with timed("export as JSONL"):
                memories.export(folder / "backup.jsonl")
            with timed("restore it elsewhere"):
                copy.import_file(folder / "backup.jsonl")
    print(f"{preview.messages:,} messages: {report.added:,} added, {report.merged:,} merged")
    if sys.platform != "win32":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"peak memory {peak >> (20 if sys.platform == 'darwin' else 10)} MB")


if __name__ == "__main__":
    main()
