import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.errors import InvalidInputError
from hitherto.formats import files, jsonstream, notes, sources
from hitherto.formats.records import BadRecordError, Record, Unreadable
from tests.formats.samples import archive, items, lines, texts, write

QUICK = settings(max_examples=100)
NAMES = (
    "mapping message parent author role content parts current_node create_time metadata chat_messages sender "
    "uuid parent_message_uuid memory_files type sessionId memory memories state observations name blocks "
    "agents label value text"
)
KEYS = st.sampled_from(NAMES.split())
SCALARS = st.none() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8) | st.just("user")
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5)
)


@QUICK
@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=3), max_size=4), st.integers(1, 40), st.booleans())
def test_records_are_the_same_wherever_the_stream_is_cut(records, size, as_lines):
    text = lines(*records) if as_lines else json.dumps(records, indent=1)
    chunks = (text[at : at + size] for at in range(0, len(text), size))
    assert [value for _, value in jsonstream.values(chunks)] == records


@QUICK
@given(st.dictionaries(KEYS, VALUES, max_size=6))
def test_a_record_of_any_shape_is_read_or_reported(record):
    for known in sources.JSON_FORMATS:
        known.claims(record)
        try:
            found = list(known.read(record))
        except BadRecordError:
            continue
        assert all(isinstance(item.text, str) for item in found if isinstance(item, Record))


@QUICK
@given(st.text("ab .:-*#`[]()|\n\\<!>1", max_size=80))
def test_any_text_gives_one_line_statements(text):
    found = [item.text for item in notes.memories(text) if isinstance(item, Record)]
    assert all(statement.strip() and "\n" not in statement for statement in found)


def test_a_record_that_is_too_deep_or_too_long_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonstream, "MAX_RECORD_CHARS", 300_000)
    good = {"memory": "Likes tea"}
    path = write(tmp_path / "m.jsonl", lines(good, '{"a":' + "[" * 100_000, {"memory": "x" * 10**6}, good))
    assert texts(path) == ["Likes tea"] * 2
    assert [damage.reason for damage in items(path, Unreadable)] == [
        jsonstream.TOO_DEEP,
        jsonstream.TOO_LARGE,
    ]


def test_archive_limits(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "dense.zip", "w", zipfile.ZIP_BZIP2) as packed:
        packed.writestr("a.txt", "Likes tea\n" * 100_000)
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(InvalidInputError, match="times its size"):
        items(tmp_path / "dense.zip")
    monkeypatch.setattr(files, "MAX_FILES", 2)
    with pytest.raises(InvalidInputError, match="more than 2 files"):
        items(archive(tmp_path / "many.zip", dict.fromkeys("abc", "")))


def test_a_half_downloaded_archive_says_so(tmp_path):
    whole = archive(tmp_path / "export.zip", {"conversations.json": "[]"})
    with pytest.raises(InvalidInputError, match="download it again"):
        items(write(whole, whole.read_bytes()[:60]))
