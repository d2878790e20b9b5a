from pathlib import Path

import keyring
import pytest

from hitherto.store import keys
from hitherto_sync import keys as sync_keys
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.vault import homes
from tests.vault.file_keyring import FileKeyring


@pytest.fixture(autouse=True)
def keychain(tmp_path, monkeypatch):
    """A folder in place of the system keychain, for this process and those that it starts."""
    folder = tmp_path / "keychain"
    folder.mkdir()
    monkeypatch.setenv("TEST_KEYRING", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.vault.file_keyring.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.delenv(keys.CODE_VARIABLE, raising=False)
    monkeypatch.setattr(keys, "held_keys", [])
    monkeypatch.setattr(keyring.core, "_keyring_backend", FileKeyring())
    return folder


@pytest.fixture(autouse=True)
def cheap_argon2(monkeypatch):
    monkeypatch.setattr(sync_keys, "COST", sync_keys.Cost(8, 1, 1))


@pytest.fixture(autouse=True)
def same_words_in_any_order():
    homes.chance.seed(0)
