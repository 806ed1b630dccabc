"""The gateway's commands, and what outlives its process."""

import asyncio
import json
import os
import subprocess
import sys

import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from typer.testing import CliRunner

from nordlicht.cli import app
from orchestrator.gateway.config import load
from tests.gateway.support import configure, said
from tests.support import until
from tests.upstream import command, ledger, text

SERVER = '[server]\ncommand = ["x"]\n'
READ = f'{SERVER}[tools.t]\nlevel = "A0"\n'


def gateway(*words):
    return CliRunner().invoke(app, ["gateway", *map(str, words)])


def listed(config):
    return json.loads(gateway("list", config, "--json").stdout)


def test_init_trusts_only_a_read_only_hint_and_overwrites_nothing(tmp_path):
    config = tmp_path / "mein ö.toml"
    words = command(tmp_path, 'a "b" \\ 😀')
    result = gateway("init", config, "--", *words)

    levels = {name: rule.level for name, rule in load(config).tools.items()}
    assert levels == {"read": "A0", "quiet": "A2", "environment": "A0", "write": "A2", "wipe": "A2"}
    assert load(config).server.command == words
    assert json.loads(result.stdout)["mcpServers"]["mein ö"]["args"][-2:] == ["run", str(config)]
    assert "exists already" in gateway("init", config, "--", *words).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["no-such-program"], "server.command: no program no-such-program"),
        ([sys.executable, "-c", "pass"], "did not list its tools: Connection closed"),
        (["ftp://127.0.0.1/"], "url: String should match"),
    ],
)
def test_init_writes_nothing_for_a_server_that_is_not_there(tmp_path, words, cause):
    result = gateway("init", tmp_path / "g.toml", "--", *words)

    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("", "server: Field required"),
        ("wait = \n", "line 1"),
        (f"wait = -1\n{SERVER}", "wait: Input should be greater"),
        (f"wait = true\n{SERVER}", "wait: Input should be a valid number"),
        (f'{SERVER}url = "http://127.0.0.1/"', "server: give either command or url"),
        ('[server]\ncommand = "x y"', "server.command: Input should be a valid list"),
        (f'{SERVER}[tools.t]\nlevel = "A1"', "tools.t.level: Input should be 'A0' or 'A2'"),
        (f"{SERVER}[tools.t]", "tools.t.level: Field required"),
        (f"{READ}max_ag = 5", "tools.t.max_ag: Extra inputs"),
        (f"{READ}max_age = 5", "tools.t: max_age needs as_of"),
        (f"{READ}expires = 5", "tools.t: expires applies only to level A2"),
        (
            f'{SERVER}[tools.t]\nlevel = "A2"\nas_of = "t"',
            "tools.t: as_of applies only to level A0",
        ),
        (f'{SERVER}cwd = "nowhere"', "server.cwd: there is no folder"),
        ('[server]\nurl = "http://127.0.0.1/"\ntoken_env = "UNSET"', "server.token_env: the env"),
    ],
)
def test_a_wrong_configuration_is_refused_with_its_key_and_cause(tmp_path, toml, cause):
    (config := tmp_path / "g.toml").write_text(toml)
    result = gateway("run", config)

    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.startswith("Error: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_windows_has_saved_reads_like_a_clean_one(tmp_path, encoding):
    toml = '# für die Küche\n[server]\ncommand = ["x", "Größe"]\n'
    (config := tmp_path / "g.toml").write_text(toml, encoding, newline="\r\n")

    assert load(config).server.command == ["x", "Größe"]


@pytest.mark.slow
async def test_a_crash_while_sending_leaves_the_call_unknown_until_it_is_settled(tmp_path):
    config, hanging = configure(tmp_path, wait=60), {"then": "hang"}
    run = ["-X", "importtime", "-m", "nordlicht", "gateway", "run", str(config)]
    imports = tmp_path / "imports"

    def started():
        process = StdioServerParameters(command=sys.executable, args=run, env=dict(os.environ))
        return Client(stdio_client(process, imports.open("a")))

    watch = [sys.executable, "-m", "nordlicht", "gateway", "list", config, "--watch"]
    person = await asyncio.create_subprocess_exec(
        *watch, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    try:
        async with asyncio.timeout(120), started() as client:
            waiting = asyncio.create_task(client.call_tool("write", hanging))
            screen = (await person.stdout.readuntil(b'then: "hang"')).decode()
            approval_id = screen.splitlines()[-2].split()[0]
            person.stdin.write(f"approve {approval_id}\n".encode())
            [arrived] = await until(lambda: ledger(tmp_path))
            assert listed(config)[0]["status"] == "sending"
            psutil.Process(arrived["pid"]).parent().kill()
            with pytest.raises(MCPError):
                await waiting
            await person.stdout.readuntil(f"{approval_id}  unknown".encode())
    finally:
        person.kill()
        await person.wait()

    expected = {"id": approval_id, "tool": "write", "arguments": hanging, "status": "unknown"}
    assert listed(config) == [expected]
    async with started() as client:
        assert said(await client.call_tool("write", hanging)).startswith("UNKNOWN")
        assert gateway("settle", config, approval_id, "done").exit_code == 0
        assert "Settled by a person as done" in said(await client.call_tool("write", hanging))
        await client.call_tool("read", {})
    assert len(ledger(tmp_path)) == 2
    log = gateway("log", config).stdout
    assert [line.split()[2:4] for line in log.splitlines() if line[:1].isdigit()] == [
        ["write", "unknown"],
        ["write", "replay"],
        ["read", "ok"],
    ]
    loaded = imports.read_text()
    assert "orchestrator.gateway.server" in loaded
    for package in ("orchestrator.trip", "orchestrator.desk", "orchestrator.models", "lieferanten"):
        assert package not in loaded


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_over_stdio_later_calls_are_answered_and_cancelled_like_the_first(tmp_path, mode):
    config = configure(tmp_path, wait=60)
    run = ["-m", "nordlicht", "gateway", "run", str(config)]
    process = StdioServerParameters(command=sys.executable, args=run, env=dict(os.environ))
    result = text("ä\n") | {"structuredContent": {"a": None}, "_meta": {"k": 1}}

    def logged():
        return json.loads(gateway("log", config, "--json").stdout)

    async with asyncio.timeout(120), Client(process, mode=mode, validate_tool_results=False) as c:
        first, second = [await c.call_tool("read", {"result": result}) for _ in range(2)]
        assert first == second
        waiting = asyncio.create_task(c.call_tool("write", {"n": 1}))
        [approval] = await until(lambda: listed(config))
        waiting.cancel()
        await until(lambda: len(logged()) == 3)
        gateway("approve", config, approval["id"])
        left = asyncio.create_task(c.call_tool("write", {"n": 2}))
        await until(lambda: len(listed(config)) == 2)
    await asyncio.gather(left, return_exceptions=True)

    assert [each["status"] for each in listed(config)] == ["open", "approved"]
    assert [each["class"] for each in logged()] == ["ok", "ok", "waiting", "waiting"]
    assert [psutil.pid_exists(each["pid"]) for each in ledger(tmp_path)] == [False, False]
