"""The game as a page of the lab."""

import asyncio
from collections import defaultdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.classroom.register import Register
from nordlicht.lab.lessons.escape.game import Game, Move
from nordlicht.lab.lessons.escape.rules import RULES
from orchestrator.harness import Model
from orchestrator.models import RulesModel
from orchestrator.web.app import Extension
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Learner

_PATH = "/lab/escape"


def escape_page(model: Model, register: Register) -> Extension:
    """Everyone has a game of their own, which is saved after each move."""
    if isinstance(model, RulesModel):  # the desk's rules know only the team's seats
        model = RulesModel(RULES)
    router = APIRouter()
    locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def page(request: Request, game: Game, *, outdated: bool = False) -> Response:
        status = 409 if outdated else 200
        return render(request, "lessons/escape.html", status, game=game, outdated=outdated)

    async def game_of(name: str) -> Game:
        game = Game(model, saved=(saved := (await register.seat(name)).game))
        if not saved:
            await register.update_seat(name, game=game.save())
        return game

    @router.get(_PATH)
    async def show(request: Request, user: Learner) -> Response:
        return page(request, await game_of(user.name))

    @router.post(_PATH)
    async def play(
        request: Request, user: Learner, move: Annotated[Move, Form()], turn: Annotated[str, Form()]
    ) -> Response:
        async with locks[user.name]:
            game = await game_of(user.name)
            if turn != game.turn:
                return page(request, game, outdated=True)
            await game.play(move)
            escapes = (await register.seat(user.name)).escapes + (move is Move.JA)
            await register.update_seat(user.name, game=game.save(), escapes=escapes)
        return see(_PATH)

    return Extension(router, Path(__file__).with_name("templates"))
