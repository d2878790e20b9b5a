from contextlib import ExitStack, nullcontext

import pytest

from hitherto.mcp.endpoint import Endpoint
from hitherto.mcp.server import build_server
from tests.mcp.talking import connected


@pytest.fixture
def assistant(memories):
    """Connects a real client to a server in this process, under a grant if one is given."""
    with ExitStack() as stack:

        def connect(grant=None, name="editor", **options):
            memories.grants.set(name, grant)
            endpoint = Endpoint(lambda: nullcontext(memories), **options)
            stack.callback(endpoint.close)
            return stack.enter_context(connected(build_server(endpoint, lambda _: name), mode="legacy"))

        yield connect
