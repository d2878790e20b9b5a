import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from hitherto import Memories
from hitherto.home import cache_folder

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTHON_KEYRING_BACKEND"] = "tests.vault.file_keyring.FileKeyring"  # Never the real keychain.
os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)
# Tests move the home folders; the downloaded model stays where it is.
os.environ["HITHERTO_CACHE"] = str(cache_folder())

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def downloaded_model(tmp_path_factory):
    with Memories.open(tmp_path_factory.mktemp("download")) as memories:
        if not memories.embedder.downloaded:
            memories.embedder.load()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real store."""
    monkeypatch.setenv("HITHERTO_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("HITHERTO_PASSPHRASE", raising=False)
    return tmp_path / "home"


@pytest.fixture
def memories(home):
    with Memories.open(home) as opened:
        yield opened


@pytest.fixture
def hitherto():
    """Runs the real command, and by default requires it to succeed."""

    def run(*arguments, ok=True, stdin="", **environment):
        done = subprocess.run(
            [sys.executable, "-m", "hitherto_desktop", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {name: str(value) for name, value in environment.items()},
            check=False,
        )
        assert (done.returncode == 0) == ok, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
