import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/chat_loop.py"


def test_the_chat_loop_learns_and_uses_what_was_known(memories):
    memories.remember("I am allergic to peanuts")
    chat = "I live in Leeds.\nWhere could I eat tonight?\n"
    done = subprocess.run([sys.executable, EXAMPLE], input=chat, capture_output=True, text=True, check=True)
    last_prompt = done.stdout.split("The user says:")[1]
    assert 'Leeds"' in last_prompt and "peanuts" in last_prompt
    assert memories.count_by("client") == {"": 1, "chat-loop": 1}
