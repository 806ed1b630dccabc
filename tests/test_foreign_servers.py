"""The harness against a server that is not ours: an older protocol, and none of our keys."""

import json
from dataclasses import replace

import psutil
import pytest

from orchestrator.harness import (
    Agent,
    AlreadyClaimed,
    Harness,
    Limits,
    McpServer,
    Reply,
    Tool,
    ToolCall,
    send_once,
)
from servers.common.levels import Level
from tests.rig import Scripted, calls
from tests.support import free_port, serving_upstream
from tests.upstream import command, ledger, text


@pytest.fixture(params=["stdio", "http"])
async def server(request, tmp_path):
    if request.param == "stdio":
        async with McpServer(command(tmp_path)) as link:
            yield link
    else:
        with serving_upstream(tmp_path, free_port()) as url:
            async with McpServer(url) as link:
                yield link


async def seen(tool, **arguments):
    """What a model is shown of its one call."""
    model = Scripted(a=[calls(ToolCall(tool.name, arguments)), Reply("Ende")])
    await Harness(model, limits=Limits(deadline=30)).run(Agent("a", "", [tool]), "")
    return json.loads(model.requests[-1].messages[-1]["content"])


def tool(server, name, **options):
    return Tool(name, "", {"type": "object"}, server, **options)


def sending(server, sent=None, **arguments):
    claimed = []

    async def claim(approval):
        claimed.append(approval)
        return len(claimed) == 1

    counting = {"on_send": lambda: sent.append(1)} if sent is not None else {}
    return lambda: send_once(server, "write", arguments, approval_id="1", claim=claim, **counting)


async def test_every_block_of_a_result_is_read_over_one_lasting_connection(server, tmp_path):
    result = text("eins", "zwei")
    result["content"] += [
        {"type": "image", "data": "AA==", "mimeType": "image/png"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": "drei"}},
    ]
    for _ in range(2):
        shown = await seen(tool(server, "read"), result=result)

    assert shown == {"ergebnis": [{"text": "eins\nzwei\n[image: image/png]\ndrei"}]}
    assert len({row["pid"] for row in ledger(tmp_path)}) == 1


@pytest.mark.parametrize("name", ["write", "wipe"])
async def test_a_tool_marked_as_changing_on_a_later_page_runs_only_if_a0_is_said(
    server, tmp_path, name
):
    unsaid = tool(server, name)
    assert unsaid.level is Level.A0
    for each in (unsaid, replace(unsaid, description="Anders.")):
        assert await seen(each) == {"fehler": "Der Server verlangt dafür eine Freigabe."}
    assert (await server.read(name, {}, 30)).error == "permanent"
    assert ledger(tmp_path) == []

    assert await seen(tool(server, name, level=Level.A0)) == {"ergebnis": [{"text": "fine"}]}


async def test_a_tool_of_which_nobody_says_anything_runs_with_one_warning(server, caplog):
    for each in (tool(server, "read"), tool(server, "quiet", level=Level.A0)):
        await seen(each)
    assert "without approval" not in caplog.text

    for _ in range(2):
        assert await seen(tool(server, "quiet")) == {"ergebnis": [{"text": "fine"}]}
    assert caplog.text.count("quiet runs without approval") == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"text": 'ä"\n' * 2600},
        {"id": "A", "rows": list(range(2000))},
        dict.fromkeys(map(str, range(900)), 1),
    ],
    ids=["text", "list", "many fields"],
)
async def test_an_oversized_result_is_cut_and_says_so(tmp_path, fields):
    async with McpServer(command(tmp_path)) as server:
        result = text() | {"structuredContent": fields}
        [shown] = (await seen(tool(server, "read"), result=result))["ergebnis"]

    assert 3900 < len(json.dumps(shown, ensure_ascii=False)) <= 4000
    assert "nur ein Teil" in shown["gekuerzt"]
    assert shown.get("id") == fields.get("id")


@pytest.mark.parametrize(
    "how",
    [
        {"result": text("No such path") | {"isError": True}},
        {"error": {"code": -32602, "message": "No such path"}},
    ],
    ids=["result", "protocol"],
)
@pytest.mark.parametrize("allowed", [True, False])
async def test_a_program_can_let_its_model_see_an_errors_text(tmp_path, how, allowed):
    async with McpServer(command(tmp_path), error_text=allowed) as server:
        shown = await seen(tool(server, "read"), **how)

    assert ("No such path" in shown["fehler"]) == allowed


async def test_a_process_that_dies_is_started_again_for_a_read(tmp_path):
    async with McpServer(command(tmp_path)) as server:
        assert await seen(tool(server, "read"), then="die-once") == {"ergebnis": [{"text": "fine"}]}

    first, second = (row["pid"] for row in ledger(tmp_path))
    assert first != second
    assert not psutil.pid_exists(second)


async def test_a_process_that_stands_still_is_replaced(tmp_path):
    async with McpServer(command(tmp_path)) as server:
        await server.read("read", {}, 30)
        psutil.Process(frozen := ledger(tmp_path)[0]["pid"]).suspend()
        assert (await server.read("read", {}, 0.1)).error == "transient"
        assert await server.read("read", {}, 3) == {"text": "fine"}
        psutil.Process(frozen).kill()


async def test_a_session_that_a_restarted_server_has_forgotten_is_opened_again(tmp_path):
    port = free_port()
    async with McpServer(f"http://127.0.0.1:{port}/mcp") as server:
        for _ in range(2):
            with serving_upstream(tmp_path, port):
                assert await seen(tool(server, "read")) == {"ergebnis": [{"text": "fine"}]}
        with serving_upstream(tmp_path, port):
            assert await sending(server)() == {"text": "fine"}


async def test_send_once_needs_no_key_and_counts_what_leaves(server, tmp_path):
    send = sending(server, sent := [])

    assert [await send(), await send()] == [{"text": "fine"}, AlreadyClaimed()]
    assert len(sent) == len(ledger(tmp_path)) == 1


async def test_a_change_that_its_server_dies_of_is_unknown_and_not_sent_again(server, tmp_path):
    assert (await sending(server, then="die")()).error == "unknown"
    assert len(ledger(tmp_path)) == 1


async def test_a_change_finds_a_new_process_if_the_old_one_died_while_idle(tmp_path):
    async with McpServer(command(tmp_path)) as server:
        await server.read("read", {}, 30)
        psutil.Process(ledger(tmp_path)[0]["pid"]).kill()

        assert await sending(server)() == {"text": "fine"}


async def test_a_command_that_cannot_start_sends_nothing(tmp_path):
    async with McpServer([str(tmp_path / "missing")]) as server:
        assert (await sending(server, sent := [])()).error == "transient"

    assert sent == []


async def test_a_process_that_may_be_busy_with_a_change_is_left_alone(tmp_path):
    async with McpServer(command(tmp_path)) as server:
        await server.read("read", {}, 30)
        process = psutil.Process(ledger(tmp_path)[0]["pid"])
        assert (await server.send("write", {"then": "hang"}, {}, 0.5)).error == "unknown"
        process.suspend()
        assert (await server.read("read", {}, 0.5)).error == "transient"
        process.resume()

        assert await server.read("read", {}, 30) == {"text": "fine"}
        assert {row["pid"] for row in ledger(tmp_path)} == {process.pid}


async def test_a_change_whose_stream_breaks_off_is_unknown_though_resuming_is_refused(tmp_path):
    with serving_upstream(tmp_path, free_port()) as url:
        async with McpServer(url) as server:
            assert (await sending(server, then="die-streaming")()).error == "unknown"


async def test_a_subclass_written_for_the_first_release_still_reads(tmp_path):
    class Own(McpServer):
        async def read(self, tool, arguments, timeout):
            return await super().read(tool, arguments, timeout)

    async with Own(command(tmp_path)) as server:
        assert await seen(tool(server, "write", level=Level.A0)) == {"ergebnis": [{"text": "fine"}]}
