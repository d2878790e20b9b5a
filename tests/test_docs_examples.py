"""The manual's examples run, and print what it shows."""

import io
import os
import re
import shlex
import subprocess
import sys

import pytest

from hitherto import Memories
from hitherto_desktop.cli.exits import run
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.core.living import tell
from tests.formats.samples import chatgpt_export, day
from tests.manual import PAGES, tokens
from tests.vault.conftest import cheap_argon2, keychain  # noqa: F401

# These need a server, never end, or ask for a code. Their own tests cover them.
NOT_RUN = re.compile(r"llm (use|check)|mcp |encryption unlock")
ID = re.compile(r"\b[0-9a-f]{8}\b")


def examples(holds):
    fences = ((page, token) for page in PAGES for token in tokens(page) if token.type == "fence")
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page, token in fences
        if holds(token)
    ]


def calls(example):
    """Each command, with the lines that stand under it."""
    _, *parts = re.split(r"(?m)^(?:\$ )?hitherto (.*)\n", example)
    return list(zip(parts[::2], parts[1::2], strict=True))


@pytest.fixture(autouse=True)
def user(scratch_machine, monkeypatch):  # noqa: F811
    """With the files and folders that a reader would bring."""
    for folder in ("Dropbox", "Downloads", ".cursor"):
        (scratch_machine / folder).mkdir()
    for folder in (".", "Downloads"):
        chatgpt_export(scratch_machine / folder / "chatgpt-export.zip", ("I am allergic to nuts", day(2023)))
    (scratch_machine / "notes.md").write_text("- I keep bees\n", encoding="utf-8")
    monkeypatch.chdir(scratch_machine)
    monkeypatch.setenv("HITHERTO_PASSPHRASE", "plum oboe tundra sixty")


@pytest.mark.parametrize("example", examples(lambda fence: fence.info == "python"))
def test_a_python_example_runs(example):
    done = subprocess.run([sys.executable, "-c", example], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


@pytest.mark.parametrize("example", examples(lambda fence: calls(fence.content)))
def test_a_terminal_example_runs(example, capsys, monkeypatch):
    if "people" in example:
        with Memories.open() as memories:
            for fact in ("My dog is called Rex", "Bobby is my neighbour", "Robert Smith fixed my fence"):
                tell(memories, fact)
    for call, shown in calls(example):
        if NOT_RUN.match(call):
            continue
        words = shlex.split(re.sub(r"< \S+|\[\w+\]", "", call), comments=True)
        typed = b"I keep bees\n" if "-" in words or "<" in call else b"y\n"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(typed))))
        assert run([os.path.expanduser(word) for word in words]) == 0, call  # noqa: PTH111
        assert ID.sub("ID", shown) in ID.sub("ID", capsys.readouterr().out)
