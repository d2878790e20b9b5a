"""What is taken from the base model's vocabulary: a smaller tokenizer and a list of ordinary words."""

import json
import re
from pathlib import Path

from training.base import base_tokenizer

WORD_START = "▁"
SPECIAL_PIECES = 4  # [PAD], [CLS], [SEP], [UNK]
BYTE_PIECES = 256  # Listed next, and never produced.
COMMON_PIECES = 46_000
ORDINARY_WORDS = 32_000
LAST_LATIN_OR_PUNCTUATION = 0x20CF


def write_tokenizer(path: Path) -> list[int]:
    """Keeps the common pieces and the single letters, so any word can be spelled. Returns their old ids."""
    tokenizer = base_tokenizer()
    pieces = tokenizer["model"]["vocab"]
    kept = list(range(SPECIAL_PIECES))
    for index in range(SPECIAL_PIECES + BYTE_PIECES, len(pieces)):
        letters = pieces[index][0].removeprefix(WORD_START)
        if index < COMMON_PIECES or (len(letters) == 1 and ord(letters) <= LAST_LATIN_OR_PUNCTUATION):
            kept.append(index)
    # Without added tokens or pieces of those names, a "[SEP]" that someone writes stays plain text.
    tokenizer["model"]["vocab"] = [
        [f" {index}" if index < SPECIAL_PIECES else pieces[index][0], round(pieces[index][1], 3)]
        for index in kept
    ]
    tokenizer.update(added_tokens=[], post_processor=None, decoder=None)
    path.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
    return kept


def write_ordinary_words(path: Path) -> None:
    """Words usually written in lower case, whose capital at the start of a sentence says nothing."""
    scores = {
        piece[1:]: score for piece, score in base_tokenizer()["model"]["vocab"] if piece[0] == WORD_START
    }
    words = [
        word
        for word, score in scores.items()
        if re.fullmatch("[a-z]{6,}ly", word)  # "Unfortunately" mostly opens a sentence, and is no name.
        or (re.fullmatch("[a-z]+", word) and score > scores.get(word.capitalize(), -99) - 0.7)
    ]
    path.write_text("\n".join(sorted(words[:ORDINARY_WORDS])) + "\n", encoding="utf-8")
