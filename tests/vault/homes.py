"""What the tests of the store's files share."""

import random
import subprocess
import sys

from hitherto import Memories
from hitherto.model import PERSON, Memory
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.times import now

PASSPHRASE = "plum kite harbour violin"

chance = random.Random(0)


def rare_word():
    """In lower case and with no ending to stem, so that every index spells it the same."""
    return "zq" + "".join(chance.choices("bcdfhjkmpqrtvwxz", k=12))


def write(memories, *texts, **fields):
    """Straight into the log, which needs no model. Returns the ids."""
    added = [Memory(new_id(), text, now(), now(), **fields) for text in texts]
    draft = Draft(memories.log, PERSON)
    for memory in added:
        draft.add(memory)
    draft.commit()
    return [memory.id for memory in added]


def fill(memories, count):
    texts = [f"I know {rare_word()}" for _ in range(count)]
    write(memories, *texts)
    return set(texts)


def texts(memories):
    return {memory.text for memory in memories.current()}


def texts_in(home):
    with Memories.open(home) as memories:
        return texts(memories)


def all_bytes(home):
    """Read by another process: closing a file here would drop this process's locks on it."""
    script = (
        "import pathlib, sys\n"
        "for path in sorted(pathlib.Path(sys.argv[1]).rglob('*')):\n"
        "    if path.is_file() and path.suffix != '.lock': sys.stdout.buffer.write(path.read_bytes())"
    )
    return subprocess.run([sys.executable, "-S", "-c", script, home], capture_output=True, check=True).stdout


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def page_offsets(memories, table):
    """Where the table's leaf pages begin, in order."""
    pages = "SELECT pgoffset FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path"
    return memories.parts.db.column(pages, (table,))
