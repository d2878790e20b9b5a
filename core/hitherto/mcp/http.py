"""Serves assistants over Streamable HTTP: on loopback only, and each with a token of its own."""

import logging
import socket
import threading
from typing import Self

import uvicorn
from anyio import to_thread
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from hitherto.errors import HithertoError, InvalidInputError
from hitherto.mcp import HTTP_PORT, LOOPBACK, http_url
from hitherto.mcp.endpoint import Endpoint
from hitherto.mcp.server import Request, build_server

_LAST_REQUESTS_SECONDS = 1


class HttpServer:
    """Runs on a thread of its own from `start` to `stop`, which closes the endpoint. Port 0 is any port."""

    def __init__(self, endpoint: Endpoint, port: int = HTTP_PORT) -> None:
        self.port = port
        self._endpoint = endpoint
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None

    @property
    def url(self) -> str:
        return http_url(self.port)

    @property
    def running(self) -> bool:
        return self._running is not None and self._running[1].is_alive()

    def start(self) -> None:
        if self._running is not None:
            return
        try:
            listener = socket.create_server((LOOPBACK, self.port))
        except (OSError, OverflowError) as error:
            raise InvalidInputError(
                f"Port {self.port} cannot be used ({getattr(error, 'strerror', None) or error}).",
                "Hitherto may be serving on it already. If not, choose another port.",
            ) from error
        # Connections inherit it. Without it, a reply's body waits for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            GuardedApp(self._endpoint, self.port),
            interface="asgi3",
            ws="none",
            proxy_headers=False,
            access_log=False,
            log_config=None,
            log_level=logging.CRITICAL,  # It reports each stream that a stop cuts short as an error.
            timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="hitherto-http", daemon=True)
        self._running = server, thread
        thread.start()
        self._endpoint.warm_up()

    def stop(self) -> None:
        if self._running is not None:
            (server, thread), self._running = self._running, None
            server.should_exit = True
            thread.join()
            self._endpoint.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class GuardedApp:
    """Checks Host and Origin, then the token, before anything else sees a request."""

    def __init__(self, endpoint: Endpoint, port: int) -> None:
        hosts = [f"{LOOPBACK}:{port}", f"localhost:{port}"]
        exact = TransportSecuritySettings(
            allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts]
        )
        app = build_server(endpoint, _token_holder).streamable_http_app(
            json_response=True, transport_security=exact, token_verifier=self
        )
        self._endpoint = endpoint
        self._security = TransportSecurityMiddleware(exact)
        self._app = AuthenticationMiddleware(app, BearerAuthBackend(self))

    async def verify_token(self, token: str) -> AccessToken | None:
        """Asked at every request, so a revoked token stops at once."""
        client = await to_thread.run_sync(self._endpoint.holder_of, token)
        return None if client is None else AccessToken(token=token, client_id=client, scopes=[])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal: Response | None = None
        if scope["type"] == "http":
            refusal = await self._security.validate_request(HttpRequest(scope))
        try:
            await (refusal or self._app)(scope, receive, send)
        except HithertoError as error:
            await PlainTextResponse(str(error), status_code=503)(scope, receive, send)


def _token_holder(request: Request) -> str:
    assert request.request is not None
    return str(request.request.user.username)
