import json
import subprocess
import sys
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto_sync import packs
from hitherto_sync.errors import BadFileError, Fault

KEY = bytes(range(32))
LINES = b'{"id":"a","body":{"text":"I use Postgres"}}\n'

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
changes = st.lists(st.fixed_dictionaries({"id": st.text(), "body": values}), min_size=1, max_size=5)
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def fault_of(data):
    with pytest.raises(BadFileError) as caught:
        packs.unseal([KEY], data)
    return caught.value.fault


@quick
@given(changes)
def test_any_changes_come_back_as_they_were(sent):
    ((_, lines),) = packs.batches(sent)
    assert packs.unseal([KEY], packs.seal(KEY, lines)).changes == sent


@quick
@given(st.binary(max_size=200))
def test_authentic_rubbish_is_refused(rubbish):
    assert fault_of(packs.seal_compressed(KEY, rubbish)) is Fault.DAMAGED
    assert fault_of(packs.seal(KEY, b"x" + rubbish)) is Fault.DAMAGED


def test_every_changed_byte_and_every_truncation_is_refused():
    data = packs.seal(KEY, LINES)
    for place in range(len(data)):
        assert fault_of(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        assert fault_of(data[:place]) is Fault.DAMAGED


@pytest.mark.parametrize(
    "lines",
    [b"[]\n", b"{}\n", b'{"id":1}\n', b'{"id":"a","x":NaN}\n', b'{"id":"a"}', b"[" * 100_000 + b"\n"],
    ids=lambda lines: lines[:20].decode().strip(),
)
def test_malformed_lines_are_refused(lines):
    assert fault_of(packs.seal(KEY, lines)) is Fault.DAMAGED


def test_another_key_and_a_newer_format_are_told_apart():
    data = packs.seal(KEY, LINES)
    assert fault_of(packs.seal(bytes(32), LINES)) is Fault.UNKNOWN_KEY
    assert fault_of(data[:8] + b"\x02" + data[9:]) is Fault.NEWER_FORMAT


def test_short_changes_all_look_alike():
    short, longer = (
        packs.seal(KEY, json.dumps({"id": text}).encode() + b"\n") for text in ("a", "secret " * 99)
    )
    assert len(short) == len(longer)
    assert b"secret" not in longer


@quick
@given(st.integers(2048, 1 << 24))
def test_padding_costs_little(size):
    assert size <= packs.padded_size(size) <= size * 1.12


def test_a_large_log_is_split_in_order():
    sent = [{"id": str(number), "text": "x" * 100_000} for number in range(100)]
    groups = list(packs.batches(sent))
    assert [change for group, _ in groups for change in group] == sent
    assert max(len(lines) for _, lines in groups) <= packs.FULL_BYTES


def test_bombs_are_refused():
    assert (
        fault_of(packs.seal_compressed(KEY, zlib.compress(bytes(packs.MAX_JSON_BYTES + 1)))) is Fault.OVERSIZE
    )
    assert fault_of(packs.seal(KEY, b"{}\n" * (packs.MAX_CHANGES + 1))) is Fault.OVERSIZE
    assert fault_of(bytes(packs.MAX_FILE_BYTES + 1)) is Fault.OVERSIZE


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_bad_files_are_refused_under_a_memory_cap(pytestconfig):
    command = [sys.executable, "-m", "benchmarks.sync_bad_files"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert result.returncode == 0, result.stdout + result.stderr
