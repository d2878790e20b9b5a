"""A pack is an immutable file of changes: JSON lines, compressed, padded and encrypted."""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import orjson

from hitherto.store.changes import Change
from hitherto_sync import crypto
from hitherto_sync.errors import BadFileError, Fault, SyncError

MAGIC = b"HITHPACK"
FULL_BYTES = 4 << 20  # The writer starts a new pack at this much JSON.
MAX_JSON_BYTES = 8 << 20
MAX_FILE_BYTES = 9 << 20
MAX_CHANGES = 100_000

_HEADER = struct.Struct(f">8sB{crypto.KEY_ID_BYTES}s{crypto.SALT_BYTES}s")
_LENGTH = struct.Struct(">I")
_SMALLEST_PADDED = 2048


@dataclass(frozen=True, slots=True)
class Contents:
    key_id: bytes
    changes: list[Change]
    json_bytes: int


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def batches(changes: Iterable[Change]) -> Iterator[tuple[list[Change], bytes]]:
    """Group changes into what one pack holds, each group with its JSON lines."""
    group: list[Change] = []
    lines = bytearray()
    for change in changes:
        line = _encode(change).encode() + b"\n"
        if len(line) > MAX_JSON_BYTES:
            raise SyncError(f"Change {change['id']} is too large to sync.", "Erase the memory that it holds.")
        if group and (len(lines) + len(line) > FULL_BYTES or len(group) == MAX_CHANGES):
            yield group, bytes(lines)
            group, lines = [], bytearray()
        group.append(change)
        lines += line
    if group:
        yield group, bytes(lines)


def padded_size(size: int) -> int:
    """Padmé: at most 12% larger, and the result tells only a few bits of the true size."""
    size = max(size, _SMALLEST_PADDED)
    exponent = size.bit_length() - 1
    step = 1 << (exponent - exponent.bit_length())
    return -(-size // step) * step


def seal(key: bytes, lines: bytes) -> bytes:
    return seal_compressed(key, zlib.compress(lines))


def seal_compressed(key: bytes, compressed: bytes) -> bytes:
    plain = _LENGTH.pack(len(compressed)) + compressed
    salt = crypto.random_bytes(crypto.SALT_BYTES)
    header = _HEADER.pack(MAGIC, crypto.VERSION, crypto.key_id(key), salt)
    return header + crypto.encrypt(key, "pack", salt, header, plain.ljust(padded_size(len(plain)), b"\0"))


def unseal(keys: Sequence[bytes], data: bytes) -> Contents:
    """Nothing is inflated or parsed before it is authenticated."""
    if len(data) > MAX_FILE_BYTES:
        raise BadFileError(Fault.OVERSIZE)
    crypto.check_start(data, MAGIC, _HEADER.size)
    _, _, key_id, salt = _HEADER.unpack_from(data)
    key = next((key for key in keys if crypto.key_id(key) == key_id), None)
    if key is None:
        raise BadFileError(Fault.UNKNOWN_KEY)
    plain = crypto.decrypt(key, "pack", salt, data[: _HEADER.size], data[_HEADER.size :])
    if plain is None:
        raise BadFileError(Fault.DAMAGED)
    try:
        lines = _inflate(plain)
        # As one array, which parses twice as fast as line by line.
        changes = orjson.loads(b"[%b]" % lines[:-1].replace(b"\n", b","))
    except (struct.error, zlib.error, ValueError) as error:
        raise BadFileError(Fault.DAMAGED) from error
    named = all(isinstance(change, dict) and isinstance(change.get("id"), str) for change in changes)
    if not named or len(changes) != lines.count(b"\n"):
        raise BadFileError(Fault.DAMAGED)
    return Contents(key_id, changes, len(lines))


def _inflate(plain: bytes) -> bytes:
    (length,) = _LENGTH.unpack_from(plain)
    inflater = zlib.decompressobj()
    lines = inflater.decompress(plain[_LENGTH.size : _LENGTH.size + length], MAX_JSON_BYTES + 1)
    if len(lines) > MAX_JSON_BYTES or lines.count(b"\n") > MAX_CHANGES:
        raise BadFileError(Fault.OVERSIZE)
    if not inflater.eof or not lines.endswith(b"\n"):
        raise BadFileError(Fault.DAMAGED)
    return lines
