"""The system picture, without a browser."""

import pytest

from orchestrator.desk.access import Role
from tests.lab.board import in_lab
from tests.web.support import execute_at_once, visit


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
