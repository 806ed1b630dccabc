"""Small helpers that many tests share."""

import asyncio
import inspect
import os
import socket
import subprocess
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from tests import upstream


def need(found, what):
    """A user may lack a browser or a database. CI may not."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def empty_database(postgres, name=None):
    name = name or f"test_{uuid.uuid4().hex}"
    engine = sa.create_engine(f"{postgres}/postgres", isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return f"{postgres}/{name}"


async def until(look, seconds=60):
    """Work in the background offers a test no event to wait on. `look` may be async."""
    async with asyncio.timeout(seconds):
        while True:
            found = look()
            if found := await found if inspect.isawaitable(found) else found:
                return found
            await asyncio.sleep(0.02)


class Clock:
    """A clock that stands still until it is moved."""

    def __init__(self):
        self.now = datetime(2026, 12, 25, 9, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def move(self, **delta):
        self.now += timedelta(**delta)


@contextmanager
def serving_upstream(folder, port, **environment):
    """`tests.upstream` over HTTP, at the URL that it yields."""
    command, env = upstream.command(folder, port), os.environ | environment
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        try:
            process.stdout.readline()
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.kill()
