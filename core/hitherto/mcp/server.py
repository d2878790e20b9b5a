"""The tools, the resource and the prompt on the SDK's server, for any transport and both protocol eras."""

import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from hitherto.errors import HithertoError
from hitherto.mcp.catalogue import INSTRUCTIONS, PROJECT_INSTRUCTIONS, TOOLS
from hitherto.mcp.endpoint import Endpoint

CONTEXT_URI = "hitherto://context"
_ABOUT_CONTEXT = "What is known about the user: pinned facts, profile and what is coming up."

Request = ServerRequestContext[Any]
Identify = Callable[[Request], str]  # The name whose grant applies to a request.

_log = logging.getLogger(__name__)


def build_server(endpoint: Endpoint, identify: Identify) -> Server[Any]:
    handlers = _Handlers(endpoint, identify)
    server = Server(
        "hitherto",
        title="Hitherto",
        version=version("hitherto"),
        instructions=INSTRUCTIONS + (PROJECT_INSTRUCTIONS if endpoint.has_own_space else ""),
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )
    server.middleware.clear()  # The SDK's tracing.
    return server


class _Handlers:
    def __init__(self, endpoint: Endpoint, identify: Identify) -> None:
        self._endpoint = endpoint
        self._identify = identify
        self._tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.arguments.input_schema(),
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.read_only, destructive_hint=tool.destructive, open_world_hint=False
                ),
            )
            for name, tool in TOOLS.items()
        ]

    async def list_tools(self, request: Request, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._tools)

    async def call_tool(self, request: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are: {', '.join(TOOLS)}.")
        text, failed = await self._call(request, params.name, params.arguments or {})
        # Text only: some clients drop the structured part, and others show both.
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    async def list_resources(self, request: Request, params: object) -> types.ListResourcesResult:
        context = types.Resource(
            uri=CONTEXT_URI, name="context", description=_ABOUT_CONTEXT, mime_type="text/plain"
        )
        return types.ListResourcesResult(resources=[context])

    async def list_resource_templates(
        self, request: Request, params: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, request: Request, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != CONTEXT_URI:
            raise MCPError(types.INVALID_PARAMS, f"The only resource is {CONTEXT_URI}.", {"uri": params.uri})
        text = await self._context(request, {})
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=CONTEXT_URI, mime_type="text/plain", text=text)]
        )

    async def list_prompts(self, request: Request, params: object) -> types.ListPromptsResult:
        query = types.PromptArgument(name="query", description="What the conversation is about")
        return types.ListPromptsResult(
            prompts=[types.Prompt(name="context", description=_ABOUT_CONTEXT, arguments=[query])]
        )

    async def get_prompt(
        self, request: Request, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if params.name != "context":
            raise MCPError(types.INVALID_PARAMS, "The only prompt is context.")
        text = await self._context(request, params.arguments or {})
        message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
        return types.GetPromptResult(messages=[message])

    async def _context(self, request: Request, given: dict[str, Any]) -> str:
        text, failed = await self._call(request, "context", given)
        if failed:
            raise MCPError(types.INTERNAL_ERROR, text)
        return text

    async def _call(self, request: Request, tool: str, given: dict[str, Any]) -> tuple[str, bool]:
        """The reply, and whether it tells of a failure."""
        try:
            return await to_thread.run_sync(self._endpoint.call, self._identify(request), tool, given), False
        except HithertoError as error:
            return str(error), True
        except Exception:
            # Its message could quote a memory that is outside the grant.
            _log.exception("The tool %s failed", tool)
            return "Hitherto failed unexpectedly. The user can run `hitherto doctor` to check it.", True
