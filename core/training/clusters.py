"""Pairs from clusters: one fact in several wordings, with what refines it, replaces it or leaves it true."""

import random
from collections.abc import Iterator

from training.base import rows
from training.examples import BOTH, REFINES, REPLACES, SAME, Pair, rewording
from training.voices import about, someone

_CHANGES_PER_PASS = 3
_OTHERS_PER_PASS = 4


def cluster_pairs(chance: random.Random) -> Iterator[Pair]:
    for cluster in rows("clusters*.jsonl"):
        facts, fuller = cluster["fact"], cluster["refines"]
        pairs = [rewording(*chance.sample(facts, 2))]
        for detail in fuller:
            fact = chance.choice(facts)
            pairs.append(Pair(fact, detail, REFINES) if chance.random() < 0.6 else Pair(detail, fact, SAME))
        for change in chance.sample(cluster["replaces"], min(len(cluster["replaces"]), _CHANGES_PER_PASS)):
            pairs.append(Pair(chance.choice(facts * 2 + fuller), change, REPLACES))
        for other in chance.sample(cluster["both"], min(len(cluster["both"]), _OTHERS_PER_PASS)):
            fact = chance.choice(facts)
            pairs.append(Pair(fact, other, BOTH) if chance.random() < 0.8 else Pair(other, fact, BOTH))
        yield from pairs


def about_others(pair: Pair, chance: random.Random) -> Pair | None:
    """A change or a rewording is none when it is about someone else, and still one when both are."""
    first, second = someone(chance), someone(chance)
    if set(first[0].split()[-2:]) & set(second[0].split()[-2:]) - {"My", "User's"}:
        return None
    theirs_before, theirs_after = about(pair.earlier, first[0]), about(pair.later, chance.choice(first))
    anothers_after = about(pair.later, second[0])
    choices = []
    if theirs_before and theirs_after and anothers_after:
        if pair.label == BOTH:  # Or two notes on one person would come to mean a change.
            return Pair(theirs_before, theirs_after, BOTH)
        choices += [
            Pair(theirs_before, theirs_after, pair.label),
            Pair(theirs_before, theirs_after, pair.label),
            Pair(theirs_before, anothers_after, BOTH),
            Pair(theirs_before, pair.later, BOTH),
            Pair(pair.earlier, anothers_after, BOTH),
        ]
    return chance.choice(choices) if choices else None
