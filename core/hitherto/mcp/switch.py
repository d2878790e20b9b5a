"""HTTP inside a program that has the store open, such as the window."""

from __future__ import annotations

import threading
from contextlib import nullcontext
from typing import TYPE_CHECKING

from hitherto.mcp import HTTP_PORT, http_url
from hitherto.memories import Memories

if TYPE_CHECKING:
    from hitherto.mcp.http import HttpServer

_ON, _PORT = "http.on", "http.port"


class HttpSwitch:
    """Remembers its position on this device. Turning it takes up to a second; `close` it before the store."""

    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self._server: HttpServer | None = None
        self._turning = threading.RLock()

    @property
    def running(self) -> bool:
        server = self._server
        return server is not None and server.running

    @property
    def port(self) -> int:
        return int(self._memories.settings.local(_PORT, HTTP_PORT))

    @property
    def url(self) -> str:
        return http_url(self.port)

    def turn_on(self, port: int | None = None) -> None:
        from hitherto.mcp.endpoint import Endpoint
        from hitherto.mcp.http import HttpServer

        with self._turning:
            if self.running and port in (None, self.port):
                return
            endpoint = Endpoint(lambda: nullcontext(self._memories))
            server = HttpServer(endpoint, self.port if port is None else port)
            server.start()
            self.close()
            self._server = server
            self._memories.settings.set_local(_PORT, server.port)
            self._memories.settings.set_local(_ON, True)

    def turn_off(self) -> None:
        with self._turning:
            self.close()
            self._memories.settings.set_local(_ON, None)

    def resume(self) -> None:
        """Serves again if it was left on."""
        if self._memories.settings.local(_ON, False):
            self.turn_on()

    def close(self) -> None:
        with self._turning:
            if self._server is not None:
                self._server.stop()
                self._server = None
