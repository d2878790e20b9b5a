import unicodedata

import pytest

from hitherto.recovery_codes import format_code, parse_code
from hitherto_sync import PassphraseError, keys, passphrase_strength
from hitherto_sync.errors import BadFileError, Fault
from hitherto_sync.keys import KeyFile, Keyring
from hitherto_sync.passphrase import require_strong

CODE = bytes(range(20))


def test_passphrase_and_code_open_the_same_key_and_nothing_else_does():
    ring = keys.create("first", CODE)
    assert ring.file.open_with_passphrase("first") == ring.file.open_with_code(CODE) == ring
    assert ring.file.open_with_passphrase("First") is None
    assert ring.file.open_with_code(bytes(20)) is None
    assert ring.key not in ring.file.data
    assert Keyring.from_json(ring.to_json()) == ring
    assert repr(ring.key) not in repr(ring)


def test_the_way_a_passphrase_was_typed_does_not_matter():
    ring = keys.create(unicodedata.normalize("NFC", "crème brûlée ４２"), CODE)
    assert ring.file.open_with_passphrase(unicodedata.normalize("NFD", "crème brûlée 42\r\n")) == ring


def test_every_changed_byte_is_damage_and_never_a_wrong_passphrase():
    data = keys.create("first", CODE).file.data
    for place in range(len(data)):
        for bad in (data[:place], data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]):
            with pytest.raises(BadFileError) as caught:
                KeyFile.parse(bad)
            assert caught.value.fault is Fault.DAMAGED


def test_only_a_holder_of_a_key_can_retire_it():
    first = keys.create("first", CODE)
    third = keys.create("third", CODE, keys.create("second", CODE, first))
    stranger = keys.create("second", CODE, keys.create("first", CODE))
    assert first.is_superseded_by(third.file)
    assert not third.is_superseded_by(first.file)
    assert not first.is_superseded_by(stranger.file)
    assert third.file.open_with_passphrase("first") is None


def test_of_two_keys_made_at_once_exactly_one_gives_way():
    first = keys.create("first", CODE)
    left, right = keys.create("left", CODE, first), keys.create("right", CODE, first)
    assert left.is_superseded_by(right.file) != right.is_superseded_by(left.file)


def test_a_recovery_code_is_read_as_people_copy_it():
    written = format_code(CODE)
    assert parse_code(f" {written.lower().replace('-', ' ').replace('o', '0').replace('i', '1')}\n") == CODE
    assert parse_code(written[:-1]) is None
    assert parse_code("ключ" * 8) is None


@pytest.mark.parametrize("weak", ["", "   ", "password123", "hitherto1", "a" * 200, "qwertyuiop", "x" * 5000])
def test_weak_passphrases_are_refused_with_advice(weak):
    assert passphrase_strength(weak).advice
    with pytest.raises(PassphraseError):
        require_strong(weak)


@pytest.mark.parametrize(
    "strong", ["correct horse battery staple", "зимний чайник поёт громко", "plum kite " * 3 + "ore"]
)
def test_several_words_are_enough(strong):
    assert passphrase_strength(strong).acceptable
