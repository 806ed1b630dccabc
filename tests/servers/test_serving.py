import asyncio
import socket
import sys
from contextlib import asynccontextmanager

import httpx
import httpx2
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from servers.common.serving import http_app
from servers.rechner.server import build

AUFTRAG = {"posten": [{"bezeichnung": "Bus", "betrag": "857.20", "einheit": "pauschal"}]}
AUFTRAG |= {"zahlende": 10}
HEADERS = {"Authorization": "Bearer secret", "Accept": "application/json, text/event-stream"}


@asynccontextmanager
async def served(app):
    """The app under uvicorn, on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield url, server
        finally:
            server.should_exit = True
            await asyncio.wait_for(task, 20)


async def pro_person(client):
    return (await client.call_tool("preis_berechnen", AUFTRAG)).structured_content["pro_person"]


async def test_a_client_with_the_token_is_served_over_http():
    async with (
        served(http_app(build(), "secret")) as (url, _),
        httpx2.AsyncClient(headers=HEADERS, trust_env=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        assert await pro_person(client) == "100.00"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "rechner:8002"}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer secre"}, 401),
        ({"Authorization": "Bearer geheimnis-ä".encode()}, 401),
        ({"Host": "other.example"}, 421),
        ({"Origin": "http://other.example"}, 403),
    ],
)
async def test_token_host_and_origin_are_checked_without_a_session(headers, status):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}

    async with (
        served(http_app(build(), "secret", ["rechner"])) as (url, _),
        httpx.AsyncClient(base_url=url, trust_env=False) as http,
    ):
        response = await http.post("/mcp", json=request, headers=HEADERS | headers)
        health = await http.get("/health")

    assert response.status_code == status
    assert ("preis_berechnen" in response.text) == (status == 200)
    assert "mcp-session-id" not in response.headers
    assert health.json() == {"status": "ok"}


def test_there_is_no_server_without_a_token():
    with pytest.raises(ValueError, match="token"):
        http_app(build(), "")


@pytest.mark.slow
async def test_a_client_is_served_over_stdio():
    program = (
        "import asyncio; from servers.common.serving import serve_stdio; "
        "from servers.rechner.server import build; asyncio.run(serve_stdio(build()))"
    )

    async with Client(
        StdioServerParameters(command=sys.executable, args=["-c", program])
    ) as client:
        assert await pro_person(client) == "100.00"
