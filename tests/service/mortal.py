"""Makes the `nordlicht` command kill itself at the point that the file `$TEST_FUSE` names.

The product has no hook for this. The steps are wrapped from outside, and run unchanged.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

import psutil

from orchestrator.desk import decisions
from orchestrator.models import RulesModel

_send_once, _record, _complete = decisions.send_once, decisions.record, RulesModel.complete


def _due(point):
    """Of several workers, only the one that removes the file dies."""
    fuse = Path(os.environ["TEST_FUSE"])
    with suppress(FileNotFoundError):
        if fuse.read_text("utf-8") == point:
            fuse.unlink()
            return True
    return False


def _reach(point):
    if _due(point):
        psutil.Process().kill()


async def send_once(*arguments, claim, **options):
    async def watched(approval):
        _reach("before the claim")
        won = await claim(approval)
        _reach("after the claim")
        return won

    return await _send_once(*arguments, claim=watched, **options)


def record(*arguments):
    _reach("before recording")
    return _record(*arguments)


async def complete(self, request):
    if any(message["role"] == "tool" for message in request.messages):
        _reach("SIGKILL in round 2")
        if _due("SIGTERM in round 2"):
            psutil.Process().terminate()
            await asyncio.Event().wait()
    return await _complete(self, request)


def install():
    decisions.send_once, decisions.record, RulesModel.complete = send_once, record, complete
