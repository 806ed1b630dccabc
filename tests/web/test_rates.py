from random import Random

import pytest

from orchestrator.web import rates
from servers.common.errors import InputError
from servers.sheets import MAX_BYTES
from tests.rig import HOTEL
from tests.web.support import enquire, visit

HEADER = "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit\n"
SHEET = HEADER + "Prag;Hotel;Haus <b>Moldau</b>;1.1.2027;31.12.2027;54,50 €;p.P./Nacht\n"


async def preview(clerk, content, lieferant="Moldau"):
    return await (await visit(clerk, "/rates")).press(
        "Vorschau zeigen", content, lieferant=lieferant
    )


async def test_from_a_sheet_to_a_position_that_the_supplier_has_confirmed(rig, clerk):
    page = await preview(clerk, SHEET.encode("cp1252"))
    assert "Haus <b>Moldau</b>" in page.text
    assert "54,50 €" in page.text
    assert not rig.desk.bestand.ziele()
    nameless = await page.press("Importieren", lieferant=" ")
    assert nameless.status == 422
    assert "1 neu oder geändert" in (await nameless.press("Importieren", lieferant="Moldau")).text
    assert "0 neu oder geändert" in (await page.press("Importieren")).text

    case = await enquire(clerk, HOTEL.replace("Rügen", "Prag"))
    assert case.texts("#unterkunft .badge") == ["nicht bestätigt"]
    enquiry = await case.follow("Anfrage an den Lieferanten (.eml)")
    assert enquiry.response.headers["content-type"] == "message/rfc822"
    refused = await case.press("Zusage eintragen", preis="49,90", option_bis="2026-01-01")
    assert "Vergangenheit" in refused.text
    case = await refused.press("Zusage eintragen", option_bis="2027-02-01")
    assert case.texts("#unterkunft .badge") == ["verfügbar"]
    assert "49,90 € pro Person und Nacht" in case.text


async def test_faults_are_listed_by_row_and_nothing_can_be_imported(clerk):
    rows = "Prag;Hotel;A;1.1.2027;2.1.2027;0;pauschal\nPrag;Hotel;B;nie;2.1.2027;5;pauschal\n"
    page = await preview(clerk, (SHEET + rows).encode())
    assert page.status == 422
    assert page.texts("td:not(:last-child)") == ["3", "Preis", "4", "Gültig von"]
    assert "Importieren" not in page.texts("button")
    assert page.form("Vorschau zeigen")[1]["lieferant"] == "Moldau"


async def test_the_template_is_a_sheet_that_reads(clerk):
    page = await preview(clerk, (await clerk.get("/rates/template")).content)
    assert "Hotel Beispiel" in page.text


async def test_an_odd_price_needs_a_tick_and_the_news_is_shown_once(rig, clerk):
    done = await (await preview(clerk, SHEET.encode())).press("Importieren")
    assert "Importiert" in done.text
    assert "Importiert" not in (await visit(clerk, done.response.url)).text

    page = await preview(clerk, SHEET.replace("54,50", "5450").encode())
    assert page.texts("del") == ["bisher 54,50 €"]
    for unconfirmed in ({}, {"preise": "on", "lieferant": "Elbe"}):
        assert "Noch ist nichts" in (await page.press("Importieren", **unconfirmed)).text
    assert "Importiert" in (await page.press("Importieren", preise="on")).text
    assert "zu prüfen" not in (await visit(clerk, "/rates")).text


async def test_a_rate_is_found_corrected_exported_and_deleted(rig, clerk):
    rig.desk.bestand.importieren("Moldau", rig.desk.bestand.lesen(SHEET.encode()))
    found = await (await visit(clerk, "/rates")).follow("Moldau")
    form = await found.follow("Ändern")
    assert (await form.press("Speichern", z_preis="viel")).status == 422
    asked = await form.press("Speichern", z_preis="5,45")
    asked = await asked.press("Speichern", z_preis="545", preise="on")
    assert "Noch nicht gespeichert" in asked.text
    found = await asked.press("Speichern", preise="on")
    assert "545,00 €" in found.text
    assert "545,00" in (await found.follow("Exportieren (.csv)")).response.text
    done = await (await found.follow("1 Zeile löschen …")).press("Löschen")
    assert "1 Zeile gelöscht" in done.text
    await done.press("Adresse speichern", firma="Wirt", email="wirt@example.org")
    assert rig.desk.bestand.adressen() == {"Wirt": "wirt@example.org"}
    assert not rig.desk.bestand.ziele()


async def test_the_api_keeps_rates_too(rig, clerk):
    rig.desk.bestand.importieren("Moldau", rig.desk.bestand.lesen(SHEET.encode()))
    clerk.headers["Authorization"] = "Bearer token-admin"
    (rate,) = (await clerk.get("/api/rates?search=prag")).json()["items"]
    path = f"/api/rates/{rate['id']}"
    await clerk.patch(path, json={"zellen": {"preis": "0.50", "kontingent": 40}})
    assert (await clerk.get("/api/rates?unconfirmed=true")).json()["total"] == 1
    await clerk.patch(path, json={"preise": True})
    assert (await clerk.get(path)).json()["warnung"] is None
    assert ";0,50;" in (await clerk.get("/api/rates/export?format=csv")).text
    assert (await clerk.delete("/api/rates")).status_code == 422
    assert [(await clerk.delete(path)).status_code for _ in range(2)] == [200, 404]


def test_a_large_sheet_survives_the_preview_and_a_bomb_does_not():
    data = Random(0).randbytes(2_000_000)
    parts = rates._packed(data)
    assert (len(parts), rates._unpacked(parts)) == (3, data)
    for broken in (parts[:2], rates._packed(bytes(MAX_BYTES + 100)), ["ä"]):
        with pytest.raises(InputError):
            rates._unpacked(broken)
