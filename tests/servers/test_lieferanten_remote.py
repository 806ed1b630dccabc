"""The server against suppliers that misbehave on a real socket."""

import asyncio
import gzip
import itertools
import re
from contextlib import asynccontextmanager, suppress

import pytest

from servers.lieferanten.labor import Labor
from servers.lieferanten.remote import MAX_REPLY_BYTES
from tests.servers.test_lieferanten import NAME, World

OK = b"HTTP/1.1 200 OK\r\n"


def reply(body=b"", head=OK):
    return [head + b"Content-Length: %d\r\n\r\n" % len(body) + body]


def padded(size):
    return b"[]".ljust(size)


def zipped(body):
    return reply(gzip.compress(body), OK + b"Content-Encoding: gzip\r\n")


@asynccontextmanager
async def supplier(folder, chunks):
    """Answers every request with these bytes, and keeps the connection open."""
    world = World(folder)
    world.connections = 0

    async def answer(reader, writer):
        world.connections += 1
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.search(rb"Length: (\d+)", head)[1]))
                if not chunks:
                    break
                for chunk in chunks:
                    writer.write(chunk)
                    await writer.drain()
                    await asyncio.sleep(0)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        world.suppliers = [Labor(NAME, "unterkunft", url, "t")]
        world.stop = server.close
        yield world


async def stoerungen(world):
    return [f"{s.fehler} {s.grund}" for s in (await world.read()).stoerungen]


CASES = {
    "too large": (reply(padded(MAX_REPLY_BYTES + 1)), "implausible zu_gross", "unknown"),
    "too large unpacked": (zipped(padded(MAX_REPLY_BYTES + 1)), "implausible zu_gross", "unknown"),
    "bad gzip": (
        reply(b"[]", OK + b"Content-Encoding: gzip\r\n"),
        "implausible unlesbar",
        "unknown",
    ),
    "other schema": (reply(b'[{"id": 1}]'), "implausible unlesbar", "unknown"),
    "deep": (reply(b"[" * 100_000), "implausible unlesbar", "unknown"),
    "dropped": ([], "transient nicht_erreichbar", "unknown"),
    "not HTTP": ([b"Moin\r\n\r\n"], "transient nicht_erreichbar", "unknown"),
    "busy": (reply(head=b"HTTP/1.1 429 \r\n"), "transient nicht_erreichbar", "unknown"),
    "redirect": (
        reply(head=b"HTTP/1.1 307 \r\nLocation: /\r\n"),
        "permanent abgelehnt",
        "unknown",
    ),
    "forbidden": (reply(head=b"HTTP/1.1 403 \r\n"), "permanent abgelehnt", "permanent"),
}


@pytest.mark.parametrize(("chunks", "read", "hold"), CASES.values(), ids=CASES)
async def test_a_bad_reply_is_classed_and_not_asked_for_again(tmp_path, chunks, read, hold):
    async with supplier(tmp_path, chunks) as world:
        assert await stoerungen(world) == [read]
        assert await world.change() == hold
        assert world.connections == 2


@pytest.mark.parametrize("pack", [reply, zipped])
async def test_a_reply_at_the_limit_is_read_and_its_connection_not_reused(tmp_path, pack):
    async with supplier(tmp_path, pack(padded(MAX_REPLY_BYTES))) as world:
        assert await stoerungen(world) == await stoerungen(world) == []
        assert world.connections == 2


@pytest.mark.parametrize(
    ("size", "deadline", "expected"),
    [(1, 0.3, "transient zeit"), (65_536, 30, "implausible zu_gross")],
)
async def test_a_reply_that_never_ends_is_cut_off(tmp_path, size, deadline, expected):
    endless = itertools.chain([OK + b"\r\n"], itertools.repeat(b" " * size))

    async with supplier(tmp_path, endless) as world:
        world.deadline = deadline
        assert await stoerungen(world) == [expected]


async def test_a_refused_connection_proves_that_nothing_was_sent(tmp_path):
    async with supplier(tmp_path, []) as world:
        world.stop()

        assert await stoerungen(world) == ["transient nicht_erreichbar"]
        assert await world.change() == "transient"
