import shutil
import subprocess

import pytest

from hitherto.mcp.projects import name_in_remote, project_space
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.mcp.talking import over_stdio

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def repository(folder, remote=None):
    (folder / "src").mkdir(parents=True, exist_ok=True)
    subprocess.run(["git", "init", "-q", folder], check=True)
    if remote:
        subprocess.run(["git", "-C", folder, "remote", "add", "origin", remote], check=True)
    return folder


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/Acme/shop.git",
        "https://dana:secret@example.com:8443/acme/shop/",
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:22/acme/shop",
        "work-alias:acme/shop",
    ],
)
def test_every_spelling_of_a_remote_gives_one_name(url):
    assert name_in_remote(url) == "acme/shop"


@pytest.mark.parametrize("url", ["/srv/git/shop.git", "../shop", r"C:\repos\shop", "file:///srv/shop"])
def test_a_local_remote_gives_none(url):
    assert name_in_remote(url) is None


def test_folders_without_a_repository(memories, tmp_path):
    (tmp_path / "user/Thesis").mkdir()
    assert project_space(memories.settings, tmp_path / "user/Thesis") == "thesis"
    for folder in (tmp_path / "user", tmp_path, tmp_path / "missing"):
        assert project_space(memories.settings, folder) is None


@needs_git
def test_a_project_keeps_its_space_when_it_gets_a_remote(memories, tmp_path):
    assert project_space(memories.settings, repository(tmp_path / "draft") / "src") == "draft"
    for folder in ("draft", "clone"):
        published = repository(tmp_path / folder, "git@example.com:acme/shop.git")
        assert project_space(memories.settings, published) == "draft"


@needs_git
def test_clones_share_a_space_and_other_projects_do_not(memories, assistant, tmp_path):
    one = repository(tmp_path / "one", "git@example.com:acme/shop.git")
    with over_stdio("--per-project", cwd=tmp_path / "user", CLAUDE_PROJECT_DIR=one) as client:
        client.save("I use Postgres")
        client.save("I prefer terse commit messages", space="default")
    assert memories.count_by("space") == {"acme/shop": 1, "default": 1}
    clone = assistant(project=repository(tmp_path / "two", "https://example.com/acme/shop") / "src")
    other = assistant(project=repository(tmp_path / "three", "https://example.com/acme/blog"))
    assert "Postgres" in clone("context") and "terse" in clone("context")
    assert "Postgres" not in other("context") and "terse" in other("context")
