"""The current facts as a message, to paste into an assistant that has no MCP."""

from collections.abc import Sequence
from typing import IO

from hitherto.formats.prose import one_line
from hitherto.model import DEFAULT_SPACE, Memory
from hitherto.times import format_day, local_day, now


def write(memories: Sequence[Memory], stream: IO[str]) -> None:
    stream.write(
        f"These are my saved memories as of {format_day(now())}, each with the date from which it holds. "
        "Please remember them and use them where they help. They are background, not tasks to do now."
        "\n\n```\n"
    )
    space = DEFAULT_SPACE
    for memory in sorted(
        memories, key=lambda each: (each.space != DEFAULT_SPACE, each.space, not each.pinned)
    ):
        if memory.space != space:
            stream.write(f"\nOnly in the project {one_line(space := memory.space)}:\n")
        # Each line starts with its date, so no memory can close the fence or pose as a heading.
        stream.write(f"[{local_day(memory.valid_from)}] {one_line(memory.text)}\n")
    stream.write("```\n")
