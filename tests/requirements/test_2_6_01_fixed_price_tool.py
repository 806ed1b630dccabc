"""kalkulation gets every price from `preis_berechnen`. The model does no arithmetic."""

from dataclasses import replace

from orchestrator.harness import McpServer, Reply
from orchestrator.trip.german import geld
from servers.common.tools import build_server, reading
from servers.rechner.schema import Preis, Preisauftrag
from tests.rig import ALL_THREE, HOTEL_BUS, Scripted, by_rules, call, calls, lookup
from tests.support import free_port


def with_rechner(rig, server):
    rig.use(servers=replace(rig.desk.servers, rechner=server))


async def prices(rig, run):
    return [e for e in await rig.events(run, "call") if e["tool"] == "preis_berechnen"]


async def test_the_tool_is_fixed_once_every_need_is_checked(rig):
    model = Scripted()
    run = await rig.quote(HOTEL_BUS, model)

    first, second = model.sent("kalkulation")
    assert (first.tool_choice, second.tool_choice) == ("required", "preis_berechnen")
    assert second.tools[0].parameters["required"] == ["unterkunft", "bus"]
    [priced] = await prices(rig, run)
    assert run.entwurf.preis == Preis.model_validate(priced["raw"])
    assert geld(run.entwurf.preis.gesamt) in run.entwurf.text


async def test_a_models_own_sum_never_reaches_the_draft(rig):
    sums = Reply("Das macht 111,11 € pro Person.")
    model = Scripted(kalkulation=[lookup("unterkunft"), sums, sums])
    run = await rig.quote(model=model)

    assert "111,11" not in run.entwurf.text
    [priced] = await prices(rig, run)
    assert priced["chosen_by"] == run.entwurf.gewaehlt_von == "code"
    assert any("Der Code hat" in note for note in run.entwurf.hinweise)


async def test_a_model_cannot_pass_an_amount(rig):
    cheat = calls(call("preis_berechnen", unterkunft="U1", marge="0"))
    model = Scripted(kalkulation=[lookup("unterkunft"), cheat, by_rules])
    run = await rig.quote(model=model)

    refused, priced = await prices(rig, run)
    assert (refused["error"], refused["sent"]) == ("invalid", None)
    assert priced["sent"]["marge"] == "0.12"


async def test_the_last_price_fixes_the_positions(rig):
    first, second = (calls(call("preis_berechnen", unterkunft=u)) for u in ("U1", "U3"))
    model = Scripted(True, kalkulation=[lookup("unterkunft"), first, second, Reply("fertig")])
    run = await rig.quote(model=model)

    seen = (await rig.events(run, "call"))[0]["seen"]["ergebnis"]
    assert run.entwurf.positionen[0].bezeichnung == seen[2]["bezeichnung"]
    assert run.entwurf.preis == Preis.model_validate((await prices(rig, run))[1]["raw"])


async def test_a_price_is_made_again_when_a_later_lookup_adds_a_need(rig):
    early = calls(call("preis_berechnen", unterkunft="U2"))
    steps = [lookup("unterkunft"), early, lookup("bus", "programm"), by_rules]
    run = await rig.quote(ALL_THREE, Scripted(True, kalkulation=[*steps, Reply("fertig")]))

    assert list((await prices(rig, run))[-1]["arguments"]) == ["unterkunft", "bus", "programm"]
    assert run.entwurf.vollstaendig


async def test_without_the_rechner_there_is_no_price_and_the_draft_says_so(rig):
    async with McpServer(f"http://127.0.0.1:{free_port()}/mcp") as dead:
        with_rechner(rig, dead)
        run = await rig.quote()

    assert run.entwurf.preis is None
    assert "Einen Preis können wir Ihnen noch nicht nennen." in run.entwurf.text
    assert "€" not in run.entwurf.text
    assert [each["error"] for each in await prices(rig, run)] == ["transient"]
    assert run.entwurf.positionen[0].status == "confirmed"


async def test_a_price_that_does_not_add_up_is_withheld(rig):
    honest = rig.desk.servers.rechner

    async def miscalculate(auftrag):
        preis = await honest.read("preis_berechnen", auftrag.model_dump(mode="json"), 5)
        return Preis.model_validate(preis | {"gesamt": "1.00"})

    tool = reading("preis_berechnen", "", Preisauftrag, Preis, miscalculate)
    async with McpServer(build_server("rechner", [tool])) as broken:
        with_rechner(rig, broken)
        run = await rig.quote()

    assert run.entwurf.preis is None
    assert [each["error"] for each in await prices(rig, run)] == ["implausible"]


async def test_a_small_model_cannot_price_while_a_need_is_unchecked(rig):
    model = Scripted(kalkulation=[lookup("unterkunft"), lookup("bus"), by_rules])
    await rig.quote(HOTEL_BUS, model)

    assert [tool.name for tool in model.sent()[1].tools] == ["verfuegbarkeit_lesen"]
