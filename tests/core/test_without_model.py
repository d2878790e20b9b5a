"""A missing or damaged embedding model blocks nothing and loses nothing."""

import json
import shutil
import socket

import pytest

from hitherto.models import model_files


@pytest.fixture
def offline(tmp_path):
    """The environment of a first start whose connections are all refused."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {
            "HITHERTO_CACHE": tmp_path / "empty",
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "NO_PROXY": "127.0.0.1",
        }


def found(done):
    return [hit["memory"]["text"] for hit in json.loads(done.stdout)]


def test_writes_are_kept_found_by_keyword_and_judged_later(hitherto, offline):
    assert "could not be downloaded" in hitherto("remember", "I use Postgres", **offline).stderr
    hitherto("remember", "I migrated to ClickHouse", **offline)
    assert found(hitherto("recall", "postgres", "--json", **offline)) == ["I use Postgres"]

    assert found(hitherto("recall", "what database do I use?", "--json")) == ["I migrated to ClickHouse"]


def test_a_truncated_model_is_named(hitherto, offline):
    present = model_files.folder_of(model_files.DEFAULT_MODEL)
    copy = shutil.copytree(present, offline["HITHERTO_CACHE"] / "models" / present.name)
    (copy / model_files.DEFAULT.files[0]).write_bytes(b"\x08\x07")
    done = hitherto("remember", "I keep bees", **offline)
    assert "damaged" in done.stderr and "hitherto model download" in done.stderr
    assert "I keep bees" in hitherto("list").stdout


def test_an_embedder_that_raises_leaves_nothing_half_done(memories, monkeypatch):
    monkeypatch.setattr(memories.embedder, "embed", lambda texts: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        memories.remember("I keep bees")
    assert memories.log.last_seq() == 0
