"""A small read: direct, through the gateway, and through FastMCP's proxy, in turns in one run.

pip install fastmcp==4.2.12
python -m benchmarks.gateway.latency PATH_TO/mcp-server-filesystem [--fastmcp PYTHON]
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client

from orchestrator.gateway.setup import create

# With a connected client, FastMCP keeps one upstream session for all calls: its fastest set-up.
FASTMCP = """
import asyncio, sys
from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from fastmcp.server import create_proxy

async def main():
    async with Client(StdioTransport(sys.argv[1], sys.argv[2:])) as upstream:
        await create_proxy(upstream).run_async(show_banner=False)

asyncio.run(main())
"""
CALLS = 200


async def batch(client, file):
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        result = await client.call_tool("read_text_file", {"path": str(file)})
        times.append((time.perf_counter() - start) * 1000)
        assert result.content[0].text == "Moin"
    await asyncio.sleep(0.3)  # the gateway's last write to its log must not slow the next one
    return statistics.median(times), statistics.mean(times)


async def main(options, folder):
    (file := folder / "small.txt").write_text("Moin")
    server, config = [options.server, str(folder)], folder / "gateway.toml"
    await create(config, server, None)
    commands = {
        "direct": server,
        "gateway": [sys.executable, "-m", "nordlicht", "gateway", "run", str(config)],
        "FastMCP": [options.fastmcp, "-c", FASTMCP, *server],
    }
    async with AsyncExitStack() as stack:
        clients = {}
        for name, (program, *words) in commands.items():
            process = StdioServerParameters(command=program, args=words, env=dict(os.environ))
            # All three speak the version that the server itself speaks.
            client = Client(stdio_client(process, subprocess.DEVNULL), mode="legacy")
            clients[name] = await stack.enter_async_context(client)
        # The first batch warms up, and is not counted.
        _, *rounds = [
            {name: await batch(client, file) for name, client in clients.items()}
            for _ in range(options.batches + 1)
        ]
    print(f"| {options.batches * CALLS} reads | Median ms | × direct | Means, × direct |")
    for name in commands:
        millis = statistics.median(each[name][0] for each in rounds)
        median, mean = (
            statistics.median(each[name][n] / each["direct"][n] for each in rounds) for n in (0, 1)
        )
        print(f"| {name} | {millis:.2f} | {median:.2f} | {mean:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("--fastmcp", default=sys.executable, help="a Python that has FastMCP")
    parser.add_argument("--batches", type=int, default=15)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args(), Path(scratch).resolve()))
