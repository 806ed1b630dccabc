"""The game as a page of the lab."""

import asyncio
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.lessons.escape.game import Game, Move
from nordlicht.lab.lessons.escape.rules import RULES
from orchestrator.harness import Model
from orchestrator.models import RulesModel
from orchestrator.web.app import Extension
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin

_PATH = "/lab/escape"


@dataclass
class _Table:
    game: Game
    turn: str = field(default_factory=secrets.token_hex)
    """Names what the page shows, so that an old tab cannot approve a plan that it never showed."""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


def escape_page(model: Model) -> Extension:
    """Each admin has a game, which lives in this process's memory."""
    if isinstance(model, RulesModel):  # the desk's rules know only the team's seats
        model = RulesModel(RULES)
    router = APIRouter()
    tables: defaultdict[str, _Table] = defaultdict(lambda: _Table(Game(model)))

    def page(request: Request, table: _Table, *, outdated: bool = False) -> Response:
        values = {"game": table.game, "turn": table.turn, "outdated": outdated}
        return render(request, "lessons/escape.html", 409 if outdated else 200, **values)

    @router.get(_PATH)
    async def show(request: Request, user: Admin) -> Response:
        return page(request, tables[user.name])

    @router.post(_PATH)
    async def play(
        request: Request, user: Admin, move: Annotated[Move, Form()], turn: Annotated[str, Form()]
    ) -> Response:
        table = tables[user.name]
        async with table.lock:
            if turn != table.turn:
                return page(request, table, outdated=True)
            await table.game.play(move)
            table.turn = secrets.token_hex()
        return see(_PATH)

    return Extension(router, Path(__file__).with_name("templates"))
