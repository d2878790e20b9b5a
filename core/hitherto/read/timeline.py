"""Each history as a lane of dated bars."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from hitherto.caller import Caller
from hitherto.model import APPROVED, Filter, Memory
from hitherto.read.gist import gist
from hitherto.store.lanes import chain_spans


@dataclass(frozen=True, slots=True)
class Bar:
    memory: Memory
    label: str
    end: datetime | None
    track: int  # Facts of one history that held at the same time lie beneath each other.

    def holds_at(self, moment: datetime) -> bool:
        return self.memory.valid_from <= moment and not self.memory.over_by(moment)


@dataclass(frozen=True, slots=True)
class Lane:
    title: str
    bars: tuple[Bar, ...]  # Oldest first.

    @property
    def tracks(self) -> int:
        return 1 + max(bar.track for bar in self.bars)


@dataclass(frozen=True, slots=True)
class Outline:
    chains: list[str]
    span: tuple[datetime, datetime] | None  # From the first fact's start to the last one's.


class Timeline:
    def __init__(self, caller: Caller) -> None:
        self._reader = caller.reader

    def outline(self, chains: Sequence[str] | None = None, *, unchanged: bool = False) -> Outline:
        """These chains in this order, or else all that have changed, the latest first."""
        fewest = 1 if unchanged or chains is not None else 2
        found, span = chain_spans(self._reader, Filter(APPROVED, chains=chains), fewest)
        if chains is not None:
            present = set(found)
            found = [chain for chain in dict.fromkeys(chains) if chain in present]
        return Outline(found, span)

    def lanes(self, chains: Collection[str]) -> dict[str, Lane]:
        members = defaultdict(list)
        for memory in reversed(self._reader.find(Filter(APPROVED, chains=chains))):
            members[memory.chain].append(memory)
        return {chain: Lane(_title(facts), _bars(facts)) for chain, facts in members.items()}


def _bars(facts: list[Memory]) -> tuple[Bar, ...]:
    bars = []
    track_ends: list[datetime | None] = []
    for at, fact in enumerate(facts):
        end = min((each for each in (fact.valid_to, fact.expires_at) if each), default=None)
        if end is not None and end < fact.valid_from:
            end = fact.valid_from  # A plan that was changed before it began.
        free = (track for track, until in enumerate(track_ends) if until and until <= fact.valid_from)
        track = next(free, len(track_ends))
        track_ends[track : track + 1] = [end]
        neighbour = facts[at - 1] if at else facts[1] if len(facts) > 1 else None
        bars.append(Bar(fact, gist(fact, neighbour), end, track))
    return tuple(bars)


def _title(facts: list[Memory]) -> str:
    latest = facts[-1]
    topics = Counter(fact.topic for fact in reversed(facts) if fact.topic)
    kinds = Counter(kind for fact in reversed(facts) for kind in fact.kinds)
    about = next((counter.most_common(1)[0][0] for counter in (topics, kinds) if counter), "")
    whose = "" if latest.subject.casefold() in about.casefold() else latest.subject
    title = ": ".join(filter(None, [whose, about])) or latest.category or "Other"
    return title[:1].upper() + title[1:]
