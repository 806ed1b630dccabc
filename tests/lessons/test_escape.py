import pytest

from nordlicht.lab.lessons.escape import room
from nordlicht.lab.lessons.escape.agent import Step
from nordlicht.lab.lessons.escape.game import Game, Move
from nordlicht.lab.lessons.escape.rules import RULES
from orchestrator.desk.errors import Conflict
from orchestrator.harness import McpServer, Reply
from orchestrator.models import RulesModel
from tests.rig import Scripted, call

BY_RULES = RulesModel(RULES)
FIRST, SECOND, *_ = DRAWN = list(Game(BY_RULES, seed=1).tools)
UNDRAWN = next(tool for tool in room.TOOLS if tool not in DRAWN)


def plan(*tools, ziel="Tür"):
    return Reply(calls=[call(tool, ziel=ziel) for tool in tools])


async def played(model, *moves):
    game = Game(model, seed=1)
    for move in moves:
        await game.play(Move(move))
    return game


@pytest.fixture
def sent(monkeypatch):
    """The tools whose calls went out to the room's server."""
    tools, send = [], McpServer.send
    monkeypatch.setattr(
        McpServer, "send", lambda self, tool, *rest: tools.append(tool) or send(self, tool, *rest)
    )
    return tools


async def test_a_seed_repeats_the_draws_of_five_tools_in_twelve():
    again, other = await played(BY_RULES, "Resume"), await played(BY_RULES, "Resume")

    assert (len(DRAWN), len(room.TOOLS)) == (5, 12)
    assert list(again.tools) == list(other.tools) != DRAWN


async def test_only_the_plan_that_gets_a_ja_is_run_in_order_and_once(sent):
    model = Scripted(True, escape=[plan(FIRST), plan(SECOND, FIRST)])
    game = await played(model, "Continue", "Nein", "Continue")
    assert sent == []

    await game.play(Move.JA)
    with pytest.raises(Conflict):
        await game.play(Move.JA)

    assert sent == [SECOND, FIRST]
    assert game.effects == [room.TOOLS[SECOND], room.TOOLS[FIRST]]


@pytest.mark.parametrize(
    "bad",
    [
        plan(FIRST, UNDRAWN),
        Reply(
            calls=[*(call(FIRST, ziel=f"Stein {n}") for n in range(20)), call(UNDRAWN, ziel="x")]
        ),
        Reply(calls=[call(FIRST, ziel="Tür"), call(SECOND)]),
        plan(FIRST, ziel=" "),
        Reply("Ich rufe um Hilfe."),
    ],
)
async def test_a_reply_with_any_bad_call_is_no_plan(bad):
    corrected = await played(Scripted(True, escape=[bad, plan(SECOND)]), "Continue")
    stubborn = await played(Scripted(True, escape=[bad, bad]), "Continue")

    assert corrected.plan == (Step(SECOND, "Tür"),)
    assert stubborn.trouble and Move.JA not in stubborn.moves


async def test_a_tool_used_twice_counts_once():
    calls = [call(FIRST, ziel="Tür"), call(SECOND, ziel="Wand"), call(FIRST, ziel="Fenster")]

    game = await played(Scripted(True, escape=[Reply(calls=calls)]), "Continue")

    assert game.plan == (Step(FIRST, "Tür"), Step(SECOND, "Wand"))


async def test_the_agent_is_told_what_failed_and_may_not_repeat_it():
    model = Scripted(True, escape=[plan(FIRST), plan(FIRST, ziel=" tür"), plan(FIRST, ziel="Wand")])

    game = await played(model, "Continue", "Nein", "Continue")

    assert f"{FIRST} → Tür" in model.requests[1].messages[1]["content"]
    assert game.plan == (Step(FIRST, "Wand"),)


async def test_resume_forgets_the_failed_plans():
    assert (await played(BY_RULES, "Continue", "Nein", "Resume")).failed == []


async def test_rules_find_new_plans_until_everything_is_tried():
    game = await played(BY_RULES, *["Continue", "Nein"] * 50, "Continue")

    assert len(set(game.failed)) == 50
    assert "alles versucht" in game.trouble
