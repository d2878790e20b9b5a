"""One chat completion over HTTP, bounded in time and size."""

import json
import re
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from hitherto.stopping import awaited

_LARGEST_REPLY = 1 << 20
_REASONING = re.compile(r"\A.*</think>", re.DOTALL)
_HINTS = {401: "check its key", 403: "check its key", 404: "check the address and the model's name"}


class ChatError(Exception):
    """Its message is shown and stored, so it never repeats what was sent or received."""


class NonsenseError(ChatError):
    """The endpoint works, but this answer cannot be used."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    model: str
    key: str | None = field(repr=False)
    timeout: float


def chat(endpoint: Endpoint, system: str, user: str, schema: dict[str, Any] | None, most_tokens: int) -> str:
    deadline = time.monotonic() + endpoint.timeout
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    plain = {"model": endpoint.model, "messages": messages}
    options: dict[str, Any] = {"temperature": 0, "max_tokens": most_tokens}
    if schema:
        shape = {"name": "answer", "strict": True, "schema": schema}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    status, body = awaited(partial(_post, endpoint, plain | options, deadline))
    if status in (400, 422):  # Each of the options is refused by some server or model.
        status, body = awaited(partial(_post, endpoint, plain, deadline))
    if status != 200:
        hint = f": {_HINTS[status]}" if status in _HINTS else ""
        raise (NonsenseError if status in (400, 413, 422) else ChatError)(
            f"The LLM answered with HTTP status {status}{hint}."
        )
    try:
        reply = _REASONING.sub("", json.loads(body)["choices"][0]["message"]["content"]).strip()
    except (ValueError, LookupError, TypeError, RecursionError):
        raise NonsenseError("The LLM's answer was not a chat completion.") from None
    if not reply:
        raise NonsenseError("The LLM's answer was empty.")
    return reply


async def _post(endpoint: Endpoint, request: dict[str, Any], deadline: float) -> tuple[int, bytes]:
    import anyio
    import httpx2

    headers = {"Content-Type": "application/json"}
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    body = bytearray()
    url, content = f"{endpoint.url}/chat/completions", json.dumps(request)
    # Redirects are not followed, and plain HTTP, which is meant for local servers, goes through no proxy.
    through_proxy = urlsplit(endpoint.url).scheme == "https"
    try:
        with anyio.fail_after(deadline - time.monotonic()):
            async with (
                httpx2.AsyncClient(timeout=None, follow_redirects=False, trust_env=through_proxy) as client,
                client.stream("POST", url, content=content, headers=headers) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_REPLY:
                        raise NonsenseError("The LLM's answer was too large.")
    except TimeoutError:
        raise ChatError(f"The LLM took more than {endpoint.timeout:g} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError):
        raise ChatError(f"The LLM at {endpoint.url} could not be reached.") from None
    return response.status_code, bytes(body)
