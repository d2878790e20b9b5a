"""How one person or thing is related to the owner and to others, in the memories' own words."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hitherto.read.directory import Directory, Entry
from hitherto.read.readings import key_of
from hitherto.store.names import Named
from hitherto.store.rows import split_names
from hitherto.times import now, to_micros

OWNER = "You"
_MOST_NEIGHBOURS = 12
_MEMORIES_READ = 500
_TOGETHER = "mentioned with"
_SPEAKER = re.compile(r"(?i)^(?:i|we|(?:the )?user)\b(?!['’]s)")
_BETWEEN = re.compile(r"(?:['’](?:s|m|ve|re))?((?: [a-z]+){1,4}) ")
_FILLER = frozenset(
    ["a", "an", "the", "my", "our", "now", "also", "still", "just", "has", "have", "and", "or"]
)
_WHOSE = re.compile(r"['’]s (?:best |new )?([a-z-]+)")


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    kind: str


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    label: str
    memory_ids: list[str]
    current: bool


@dataclass(frozen=True, slots=True)
class Graph:
    nodes: list[Node]  # The entity itself comes first.
    edges: list[Edge]


class _Tie(NamedTuple):
    source: str
    target: str
    label: str
    row: Named


def graph(directory: Directory, entry: Entry, rows: list[Named], kind_of: Callable[[Entry], str]) -> Graph:
    """`rows` are the entry's memories, newest first."""
    ties: dict[Entry | None, list[_Tie]] = defaultdict(list)
    numbers_of = cache(lambda other: set(other.memories.numbers))
    for role, saying_so in entry.roles.items():
        ties[None] += [_Tie(OWNER, entry.name, role, row) for row in saying_so or rows]
    for row in rows[:_MEMORIES_READ]:
        own = _span(row.text, entry)
        if not row.subject and not entry.roles:
            label = _label(row.text, _SPEAKER.match(row.text), own)
            ties[None].append(_Tie(OWNER, entry.name, label or "mentioned", row))
        for name in (row.subject, *split_names(row.entities)):
            other = directory.by_key.get(key_of(name)) or directory.by_key.get(f"my {name}")
            if other is not None and other is not entry and row.number in numbers_of(other):
                theirs = _span(row.text, other)
                if label := _label(row.text, theirs, own):
                    ties[other].append(_Tie(other.name, entry.name, label, row))
                else:
                    ties[other].append(
                        _Tie(entry.name, other.name, _label(row.text, own, theirs) or _TOGETHER, row)
                    )
    edges = {other: _edge(found) for other, found in ties.items()}
    nearest = sorted(
        edges, key=lambda o: (o is not None, not edges[o].current, edges[o].label == _TOGETHER, -len(ties[o]))
    )[:_MOST_NEIGHBOURS]
    nodes = [Node(each.name, kind_of(each)) if each else Node(OWNER, "owner") for each in (entry, *nearest)]
    return Graph(nodes, [edges[other] for other in nearest])


def holds_now(row: Named) -> bool:
    return row.end is None or row.end > to_micros(now())


def _edge(ties: list[_Tie]) -> Edge:
    best = max(
        ties, key=lambda tie: (holds_now(tie.row), not tie.label.startswith("mentioned"), tie.row.start)
    )
    ids = list(dict.fromkeys(tie.row.id for tie in ties))
    return Edge(best.source, best.target, best.label, ids, holds_now(best.row))


def _span(text: str, entry: Entry) -> re.Match[str] | None:
    spellings = [*entry.spellings.values(), *entry.roles]
    return re.search(
        rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, sorted(spellings, key=len)[::-1]))})(?!\w)", text
    )


def _label(text: str, first: re.Match[str] | None, second: re.Match[str] | None) -> str:
    """The few words that stand between the two: "Anna reports to Ben", "Anna is Ben's sister"."""
    between = first and second and _BETWEEN.fullmatch(text, first.end(), second.start())
    if not between or not second:
        return ""
    words = [word for word in between[1].split() if word not in _FILLER]
    if whose := _WHOSE.match(text, second.end()):
        return f"{whose[1]} of" if words == ["is"] else ""
    return " ".join(words)
