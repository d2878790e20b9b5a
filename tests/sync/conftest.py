import pytest

from hitherto_sync import keys
from tests.sync.devices import PASSPHRASE, Laptop


@pytest.fixture(autouse=True)
def cheap_argon2(monkeypatch):
    monkeypatch.setattr(keys, "COST", keys.Cost(8, 1, 1))


@pytest.fixture
def folder(tmp_path):
    return tmp_path.resolve() / "cloud"


@pytest.fixture
def laptop(tmp_path):
    opened = []

    def open_one(name=None):
        opened.append(Laptop(tmp_path / (name or f"laptop{len(opened)}")))
        return opened[-1]

    yield open_one
    for each in opened:
        each.memories.close()


@pytest.fixture
def pair(laptop, folder):
    """Two laptops that are in step."""
    one, two = laptop(), laptop()
    one.code = one.sync.init(folder, PASSPHRASE)
    two.sync.join(folder, PASSPHRASE)
    one.sync.exchange()
    return one, two
