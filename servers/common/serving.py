"""Putting an MCP server on Streamable HTTP or stdio."""

import hmac
from collections.abc import Sequence
from typing import Any

from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_UNAUTHORIZED = {"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": "Unauthorized"}}


def http_app(server: Server[Any], token: str, hosts: Sequence[str] = ()) -> ASGIApp:
    """`/mcp` behind a bearer token, for loopback and the named hosts, and an open `/health`."""
    if not token:
        raise ValueError("an MCP server needs a token")
    names = [f"{host}{port}" for host in (*_LOOPBACK, *hosts) for port in ("", ":*")]
    inner = server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        transport_security=TransportSecuritySettings(
            allowed_hosts=names, allowed_origins=[f"http://{name}" for name in names]
        ),
    )
    expected = f"Bearer {token}".encode()

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        handler: ASGIApp = inner
        if scope["type"] == "http":
            given = Headers(scope=scope).get("authorization", "").encode()
            if scope["path"] == "/health":
                handler = JSONResponse({"status": "ok"})
            elif not hmac.compare_digest(given, expected):
                handler = JSONResponse(_UNAUTHORIZED, 401, {"WWW-Authenticate": "Bearer"})
        await handler(scope, receive, send)

    return app


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
