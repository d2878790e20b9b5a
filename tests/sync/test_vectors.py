"""The documented vectors, built as the format page describes them and read by the real code."""

import base64
import configparser
import hashlib
import hmac
import struct

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from hitherto_sync import Fault, keys, packs
from hitherto_sync.errors import BadFileError


@pytest.fixture
def given(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "sync-format.md").read_text(encoding="utf-8")
    parser = configparser.ConfigParser()
    parser.read_string("[vectors]" + page.split("```ini")[1].split("```")[0])
    vectors = dict(parser["vectors"])
    typed = {
        "passphrase": vectors.pop("passphrase").encode(),
        "recovery_code": base64.b32decode(vectors.pop("recovery_code").replace("-", "")),
    }
    return typed | {name: bytes.fromhex(value) for name, value in vectors.items()}


def derive(secret, purpose, salt=None):
    return HKDF(SHA256(), 32, salt, b"hitherto 1 " + purpose).derive(secret)


def seal(secret, purpose, salt, header, plain):
    return ChaCha20Poly1305(derive(secret, purpose, salt)).encrypt(bytes(12), plain, header)


def checksummed(data):
    return data + hashlib.sha256(data).digest()[:16]


def test_the_key_file(given):
    key, salt = given["key"], given["key_salt"]
    assert derive(key, b"key id")[:16] == given["key_id"]
    header = b"HITHKEYS\x01" + given["key_id"] + struct.pack(">IIBB", 1, 64, 1, 1) + salt + b"\x00"
    stretched = Argon2id(salt=salt, length=32, iterations=1, lanes=1, memory_cost=64).derive(
        given["passphrase"]
    )
    slots = seal(stretched, b"passphrase", salt, header, key)
    slots += seal(given["recovery_code"], b"recovery", salt, header, key)
    assert checksummed(header + slots) == given["key_file"]

    file = keys.KeyFile.parse(given["key_file"])
    assert file.open_with_passphrase(given["passphrase"].decode()).key == key
    assert file.open_with_code(given["recovery_code"]).key == key
    with pytest.raises(BadFileError, match=Fault.OVERSIZE):
        keys.KeyFile.parse(checksummed(header[:29] + struct.pack(">I", 1 << 20) + header[33:] + slots))


def test_the_proof(given):
    def proof(key_id):
        return hmac.digest(derive(given["key"], b"successor"), key_id + struct.pack(">I", 2), "sha256")[:16]

    assert proof(bytes(16)) == given["proof"]
    first = keys.KeyFile.parse(given["key_file"]).open_with_code(given["recovery_code"])
    second = keys.create("second", bytes(20), first).file
    assert second.proofs == (proof(second.key_id),)


def test_the_pack(given):
    key, salt, stream = given["key"], given["pack_salt"], given["zlib_stream"]
    assert derive(key, b"pack", salt) == given["pack_key"]
    header = b"HITHPACK\x01" + given["key_id"] + salt
    pack = header + seal(
        key, b"pack", salt, header, (struct.pack(">I", len(stream)) + stream).ljust(2048, b"\0")
    )
    assert hashlib.sha256(pack).digest()[:16] == given["pack_digest"]
    assert packs.unseal([key], pack).changes == [{"id": "example"}]

    for altered, fault in [
        (pack[:-1], Fault.DAMAGED),
        (pack[:-1] + bytes([pack[-1] ^ 1]), Fault.DAMAGED),
        (pack[:8] + b"\x02" + pack[9:], Fault.NEWER_FORMAT),
        (pack[:9] + bytes(16) + pack[25:], Fault.UNKNOWN_KEY),
    ]:
        with pytest.raises(BadFileError, match=fault):
            packs.unseal([key], altered)
