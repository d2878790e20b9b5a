"""The one way in which anything is encrypted. There are no options.

`cryptography` loads on first use, so that a device without sync never pays for it.
"""

import hashlib
import os

from hitherto_sync.errors import BadFileError, Fault

VERSION = 1
KEY_BYTES = 32
KEY_ID_BYTES = 16
SALT_BYTES = 32
TAG_BYTES = 16

# A fixed nonce is safe: each message has its own key, derived with a fresh 256-bit salt.
_NONCE = bytes(12)


def random_bytes(count: int) -> bytes:
    return os.urandom(count)


def derive(secret: bytes, purpose: str, salt: bytes = b"") -> bytes:
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    return HKDF(SHA256(), KEY_BYTES, salt, f"hitherto {VERSION} {purpose}".encode()).derive(secret)


def key_id(key: bytes) -> bytes:
    return derive(key, "key id")[:KEY_ID_BYTES]


def encrypt(secret: bytes, purpose: str, salt: bytes, header: bytes, plain: bytes) -> bytes:
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

    return ChaCha20Poly1305(derive(secret, purpose, salt)).encrypt(_NONCE, plain, header)


def decrypt(secret: bytes, purpose: str, salt: bytes, header: bytes, sealed: bytes) -> bytes | None:
    """None if the secret is wrong or a byte has changed; the two cannot be told apart."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

    try:
        return ChaCha20Poly1305(derive(secret, purpose, salt)).decrypt(_NONCE, sealed, header)
    except InvalidTag:
        return None


def digest(data: bytes) -> str:
    """What a file with these bytes is called."""
    return hashlib.sha256(data).hexdigest()[:32]


def check_start(data: bytes, magic: bytes, header_bytes: int) -> None:
    """Every file starts with its magic and a version byte, in this and all later versions."""
    if not data.startswith(magic) or len(data) == len(magic):
        raise BadFileError(Fault.DAMAGED)
    if data[len(magic)] > VERSION:
        raise BadFileError(Fault.NEWER_FORMAT)
    if data[len(magic)] != VERSION or len(data) < header_bytes:
        raise BadFileError(Fault.DAMAGED)
