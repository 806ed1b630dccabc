"""An MCP server whose tools are strict about their arguments and declare their level."""

import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar

from mcp import types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel, ValidationError
from pydantic.json_schema import JsonSchemaMode

from servers.common.approval import APPROVAL_KEY, Claim, verify
from servers.common.clock import Clock, now
from servers.common.errors import ERROR_KEY, ErrorClass, ToolError
from servers.common.levels import LEVEL_KEY, Level
from servers.common.wire import explain

_In = TypeVar("_In", bound=BaseModel)
_Out = TypeVar("_Out", bound=BaseModel)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServedTool:
    """Made by `reading` or `changing`."""

    name: str
    description: str
    level: Level
    takes: type[BaseModel]
    gives: type[BaseModel]
    run: Callable[[Any, types.CallToolRequestParams], Awaitable[BaseModel]]


def reading(
    name: str,
    description: str,
    takes: type[_In],
    gives: type[_Out],
    run: Callable[[_In], Awaitable[_Out]],
) -> ServedTool:
    """An A0 tool."""
    return ServedTool(name, description, Level.A0, takes, gives, lambda value, _: run(value))


def changing(
    name: str,
    description: str,
    takes: type[_In],
    gives: type[_Out],
    run: Callable[[_In, Claim], Awaitable[_Out]],
    *,
    key: str,
    spend: Callable[[Claim], Awaitable[bool]],
    clock: Clock = now,
) -> ServedTool:
    """An A2 tool. It runs only with a token signed by `key`, and only once for each token.

    `spend` records an approval where all replicas see it, and is false if it was there before.
    """

    async def guarded(value: _In, call: types.CallToolRequestParams) -> _Out:
        token = (call.meta or {}).get(APPROVAL_KEY)
        approval = verify(key, token, name, call.arguments or {}, clock())
        if approval is None:
            raise ToolError(ErrorClass.PERMANENT, "Die Freigabe fehlt oder ist ungültig.")
        if not await spend(approval):
            # The first use may well have gone through, so this is no proof of failure.
            raise ToolError(ErrorClass.UNKNOWN, "Die Freigabe wurde schon verwendet.")
        return await run(value, approval)

    return ServedTool(name, description, Level.A2, takes, gives, guarded)


def build_server(
    name: str,
    tools: Sequence[ServedTool],
    templates: Sequence[types.ResourceTemplate] = (),
    **handlers: Any,
) -> Server[Any]:
    """`handlers` are further arguments of the SDK's `Server`, such as `on_read_resource`."""
    by_name = {tool.name: tool for tool in tools}
    declared = {tool.name: _declare(tool) for tool in tools}

    # Some clients ask for every list, whatever a server says that it offers.
    lists: dict[str, Any] = {
        "on_list_tools": _listing(types.ListToolsResult(tools=list(declared.values()))),
        "on_list_prompts": _listing(types.ListPromptsResult(prompts=[])),
        "on_list_resources": _listing(types.ListResourcesResult(resources=[])),
        "on_list_resource_templates": _listing(
            types.ListResourceTemplatesResult(resource_templates=list(templates))
        ),
    }

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if call.name not in by_name:
                raise ToolError(ErrorClass.INVALID, "Dieses Werkzeug gibt es nicht.")
            result = (await _run(by_name[call.name], call)).model_dump(mode="json")
        except ToolError as failure:
            return types.CallToolResult(
                content=[types.TextContent(text=str(failure))],
                is_error=True,
                _meta={ERROR_KEY: failure.error.value},
            )
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    return Server(
        name,
        version=version("nordlicht"),
        on_call_tool=call_tool,
        get_tool_input_schema=lambda tool: (
            declared[tool].input_schema if tool in declared else None
        ),
        **lists | handlers,
    )


def _listing(result: _Out) -> Callable[..., Awaitable[_Out]]:
    async def handler(*_: object) -> _Out:
        return result.model_copy()

    return handler


async def _run(tool: ServedTool, call: types.CallToolRequestParams) -> BaseModel:
    try:
        value = tool.takes.model_validate_json(json.dumps(call.arguments or {}), strict=True)
    except ValidationError as error:
        raise ToolError(ErrorClass.INVALID, f"Ungültige Argumente: {explain(error)}") from None
    try:
        return await tool.run(value, call)
    except ToolError:
        raise
    except Exception:
        _log.exception("%s crashed", tool.name)
        outcome = ErrorClass.UNKNOWN if tool.level is Level.A2 else ErrorClass.TRANSIENT
        raise ToolError(outcome, "Interner Fehler des Servers.") from None


@cache
def _schema(model: type[BaseModel], mode: JsonSchemaMode) -> dict[str, Any]:
    return model.model_json_schema(mode=mode)


def _declare(tool: ServedTool) -> types.Tool:
    reads = tool.level is Level.A0
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_schema(tool.takes, "validation"),
        output_schema=_schema(tool.gives, "serialization"),
        annotations=types.ToolAnnotations(
            read_only_hint=reads, idempotent_hint=reads, destructive_hint=not reads
        ),
        _meta={LEVEL_KEY: tool.level.value},
    )
