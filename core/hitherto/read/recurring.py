"""Themes that keep coming up: "stress about presentations: 4 times since March"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from hitherto.model import APPROVED, Filter, Memory
from hitherto.read.matter import matrix, shortened, stem, telling_words
from hitherto.read.roles import namings
from hitherto.store import shelves, timeline
from hitherto.store.reader import Reader
from hitherto.times import local_day, now

if TYPE_CHECKING:
    from hitherto.models.embedder import Vectors

_FEWEST_DAYS = 3
_FEWEST_REPEATS = 5
_LATEST = 1_500
_MOST_OLDER = 500  # Of the memories that tell of a feeling, and of those said repeatedly.
_MOST_THEMES = 20
_ROWS_AT_ONCE = 128
_CLOSE = 0.5
_CLOSE_WITH_A_WORD = 0.3
_HALF_LIFE = timedelta(days=180)
_FEELINGS = {
    "stress": "stress stressed stressful stressing nervous nerves anxious anxiety worried worry worries "
    "worrying dread dreading dreads panic panicking panicked scared afraid terrified overwhelmed jitters",
    "frustration": "frustrated frustrating frustration annoyed annoying angry furious irritated",
    "sadness": "sad lonely miserable depressed upset",
    "tiredness": "tired exhausted drained knackered",
    "excitement": "excited thrilled",
}
_FEELING_OF = {word: feeling for feeling, words in _FEELINGS.items() for word in words.split()}
_FEELING_STEMS = set(map(stem, _FEELING_OF))
_OWNER = re.compile(r"(?i)\b(?:i|me|user)\b(?!['’]s)")
# Kinds of name that say where or how something happened, rather than what the statement is about.
_SETTINGS = frozenset({"city", "country", "state or province", "sport", "gym", "currency"})
_FELT = re.compile(
    r"(?i)(?:(\bnot|\bnever|\bno longer|n['’]t) (?:(?:get|feel|so|that|as|really|at all) ){0,2})?"
    rf"\b({'|'.join(_FEELING_OF)})\b"
)


@dataclass(frozen=True, slots=True)
class Theme:
    label: str
    summary: str
    days: list[date]  # On which it came up, oldest first.
    memories: list[Memory]


def themes(reader: Reader, where: Filter) -> list[Theme]:
    """What came up on three days or more, the liveliest first."""
    where = Filter(APPROVED, where.spaces)
    with reader.db.reading():
        pool = [
            *reader.find(where, _LATEST),
            *timeline.with_words(reader, where, _FEELING_OF, _MOST_OLDER),
            *shelves.most_repeated(reader, where, _MOST_OLDER),
        ]
        # "I am no longer nervous about it" would count as one more time.
        facts = [memory for memory in {each.id: each for each in pool}.values() if not _denies(memory.text)]
        facts.sort(key=lambda memory: memory.order)
        days = timeline.days_said(reader, [fact.id for fact in facts])
        rows = matrix(reader.db, facts)
    found = _Grouping(facts, [days[fact.id] for fact in facts], rows).themes()
    return sorted(found, key=_liveliness, reverse=True)[:_MOST_THEMES]


class _Grouping:
    """Memories are known by their index, and each joins at most one theme."""

    def __init__(self, facts: list[Memory], days: list[set[date]], rows: Vectors) -> None:
        self._facts = facts
        self._days = days
        self._rows = rows
        self._subjects = _subjects(facts)
        # A name alone makes two statements alike, and a person is not a theme.
        names = {stem(who.lower()) for who in self._subjects if who.istitle()}
        self._words = [
            {key: word for key, word in telling_words(fact.text).items() if key not in names and key != who}
            for fact, who in zip(facts, self._subjects, strict=True)
        ]
        self._feelings = [_feeling(fact.text) for fact in facts]
        self._uses = Counter(each for words in self._words for each in words)
        self._free = set(range(len(facts)))

    def themes(self) -> list[Theme]:
        found: dict[str, list[int]] = defaultdict(list)
        for groups in (self._by_feeling(), self._by_meaning(), ([index] for index in sorted(self._free))):
            for group in groups:
                members = [index for index in group if index in self._free]
                if self._recurs(members):
                    self._free.difference_update(members)
                    found[self._label(members)] += members
        return [self._theme(label, sorted(members)) for label, members in found.items()]

    def _by_feeling(self) -> list[list[int]]:
        """One feeling about one matter, however it was worded."""
        groups = defaultdict(list)
        for index, feeling in enumerate(self._feelings):
            for word in self._words[index].keys() - _FEELING_STEMS if feeling else ():
                groups[feeling, word, self._subjects[index]].append(index)
        # "I slept badly before the presentation" names no feeling, but it was filed as a worry.
        for index, fact in enumerate(self._facts):
            is_worry = not self._feelings[index] and "worr" in (fact.category or "").lower()
            for word in self._words[index] if is_worry else ():
                if len(group := groups.get(("stress", word, self._subjects[index]), [])) > 1:
                    group.append(index)
        return [groups[key] for key in sorted(groups, key=lambda key: (-len(groups[key]), key))]

    def _by_meaning(self) -> Iterator[list[int]]:
        """Around each memory in turn, from the one with the most like it."""
        neighbours = list(_neighbours(self._rows))
        density = [cosines[cosines >= _CLOSE].sum() for _, cosines in neighbours]
        for centre in sorted(range(len(density)), key=lambda index: -density[index]):
            if centre not in self._free:
                continue
            subject, (indices, cosines) = self._subjects[centre], neighbours[centre]
            similar = dict(zip(indices.tolist(), cosines.tolist(), strict=True))
            near = [index for index in similar if index in self._free and self._subjects[index] == subject]
            shared = Counter(
                word for index in near for word in self._words[index].keys() & self._words[centre]
            )
            word = max(shared, key=lambda each: (shared[each] ** 2 / self._uses[each], each), default=None)
            near = [index for index in near if not self._is_about_another_thing(index, word)]
            worded = {index for index in near if word in self._words[index]}
            close = {index for index in near if similar[index] >= _CLOSE}
            members = worded if subject else worded | close
            # Two statements and a repeat are thin evidence, so they must agree in both ways.
            yield sorted(members if len(members) >= _FEWEST_DAYS else worded & close)

    def _is_about_another_thing(self, index: int, word: str | None) -> bool:
        """ "I write code in Vim" is about Vim, and adds nothing to a theme of writing."""
        fact = self._facts[index]
        is_standing = not _SETTINGS.issuperset(fact.kinds) and not self._feelings[index]
        return is_standing and word not in telling_words(" ".join(fact.entities))

    def _recurs(self, members: list[int]) -> bool:
        """A fact that merely changed twice is a history, not a theme."""
        chains = defaultdict(list)
        for index in members:
            chains[self._facts[index].chain].append(index)
        days = {day for chain in chains.values() for day in max((self._days[i] for i in chain), key=len)}
        is_mere_repeat = len(members) == 1 and not self._feelings[members[0]]
        return len(days) >= (_FEWEST_REPEATS if is_mere_repeat else _FEWEST_DAYS)

    def _label(self, members: list[int]) -> str:
        rows = self._rows[members]
        central = members[(rows @ rows.sum(0)).round(4).argmax()]
        counts = Counter(word for index in members for word in self._words[index])
        feelings = Counter(filter(None, (self._feelings[index] for index in members)))
        feeling = next((name for name, felt in feelings.most_common(1) if 2 * felt >= len(members)), "")
        shared = [
            w
            for w in counts
            if 2 * counts[w] >= len(members) + (len(members) < 4) and not (feeling and w in _FEELING_STEMS)
        ]
        shared.sort(key=lambda word: (-counts[word], self._uses[word]))
        if not shared or (len(members) == 1 and not (feeling and len(shared) <= 2)):
            return shortened(self._facts[central].text)
        whose = f" ({self._subjects[central]})" if self._subjects[central] else ""
        order = list(self._words[central])
        best = sorted(
            [word for word in shared[:2] if counts[word] == counts[shared[0]]],
            key=lambda word: order.index(word) if word in order else len(order),
        )
        joint = (
            " "
            if " ".join(self._words[central].get(w, "\0") for w in best) in self._facts[central].text
            else ", "
        )
        matter = joint.join(self._spelling(word, members) for word in best)
        if not feeling:
            return matter + whose
        return f"{feeling} about {matter}{whose}"

    def _spelling(self, word: str, members: list[int]) -> str:
        """A name keeps its capital; of "presentation" and "presentations", the plural is the theme."""
        used = [
            (self._words[index][word], self._facts[index]) for index in members if word in self._words[index]
        ]
        if all(any(spelling in name for name in (*fact.entities, fact.subject)) for spelling, fact in used):
            return used[0][0]
        forms = Counter(spelling.lower() for spelling, _ in used)
        if word in forms and not any(form.endswith("s") for form in forms):
            return word
        return max(
            forms,
            key=lambda form: (
                form.endswith("s") and not form.endswith("ss"),
                forms[form],
                form.endswith("ing"),
            ),
        )

    def _theme(self, label: str, members: Sequence[int]) -> Theme:
        days = sorted({day for index in members for day in self._days[index]})
        within_a_year = local_day(now()) - days[0] < timedelta(days=330)
        summary = f"{label}: {len(days):,} times since {days[0]:%B{'' if within_a_year else ' %Y'}}"
        return Theme(label, summary, days, [self._facts[index] for index in members])


def _neighbours(rows: Vectors) -> Iterator[tuple[Any, Vectors]]:
    """For each row, the indices and cosines of those near it. All pairs at once would take 50 MB."""
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        for cosines in rows[first : first + _ROWS_AT_ONCE] @ rows.T:
            (near,) = (cosines >= _CLOSE_WITH_A_WORD).nonzero()
            yield near.astype("int32"), cosines[near]


def _subjects(facts: list[Memory]) -> list[str]:
    """Whom each is about, so that a sister's stress is not the owner's. Empty for the owner."""
    introduced = {naming.name for fact in facts for naming in namings(fact.text)}
    openings = (fact.text.partition(" ")[0].removesuffix("'s") for fact in facts)
    return [
        "" if _OWNER.search(fact.text) else fact.subject or opening * (opening in introduced)
        for fact, opening in zip(facts, openings, strict=True)
    ]


def _feeling(text: str) -> str:
    felt = _FELT.search(text)
    return _FEELING_OF.get(felt[2].lower(), "") if felt else ""


def _denies(text: str) -> bool:
    felt = _FELT.search(text)
    return felt is not None and felt[1] is not None


def _liveliness(theme: Theme) -> float:
    today = local_day(now())
    weight: float = sum(0.5 ** (max(today - day, timedelta()) / _HALF_LIFE) for day in theme.days)
    # A feeling that returns says more about a person than a subject that does.
    return weight * (3 if theme.label.partition(" about ")[0] in _FEELINGS else 1)
