"""The MCP endpoint. Only `server`, `stdio` and `http` import the SDK."""

LOOPBACK = "127.0.0.1"
HTTP_PORT = 8747


def http_url(port: int) -> str:
    return f"http://{LOOPBACK}:{port}/mcp"
