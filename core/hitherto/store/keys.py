"""The key of an encrypted database file.

The recovery code is the only secret, and the keychain holds it. Each file begins with a label that names
its key, in the 16 bytes that the cipher leaves readable.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import apsw

from hitherto import keychain
from hitherto.recovery_codes import CODE_BYTES, format_code, parse_code
from hitherto.store.failures import DamagedStoreError, KeyMissingError, NewerStoreError
from hitherto.store.files import open_raw

CODE_VARIABLE = "HITHERTO_RECOVERY_CODE"

_PLAIN = b"SQLite format 3\0"
_MAGIC = b"hitherto"
_VERSION = b"\1"
_UNLOCK = "Nothing has been changed. Run `hitherto encryption unlock` and enter the recovery code."

# Typed into this process while no keychain would take them.
held_keys: list["Key"] = []


@dataclass(frozen=True, slots=True)
class Key:
    secret: bytes = field(repr=False)

    @classmethod
    def new(cls) -> Self:
        return cls(os.urandom(CODE_BYTES))

    @classmethod
    def from_code(cls, code: str | None) -> Self | None:
        secret = parse_code(code or "")
        return None if secret is None else cls(secret)

    @property
    def code(self) -> str:
        return format_code(self.secret)

    @property
    def label(self) -> bytes:
        return _MAGIC + _VERSION + self._derive(b"store label", 7)

    @property
    def cipher_key(self) -> str:
        # The secret is random, so it needs no stretching. The label takes the place of the unused salt.
        return f"raw:{self._derive(b'store pages', 32).hex()}{self.label.hex()}"

    def save(self) -> None:
        keychain.save(_entry(self.label), self.code)

    def forget(self) -> None:
        keychain.forget(_entry(self.label))

    def _derive(self, purpose: bytes, length: int) -> bytes:
        from hashlib import blake2b

        return blake2b(key=self.secret, person=purpose, digest_size=length).digest()


def label_of(path: Path) -> bytes | None:
    """`None` if the file is not encrypted."""
    if not path.exists():
        raise DamagedStoreError(path, "missing")
    file = open_raw(path, apsw.SQLITE_OPEN_READONLY)
    try:
        start = file.xRead(len(_PLAIN), 0)
    finally:
        file.xClose()
    if start == _PLAIN:
        return None
    if len(start) < len(_PLAIN) or not start.startswith(_MAGIC):
        raise DamagedStoreError(path)
    if not start.startswith(_MAGIC + _VERSION):
        raise NewerStoreError(path)
    return start


def key_of(path: Path, likely: Key | None = None) -> Key | None:
    """`None` if the file is not encrypted. If `likely` fits, the keychain is not asked."""
    label = label_of(path)
    if label is None:
        return None
    for key in (likely, Key.from_code(os.environ.get(CODE_VARIABLE)), *held_keys):
        if key is not None and key.label == label:
            return key
    try:
        key = Key.from_code(keychain.read(_entry(label)))
    except keychain.KeychainError as error:
        raise KeyMissingError(
            f"The store {path} is encrypted, and the system keychain with its key is missing or locked.",
            f"Nothing has been changed. Unlock the keychain, or set {CODE_VARIABLE} to the recovery code.",
        ) from error
    if key is None or key.label != label:
        raise KeyMissingError(f"The store {path} is encrypted, and its key is not in the keychain.", _UNLOCK)
    return key


def _entry(label: bytes) -> str:
    return f"store {label.removeprefix(_MAGIC).hex()}"
