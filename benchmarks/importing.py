"""Times a ChatGPT import, and its peak memory: python -m benchmarks.importing [--messages N] [--megabytes M]

The messages are drawn from the judge's training data, so this measures speed and says nothing of accuracy.
"""

import argparse
import json
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.facts import user_messages
from benchmarks.timing import peak_megabytes, timed
from hitherto import Memories

T = TypeVar("T")

TURNS = 10
START, SPAN = 1_670_000_000, 3 * 365 * 86_400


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


def report_time(label: str, work: Callable[[], T]) -> T:
    made: list[T] = []
    taken = timed(lambda: made.append(work()))
    print(f"{label:<28}{taken.clock:7.1f} s {taken.cpu:7.1f} s CPU", flush=True)
    return made[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=20_000)
    parser.add_argument("--megabytes", type=int, default=1024, help="size of the unpacked export")
    parser.add_argument("--inbox", action="store_true", help="leave the facts pending, and so unjudged")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_export(folder / "export.zip", options.messages, options.megabytes)
        with Memories.open(folder / "home") as memories:
            preview = report_time("read and extract", lambda: memories.preview_import(folder / "export.zip"))
            report = report_time(
                f"save {len(preview.new):,} facts",
                lambda: memories.import_file(preview, approve=not options.inbox),
            )
    print(f"{preview.messages:,} messages: {report.added:,} added, {report.merged:,} merged")
    print(f"peak memory {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
