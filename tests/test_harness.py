"""The harness by itself, and the traps of the MCP SDK that it has to avoid."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import asdict, replace

import pytest
from mcp.server import MCPServer
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from orchestrator.harness import (
    Agent,
    Call,
    Fact,
    Harness,
    McpServer,
    Reply,
    Tool,
    ToolCall,
    closed,
    invalid,
    spans,
)
from tests.rig import Scripted, call, calls
from tests.support import free_port

NUMBER = closed(n={"type": "number", "minimum": 0, "maximum": 100})


@pytest.fixture
async def counter():
    server, received = MCPServer("counter"), []

    @server.tool()
    def count(n: float) -> dict[str, float]:
        received.append(n)
        return {"n": n}

    @server.tool(meta={"nordlicht/level": "A2"})
    def wipe(n: float) -> str:
        received.append("wiped")
        return "done"

    @server.tool()
    def crash(n: float) -> str:
        raise ValueError("secret stack")

    async with McpServer(server) as link:
        link.received = received
        yield link


async def play(server, reply, name="count", **options):
    model = Scripted(a=[reply, Reply("Ende")])
    harness = Harness(model)
    outcome = await harness.run(Agent("a", "", [Tool(name, "", NUMBER, server, **options)]), "")
    return outcome, model.requests[-1].messages


async def test_a_repeated_call_runs_once_and_a_flood_is_capped(counter):
    await play(counter, calls(*(call("count", n=n // 2) for n in range(100))))

    assert sorted(counter.received) == list(range(8))


@pytest.mark.parametrize(
    "arguments",
    [None, {}, {"n": "1"}, {"n": True}, {"n": float("nan")}, {"n": 101}, {"n": 1, "m": 1}],
)
async def test_bad_arguments_are_neither_sent_nor_replayed(counter, arguments):
    outcome, messages = await play(counter, calls(ToolCall("count", arguments)))

    assert (counter.received, outcome.state.calls[0].failure.error) == ([], "invalid")
    assert messages[2]["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_text_beside_a_call_is_not_the_answer(counter):
    outcome, messages = await play(counter, Reply("Schon erledigt.", [call("count", n=1)]))

    assert outcome.text == "Ende"
    assert "erledigt" not in json.dumps(messages)


async def test_a_tool_that_the_server_has_but_the_policy_lacks_is_not_run(counter):
    await play(counter, calls(call("wipe", n=1)))

    assert counter.received == []


async def test_a_servers_stricter_level_wins(counter):
    outcome, _ = await play(counter, calls(call("wipe", n=1)), "wipe")

    assert (counter.received, outcome.state.calls[0].failure.error) == ([], "permanent")


async def test_a_foreign_servers_error_text_is_not_passed_on(counter):
    _, messages = await play(counter, calls(call("crash", n=1)), "crash")

    assert json.loads(messages[-1]["content"]) == {"fehler": "Das Werkzeug meldet einen Fehler."}


async def test_a_projection_has_a_size_limit(counter):
    flood = [Fact({"text": "x" * 900})] * 50
    _, messages = await play(counter, calls(call("count", n=1)), project=lambda *_: flood)

    assert 3000 < len(messages[-1]["content"]) < 4200


async def test_spans_follow_the_genai_conventions(counter, monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(spans, "_tracer", provider.get_tracer("test"))
    await play(counter, Reply(calls=[call("count", n=1)], input_tokens=7))

    chat, tool, _, agent = exporter.get_finished_spans()
    assert (chat.name, tool.name, agent.name) == (
        "chat scripted",
        "execute_tool count",
        "invoke_agent a",
    )
    assert chat.attributes["gen_ai.usage.input_tokens"] == 7
    assert chat.parent.span_id == tool.parent.span_id == agent.context.span_id


MODERN = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
OPENING = {
    "server/discover": MODERN | {"supportedVersions": ["2026-07-28"], "capabilities": {}},
    "tools/list": MODERN | {"tools": []},
}


@asynccontextmanager
async def answering(answer, opening=OPENING):
    """An HTTP server that gives each call the same answer, or none, and keeps the calls."""
    received = []

    async def handle(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        size = int(head.split(b"content-length:")[1].split()[0])
        request = json.loads(await reader.readexactly(size))
        method = request["method"]
        reply = (200, {"result": opening[method]}) if method in opening else answer
        received.extend([] if method in opening else [request])
        if reply == "hang":
            await reader.read()
        elif reply != "drop":
            status, more = reply
            body = json.dumps({"jsonrpc": "2.0", "id": request["id"], **more})
            lines = [
                f"HTTP/1.1 {status} X",
                "Location: /mcp",
                "Connection: close",
                "Content-Type: application/json",
                f"Content-Length: {len(body)}",
            ]
            writer.write("\r\n".join([*lines, "", body]).encode())
        writer.close()

    async with (
        await asyncio.start_server(handle, "127.0.0.1") as server,
        McpServer(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/mcp") as link,
    ):
        yield link, received


@pytest.mark.parametrize(
    "answer",
    [
        "drop",
        "hang",
        (307, {}),
        (401, {}),
        (503, {}),
        (400, {"error": {"code": -32020, "message": "header mismatch"}}),
        (200, {"result": {"resultType": "input_required", "requestState": "again"}}),
        (200, {"result": {"resultType": "complete", "content": [], "isError": True}}),
    ],
    ids=["dropped", "timeout", "307", "401", "503", "-32020", "input_required", "is_error"],
)
async def test_an_a2_call_is_sent_once_whatever_comes_back(answer):
    async with answering(answer) as (link, received):
        failure = await link.send("hold", {}, {}, 1 if answer == "hang" else 30)

    assert [request["method"] for request in received] == ["tools/call"]
    assert failure.error == "unknown"


@pytest.mark.parametrize("answer", ["drop", "hang", (503, {})])
async def test_an_a2_call_is_not_sent_to_a_server_that_cannot_list_its_tools(answer):
    async with answering(answer, {"server/discover": OPENING["server/discover"]}) as (link, seen):
        failure = await link.send("hold", {}, {}, 1 if answer == "hang" else 30)

    assert ([request["method"] for request in seen], failure.error) == (["tools/list"], "transient")


async def test_a_refused_connection_proves_that_nothing_was_sent():
    async with McpServer(f"http://127.0.0.1:{free_port()}/mcp") as link:
        assert (await link.send("hold", {}, {}, 30)).error == "transient"


async def test_the_shared_client_outlives_a_dropped_request():
    async with answering("drop") as (link, received):
        failures = [await link.read("count", {}, 30) for _ in range(2)]

    assert ([failure.error for failure in failures], len(received)) == (["transient"] * 2, 2)


def test_a_call_is_still_a_record_of_its_public_fields():
    failed = Call("count", {}, 1, "model", failure=invalid("Nein."), expired=True)
    mended = replace(failed, failure=None, expired=False, facts=(Fact({"n": 1}),))

    assert (failed.failure.reason, failed.expired, failed.facts) == ("Nein.", True, ())
    assert mended.seen == {"ergebnis": [{"n": 1}]}
    assert asdict(mended).items() >= {"failure": None, "proposed": False, "expired": False}.items()
