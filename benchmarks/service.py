"""The whole lab under load: latency, throughput, a slow endpoint, the command line, big lists.

python -m benchmarks.service [--scale 10]
"""

import argparse
import asyncio
import json
import sqlite3
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import psutil
import uvicorn
from starlette.responses import JSONResponse

from orchestrator.harness import Request, ToolSpec
from orchestrator.store import tables
from orchestrator.team.rules import RULES
from tests.live import nordlicht, open_lab, until
from tests.rig import HOTEL_BUS
from tests.support import free_port


def timed(action, repeats):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def drain(lab, count):
    """Post `count` enquiries at once. Gives the runs' ids when all have ended."""

    def post(_):
        while (answer := lab.api.post("/api/runs", json={"text": HOTEL_BUS})).status_code == 429:
            time.sleep(int(answer.headers["Retry-After"]))
        return answer.raise_for_status().json()["id"]

    def idle():
        time.sleep(0.1)
        pages = (lab.api.get(f"/api/runs?status={s}&limit=1").json() for s in ("queued", "running"))
        return not any(page["items"] for page in pages)

    with ThreadPoolExecutor(20) as pool:
        ids = list(pool.map(post, range(count)))
    until(idle, 900)
    return ids


def command(lab, env=None):
    """`nordlicht quote` in a new interpreter. `lab.run` would fork one that has its imports."""
    options = "--state", lab.state, "--model", "rules", "--json"
    done = nordlicht("quote", "-", *options, stdin=HOTEL_BUS, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def check(run, positions=2):
    assert run["preis"] and run["preis"]["vollstaendig"], f"no whole price: {run['hinweise']}"
    assert [each["status"] for each in run["positionen"]] == ["confirmed"] * positions


def burst(lab, count):
    """Seconds until `count` enquiries, posted at once, are all drafted with a whole price."""
    start = time.perf_counter()
    ids = drain(lab, count)
    seconds = time.perf_counter() - start
    for run_id in ids:
        check(lab.ended(run_id))
    return seconds


@contextmanager
def peak_memory(pid):
    process, peak, done = psutil.Process(pid), [0], threading.Event()

    def watch():
        while not done.wait(0.1):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


async def slow_endpoint(scope, receive, send):
    """The rules behind a chat-completions endpoint that takes a second for each reply."""
    body = b""
    while True:
        message = await receive()
        body += message["body"]
        if not message.get("more_body"):
            break
    asked, agent = json.loads(body), dict(scope["headers"])[b"x-nordlicht-agent"].decode()
    choice = asked.get("tool_choice", "auto")
    reply = RULES[agent](
        Request(
            agent,
            asked["messages"],
            [ToolSpec(**tool["function"]) for tool in asked.get("tools", ())],
            choice if isinstance(choice, str) else choice["function"]["name"],
            asked.get("response_format", {}).get("json_schema", {}).get("schema"),
        )
    )
    calls = [{"function": vars(call)} for call in reply.calls]
    await asyncio.sleep(1)
    answer = {"choices": [{"message": {"content": reply.text, "tool_calls": calls}}]}
    await JSONResponse(answer)(scope, receive, send)


def grow(state, to):
    """Copy the first case with its run and trace until that many runs are stored."""
    with closing(sqlite3.connect(state / "orchestrator.db", isolation_level=None)) as database:
        for pragma in ("journal_mode=OFF", "synchronous=OFF", "cache_size=-2000000"):
            database.execute(f"PRAGMA {pragma}")
        [(have, first)] = database.execute("SELECT count(*), (SELECT id FROM runs) FROM runs")
        database.execute("CREATE TEMP TABLE new (id)")
        ids = [[f"{n * 0x9E3779B97F4A7C15 % 2**64:016x}"] for n in range(have, to)]
        database.executemany("INSERT INTO new VALUES (?)", ids)
        # The events keep their rows and lose their text, which reading a run never touches.
        own = dict.fromkeys(("id", "run_id", "case_id"), "new.id") | {"nr": "NULL", "data": "'{}'"}
        for table, key in (
            (tables.cases, "run_id"),
            (tables.runs, "id"),
            (tables.events, "run_id"),
        ):
            names = table.c.keys()
            values = ", ".join(own.get(name, f"old.{name}") for name in names)
            copies = f"SELECT {values} FROM new CROSS JOIN {table.name} old WHERE old.{key} = ?"
            database.execute(f"INSERT INTO {table.name} ({', '.join(names)}) {copies}", [first])
        return ids[len(ids) // 2][0]


def with_rules(state, scale):
    with open_lab(state) as lab:
        lab.quote(HOTEL_BUS)
        print(f"POST to drafted, idle: {timed(lambda: lab.quote(HOTEL_BUS), 31) * 1000:.0f} ms")
        count = 200 * scale
        print(f"{count} enquiries with rules: {count / burst(lab, count):.1f} drafts/s")

        quote = partial(command, lab)
        print(f"nordlicht --help: {timed(lambda: nordlicht('--help'), 5):.2f} s")
        usual = timed(quote, 5)
        print(f"nordlicht quote: {usual:.2f} s")
        for mode in ("kill", "hang"):
            lab.fault("hotel", mode)
            print(f"  with the hotel in mode {mode}: {timed(quote, 3) - usual:+.2f} s")


def with_many_runs(state, scale):
    with open_lab(state) as lab:
        lab.quote(HOTEL_BUS)
    reads = []
    for size in (1000, 100_000 * scale):
        run_id = grow(state, size)
        with open_lab(state) as lab:
            paths = (f"/api/runs/{run_id}", "/api/runs", f"/api/runs?before={size // 2}")
            reads.append([timed(lambda p=p: lab.api.get(p).raise_for_status(), 201) for p in paths])
    for name, few, many in zip(("a run", "the first page", "a middle page"), *reads, strict=True):
        print(f"{name}: {few * 1000:.1f} ms among 1000 runs, {many / few:.2f}× that among {size}")


def serve_slow_endpoint():
    """Gives the environment in which `openai:slow` reaches it."""
    config = uvicorn.Config(slow_endpoint, port=free_port(), lifespan="off", log_level="error")
    threading.Thread(target=uvicorn.Server(config).run, daemon=True).start()
    return {"OPENAI_BASE_URL": f"http://127.0.0.1:{config.port}/v1", "OPENAI_API_KEY": "none"}


def with_slow_endpoint(state, scale):
    env, count = serve_slow_endpoint(), 200 * scale
    with (
        open_lab(state, "openai:slow", env) as lab,
        peak_memory(lab.file["pids"]["orchestrator"]) as peak,
    ):
        print(f"{count} enquiries at 1 s a reply: {burst(lab, count):.1f} s, {peak[0]:.0f} MB")


if __name__ == "__main__":
    parts = {"rules": with_rules, "endpoint": with_slow_endpoint, "lists": with_many_runs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments.scale)
