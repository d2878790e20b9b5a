"""Serves one client over standard input and output."""

import asyncio
from dataclasses import dataclass
from typing import Any

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from hitherto.limits import MAX_LABEL
from hitherto.mcp import wire
from hitherto.mcp.endpoint import Endpoint
from hitherto.mcp.server import Request, build_server

_UNNAMED = "assistant"
# Loading a model holds the interpreter's lock, so the handshake goes first.
_WARM_UP_AFTER_SECONDS = 0.05
_LAST_REPLIES_SECONDS = 30


def serve(endpoint: Endpoint, client: str | None = None) -> None:
    """Until the client hangs up. Without `client`, it goes by the name that it declares."""

    def identify(request: Request) -> str:
        declared = request.session.client_params
        return client or (declared and declared.client_info.name[:MAX_LABEL].strip()) or _UNNAMED

    async def run() -> None:
        server = build_server(endpoint, identify)
        asyncio.get_running_loop().call_later(_WARM_UP_AFTER_SECONDS, endpoint.warm_up)
        async with stdio_server(wire.Input(), wire.Output()) as (incoming, outgoing):
            unanswered: set[object] = set()
            streams = _Requests(incoming, unanswered), _Replies(outgoing, unanswered)
            await server.run(*streams, server.create_initialization_options())

    asyncio.run(run())


@dataclass
class _Requests(ObjectReceiveStream[SessionMessage | Exception]):
    """Holds back the end of the input until all is answered. The SDK would drop a script's last requests."""

    stream: Any
    unanswered: set[object]

    async def receive(self) -> SessionMessage | Exception:
        try:
            item: SessionMessage | Exception = await self.stream.receive()
        except anyio.EndOfStream:
            with anyio.move_on_after(_LAST_REPLIES_SECONDS):
                while self.unanswered:
                    await anyio.sleep(0.01)
            raise
        match item:
            case SessionMessage(message=types.JSONRPCRequest(id=asked)):
                self.unanswered.add(asked)
            case SessionMessage(
                message=types.JSONRPCNotification(params={"requestId": str() | int() as cancelled})
            ):
                self.unanswered.discard(cancelled)
        return item

    async def aclose(self) -> None:
        await self.stream.aclose()


@dataclass
class _Replies(ObjectSendStream[SessionMessage]):
    stream: Any
    unanswered: set[object]

    async def send(self, item: SessionMessage) -> None:
        await self.stream.send(item)
        self.unanswered.discard(getattr(item.message, "id", None))

    async def aclose(self) -> None:
        await self.stream.aclose()
