import pytest

_ELSEWHERE = ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "HITHERTO_PROJECT")


@pytest.fixture(autouse=True)
def scratch_machine(tmp_path, monkeypatch):
    """No test reads or changes a real client's files."""
    user = tmp_path / "user"
    user.mkdir()
    for name in _ELSEWHERE:
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("APPDATA", str(user / "AppData/Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(user / "AppData/Local"))
    return user
