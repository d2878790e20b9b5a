"""What all commands share: how they read arguments, show help and end."""

import json
import os
import subprocess
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitherto import HithertoError, Memories, Statement
from hitherto_desktop.cli.exits import run
from hitherto_desktop.cli.output import print_json, print_memories_as_json
from hitherto_desktop.cli.program import SECTIONS, program
from hitherto_desktop.cli.remember import remember

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs a POSIX terminal, pipe or shell")
COMMAND = [sys.executable, "-m", "hitherto_desktop"]


def parsed(*arguments):
    return remember.make_context("remember", list(arguments), **program.context_settings).params


@pytest.mark.parametrize("text", ["- I keep bees", "-5 is too cold", "--force is rude", "-y, I said", "-40"])
def test_text_may_start_with_a_dash(text):
    given = parsed("--topic", "--json", text, "--space=my shop")
    assert (given["text"], given["topic"], given["space"]) == (text, "--json", "my shop")
    assert not given["force"] and not given["as_json"]


@given(st.text() | st.sampled_from(["--", "--help", "--force", "--topic"]))
def test_anything_is_text_after_two_dashes(text):
    assert parsed("--", text)["text"] == text


@pytest.mark.parametrize(
    ("arguments", "code", "remedy"),
    [
        (["remember", "I", "keep", "bees"], 2, "in quotes"),
        (["remember", "-x"], 2, "put -- before it"),
        (["remember", "I keep bees", "--forse"], 2, "'--force'"),
        (["remember", "I keep bees", "--space"], 2, "requires an argument"),
        (["lsit"], 2, "'list'"),
        (["forget", "bees"], 2, "'erase' or 'retract'"),
        (["refused", "--keep", "9" * 30], 2, "from 1 to"),
        (["people", "--space", "shop", "merge", "a", "b"], 2, "Did not expect"),
        (["hook", "start", "--later"], 1, "No such option"),
        (["hook", "stop"], 1, "No such command"),
    ],
)
def test_a_wrong_command_line_is_explained_and_does_nothing(arguments, code, remedy, capsys, home):
    assert run(arguments) == code
    assert remedy in capsys.readouterr().err and not home.exists()


def test_an_empty_space_does_not_mean_all_spaces(hitherto, memories):
    memories.store_verbatim([Statement("I keep bees")])
    hitherto("erase", "--all", "--space", "", "--yes", ok=False)
    assert memories.count() == 1


def test_every_help_is_whole(capsys):
    context = click.Context(program)
    assert run(["help"]) == 0
    overview = capsys.readouterr().out
    for name, (_, summary) in (each for section in SECTIONS.values() for each in section.items()):
        command = program.get_command(context, name)
        assert command.name == name and summary in overview
        for path in [[name], *([name, each] for each in getattr(command, "commands", ()))]:
            assert run([*path, "-h"]) == 0
            assert f"Usage: hitherto {' '.join(path)}" in capsys.readouterr().out


def test_the_quick_json_of_a_list_is_the_usual_json(memories, capsys):
    texts = ["I live in Zürich 🏔", 'I say "\\" a lot', *(f"Shelf {n} holds jam" for n in range(3))]
    memories.store_verbatim([Statement(text, entities=("Jam",)) for text in texts])
    for found in ([], memories.find() * 300):
        print_json(found)
        print_memories_as_json(found)
        usual, quick = capsys.readouterr().out.splitlines()
        assert json.loads(quick) == json.loads(usual) and quick.isascii()


def test_ctrl_c_and_system_errors_end_in_a_sentence(monkeypatch, capsys):
    def fail(*_):
        raise errors.pop()

    errors = [PermissionError(13, "Permission denied", "notes"), KeyboardInterrupt()]
    monkeypatch.setattr(Memories, "activity", fail)
    assert run(["activity"]) == 130 and "Cancelled" in capsys.readouterr().err
    with pytest.raises(HithertoError, match="Permission denied: notes"):
        run(["activity"])


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_quiet(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(
        [*COMMAND, "list"], stdout=writer, stderr=subprocess.PIPE, env=environment, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@posix_only
def test_closed_input_is_no_answer():
    done = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *COMMAND, "reset"], capture_output=True, check=False)
    assert done.returncode == 1 and b"add --yes" in done.stderr


def test_a_long_list_stops_on_a_screen_only(memories, capsys, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    memories.store_verbatim([Statement(f"Shelf {n} holds jam") for n in range(105)])
    run(["list"])
    assert capsys.readouterr().out.count("jam") == 105
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run(["list"])
    shown = capsys.readouterr().out
    assert shown.count("jam") == 100 and "100 of 105" in shown


def test_a_list_of_many_pages_is_whole_and_in_order(memories, capsys, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("hitherto.store.reader._PAGE", 3)
    monkeypatch.setattr("hitherto_desktop.cli.output._WRITTEN_AT_ONCE", 4)
    memories.store_verbatim([Statement(f"Shelf {n} holds jam") for n in range(12)])
    newest_first = [memory.id for memory in memories.find()]
    run(["list", "--json"])
    assert [each["id"] for each in json.loads(capsys.readouterr().out)] == newest_first
    run(["list", "--limit", "7"])
    rows = capsys.readouterr().out.splitlines()[1:]
    assert [row[:8] for row in rows] == [each[:8] for each in newest_first[:7]]


@posix_only
def test_a_pasted_list_ends_at_the_first_ctrl_d(memories):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"I keep bees\n\x04")
    subprocess.run([*COMMAND, "import", "-", "--verbatim"], stdin=terminal, timeout=120, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert [memory.text for memory in memories.current()] == ["I keep bees"]
