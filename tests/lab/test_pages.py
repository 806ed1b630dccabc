"""The system picture and the trace page, without a browser."""

import pytest

from nordlicht.lab.misbehaving import misbehaving
from nordlicht.lab.suppliers import faults
from orchestrator.desk import revisions, runs
from orchestrator.desk.access import Role
from orchestrator.desk.aenderung import Aenderung
from tests.lab.board import in_lab
from tests.rig import ALL_THREE, HOTEL_BUS
from tests.web.support import execute_at_once, signed_in, visit


async def trace_page(rig, run):
    async with signed_in(rig.desk, Role.QUOTE) as client:
        page = await visit(client, f"/runs/{run.id}/trace")
    assert page.status == 200
    return page


async def test_a_switch_changes_the_supplier_and_the_next_run_until_the_reset(rig):
    execute_at_once(rig)
    async with in_lab(rig) as client:
        page = await (await visit(client, "/lab")).press("Preis null", mode="zero-price")
        assert page.texts("#hotel .badge, #hotel [aria-pressed=true]") == ["Preis null"] * 2
        assert "unplausibel" in (await page.press("Beispielanfrage stellen")).texts(".badge")

        page = await page.press("Alles zurücksetzen")
        assert set(page.texts("#system .badge")) == {"in Ordnung"}


async def test_under_compose_commands_stand_in_for_kill_and_start(rig):
    await rig.fault("bus", "kill")
    async with in_lab(rig, control=None) as client:
        page = await visit(client, "/lab")

    assert page.texts("#hotel code") == ["docker compose kill hotel"]
    assert page.texts("#bus code") == ["docker compose start bus"]
    assert page.texts("#rechner code") == ["docker compose kill rechner"]
    assert not page.html.select("[value=kill], #bus button, #rechner button")
    assert page.html.select("#hotel-stale")


@pytest.mark.parametrize("role", [Role.QUOTE, Role.APPROVE])
async def test_a_clerk_does_not_enter_the_lab(rig, role):
    async with in_lab(rig, role=role) as client:
        home = await visit(client, "/")
        data = home.form("Abmelden")[1] | {"mode": "kill", "key": "k", "prediction": 0}
        for path in ("", "/changes", "/class", "/exercises/ok", "/exercises/ok/1?prediction=0"):
            assert (await client.get(f"/lab{path}")).status_code == 403
        for path in ("faults/hotel", "reset", "runs", "exercises/kill", "class", "class/remove"):
            assert (await client.post(f"/lab/{path}", data=data)).status_code == 403

    assert "Labor" not in home.texts("nav a")
    assert not rig.lines["hotel"].dead


async def test_the_orchestrator_has_no_switch_and_a_switch_needs_the_csrf_token(rig):
    async with in_lab(rig) as client:
        data = (await visit(client, "/lab")).form("tot")[1] | {"mode": "kill"}

        assert (await client.post("/lab/faults/orchestrator", data=data)).status_code == 404
        assert (await client.post("/lab/faults/hotel", data={"mode": "kill"})).status_code == 403


async def test_the_trace_says_who_chose_how_it_was_classed_and_what_the_model_saw(rig):
    await rig.fault("hotel", "stale")

    page = await trace_page(rig, await rig.quote(HOTEL_BUS))

    who, classed, saw = page.texts(".questions dd")[:3]
    assert who.startswith("Modell, freie Wahl")
    assert classed.startswith("veraltet") and classed.endswith("Fehler in Folge: 1 von 2")
    assert saw == "„Ein Ergebnis wurde zurückgehalten.“"
    raw, seen = page.texts(".sides .json")[:2]
    assert "Dünenkrone" in raw and "Dünenkrone" not in seen
    assert "× zurückgehalten, veraltet" in page.text
    assert "kalkulation, Runde 2 von 6" in page.texts("h2")
    assert page.texts(".counts .badge") == ["erfüllt"] * 5 + ["nichts zu prüfen"]


async def test_the_trace_counts_refused_replies_and_credits_code_with_its_own_call(rig):
    page = await trace_page(rig, await rig.quote(model=misbehaving("lab:arithmetic")))

    assert "Fehler in Folge: 2 von 2" in page.text
    assert "kalkulation abgebrochen" in page.text
    who, _, saw = page.texts(".questions dd")[-3:]
    assert who.startswith("Code") and saw.startswith("Nichts")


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
    assert page.texts(".questions dd")[2].startswith("Nichts")
    assert "Der Code legt den Plan fest: 3 Leistungen" in page.text
