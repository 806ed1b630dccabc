"""Variants, children, descriptions and the letter's blocks."""

import re

import pytest

from nordlicht.lab.samples import SAMPLES
from orchestrator.web.forms import Fields
from servers.common.errors import InputError
from tests.web.support import enquire, stored, visit

MOSEL = "Wir möchten vom 11. bis 14. Juni mit 34 Personen an die Mosel. Ohne Bus."


async def test_an_ordinary_offer_has_its_number_and_nothing_else_of_all_this(clerk):
    page = await enquire(clerk)
    assert "Angebot 2026-0001/1" in page.text
    assert not page.html.select("#variants, #handling, #notes, .position > .answers, [name=km]")


async def test_a_variant_is_set_moved_and_removed(rig, clerk):
    form = await (await enquire(clerk)).follow("+ Variante")
    assert "andere Daten" in (await form.press("Variante speichern")).texts("[role=alert]")[0]
    house = form.html.select("[name=wahl-unterkunft] option")[1]["value"]
    page = await form.press("Variante speichern", anreise="18.6.2027", **{"wahl-unterkunft": house})
    form = await page.follow("Ändern: Variante B")
    page = await form.press("Variante speichern", anreise="25.6.2027")

    b = (await stored(rig, page)).newest.entwurf.varianten["B"]
    assert (b.anfrage.abreise.day, b.positionen[0].wahl.id) == (28, house)
    assert "Angenommen" not in page.texts("button")
    assert not (await page.press("Entfernen: Variante B")).html.select("#variants")


async def test_the_page_has_the_whole_letter_and_counts_the_children(rig, clerk):
    sheet = rig.desk.bestand.lesen((SAMPLES / "wie-geliefert.csv").read_bytes())
    rig.desk.bestand.importieren("Kranichfeld", sheet)
    page = await (await enquire(clerk, MOSEL)).press("Korrigieren", kinder="3x10; 8")
    page = await page.press("Position speichern", beschreibung="Am Fluss.")
    page = await (await page.follow("+ Variante")).press("Variante speichern", anreise="16.4.2027")

    entwurf = (await stored(rig, page)).newest.entwurf
    letter = page.html.select_one(".letter").get_text(" ")
    assert re.findall(r"\w+", letter) == re.findall(r"\w+", entwurf.text.replace("Status:", ""))
    assert {"Vor Ort zu zahlen", "Das ist Variante A. Ebenso möglich"} <= {*page.texts("h3")}
    assert entwurf.positionen[0].beschreibung == "Am Fluss."
    assert page.form("Korrigieren")[1]["kinder"] == "8, 3 × 10"
    assert "4 × Kind bis 11" in page.texts("#costing dt")
    assert page.texts("#costing tfoot .num")[-1] == page.texts("#status strong")[0]
    cleared = await page.press("Korrigieren", kinder="")
    assert (await stored(rig, cleared)).newest.plan.anfrage.kinder == ()


@pytest.mark.parametrize("slip", ["acht", "8-10", "26", "10 x 28", "0 x 5", "8.5"])
def test_ages_that_could_be_misread_are_refused(slip):
    with pytest.raises(InputError, match="Alter der Kinder"):
        Fields(kinder=slip).ages("kinder")


async def test_a_note_on_a_rate_gives_way_once_the_rate_is_confirmed(rig, clerk):
    sheet = "Ziel;Art;Name;von;bis;Preis;Einheit\nMosel;Hotel;Haus Rebe;1.1.27;1.1.28;1;p.P./Nacht"
    rig.desk.bestand.importieren("Wirt", rig.desk.bestand.lesen(sheet.encode()))
    page = await enquire(clerk, MOSEL)
    warning = (await stored(rig, page)).newest.entwurf.positionen[0].angebot.warnung
    assert warning in page.text

    await (await visit(clerk, "/rates/list")).press("Bestätigen")
    page = await visit(clerk, page.path)
    assert warning not in page.text and "inzwischen bestätigt" in page.text
