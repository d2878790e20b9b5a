"""Pairs from threaded lives: each line against its own thread, and the nearest facts of the others."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from training.examples import BOTH, REFINES, REPLACES, SAME, Pair, rewording
from training.lives import as_the_judge_sees, neighbours, vector
from training.threads import EPISODES, threaded_lives

_REVERSED = 0.25
_SKIPPING_A_CHANGE = 0.3


@dataclass
class _Thread:
    wordings: list[str] = field(default_factory=list)  # Of the fact that holds.
    past: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)

    def pairs(self, mark: str, text: str, chance: random.Random) -> Iterator[Pair]:
        fact, reverse = chance.choice(self.wordings), chance.random() < _REVERSED
        if mark == ">":
            yield from (Pair(wording, text, REPLACES) for wording in self.wordings)
            if self.past and chance.random() < _SKIPPING_A_CHANGE and not self._goes_back(text):
                yield Pair(self.past[-1], text, REPLACES)
            if self.beside and chance.random() < 0.6:
                yield Pair(chance.choice(self.beside), text, BOTH)
        elif mark == "=":
            yield rewording(fact, text)
            if reverse:
                yield rewording(text, fact)
        elif mark == "^":
            yield Pair(text, fact, SAME) if reverse else Pair(fact, text, REFINES)
        else:
            yield Pair(text, fact, BOTH) if reverse else Pair(fact, text, BOTH)

    def add(self, mark: str, text: str) -> None:
        if mark == ">":
            self.past, self.wordings = self.past + self.wordings[:1], []
        (self.beside if mark == "~" else self.wordings).append(text)

    def _goes_back(self, text: str) -> bool:
        return vector(text) @ vector(self.past[-1]) > vector(text) @ vector(self.wordings[0])


def thread_pairs(chance: random.Random) -> Iterator[Pair]:
    for life in threaded_lives() + threaded_lives(EPISODES):
        threads: dict[int, _Thread] = {}
        for mark, said, number in life.interleaved(chance):
            text, thread = as_the_judge_sees(said, life.name), threads.setdefault(number, _Thread())
            if thread.wordings:
                yield from thread.pairs(mark, text, chance)
            others = [each for each in threads.values() if each is not thread]
            facts = [fact for each in others for fact in each.wordings[:1] + each.beside]
            for fact in neighbours(text, facts, chance, changes=mark == ">"):
                yield Pair(fact, text, BOTH)
            thread.add(mark, text)
