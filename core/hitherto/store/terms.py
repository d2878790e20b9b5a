"""Text as the indexes see it: digests for exact repeats, tags, and FTS5 terms."""

import re
import unicodedata
from collections.abc import Iterable

# Scripts written without spaces are indexed character by character, and searched as pairs.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
# Compiled on first use, since that takes 4 ms.
_UNSPACED_CHARACTER = f"[{_UNSPACED}]"
_WORD = f"([{_UNSPACED}]+)|[^\\s\\0-/:-@[-`{{-~\u2010-\u2027\u3001-\u303f{_UNSPACED}]+"
_MAX_TERMS = 32

STOP_WORDS = frozenset(
    """a about am an and any anything are as at be been being but by can could d did didn do does doesn doing
    don for from had has have he her hers him his how i if in into is isn it its ll m me mine my myself of on
    or our ours re s she should so some something t than that the their theirs them then there these they this
    those to us user users ve was we were what when where which who whom whose why will with would you
    your""".split()  # noqa: SIM905
)


def digest(text: str) -> int:
    """Equal for texts that differ only in case, spacing or a closing full stop."""
    from hashlib import blake2b  # It loads OpenSSL, which a list need not wait for.

    plain = " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(".!")
    return int.from_bytes(blake2b(plain.encode(), digest_size=8).digest(), signed=True)


def entity_tag(name: str) -> str:
    return f"entity:{name.casefold()}"


def tags(entities: Iterable[str], kinds: Iterable[str], topic: str | None) -> set[str]:
    found = {*map(entity_tag, entities), *(f"kind:{kind.casefold()}" for kind in kinds)}
    return found | {f"topic:{topic.casefold()}"} if topic else found


def indexable(text: str) -> str:
    return text if text.isascii() else re.sub(_UNSPACED_CHARACTER, r" \g<0> ", _plain(text))


def search_terms(query: str) -> list[str]:
    """The words worth looking for. All of them, when there are only stop words."""
    terms: list[str] = []
    for word in re.finditer(_WORD, _plain(query).lower()):
        if run := word[1]:
            terms += [" ".join(run[start : start + 2]) for start in range(max(1, len(run) - 1))]
        else:
            terms.append(word[0])
    telling = [term for term in terms if term not in STOP_WORDS]
    return list(dict.fromkeys(telling or (terms if len(terms) < 3 else [])))[:_MAX_TERMS]


def phrase(term: str) -> str:
    """Quoted, so that no word of the user's is FTS5 syntax."""
    return '"' + term.replace('"', '""') + '"'


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
