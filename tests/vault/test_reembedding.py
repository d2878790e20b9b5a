"""Two synced devices, each with a real model of its own."""

import shutil
from datetime import UTC, datetime

import numpy as np
import onnx
import pytest

from hitherto import Memories
from hitherto.errors import CancelledError
from hitherto.models import model_files
from hitherto.store import checks, vectors
from hitherto.write import catch_up
from hitherto_sync import Sync
from tests.vault.homes import PASSPHRASE, texts

LIFE = [
    "I use Postgres",
    "I live in Leeds",
    "I am allergic to penicillin",
    "My sister Maya is a nurse",
    "I drive a Honda Civic",
    "I migrated to ClickHouse",
    "I moved to Lisbon",
    "I play the cello",
]


@pytest.fixture
def narrow_model(tmp_path):
    """The default model with a projection from 384 to 256 dimensions appended to its graph."""
    folder = shutil.copytree(model_files.folder_of(model_files.DEFAULT_MODEL), tmp_path / "narrow")
    (path,) = folder.rglob("*.onnx")
    model = onnx.load(path)
    projection = np.linalg.qr(np.random.default_rng(0).normal(size=(384, 256)))[0].astype("float32")
    model.graph.initializer.append(onnx.numpy_helper.from_array(projection, "projection"))
    (output,) = model.graph.output
    model.graph.node.append(onnx.helper.make_node("MatMul", [output.name, "projection"], ["projected"]))
    output.name = "projected"
    output.type.tensor_type.shape.dim[-1].dim_value = 256
    onnx.save(model, path)
    return str(folder)


def say(memories, *positions):
    for position in positions:
        memories.remember(LIFE[position], written_at=datetime(2025, position + 1, 1, tzinfo=UTC))


def timelines(memories):
    return {
        fact.text: [(m.text, m.valid_to) for m in memories.history(fact.id)] for fact in memories.current()
    }


def test_models_of_different_dimensions_give_the_same_facts_and_timelines(memories, tmp_path, narrow_model):
    with Memories.open(tmp_path / "other") as other:
        other.embedder.choose(narrow_model)
        Sync(memories).init(tmp_path / "cloud", PASSPHRASE)
        Sync(other).join(tmp_path / "cloud", PASSPHRASE)
        say(memories, 0, 2, 3, 6)
        say(other, 1, 4, 5, 7)
        for device in (memories, other, memories, other):
            Sync(device).now()

        assert [vectors.dimensions(device.parts.db) for device in (memories, other)] == [384, 256]
        assert texts(memories) == set(LIFE[2:])
        assert timelines(memories) == timelines(other)
        for device in (memories, other):
            (hit, *_) = device.recall("which database do I use?")
            assert [each.text for each in (hit.memory, *hit.replaced)] == [LIFE[5], LIFE[0]]


def test_a_change_of_model_goes_on_where_it_stopped_and_changes_no_fact(home, narrow_model, monkeypatch):
    def stop(done, total):
        raise CancelledError

    monkeypatch.setattr(catch_up, "_BATCH", 3)
    with Memories.open(home) as memories:
        say(memories, *range(len(LIFE)))
        before, last_seq = timelines(memories), memories.log.last_seq()
        memories.embedder.choose(narrow_model)
        with pytest.raises(CancelledError):
            memories.catch_up(stop)
    with Memories.open(home) as memories:
        reports = []
        memories.catch_up(lambda done, total: reports.append((done, total)))
        assert reports == [(3, 5), (5, 5)]
        assert vectors.dimensions(memories.parts.db) == 256 and checks.vectors_agree(memories.parts.db)
        assert (timelines(memories), memories.log.last_seq()) == (before, last_seq)
        assert memories.recall("what medicine must I avoid?")[0].memory.text == LIFE[2]
