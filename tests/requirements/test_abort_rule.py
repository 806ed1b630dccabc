"""The second consecutive error aborts an agent."""

import pytest

from orchestrator.harness import Failure, Reply
from servers.common.errors import ErrorClass
from tests.rig import ALL_THREE, Scripted, by_rules, call, calls, lookup

NONSENSE = calls(call("zaubern"))


async def ending(rig, run):
    return (await rig.events(run, "end"))[0]["ending"]


def two_suppliers_die(rig, *arten):
    """Once the requests are matched, so that there are three needs to look up."""

    def step(_):
        rig.lines["hotel"].dead = rig.lines["programm"].dead = True
        return lookup(*arten)

    return step


async def test_error_success_error_goes_on(rig):
    model = Scripted(
        kalkulation=[two_suppliers_die(rig, "unterkunft", "bus", "programm"), by_rules]
    )
    run = await rig.quote(ALL_THREE, model)

    own = [event for event in await rig.events(run, "call") if event["agent"] == "kalkulation"]
    assert [event["errors"] for event in own] == [1, 0, 1, 0]
    assert (await ending(rig, run), run.entwurf.gewaehlt_von) == ("done", "forced")


async def test_error_error_success_in_one_reply_aborts(rig):
    model = Scripted(kalkulation=[two_suppliers_die(rig, "unterkunft", "programm", "bus")])
    run = await rig.quote(ALL_THREE, model)

    assert (await ending(rig, run), run.rounds["kalkulation"]) == ("aborted", 1)
    assert [p.status for p in run.entwurf.positionen] == ["unconfirmed", "confirmed", "unconfirmed"]
    assert run.entwurf.gewaehlt_von == "code"


async def test_a_catalogue_that_cannot_be_read_is_no_error_of_the_agent(rig):
    await rig.fault("programm", "kill")
    await rig.fault("hotel", "kill")
    run = await rig.quote(ALL_THREE, Scripted(kalkulation=[lookup("unterkunft", "bus"), by_rules]))

    assert await ending(rig, run) == "done"


async def test_errors_of_different_kinds_and_rounds_add_up(rig):
    run = await rig.quote(model=Scripted(kalkulation=[NONSENSE, Reply("fertig")]))

    assert await ending(rig, run) == "aborted"
    assert await rig.ledger("hotel") == []
    assert run.entwurf.positionen[0].grund == "Wurde nie abgefragt."


async def test_the_retries_of_one_lookup_are_one_error_and_it_is_not_offered_again(rig):
    await rig.fault("hotel", "error")
    model = Scripted(kalkulation=[lookup("unterkunft"), by_rules, by_rules])
    run = await rig.quote(ALL_THREE, model)

    assert len(await rig.ledger("hotel")) == 3
    offered = model.sent("kalkulation")[1].tools[0].parameters["properties"]["art"]["enum"]
    assert offered == ["bus", "programm"]
    assert await ending(rig, run) == "done"


def crash(_):
    raise RuntimeError("broken back end")


@pytest.mark.parametrize("step", [Failure(ErrorClass.TRANSIENT, "Kein Anschluss."), crash])
async def test_a_model_that_cannot_be_reached_still_gives_a_draft(rig, step):
    run = await rig.quote(model=Scripted(kalkulation=[step, step], texter=[step, step]))

    assert (run.status, run.rounds) == ("drafted", {"kalkulation": 2, "texter": 2, "pruefer": 0})
    assert "nicht bestätigt" in run.entwurf.text
    assert any(note.startswith("texter wurde nach Fehlern") for note in run.entwurf.hinweise)


async def test_the_same_invalid_call_twice_is_two_errors(rig):
    reply = calls(*NONSENSE.calls * 2, *lookup("unterkunft").calls)

    assert await ending(rig, await rig.quote(model=Scripted(kalkulation=[reply]))) == "aborted"
