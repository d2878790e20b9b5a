"""Reads lives that are written as threads, each following one attribute through time.

A life starts with `# name | who they are`, and an empty line ends a thread. Each line starts with a mark:

    + states the fact    > replaces it    = says it again    ^ adds detail
    ~ looks related but leaves it true    ? asks for the last fact    - is chatter
"""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "data" / "train" / "threads"
EPISODES = FOLDER.with_name("episodes")  # Threads of one line each, with questions.


class Line(NamedTuple):
    mark: str
    text: str
    thread: int


class Life(NamedTuple):
    name: str
    lines: list[Line]

    def marked(self, marks: str) -> list[Line]:
        return [line for line in self.lines if line.mark in marks]

    def interleaved(self, chance: random.Random) -> list[Line]:
        """Its statements in a random order that keeps the order of each thread."""
        said = self.marked("+>=^~")
        threads = {line.thread: [each for each in said if each.thread == line.thread] for line in said}
        return [threads[line.thread].pop(0) for line in chance.sample(said, len(said))]


@cache
def threaded_lives(folder: Path = FOLDER) -> list[Life]:
    lives: list[Life] = []
    for path in sorted(folder.glob("*.txt")):
        thread = 0
        for line in path.read_text(encoding="utf-8").splitlines():
            mark, _, text = line.strip().partition(" ")
            thread += mark == "+"
            if mark == "#":
                lives.append(Life(text.partition(" |")[0], []))
            elif text:
                lives[-1].lines.append(Line(mark, text, thread))
    return lives
