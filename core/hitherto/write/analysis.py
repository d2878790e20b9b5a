"""What can be read off a statement without a model: its subject, entities, kinds and topic."""

from dataclasses import dataclass

from hitherto.write.lexicon import Mention, mentions
from hitherto.write.subjects import subject_of
from hitherto.write.topics import topic_of
from hitherto.write.words import TITLES, Word, is_english, looks_like_name, split_words

_MOST_ENTITIES = 12
_LONGEST_NAME = 4  # In words; a longer run of capitals is a heading or shouting.


@dataclass(frozen=True, slots=True)
class Analysis:
    subject: str  # Empty for the owner.
    entities: tuple[str, ...]
    kinds: tuple[str, ...]
    topic: str | None


def analyse(text: str) -> Analysis:
    words = split_words(text)
    known = mentions(words)
    kinds = _kinds(known)
    products = {index for mention in known for index in range(mention.first, mention.last + 1)}
    names = {mention.first: mention.display for mention in known}
    subject, topic = "", None
    if is_english(text):  # Elsewhere a capital need not mark a name.
        names |= _other_names(text, words, products)
        subject, topic = subject_of(words, products), topic_of(words, kinds)
    entities = tuple(dict.fromkeys(names[index] for index in sorted(names)))
    return Analysis(subject, entities[:_MOST_ENTITIES], kinds, topic)


def topic_in(text: str) -> str | None:
    """As `analyse` gives it."""
    words = split_words(text)
    topic = topic_of(words, _kinds(mentions(words)))
    return topic if topic and is_english(text) else None


def _kinds(known: list[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(kind for mention in known for kind in mention.kinds))


def _other_names(text: str, words: list[Word], products: set[int]) -> dict[int, str]:
    """Runs of capitalised words, by the index of their first."""
    runs: list[list[int]] = []
    for index, word in enumerate(words):
        if index in products or not looks_like_name(word):
            continue
        joined = runs and runs[-1][-1] == index - 1 and text[words[index - 1].end : word.start] in (" ", "-")
        if joined:
            runs[-1].append(index)
        else:
            runs.append([index])
    names = {
        run[0]: text[words[run[0]].start : words[run[-1]].end]
        for run in runs
        # What follows a product is its model: "MacBook Pro".
        if len(run) <= _LONGEST_NAME and not (run[0] - 1 in products and _adjoin(words, run[0]))
    }
    return {index: name for index, name in names.items() if len(name) > 1 and name.lower() not in TITLES}


def _adjoin(words: list[Word], index: int) -> bool:
    return words[index].start == words[index - 1].end + 1
