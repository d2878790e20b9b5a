"""Checks the endpoint with the official Inspector and conformance suite: python -m benchmarks.conformance

Needs Node 24 on the PATH. Both tools are installed with npm on the first run, and only talk to servers that
this starts on a throw-away store.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import uvicorn
from starlette.types import Receive, Scope, Send

from hitherto import Memories
from hitherto.home import cache_folder
from hitherto.mcp import LOOPBACK, http_url
from hitherto.mcp.assistants import Assistants
from hitherto.mcp.endpoint import Endpoint
from hitherto.mcp.http import GuardedApp
from hitherto.mcp.server import CONTEXT_URI
from hitherto_desktop.clients.entry import entry

PACKAGES = ["@modelcontextprotocol/inspector@2.19.0", "@modelcontextprotocol/conformance@0.2.0-alpha.12"]
IN_BOTH_ERAS = [
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
]
SCENARIOS = {
    "2025-11-25": [*IN_BOTH_ERAS, "server-initialize", "server-session-lifecycle", "ping"],
    "2026-07-28": [*IN_BOTH_ERAS, "caching", "http-header-validation", "sep-2164-resource-not-found"],
}
# Each with what its answer must hold.
INSPECTIONS = [
    (["tools/list", "--strict"], "retract"),
    (["tools/call", "--tool-name", "recall", "--tool-arg", "query=Leeds"], "I live in Leeds"),
    (["resources/read", "--uri", CONTEXT_URI], "I live in Leeds"),
    (["prompts/get", "--prompt-name", "context"], "I live in Leeds"),
]


def installed_tools() -> Path:
    node, npm = shutil.which("node"), shutil.which("npm")
    version = subprocess.check_output([node, "--version"], text=True) if node and npm else "v0"
    if npm is None or int(version[1:].split(".")[0]) < 24:
        sys.exit("These checks need Node 24 or later, with npm, on the PATH.")
    folder = cache_folder() / "conformance"
    subprocess.run(
        [npm, "install", "--silent", "--prefer-offline", "--prefix", folder, *PACKAGES], check=True
    )
    return folder / "node_modules/.bin"


@contextmanager
def served_with_token(memories: Memories) -> Iterator[str]:
    """The suite cannot send a token, so one is added to each request ahead of the real checks."""
    header = (b"authorization", f"Bearer {Assistants(memories).issue_token('conformance')}".encode())
    listener = socket.create_server((LOOPBACK, 0))
    port, endpoint = listener.getsockname()[1], Endpoint(lambda: nullcontext(memories))
    guarded = GuardedApp(endpoint, port)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await guarded({**scope, "headers": [*scope.get("headers", []), header]}, receive, send)

    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield http_url(port)
    finally:
        server.should_exit = True
        thread.join()
        endpoint.close()


def check(name: str, command: list[str], folder: Path, expected: str) -> bool:
    # The Inspector would otherwise use the real home folder and keychain.
    environment = os.environ | {"HOME": str(folder), "USERPROFILE": str(folder)}
    environment["MCP_INSPECTOR_SECRET_STORE"] = "memory"
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    output = done.stdout + done.stderr
    passed = done.returncode == 0 and re.search(expected, output) is not None
    tally = re.search(r"Passed: .*", output)
    print(f"{'pass' if passed else 'FAIL'}  {name}  {tally[0] if tally else ''}".strip())
    if not passed or ("--strict" in command and "portability" in output):
        print(output)
    return passed


def main() -> None:
    tools = installed_tools()
    inspector, suite = (str(shutil.which(name, path=tools)) for name in ("mcp-inspector", "conformance"))
    results = []
    with tempfile.TemporaryDirectory() as scratch, Memories.open(Path(scratch, "home")) as memories:
        folder = Path(scratch)
        memories.remember("I live in Leeds")
        started = entry(None, memories.home, [])
        started["env"]["HITHERTO_CACHE"] = str(cache_folder())
        (config := folder / "servers.json").write_text(json.dumps({"mcpServers": {"hitherto": started}}))
        for era in ("legacy", "modern"):
            base = [
                inspector,
                "--cli",
                "--config",
                str(config),
                "--server",
                "hitherto",
                "--protocol-era",
                era,
            ]
            for method, expected in INSPECTIONS:
                name = f"Inspector, {era}: {method[0]}"
                results.append(check(name, [*base, "--method", *method], folder, expected))
        with served_with_token(memories) as url:
            for version, scenarios in SCENARIOS.items():
                base = [suite, "server", "--url", url, "--spec-version", version, "--scenario"]
                for scenario in scenarios:
                    name = f"conformance, {version}: {scenario}"
                    results.append(check(name, [*base, scenario], folder, r"Passed: [1-9]\d*/\d+, 0 failed"))
    print(f"{sum(results)} of {len(results)} passed.")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
