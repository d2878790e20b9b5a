"""Builds the judge: `python -m training --chatter FOLDER`, run in `core/`."""

import argparse
import random
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
from sentencepiece import SentencePieceProcessor

from hitherto.models.judge import MODEL_FOLDER, MOST_TOKENS, SEPARATOR, START, TOKENIZER
from hitherto.write.lexicon import with_kinds
from training.attributes import attribute_pairs
from training.clusters import about_others, cluster_pairs
from training.examples import Message, Pair
from training.export import export
from training.fit import Row, batches, fit, new_optimiser
from training.kinds import kind_pairs
from training.likeness import likeness_pairs
from training.lives import life_pairs
from training.messages import messages, thread_messages
from training.network import Network
from training.thread_pairs import thread_pairs
from training.vocabulary import write_tokenizer
from training.voices import now_and_then_signed, retyped, revoiced

T = TypeVar("T")


class Stage(NamedTuple):
    share_of_lives: float  # Of the pairs and messages from the threaded lives.
    share_of_clusters: float  # Of the pairs from the clusters and the dated lives.
    rates: tuple[float, float, float]


STAGES = [
    Stage(0, 1, (0, 1, 1)),
    Stage(0, 1, (1, 1, 1)),
    *[Stage(1, 0.3, (1, 1, 1))] * 5,
    Stage(1, 0.3, (1, 1, 0.5)),
    Stage(0.75, 0.3, (0.5, 0.5, 0)),
    # The lives word their changes indirectly, and teach that "a new job" is mostly somebody else's news.
    Stage(0.15, 0.15, (0, 0.3, 0)),
]
_SHARE_TOLD_OF_OTHERS = 0.2


def one_pass(chance: random.Random, chatter: Path | None, tokenizer_file: Path, stage: Stage) -> list[Row]:
    """Every pass draws its own wordings, voices and names."""
    tokenizer = SentencePieceProcessor(str(tokenizer_file))

    def tokens(text: str) -> list[int]:
        return [*tokenizer.encode(text)[:MOST_TOKENS], SEPARATOR]

    def some(examples: Iterable[T], share: float) -> list[T]:
        return [each for each in examples if chance.random() < share] if share else []

    pairs = some(chain(cluster_pairs(chance), life_pairs(chance)), stage.share_of_clusters)
    pairs += some(thread_pairs(chance), stage.share_of_lives)
    singles = [*messages(chance, chatter), *some(thread_messages(chance), stage.share_of_lives)]
    # The plainest statements are short and cheap, and the lives alone would crowd them out.
    pairs += [*kind_pairs(chance, 6000), *attribute_pairs(chance), *likeness_pairs(chance)]
    retold = chance.sample(pairs, round(_SHARE_TOLD_OF_OTHERS * len(pairs)))
    pairs += [other for pair in retold if (other := about_others(pair, chance))]
    pairs = [
        Pair(revoiced(earlier, chance), revoiced(later, chance), label) for earlier, later, label in pairs
    ]
    singles = [
        Message(now_and_then_signed(revoiced(text, chance), chance) if keep else retyped(text, chance), keep)
        for text, keep in singles
    ]
    print(Counter(pair.label for pair in pairs), Counter(message.keep for message in singles))
    return [
        ([START, *tokens(with_kinds(earlier)), *tokens(with_kinds(later))], tuple(map(float, label)))
        for earlier, later, label in pairs
    ] + [([START, *tokens(text)], (float(keep),)) for text, keep in singles]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chatter", type=Path, help="the folder of public chatter sets (see docs/judge.md)")
    parser.add_argument("--out", type=Path, default=MODEL_FOLDER)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--checkpoints", type=Path, help="a folder to save each pass in, and to go on from")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)

    options.out.mkdir(parents=True, exist_ok=True)
    tokenizer_file = options.out / TOKENIZER
    network = Network(write_tokenizer(tokenizer_file))
    optimiser = new_optimiser(network)
    for number, stage in enumerate(STAGES, 1):
        saved = options.checkpoints and options.checkpoints / f"{number}.pt"
        if saved and saved.exists():
            for part, state in zip((network, optimiser), torch.load(saved), strict=True):
                part.load_state_dict(state)
        else:
            chance = random.Random(number)
            plan = batches(one_pass(chance, options.chatter, tokenizer_file, stage), chance)
            fit(network, optimiser, plan, stage.rates)
            if saved:
                torch.save((network.state_dict(), optimiser.state_dict()), saved)
    export(network, options.out)


main()
