import shutil

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from hitherto.errors import InvalidInputError, ModelError
from hitherto.models import model_files

PRESENT = model_files.folder_of(model_files.DEFAULT_MODEL)
NETWORK = model_files.DEFAULT.files[0]


def does_the_main_job(memories):
    memories.remember("I am allergic to peanuts")
    memories.remember("I use Postgres")
    assert memories.remember("I migrated to ClickHouse").action == "replaced"
    assert memories.recall("which foods must I avoid?")[0].memory.text == "I am allergic to peanuts"
    assert memories.recall("what is the capital of Peru?") == []


def test_a_model_from_the_catalogue(memories, tmp_path, monkeypatch):
    """The catalogue has the default network under another name, so no second download is needed."""
    monkeypatch.setenv("HITHERTO_CACHE", str(tmp_path))
    known = model_files.known_models()["sentence-transformers/all-MiniLM-L6-v2"]
    folder = shutil.copytree(PRESENT, model_files.folder_of(known.name))
    (folder / NETWORK).rename(folder / known.files[0])
    memories.embedder.choose(known.name.upper())
    assert memories.embedder.name == known.name
    does_the_main_job(memories)


def test_a_model_that_puts_all_texts_close_together(memories, tmp_path):
    folder = shutil.copytree(PRESENT, tmp_path / "skewed")
    network = onnx.load(folder / NETWORK)
    graph = network.graph
    graph.initializer.append(numpy_helper.from_array(np.full(384, 0.6, np.float32), "offset"))
    graph.node.append(helper.make_node("Add", [graph.output[0].name, "offset"], ["skewed"]))
    graph.output[0].name = "skewed"
    onnx.save(network, folder / NETWORK)
    memories.embedder.choose(str(folder))
    does_the_main_job(memories)


def test_a_model_that_cannot_be_used_changes_nothing(memories, tmp_path):
    with pytest.raises(InvalidInputError, match="model list"):
        memories.embedder.choose("no/such-model")
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        memories.embedder.choose(str(tmp_path))
    assert memories.embedder.name == model_files.DEFAULT_MODEL
