"""A chat that remembers: `python examples/chat_loop.py`, then type. An empty line ends it."""

import sys

from hitherto import Memories


def ask_model(system_prompt: str, message: str) -> str:
    """Call your own model here. This one shows what the model would be given."""
    return f"{system_prompt}\nThe user says: {message}"


with Memories.open() as store:
    while message := sys.stdin.readline().strip():
        # As an assistant, it keeps to the grant of that name and shows in the read log.
        memories = store.as_assistant("chat-loop")
        for outcome in memories.observe(message):
            print(f"({outcome.action}: {outcome.memory.text if outcome.memory else outcome.reason})")
        print(ask_model(memories.context(message), message))
