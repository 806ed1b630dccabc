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


def test_a_large_sheet_survives_the_preview_and_a_bomb_does_not():
    data = Random(0).randbytes(2_000_000)
    parts = rates._packed(data)
    assert (len(parts), rates._unpacked(parts)) == (3, data)
    for broken in (parts[:2], rates._packed(bytes(MAX_BYTES + 100)), ["ä"]):
        with pytest.raises(InputError):
            rates._unpacked(broken)
