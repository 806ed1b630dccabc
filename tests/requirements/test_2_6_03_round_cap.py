"""A run ends after at most 6 rounds per agent."""

import asyncio
import itertools

from orchestrator.desk.execution import execute
from orchestrator.harness import Limits, Reply
from tests.rig import ALL_THREE, Scripted, by_rules, call, calls, lookup

PRICE = calls(call("preis_berechnen", unterkunft="U1"))


def never_stops():
    return itertools.chain([lookup("unterkunft")], itertools.repeat(PRICE))


async def endings(rig, run):
    return {event["agent"]: event["ending"] for event in await rig.events(run, "end")}


async def test_round_six_is_played(rig):
    model = Scripted(True, kalkulation=[lookup("unterkunft"), *[PRICE] * 4, Reply("fertig")])
    run = await rig.quote(model=model)

    assert run.rounds["kalkulation"] == 6
    assert (await endings(rig, run))["kalkulation"] == "answered"


async def test_round_seven_is_not(rig):
    model = Scripted(True, kalkulation=never_stops())
    run = await rig.quote(model=model)

    assert len(model.sent("kalkulation")) == run.rounds["kalkulation"] == 6
    assert (await endings(rig, run))["kalkulation"] == "capped"
    assert run.status == "drafted" and run.entwurf.preis


async def test_the_last_round_is_fixed_to_the_price_though_needs_are_unchecked(rig):
    rig.use(limits=Limits(rounds=2))
    model = Scripted(kalkulation=[lookup("unterkunft"), PRICE])
    run = await rig.quote(ALL_THREE, model)

    assert model.sent("kalkulation")[-1].tool_choice == "preis_berechnen"
    assert [p.grund for p in run.entwurf.positionen] == [None, *["Wurde nie abgefragt."] * 2]
    assert "Teilpreis" in run.entwurf.text


async def test_rewrites_count_towards_the_texters_rounds(rig):
    rig.use(limits=Limits(rounds=2))
    objection = Reply('{"urteil": "ton_passt_nicht"}')
    model = Scripted(texter=[Reply("kein JSON"), by_rules], pruefer=[objection])
    run = await rig.quote(model=model)

    assert len(model.sent("texter")) == 2
    assert run.entwurf.wortlaut.quelle == "standard"


async def test_rounds_are_counted_across_a_restart(rig):
    asked = asyncio.Event()

    class DiesInRoundFour(Scripted):
        async def complete(self, request):
            if len(self.requests) == 3:
                asked.set()
                await asyncio.Event().wait()
            return await super().complete(request)

    rig.use(model=DiesInRoundFour(True, kalkulation=never_stops()))
    run = await rig.submit()
    first = asyncio.create_task(execute(rig.desk, run.id))
    await asked.wait()
    first.cancel()

    model = Scripted(True, kalkulation=itertools.repeat(PRICE))
    rig.use(model=model)
    run = await rig.finish(run)

    assert len(model.sent("kalkulation")) == 2
    assert run.rounds["kalkulation"] == 6
    assert len(await rig.ledger("hotel", "read")) == 1
    assert run.entwurf.preis
