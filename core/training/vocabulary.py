"""What is taken from the base model's vocabulary: a smaller tokenizer and a list of ordinary words."""

import base64
import re
from pathlib import Path

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from training.base import base_tokenizer

WORD_START = "▁"
SPECIAL_PIECES = 4  # [PAD], [CLS], [SEP], [UNK]
BYTE_PIECES = 256  # Listed next, and never produced.
COMMON_PIECES = 110_000  # The rarer ones are names of places, products and drugs, which the judge needs.
ORDINARY_WORDS = 32_000
_LATIN_OR_PUNCTUATION = re.compile("[!-\u024f\u1e00-\u20cf]*")


def write_tokenizer(path: Path) -> list[int]:
    """Keeps the common pieces and the single letters, so any word can be spelled. Returns their old ids."""
    base = base_tokenizer()
    model, kinds, kept = ModelProto(), ModelProto.SentencePiece, []
    for index, (piece, score) in enumerate(base["model"]["vocab"]):
        letters = piece.removeprefix(WORD_START)
        if index < SPECIAL_PIECES:
            # A "[SEP]" that someone writes never matches a control piece.
            kind = kinds.UNKNOWN if index == base["model"]["unk_id"] else kinds.CONTROL
            model.pieces.add(piece=piece, type=kind)
        elif (
            index >= SPECIAL_PIECES + BYTE_PIECES
            and _LATIN_OR_PUNCTUATION.fullmatch(letters)
            and (index < COMMON_PIECES or len(letters) == 1)
        ):
            model.pieces.add(piece=piece, score=score)
        else:
            continue
        kept.append(index)
    (characters,) = (step for step in base["normalizer"]["normalizers"] if step["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(characters["precompiled_charsmap"])
    path.write_bytes(model.SerializeToString())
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
