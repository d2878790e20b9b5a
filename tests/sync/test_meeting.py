"""Facts that were written apart, with the real embedder and judge."""

import shutil
from datetime import UTC, datetime

import numpy as np
import onnx
import pytest

from hitherto.errors import CancelledError
from hitherto.models import model_files
from tests.sync.devices import PASSPHRASE

MARCH, JUNE = (datetime(2025, month, 1, tzinfo=UTC) for month in (3, 6))


@pytest.fixture
def smaller_model(tmp_path):
    """The default model with a projection from 384 to 256 dimensions appended."""
    folder = shutil.copytree(model_files.folder_of(model_files.DEFAULT_MODEL), tmp_path / "smaller")
    (network,) = folder.rglob("*.onnx")
    model = onnx.load(network)
    projection = np.linalg.qr(np.random.default_rng(0).normal(size=(384, 256)))[0].astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(projection, "projection"))
    output = model.graph.output[0]
    model.graph.node.append(onnx.helper.make_node("MatMul", [output.name, "projection"], ["projected"]))
    output.name = "projected"
    output.type.tensor_type.shape.dim[-1].dim_value = 256
    onnx.save(model, network)
    return folder


def meet(*laptops):
    for each in (*laptops, *laptops):
        each.sync.now()


def timeline(laptop, question):
    hit = laptop.memories.recall(question)[0]
    return [(memory.id, memory.text, memory.valid_to) for memory in laptop.memories.history(hit.memory.id)]


@pytest.mark.parametrize("order", [1, -1])
def test_facts_written_apart_end_as_one_chain_under_different_models(pair, smaller_model, order):
    one, two = pair
    two.memories.embedder.choose(str(smaller_model))
    assert [each.memories.embedder.embed(["hello"]).shape[1] for each in pair] == [384, 256]
    one.memories.remember("I use Postgres", written_at=MARCH)
    two.memories.remember("I migrated to ClickHouse", written_at=JUNE)
    two.memories.remember("My sister keeps bees", written_at=MARCH)
    meet(*pair[::order])

    assert one.texts() == two.texts() == ["I migrated to ClickHouse", "My sister keeps bees"]
    chain = timeline(one, "what database do I use?")
    assert [(text, end) for _, text, end in chain] == [
        ("I use Postgres", JUNE),
        ("I migrated to ClickHouse", None),
    ]
    assert timeline(two, "what database do I use?") == chain


def test_concurrent_edits_lose_no_text(pair):
    one, two = pair
    memory_id = one.write("I row on Mondays")
    meet(one, two)
    one.memories.edit(memory_id, "I row on Tuesdays")
    two.memories.edit(memory_id, "I row on Fridays")
    meet(one, two)
    for each in pair:
        (item,) = each.memories.inbox.items()
        assert {item.memory.text, item.proposal} == {"I row on Tuesdays", "I row on Fridays"}
    assert one.texts() == two.texts()


def test_a_joining_device_embeds_for_itself_resumably_and_judges_nothing(laptop, folder):
    one, two = laptop(), laptop()
    one.write(*(f"Shelf {number} holds jam" for number in range(200)))
    one.sync.init(folder, PASSPHRASE)
    two.sync.join(folder, PASSPHRASE)
    assert two.memories.backlog() == 200

    def stop(done, total):
        raise CancelledError

    with pytest.raises(CancelledError):
        two.sync.now(stop)
    assert 0 < two.memories.backlog() < 200
    assert two.sync.now().sent == two.memories.backlog() == 0
