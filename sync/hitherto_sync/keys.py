"""A key file wraps a random key twice: under a passphrase and under a recovery code."""

import hashlib
import hmac
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from hitherto_sync import crypto
from hitherto_sync.errors import BadFileError, Fault
from hitherto_sync.passphrase import normalised


class Cost(NamedTuple):
    memory_kib: int
    passes: int
    lanes: int


MAGIC = b"HITHKEYS"
COST = Cost(memory_kib=128 << 10, passes=4, lanes=4)
MAX_COST = Cost(memory_kib=256 << 10, passes=10, lanes=16)
MAX_FILE_BYTES = 32 << 10

_HEADER = struct.Struct(f">8sB{crypto.KEY_ID_BYTES}sIIBB{crypto.SALT_BYTES}sB")
_PROOF_BYTES = 16
_CHECKSUM_BYTES = 16
_MAX_EARLIER = 255
_MAX_GENERATION = 2**31


@dataclass(frozen=True, slots=True)
class KeyFile:
    """What anyone can read from a key file."""

    data: bytes
    key_id: bytes
    generation: int
    cost: Cost
    salt: bytes
    proofs: tuple[bytes, ...]  # One for each earlier key: its holder made this file.

    @classmethod
    def parse(cls, data: bytes) -> Self:
        crypto.check_start(data, MAGIC, _HEADER.size)
        _, _, key_id, generation, memory_kib, passes, lanes, salt, earlier = _HEADER.unpack_from(data)
        proofs_end = _HEADER.size + earlier * _PROOF_BYTES
        whole = len(data) == proofs_end + 2 * _wrapped_bytes(earlier) + _CHECKSUM_BYTES
        # The checksum is not for security: it keeps damage from looking like a wrong passphrase.
        if not whole or data[-_CHECKSUM_BYTES:] != _checksum(data[:-_CHECKSUM_BYTES]):
            raise BadFileError(Fault.DAMAGED)
        cost = Cost(memory_kib, passes, lanes)
        if any(asked > most for asked, most in zip(cost, MAX_COST, strict=True)):
            raise BadFileError(Fault.OVERSIZE)
        if not passes or not lanes or memory_kib < 8 * lanes or generation > _MAX_GENERATION:
            raise BadFileError(Fault.DAMAGED)
        return cls(
            data, key_id, generation, cost, salt, _split(data[_HEADER.size : proofs_end], _PROOF_BYTES)
        )

    @property
    def rank(self) -> tuple[int, bytes]:
        """Of two keys made at the same time, every device prefers the same one."""
        return self.generation, self.key_id

    def open_with_passphrase(self, passphrase: str) -> "Keyring | None":
        return self._open(_stretch(passphrase, self.salt, self.cost), "passphrase", slot=0)

    def open_with_code(self, code: bytes) -> "Keyring | None":
        return self._open(code, "recovery", slot=1)

    def _open(self, secret: bytes, purpose: str, slot: int) -> "Keyring | None":
        header = self.data[: _HEADER.size + len(self.proofs) * _PROOF_BYTES]
        slots = _split(self.data[len(header) : -_CHECKSUM_BYTES], _wrapped_bytes(len(self.proofs)))
        plain = crypto.decrypt(secret, purpose, self.salt, header, slots[slot])
        if plain is None:
            return None
        key, *earlier = _split(plain, crypto.KEY_BYTES)
        if crypto.key_id(key) != self.key_id:
            return None
        return Keyring(self, key, tuple(earlier))


@dataclass(frozen=True, slots=True, repr=False)
class Keyring:
    """The key in use, and those that it took over from, newest first."""

    file: KeyFile
    key: bytes
    earlier: tuple[bytes, ...]

    @property
    def keys(self) -> tuple[bytes, ...]:
        return self.key, *self.earlier

    def is_related_to(self, file: KeyFile) -> bool:
        """Whether the file is one of ours, or was made by a holder of one of our keys."""
        return any(
            crypto.key_id(key) == file.key_id or _proof(key, file.key_id, file.generation) in file.proofs
            for key in self.keys
        )

    def is_superseded_by(self, file: KeyFile) -> bool:
        proven = any(_proof(key, file.key_id, file.generation) in file.proofs for key in self.keys)
        return proven and file.rank > self.file.rank

    def taking_over_from(self, other: "Keyring") -> "Keyring":
        earlier = dict.fromkeys(key for key in (*other.keys, *self.earlier) if key != self.key)
        return Keyring(self.file, self.key, tuple(earlier))

    def to_json(self) -> dict[str, str]:
        return {"file": self.file.data.hex(), "keys": b"".join(self.keys).hex()}

    @classmethod
    def from_json(cls, saved: dict[str, str]) -> Self:
        key, *earlier = _split(bytes.fromhex(saved["keys"]), crypto.KEY_BYTES)
        return cls(KeyFile.parse(bytes.fromhex(saved["file"])), key, tuple(earlier))


def create(passphrase: str, code: bytes, previous: Keyring | None = None) -> Keyring:
    """A new key. It wraps the earlier keys, and is never wrapped under any of them."""
    key, salt = crypto.random_bytes(crypto.KEY_BYTES), crypto.random_bytes(crypto.SALT_BYTES)
    earlier: Sequence[bytes] = previous.keys[:_MAX_EARLIER] if previous else ()
    generation = previous.file.generation + 1 if previous else 1
    key_id = crypto.key_id(key)
    header = _HEADER.pack(MAGIC, crypto.VERSION, key_id, generation, *COST, salt, len(earlier))
    header += b"".join(_proof(old, key_id, generation) for old in earlier)
    plain = b"".join((key, *earlier))
    data = (
        header
        + crypto.encrypt(_stretch(passphrase, salt, COST), "passphrase", salt, header, plain)
        + crypto.encrypt(code, "recovery", salt, header, plain)
    )
    return Keyring(KeyFile.parse(data + _checksum(data)), key, tuple(earlier))


def _stretch(passphrase: str, salt: bytes, cost: Cost) -> bytes:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    argon = Argon2id(
        salt=salt,
        length=crypto.KEY_BYTES,
        iterations=cost.passes,
        lanes=cost.lanes,
        memory_cost=cost.memory_kib,
    )
    return argon.derive(normalised(passphrase).encode())


def _proof(earlier_key: bytes, key_id: bytes, generation: int) -> bytes:
    message = key_id + generation.to_bytes(4, "big")
    return hmac.digest(crypto.derive(earlier_key, "successor"), message, "sha256")[:_PROOF_BYTES]


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECKSUM_BYTES]


def _wrapped_bytes(earlier: int) -> int:
    return (1 + earlier) * crypto.KEY_BYTES + crypto.TAG_BYTES


def _split(data: bytes, size: int) -> tuple[bytes, ...]:
    return tuple(data[start : start + size] for start in range(0, len(data), size))
