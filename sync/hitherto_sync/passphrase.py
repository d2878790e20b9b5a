"""Passphrases: how they are read, and whether they are strong enough."""

import unicodedata
from dataclasses import dataclass

from hitherto_sync.errors import PassphraseError

MAX_LENGTH = 1024

_LOWEST_SCORE = 3
_RATED_LENGTH = 72  # The estimator refuses more, as its time grows fast.
_ADVICE = "Use four or more unrelated words."


@dataclass(frozen=True, slots=True)
class Strength:
    score: int  # 0 to 4.
    acceptable: bool
    advice: str


def normalised(passphrase: str) -> str:
    """The same words give the same key on any keyboard, pasted with a line break or not."""
    if len(passphrase) > MAX_LENGTH:
        raise PassphraseError(f"The passphrase is over {MAX_LENGTH} characters long.", "Use a shorter one.")
    if any(unicodedata.category(character) == "Cs" for character in passphrase):
        raise PassphraseError("The passphrase is not valid Unicode text.", "Set your terminal to UTF-8.")
    return unicodedata.normalize("NFKC", passphrase).strip()


def passphrase_strength(passphrase: str) -> Strength:
    from zxcvbn import zxcvbn

    try:
        rated = normalised(passphrase)[:_RATED_LENGTH]
    except PassphraseError as error:
        return Strength(0, False, str(error))
    if not rated:
        return Strength(0, False, _ADVICE)
    result = zxcvbn(rated, user_inputs=["hitherto", "passphrase"])
    if result["score"] >= _LOWEST_SCORE:
        return Strength(result["score"], True, "")
    return Strength(result["score"], False, f"{result['feedback']['warning']} {_ADVICE}".strip())


def require_strong(passphrase: str) -> None:
    strength = passphrase_strength(passphrase)
    if not strength.acceptable:
        raise PassphraseError(
            "Whoever gets a copy of the folder could guess that passphrase.", strength.advice
        )
