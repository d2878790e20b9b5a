"""Puts the write path together for one caller."""

from hitherto.caller import Caller, Parts
from hitherto.model import Memory
from hitherto.models.llm import Llm
from hitherto.write.catch_up import CatchUp
from hitherto.write.categories import Categories
from hitherto.write.curation import Curation
from hitherto.write.decision import Candidate, Verdict, decide
from hitherto.write.intake import Intake
from hitherto.write.llm_help import Settler
from hitherto.write.writer import Writer


class Pipeline:
    def __init__(self, caller: Caller) -> None:
        shared = caller.parts.service(_Shared)
        self.categories = shared.categories
        self.llm = shared.llm
        self.catch_up = shared.catch_up
        intake = Intake(caller, shared.categories)
        self.writer = Writer(caller, intake, shared.decide)
        self.curation = Curation(caller, intake, shared.categories, shared.catch_up)


class _Shared:
    """What keeps a cache, and so is made once for all the callers of a store."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.categories = Categories(parts.settings, parts.embedder)
        self.llm = Llm(parts.settings)
        self.catch_up = CatchUp(parts, self.decide)
        self._settler = Settler(self.llm, self.categories)

    def decide(self, new: Memory, candidates: list[Candidate]) -> list[Verdict]:
        return self._settler.settle(new, decide(new, candidates, self._parts.judge))
