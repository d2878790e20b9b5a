"""Serves one client over standard input and output."""

import asyncio

from mcp.server.stdio import stdio_server

from hitherto.limits import MAX_LABEL
from hitherto.mcp.endpoint import Endpoint
from hitherto.mcp.server import Request, build_server

_UNNAMED = "assistant"
# Loading a model holds the interpreter's lock, so the handshake goes first.
_WARM_UP_AFTER_SECONDS = 0.05


def serve(endpoint: Endpoint, client: str | None = None) -> None:
    """Until the client hangs up. Without `client`, it goes by the name that it declares."""

    def identify(request: Request) -> str:
        declared = request.session.client_params
        return client or (declared and declared.client_info.name[:MAX_LABEL].strip()) or _UNNAMED

    async def run() -> None:
        server = build_server(endpoint, identify)
        asyncio.get_running_loop().call_later(_WARM_UP_AFTER_SECONDS, endpoint.warm_up)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
