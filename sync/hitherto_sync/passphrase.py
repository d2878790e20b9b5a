"""What a person types: passphrases and recovery codes."""

import base64
import binascii
import unicodedata
from dataclasses import dataclass

from hitherto_sync.errors import PassphraseError

CODE_BYTES = 20
MAX_LENGTH = 1024

_LOWEST_SCORE = 3
_RATED_LENGTH = 72  # The estimator refuses more, as its time grows fast.
_ADVICE = "Use four or more unrelated words."
_MISREAD = str.maketrans("018", "OIB")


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


def format_code(code: bytes) -> str:
    letters = base64.b32encode(code).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def parse_code(typed: str) -> bytes | None:
    """Case, spaces and dashes do not matter, and 0, 1 and 8 are read as O, I and B."""
    letters = "".join(filter(str.isalnum, normalised(typed))).upper().translate(_MISREAD)
    try:
        code = base64.b32decode(letters)
    except (binascii.Error, ValueError):
        return None
    return code if len(code) == CODE_BYTES else None
