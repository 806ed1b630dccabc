"""The trace page answers who chose, how an error was classed, and what the model saw."""

import asyncio
from datetime import timedelta

import pytest

from nordlicht.lab.misbehaving import misbehaving
from nordlicht.lab.suppliers import faults
from orchestrator.desk import decisions, revisions, runs
from orchestrator.desk.access import Role
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.errors import Conflict
from orchestrator.desk.settlement import settle
from orchestrator.harness import McpServer
from tests.rig import ALL_THREE, HOTEL_BUS, Scripted, by_rules, call, calls, lookup
from tests.web.support import signed_in, visit


async def trace_page(rig, run):
    async with signed_in(rig.desk, Role.QUOTE) as client:
        page = await visit(client, f"/runs/{run.id}/trace")
    assert page.status == 200
    return page


async def test_the_trace_says_who_chose_how_it_was_classed_and_what_the_model_saw(rig):
    await rig.fault("hotel", "stale")

    page = await trace_page(rig, await rig.quote(HOTEL_BUS))

    who, classed, saw = page.texts(".questions dd")[:3]
    assert who.startswith("Code Nur dieses Werkzeug war angeboten.")
    assert classed.startswith("veraltet") and classed.endswith("Fehler in Folge: 1 von 2")
    assert saw == "„Ein Ergebnis wurde zurückgehalten.“"
    raw, seen = page.texts(".sides .json")[:2]
    assert "Dünenkrone" in raw and "Dünenkrone" not in seen
    assert "5 von 5 Angeboten zurückgehalten, veraltet" in page.text
    assert "Was sah das Modell?" not in page.text and "freie Wahl" not in page.text
    assert "kalkulation, Runde 2 von 6" in page.texts("h2")
    assert page.texts(".counts .badge") == ["erfüllt"] * 5 + ["nichts zu prüfen"]


async def test_the_trace_counts_refused_replies_and_credits_code_with_its_own_call(rig):
    page = await trace_page(rig, await rig.quote(model=misbehaving("lab:arithmetic")))

    assert "Fehler in Folge: 2 von 2" in page.text
    assert "kalkulation abgebrochen" in page.text
    who, _, saw = page.texts(".questions dd")[-3:]
    assert who.startswith("Code") and saw.endswith("Das Labormodell war nicht beteiligt.")


async def test_a_choice_is_called_free_only_where_there_was_one(rig):
    page = await trace_page(rig, await rig.quote(holds=True))
    lesen, rechnen, reservieren = page.texts(".questions dd")[::3]

    assert lesen.startswith("Code Nur dieses Werkzeug war angeboten, und auch bei den Argumenten")
    assert rechnen.startswith("Code") and "Das Regelwerk wählte die Argumente" in rechnen
    assert reservieren.startswith("Regelwerk, freie Wahl") and "ohne Werkzeug" in reservieren

    page = await trace_page(rig, await rig.quote(model=misbehaving("lab:texter-tools")))
    assert "Labormodell, unerlaubt" in page.texts(".badge")


async def test_a_result_that_no_round_followed_is_said_to_have_come(rig):
    page = await trace_page(rig, await rig.quote(model=Scripted()))

    assert page.texts(".questions dt")[-1] == "Was sah das Modell?"
    assert page.texts(".questions dd")[-1].startswith("Das Ergebnis kam an und ging nur an den")
    assert len(page.html.select(".sides")) == 2 and len(page.html.select(".seen")) == 1


@pytest.mark.parametrize(
    ("mode", "cause"), [("kill", "ist nicht erreichbar"), ("error", "antwortet mit dem Fehler 503")]
)
async def test_a_503_and_a_dead_supplier_differ_and_neither_is_called_withheld(rig, mode, cause):
    await rig.fault("hotel", mode)

    page = await trace_page(rig, await rig.quote())

    assert page.texts(".questions dd")[1].startswith(f"vorübergehend „hotel“ {cause}.")
    assert "zurückgehalten" not in page.text


async def test_offers_that_expire_on_their_way_are_all_counted(rig, monkeypatch):
    def aged(angebot, _):
        rig.clock.move(seconds=1)  # fresh when the lookup began, and stale when it arrives
        return angebot.model_copy(update={"stand": began - timedelta(minutes=15)})

    began = rig.clock()
    monkeypatch.setattr(faults, "distort", aged)

    assert "5 von 5 Angeboten zurückgehalten" in (await trace_page(rig, await rig.quote())).text


async def test_what_expires_between_two_rounds_is_counted_as_withheld(rig):
    def price(_):
        rig.clock.move(minutes=16)
        return calls(call("preis_berechnen", unterkunft="U1"))

    model = Scripted(True, kalkulation=[lookup("unterkunft"), price, *[by_rules] * 4])
    run = await rig.quote(model=model)
    shown = len((await rig.events(run, "call"))[0]["seen"]["ergebnis"])

    page = await trace_page(rig, run)

    expired = f"Ab Runde 3 {shown} von {shown} Ergebnissen zurückgehalten"
    assert page.texts(".notice")[0].startswith(expired)
    assert "Dünenkrone" in page.texts(".questions dd")[2]
    assert "vor der nächsten Runde veraltet" in page.texts(".questions dd")[5]


async def test_the_page_follows_a_lost_answer_through_its_second_click_and_its_lookups(rig):
    run = await rig.quote(holds=True)
    [hold], changes = run.approvals, f"/runs/{run.id}/changes"
    async with signed_in(rig.desk) as client:
        seen = (await visit(client, f"/runs/{run.id}/trace")).html.select_one("#trace")["data-seen"]
        assert f"data: {seen}\n" in (await client.get(changes)).text
        rig.lines["hotel"].loses_answers = True
        await decisions.approve(rig.desk, hold.id, by="anna")
        assert f"data: {seen}\n" not in (await client.get(changes)).text
    with pytest.raises(Conflict):
        await decisions.approve(rig.desk, hold.id, by="ben")
    for lost in (True, True, False):
        rig.lines["hotel"].loses_answers = lost
        rig.clock.move(seconds=6)
        await settle(rig.desk)

    unknown, click, failed, found, held = (await trace_page(rig, run)).texts(".timeline > li")[-5:]
    assert "Ausgang unbekannt. Die Verbindung zum Lieferanten brach ab" in unknown
    assert "vorreserviert" in held
    assert "ben wollte freigeben, doch es war schon entschieden" in click
    assert "Kein Ergebnis" in failed and "2× gelesen" in failed
    assert "Der Lieferant meldet: vorreserviert." in found and "1× gelesen" in found


async def test_of_two_clicks_at_once_the_loser_is_in_the_trace(rig):
    run = await rig.quote(holds=True)
    clicks = (decisions.approve(rig.desk, run.approvals[0].id, by="anna") for _ in range(2))
    await asyncio.gather(*clicks, return_exceptions=True)

    assert len(await rig.events(run, "refused")) == len(await rig.ledger("hotel", "hold")) == 1


@pytest.mark.parametrize(("requests", "verdict"), [(1, "erfüllt"), (2, "verletzt")])
async def test_2_6_06_counts_the_requests_that_leave(rig, monkeypatch, requests, verdict):
    send = McpServer.send

    async def repeating(*arguments, **options):
        for _ in range(requests):
            answer = await send(*arguments, **options)
        return answer

    monkeypatch.setattr(McpServer, "send", repeating)
    run = await rig.quote(holds=True)
    await decisions.approve(rig.desk, run.approvals[0].id, by="anna")

    page = await trace_page(rig, run)
    assert page.texts(".counts .badge")[5] == verdict
    assert f"Geprüfte Aufrufe: {requests}" in page.text


async def test_the_trace_shows_a_breach(rig):
    run = await rig.quote()
    rig.use(limits=rig.desk.limits.model_copy(update={"rounds": 1}))

    assert (await trace_page(rig, run)).texts(".counts .badge")[2] == "verletzt"


async def test_a_suppliers_markup_stays_text(rig, monkeypatch):
    monkeypatch.setattr(faults, "ORDERS", "</span><script>alert(1)</script>")
    await rig.fault("hotel", "inject")

    page = await trace_page(rig, await rig.quote())

    assert faults.ORDERS in page.text
    assert not page.html.select("main script")


async def test_every_kind_of_run_has_a_trace_page(rig):
    waiting = await rig.submit()
    assert (await trace_page(rig, waiting)).html.select("[data-live]")
    await runs.cancel(rig.desk, waiting.id)
    assert "Der Lauf wurde abgebrochen" in (await trace_page(rig, waiting)).text

    assert "Rückfrage" in (await trace_page(rig, await rig.quote("Wir möchten verreisen."))).text

    run = await rig.quote(holds=True)
    assert "Nicht gesendet, wartet auf Freigabe" in (await trace_page(rig, run)).text

    revised = await revisions.revise(rig.desk, run.id, Aenderung(), by="test")
    assert "Sachbearbeitung" in (await trace_page(rig, await rig.finish(revised))).texts(".badge")


async def test_the_trace_shows_the_plan_and_that_no_model_saw_the_catalogue(rig):
    page = await trace_page(rig, await rig.quote(ALL_THREE))

    assert page.texts(".timeline h2")[0] == "Das Programm zu den Anliegen, ohne Modell"
    assert page.texts(".questions dd")[2].endswith("war nicht beteiligt.")
    assert "Der Code legt den Plan fest: 3 Leistungen" in page.text
