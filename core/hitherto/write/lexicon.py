"""Known names and their kinds: what tells the models that ClickHouse and Postgres do the same job."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from hitherto.write.words import Word, is_ordinary, looks_like_name, split_words, word_set

_MOST_KINDS_SHOWN = 2
# After these, a word that is also a product ("vim", "rust") is taken for the product.
_USING = word_set("use uses using used prefer prefers ditched dropped")
_MOVING = word_set("switched migrated moved switch migrate back over ported upgraded")
# After these, "Google" is an employer and not a search engine.
_EMPLOYED = {f"{verb} {word}" for verb in ("work", "works", "working", "job") for word in ("at", "for")}
_WORKPLACES = {"university", "gym", "bank", "airline", "supermarket", "city", "country"}


@dataclass(frozen=True, slots=True)
class Name:
    """One spelling of a known thing."""

    spelling: str
    display: str
    kind: str
    ambiguous: bool  # Also an ordinary word or a person's name.


@dataclass(frozen=True, slots=True)
class Mention:
    display: str
    kinds: tuple[str, ...]
    first: int  # Indexes into the words; `last` is included.
    last: int


@cache
def known_names() -> tuple[Name, ...]:
    names = []
    for line in files("hitherto.write").joinpath("kinds.tsv").read_text(encoding="utf-8").splitlines():
        kind, _, entries = line.partition("\t")
        for entry in entries.split(", "):
            spellings = entry.split("/")
            display = spellings[0].removesuffix("*")
            names += [Name(one.removesuffix("*"), display, kind, one.endswith("*")) for one in spellings]
    return tuple(names)


@cache
def _index() -> tuple[dict[tuple[str, ...], list[Name]], dict[str, int]]:
    """The names by their words, and the length of the longest name that starts with each word."""
    by_words: dict[tuple[str, ...], list[Name]] = {}
    longest: dict[str, int] = {}
    for name in known_names():
        key = tuple(word.lower for word in split_words(name.spelling))
        by_words.setdefault(key, []).append(name)
        longest[key[0]] = max(longest.get(key[0], 0), len(key))
    return by_words, longest


def mentions(words: list[Word]) -> list[Mention]:
    by_words, longest = _index()
    lowers = [word.lower for word in words]
    present = set(lowers)
    found: list[Mention] = []
    for first, lower in enumerate(lowers):
        if lower not in longest or (found and first <= found[-1].last):
            continue
        for last in reversed(range(first, min(first + longest[lower], len(words)))):
            names = by_words.get(tuple(lowers[first : last + 1]), [])
            named_kind = [name for name in names if name.kind.rpartition(" ")[2].lower() in present]
            meant = named_kind or [name for name in names if _is_meant(name, words, first, last)]
            if meant:
                kinds = tuple(dict.fromkeys(name.kind for name in meant))
                if (
                    lowers[first - 1 : first] == ["joined"]
                    or " ".join(lowers[first - 2 : first]) in _EMPLOYED
                ):
                    kinds = tuple(kind for kind in kinds if kind in _WORKPLACES) or ("company",)
                found.append(Mention(meant[0].display, kinds, first, last))
                break
    return found


def _is_meant(name: Name, words: list[Word], first: int, last: int) -> bool:
    word = words[first]
    if first == last and len(word.text) <= 2 and not name.spelling.islower() and word.text != name.spelling:
        return False
    if first == last and name.spelling.isupper() and len(word.text) <= 3 and word.text.istitle():
        return False  # Ana is not the airline ANA.
    if not name.ambiguous:
        return True
    if first and words[first - 1].lower in ("named", "called"):
        return False
    if looks_like_name(word):
        return not _is_part_of_longer_name(words, first, last)
    before = [earlier.lower for earlier in words[max(first - 2, 0) : first]]
    if before and (before[-1] in _USING or (before[-1] in ("to", "from") and before[0] in _MOVING)):
        return True
    is_rare = len(word.text) > 4 and not is_ordinary(word.lower)  # Unlike "max" and "ups".
    return is_rare and word.text.islower() and not name.spelling.islower()


def _is_part_of_longer_name(words: list[Word], first: int, last: int) -> bool:
    """As the watch "Polar" is in "Polar Code certificate"."""
    following = words[last + 1] if last + 1 < len(words) else None
    return (
        following is not None
        and following.start == words[last].end + 1
        and following.text.isalpha()
        and following.text.istitle()
        and looks_like_name(following)
        and following.lower not in _index()[1]
    )


@lru_cache(maxsize=1024)
def with_kinds(text: str, preferred: frozenset[str] = frozenset()) -> str:
    """The text with the kind after each known name: "I migrated to ClickHouse (database)".

    A name of several kinds gets only the `preferred` ones, if it has any.
    """
    words = split_words(text)
    found = mentions(words)
    parts, done = [], 0
    for mention, following in zip(found, [*found[1:], None], strict=False):
        end = words[mention.last].end
        if following and following.kinds == mention.kinds and words[following.first].start == end + 1:
            continue  # "Toyota Corolla" is one car.
        kinds = sorted(preferred.intersection(mention.kinds)) or mention.kinds
        parts += [text[done:end], f" ({', '.join(kinds[:_MOST_KINDS_SHOWN])})"]
        done = end
    return "".join(parts) + text[done:]
