import signal
import subprocess
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client

from hitherto import Grant, HithertoError
from hitherto.mcp.assistants import Assistants
from hitherto.mcp.switch import HttpSwitch
from tests.mcp.talking import COMMAND, connected

HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "x", "version": "1"},
    },
}


@pytest.fixture
def switch(memories):
    switch = HttpSwitch(memories)
    switch.turn_on(port=0)
    yield switch
    switch.close()


def over_http(url, token, **options):
    @asynccontextmanager
    async def transport():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
            streamable_http_client(url, http_client=http) as streams,
        ):
            yield streams

    return connected(transport(), **options)


def post(url, token=None, body=HELLO, **headers):
    headers |= {"Accept": "application/json, text/event-stream"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    return httpx2.post(url, json=body, headers=headers, trust_env=False)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_token_decides_whose_grant_applies(switch, memories, mode):
    tokens = [Assistants(memories).issue_token(name) for name in ("desktop", "work")]
    memories.grants.set("work", Grant(spaces=frozenset({"work"})))
    with (
        over_http(switch.url, tokens[0], mode=mode) as one,
        over_http(switch.url, tokens[1], mode=mode) as two,
    ):
        assert memories.get(one.save("I live in Leeds")).source.client == "desktop"
        assert "Leeds" in one("recall", query="Leeds")
        assert "Leeds" not in two("recall", query="Leeds") + two("context")


def test_tokens_are_needed_and_can_be_revoked_within_a_session(switch, memories):
    assistants = Assistants(memories)
    replaced, token, other = (assistants.issue_token(name) for name in ("one", "one", "two"))
    assert [post(switch.url, each).status_code for each in (None, "wrong", replaced)] == [401] * 3
    session = {"Mcp-Session-Id": post(switch.url, token).headers["mcp-session-id"]}
    ping = {"jsonrpc": "2.0", "id": 2, "method": "ping"}
    assert post(switch.url, token, ping, **session).status_code == 200
    assert post(switch.url, other, ping, **session).status_code == 404
    assistants.revoke_token("one")
    assert post(switch.url, token, ping, **session).status_code == 401


def test_host_and_origin_must_match_exactly(switch, memories):
    token, port = Assistants(memories).issue_token("one"), switch.port
    for host in ("other.example", f"other.example:{port}", "localhost", f"localhost:{port + 1}"):
        assert post(switch.url, token, Host=host).status_code == 421
    for origin in (
        "null",
        "https://other.example",
        f"http://localhost:{port + 1}",
        f"https://localhost:{port}",
    ):
        assert post(switch.url, token, Origin=origin).status_code == 403
    assert (
        post(switch.url, token, Host=f"localhost:{port}", Origin=f"http://localhost:{port}").status_code
        == 200
    )


def test_the_switch_remembers_its_position_and_names_a_taken_port(switch, memories):
    again, token = HttpSwitch(memories), Assistants(memories).issue_token("one")
    with pytest.raises(HithertoError, match="cannot be used"):
        again.resume()
    switch.close()
    again.resume()
    assert again.running and post(switch.url, token).status_code == 200
    again.turn_off()
    switch.resume()
    assert not (again.running or switch.running)


def test_the_command_serves_until_it_is_told_to_stop(memories):
    token = Assistants(memories).issue_token("one")
    with subprocess.Popen([*COMMAND, "--http", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[2]
            assert url.startswith("http://127.0.0.1:")
            with over_http(url, token) as client:
                client.save("I live in Leeds")
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.stderr.read() == ""
    assert memories.count() == 1
