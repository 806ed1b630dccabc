"""One session with an MCP server, in whichever protocol version and transport it speaks."""

import asyncio
from contextlib import AsyncExitStack
from contextvars import Context
from typing import Any, TextIO

import anyio
import httpx2
from mcp import Client, ClientSession, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer, Server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

Target = str | StdioServerParameters | Server[Any] | MCPServer


class Session:
    """A task of its own holds the client, so that a crash in the SDK's task group costs the calls
    in flight and nothing else, and a slow start outlasts the call that began it.
    """

    def __init__(self, target: Target, token: str | None, errlog: TextIO) -> None:
        self.tools: dict[str, types.Tool] | None = None
        """The server's list, unless there is reason to read it again."""
        self.changing = 0
        """The A2 calls that the server may still be working on."""
        self._target, self._token, self._errlog = target, token, errlog
        self._status = 200
        self._scope = anyio.CancelScope()
        self._client: ClientSession | Exception | None = None
        self._settled = asyncio.Event()
        self.task = asyncio.create_task(self._hold(), context=Context())

    @property
    def lasting(self) -> bool:
        """Whether it is open, and ends with its server's process."""
        return isinstance(self._client, ClientSession) and (
            isinstance(self._target, StdioServerParameters)
            or self._client.protocol_version not in MODERN_PROTOCOL_VERSIONS
        )

    @property
    def over(self) -> bool:
        return self._scope.cancel_called or isinstance(self._client, Exception)

    def close(self) -> None:
        self._scope.cancel()

    async def client(self) -> ClientSession:
        await self._settled.wait()
        if isinstance(self._client, ClientSession):
            return self._client
        raise self._client or ConnectionError("The connection was closed")

    async def list_tools(self) -> dict[str, types.Tool]:
        client, cursor = await self.client(), None
        tools: dict[str, types.Tool] = {}
        while True:
            try:
                page = await client.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
            except MCPError as error:
                if error.code != types.METHOD_NOT_FOUND or self._status != 200:
                    raise
                page = types.ListToolsResult(tools=[])  # it has only resources
            tools |= {tool.name: tool for tool in page.tools}
            if not (cursor := page.next_cursor):
                self.tools = tools
                return tools

    async def _hold(self) -> None:
        try:
            with self._scope:
                async with AsyncExitStack() as stack:
                    self._client = (await self._open(stack)).session
                    self._settled.set()
                    await anyio.sleep_forever()
        except Exception as error:
            self._client = _leaf(error)
            if self._status >= 300:  # the SDK does not say
                self._client.add_note(f"HTTP {self._status}")
        finally:
            self._settled.set()

    async def _open(self, stack: AsyncExitStack) -> Client:
        async def enter(way: Any, mode: str) -> Client:
            client = Client(
                way, mode=mode, validate_tool_results=False, cache=None, message_handler=self._hear
            )
            return await stack.enter_async_context(client)

        match self._target:
            case str(url):
                http = await stack.enter_async_context(self._http(url))
                way = streamable_http_client(url, http_client=http, keep_open_on_network_error=True)
                return await enter(way, "auto")
            case StdioServerParameters() as command:
                # The older handshake comes first, since some older servers die of the newer one.
                try:
                    return await enter(stdio_client(command, self._errlog), "legacy")
                except Exception as error:
                    if getattr(_leaf(error), "code", None) in (None, types.CONNECTION_CLOSED):
                        raise
                return await enter(stdio_client(command, self._errlog), "auto")
            case server:
                return await enter(server, "auto")

    def _http(self, url: str) -> httpx2.AsyncClient:
        async def note(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._status = 200 if response.is_success else response.status_code

        return httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self._token}"} if self._token else {},
            timeout=None,
            max_redirects=0,  # a redirect would send a call again
            trust_env=False,
            # Loading certificates takes longer than a call, and plain HTTP has no use for them.
            verify=not url.startswith("http://"),
            # Servers often drop an idle connection after 5 s. A call must not meet that moment.
            limits=httpx2.Limits(
                max_connections=None, max_keepalive_connections=16, keepalive_expiry=3
            ),
            event_hooks={"response": [note]},
        )

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.tools = None


def _leaf(error: Exception) -> Exception:
    """The SDK's task groups wrap whatever goes wrong inside them."""
    return _leaf(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
