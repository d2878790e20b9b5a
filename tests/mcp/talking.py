"""A real MCP client that tests can call without `await`."""

import os
import re
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

COMMAND = [sys.executable, "-m", "hitherto_desktop", "mcp"]


class Assistant:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self._portal.call(getattr(self.client, method), *arguments)

    def attempt(self, tool, **arguments):
        """The reply's text, and whether it is an error."""
        result = self.ask("call_tool", tool, arguments)
        (content,) = result.content
        assert result.structured_content is None
        return content.text, result.is_error

    def __call__(self, tool, **arguments):
        text, failed = self.attempt(tool, **arguments)
        assert not failed, text
        return text

    def error(self, tool, **arguments):
        text, failed = self.attempt(tool, **arguments)
        assert failed, text
        assert "unexpectedly" not in text
        return text

    def save(self, fact, **arguments):
        """Remembers one fact, and returns its id."""
        return ids(self("remember", memory=[fact], **arguments))[0]


def ids(reply):
    return re.findall(r"\[([0-9a-f]{8})\]", reply)


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Assistant(portal, client)


def over_stdio(*arguments, mode="auto", cwd=None, client_info=None, **environment):
    env = os.environ | {name: str(value) for name, value in environment.items()}
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *arguments], env=env, cwd=cwd)
    return connected(server, mode=mode, client_info=client_info)
