import os
import stat
import subprocess
import sys

import pytest

from hitherto import Memories
from hitherto.model import EVERYTHING

WRITER = """
import sys
from hitherto import Memories
print(flush=True)
sys.stdin.readline()
with Memories.open() as memories:
    for n in range(8):
        memories.remember(f"Service s{sys.argv[1]}{n} listens on port 80{sys.argv[1]}{n}")
        memories.remember("I keep bees")
"""


def test_eight_processes_open_a_new_store_and_write_at_once(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)], **pipes) for n in range(8)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [(b"", 0)] * 8

    with Memories.open(home) as memories:
        memories.catch_up()
        assert memories.count() == memories.count(EVERYTHING) == 8 * 8 + 1


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps the user's profile private by its own means")
def test_the_home_is_private(memories, home):
    memories.remember("I keep bees")
    assert {
        path.name for path in (home, *home.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077
    } == set()
