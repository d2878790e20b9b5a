"""Topics that a few words give away. A shared topic is a reason to compare two facts, never to retire one."""

import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from hitherto.write.words import Word, looks_like_name

_PLACES = frozenset({"city", "country", "state or province"})
_MOVING = frozenset({"moved", "moving", "live", "lives", "living", "home", "shifted", "retired"})


@cache
def _cues(strength: str) -> dict[str, list[str]]:
    """The topics of each cue."""
    table = tomllib.loads(files("hitherto.write").joinpath("topics.toml").read_text(encoding="utf-8"))
    topics: dict[str, list[str]] = {}
    for topic, cues in table.items():
        for cue in cues.get(strength, "").split():
            topics.setdefault(cue, []).append(topic)
    return topics


@cache
def _order() -> list[str]:
    return list(dict.fromkeys(topic for topics in _cues("sure").values() for topic in topics))


def topic_of(words: Sequence[Word], kinds: tuple[str, ...]) -> str | None:
    found = _cued(words, kinds, "sure")
    if found:
        return min(found, key=_order().index)
    return next((kind for kind in kinds if kind not in _PLACES), None)


def touched_topics(words: Sequence[Word], kinds: tuple[str, ...]) -> set[str]:
    """All that it may be about."""
    return _cued(words, kinds, "sure") | _cued(words, kinds, "maybe")


def _cued(words: Sequence[Word], kinds: Collection[str], strength: str) -> set[str]:
    lowers = [word.lower for word in words]
    cues = [*lowers, *map("_".join, pairwise(lowers)), *(f"({kind.replace(' ', '_')})" for kind in kinds)]
    known = _cues(strength)
    found = {topic for cue in cues for topic in known.get(cue, ())}
    if not _MOVING.isdisjoint(lowers) and (_PLACES & set(kinds) if kinds else _moves_to_a_name(words)):
        found.add("home")
    return found


def _moves_to_a_name(words: Sequence[Word]) -> bool:
    triples = zip(words, words[1:], words[2:], strict=False)
    return any(
        verb.lower in _MOVING and to.lower == "to" and looks_like_name(name) for verb, to, name in triples
    )
