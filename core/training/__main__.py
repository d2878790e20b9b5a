"""Builds the judge: `python -m training --chatter FOLDER`, run in `core/`."""

import argparse
import random
from collections import Counter
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.optim.swa_utils import AveragedModel

from hitherto.models.judge import MODEL_FOLDER, MOST_TOKENS, SEPARATOR, START
from hitherto.write.lexicon import with_kinds
from training.attributes import attribute_pairs
from training.clusters import about_others, cluster_pairs
from training.examples import BOTH, Pair
from training.export import export
from training.fit import Row, batches, fit, new_optimiser
from training.kinds import kind_pairs
from training.likeness import likeness_pairs
from training.lives import life_pairs
from training.messages import labelled_messages, messages
from training.network import Network
from training.vocabulary import write_tokenizer
from training.voices import retyped, revoiced

PASSES = 4


def one_pass(chance: random.Random, chatter: Path | None, tokenizer_file: Path, *, last: bool) -> list[Row]:
    """Every pass draws its own wordings, voices and names."""
    tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()

    def tokens(text: str) -> list[int]:
        return [*tokenizer.encode(text).ids[:MOST_TOKENS], SEPARATOR]

    pairs = [*cluster_pairs(chance), *life_pairs(chance), *kind_pairs(chance, 1200)]
    pairs += [*attribute_pairs(chance), *likeness_pairs(chance)]
    singles = list(messages(chance, chatter))
    # Written around the kinds of error that the earlier passes leave, and drawn twice.
    for _ in range(2 if last else 0):
        pairs += life_pairs(chance, "last-pass/lives.jsonl")
        pairs += cluster_pairs(chance, "last-pass/clusters.jsonl")
        singles += labelled_messages("last-pass/messages.jsonl")
    changes = [pair for pair in pairs if pair.label != BOTH and chance.random() < 0.6]
    pairs += [other for pair in changes if (other := about_others(pair, chance))]
    pairs = [
        Pair(revoiced(earlier, chance), revoiced(later, chance), label) for earlier, later, label in pairs
    ]
    print(Counter(pair.label for pair in pairs), Counter(message.keep for message in singles))
    return [
        ([START, *tokens(with_kinds(earlier)), *tokens(with_kinds(later))], tuple(map(float, label)))
        for earlier, later, label in pairs
    ] + [
        ([START, *tokens(revoiced(text, chance) if keep else retyped(text, chance))], (float(keep),))
        for text, keep in singles
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chatter", type=Path, help="the folder of public chatter sets (see docs/judge.md)")
    parser.add_argument("--out", type=Path, default=MODEL_FOLDER)
    parser.add_argument("--passes", type=int, default=PASSES)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--checkpoints", type=Path, help="a folder to save each pass in, and to go on from")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)

    options.out.mkdir(parents=True, exist_ok=True)
    tokenizer_file = options.out / "tokenizer.json"
    network = Network(write_tokenizer(tokenizer_file))
    optimiser = new_optimiser(network)
    mean = AveragedModel(network)
    for number in range(1, options.passes + 1):
        last = number == options.passes
        saved = options.checkpoints and options.checkpoints / f"{number}{'-last' * last}.pt"
        if saved and saved.exists():
            for part, state in zip((network, optimiser), torch.load(saved), strict=True):
                part.load_state_dict(state)
        else:
            chance = random.Random(number)
            plan = batches(one_pass(chance, options.chatter, tokenizer_file, last=last), chance)
            fit(network, optimiser, plan, first=number == 1, last=last)
            if saved:
                torch.save((network.state_dict(), optimiser.state_dict()), saved)
        # The mean of the passes' weights is less often sure and wrong than the last pass alone.
        mean.update_parameters(network)
    export(mean.module, options.out)


main()
