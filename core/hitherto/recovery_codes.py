"""Random bytes as a code that a person can write down and type back."""

import base64
import unicodedata

CODE_BYTES = 20

_MISREAD = str.maketrans("018", "OIB")


def format_code(code: bytes) -> str:
    letters = base64.b32encode(code).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def parse_code(typed: str) -> bytes | None:
    """Case, spaces and dashes do not matter, and 0, 1 and 8 are read as O, I and B."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed)))
    try:
        code = base64.b32decode(letters.upper().translate(_MISREAD))
    except ValueError:
        return None
    return code if len(code) == CODE_BYTES else None
