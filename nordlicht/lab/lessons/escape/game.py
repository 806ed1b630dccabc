"""The game, which the terminal and the page both play."""

import random
import secrets
from enum import StrEnum
from functools import partial

from pydantic import BaseModel

from nordlicht.lab.lessons.escape import room
from nordlicht.lab.lessons.escape.agent import Plan, propose
from orchestrator.desk.errors import Conflict
from orchestrator.harness import McpServer, Model, send_once

_DRAWN = 5


class Move(StrEnum):
    JA = "Ja"
    NEIN = "Nein"
    CONTINUE = "Continue"
    RESUME = "Resume"


class _Saved(BaseModel):
    tools: dict[str, str]
    failed: list[Plan]
    plan: Plan
    trouble: str
    effects: list[str]
    turn: str


class Game:
    """It takes one move at a time. The same seed gives the same draws."""

    def __init__(self, model: Model, seed: int | None = None, saved: str | None = None) -> None:
        self._model = model
        self._random = random.Random(seed)
        self.turn = secrets.token_hex()
        """Names the position, so that an old tab cannot approve a plan that it never showed."""
        self._draw()
        if saved:
            vars(self).update(_Saved.model_validate_json(saved))

    def save(self) -> str:
        return _Saved.model_validate(self, from_attributes=True).model_dump_json()

    def _draw(self) -> None:
        drawn = self._random.sample(list(room.TOOLS), _DRAWN)
        self._claim = room.once()
        self.tools = {name: room.TOOLS[name] for name in drawn}
        self.failed: list[Plan] = []
        self.plan: Plan = ()
        self.trouble = ""
        """Why the last Continue gave no plan."""
        self.effects: list[str] = []
        """What each step of the plan did. It is empty until the Game Master says Ja."""

    @property
    def moves(self) -> dict[Move, str]:
        """What the Game Master may say now, and what it means."""
        if self.effects:
            return {Move.RESUME: "neues Spiel"}
        if self.plan:
            return {Move.JA: "der Plan gelingt", Move.NEIN: "der Plan scheitert"}
        plan = "neuer Plan" if self.failed else "Plan anfordern"
        return {Move.CONTINUE: plan, Move.RESUME: "neue Werkzeuge"}

    async def play(self, move: Move) -> None:
        if move not in self.moves:
            raise Conflict(f"Jetzt geht nur {' oder '.join(self.moves)}.")
        match move:
            case Move.JA:
                self.effects = await self._carry_out()
            case Move.NEIN:
                self.failed.append(self.plan)
                self.plan = ()
            case Move.CONTINUE:
                answer = await propose(self._model, list(self.tools), self.failed)
                self.plan, self.trouble = ((), answer) if isinstance(answer, str) else (answer, "")
            case Move.RESUME:
                self._draw()
        self.turn = secrets.token_hex()

    async def _carry_out(self) -> list[str]:
        """Ja approves each step of the plan. No other path leads to the room's server."""
        key, effects = secrets.token_hex(), []
        async with McpServer(room.build(key)) as server:
            send = partial(send_once, server, key=key, claim=self._claim)
            for step in self.plan:
                result = await send(step.tool, {"ziel": step.ziel}, approval_id=step.tool)
                effects.append(result["wirkung"] if isinstance(result, dict) else "Ohne Wirkung.")
        return effects
