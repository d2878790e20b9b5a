import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from hitherto import Memories
from hitherto.home import cache_folder
from hitherto_desktop.clients.entry import command
from tests.mcp.talking import connected

FOLDER = Path(__file__).parents[2] / "packaging/extension"
NODE = shutil.which("node")

pytestmark = pytest.mark.skipif(not NODE, reason="Node.js is not installed")


def as_the_manifest_says(user, **settings):
    config = json.loads((FOLDER / "manifest.json").read_bytes())["server"]["mcp_config"]
    chosen = {f"${{user_config.{name}}}": str(value) for name, value in settings.items()}
    environment = {name: chosen.get(value, value) for name, value in config["env"].items()}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(user))
    environment |= {"HITHERTO_CACHE": str(cache_folder())}
    arguments = [each.replace("${__dirname}", str(FOLDER)) for each in config["args"]]
    return StdioServerParameters(command=NODE, args=arguments, env=environment)


@pytest.mark.skipif(sys.platform == "win32", reason="Links take a privilege on Windows")
def test_it_finds_an_installed_command_and_uses_the_chosen_store(tmp_path, home):
    (tmp_path / ".local/bin").mkdir(parents=True)
    (tmp_path / ".local/bin/hitherto").symlink_to(command()[0])
    with connected(as_the_manifest_says(tmp_path, home=home)) as assistant:
        assistant.save("My cat is called Zoë")
    with Memories.open(home) as memories:
        assert [(m.text, m.source.client) for m in memories.current()] == [
            ("My cat is called Zoë", "claude-desktop")
        ]


def test_it_says_what_to_do_when_the_command_is_not_there(tmp_path):
    server = as_the_manifest_says(tmp_path, program=tmp_path / "gone")
    done = subprocess.run([NODE, *server.args], env=server.env, input=b"", capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"not found. Install Hitherto" in done.stderr
