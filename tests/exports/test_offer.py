"""The offer as its customer reads it."""

import io
from decimal import Decimal

from openpyxl import load_workbook

from nordlicht.lab.samples import SAMPLES
from orchestrator.desk.exports import export
from orchestrator.trip.german import geld
from tests.desk.support import EIFEL, KEGELN, RATES, import_rates, item, revise
from tests.exports.support import between, configure, euros, pages

KUNDE = {"name": "Jutta Müller", "gruppe": "Chor Daun", "anschrift": "Am Maar 1\n54550 Daun"}
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 20"><text y="15">Marke</text></svg>'


async def read(rig, run):
    return pages((await export(rig.desk, run.id, "pdf")).content)


def selling_prices(preis):
    """All that a customer may be shown of one price, and all that they have to be."""
    return {
        geld(each)
        for each in (
            *(preis.pro_person, preis.ez_zuschlag, preis.gesamt, preis.endbetrag),
            *(preis.zahlplan.anzahlung, preis.zahlplan.rest),
            *(each.pro_person for each in (*preis.staffeln, *preis.optionen, *preis.vor_ort)),
            *(each.pro_person for each in (*preis.kinder, *preis.teilgruppen)),
            *(each.gesamt for each in (*preis.kinder, *preis.teilgruppen) if each.gesamt),
            *(each.betrag for each in preis.vor_ort),
        )
    }


async def test_an_offer_has_its_head_programme_scope_figures_and_reply_form(eifel, tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    configure(eifel, "firma", logo=tmp_path / "logo.svg", mitarbeiter={"anna": "Anna Petersen"})
    configure(eifel, "bedingungen", anzahlung=Decimal("0.25"))
    dazu = [
        item("Mittagessen", von="2027-06-12", beschreibung="Abends statt mittags."),
        item("Stadtführung Monschau", von="2027-06-12", beschreibung="Vormittags durchs Tal."),
        item("Senfmühle mit Verkostung", optional=True),
        KEGELN | {"von": "2027-06-13"},
    ]
    run = await eifel.quote(EIFEL.replace("34", "45 bis 55"))
    run = await revise(eifel, run, dazu=dazu, korrektur=KUNDE, wahl={"bus": "Reisebus"})
    preis = run.entwurf.preis

    first, *middle, form = await read(eifel, run)

    text = "\n".join((first, *middle))
    head = ("Marke", "Chor Daun", "54550 Daun", "Nr. 2026-0001/2", "Gültig bis 08.01.2027")
    assert all(each in first for each in (*head, "Ihr Kontakt Anna Petersen"))
    days = between(text, "Ihr Reiseverlauf", "Im Preis enthalten")
    order = ("Hotel Maarblick Daun, 3 Übernachtungen mit Frühstück", "2. Tag", "Vormittags")
    order += (
        "Abends",
        "3. Tag Kegelabend nicht bestätigt",
        "Rückfahrt",
        "Senfmühle mit Verkostung",
    )
    assert sorted(order, key=days.index) == list(order)
    included = between(text, "Im Preis enthalten", "Nicht enthalten")
    assert [p.optional for p in run.entwurf.positionen] == [
        p.bezeichnung not in included for p in run.entwurf.positionen
    ]
    assert "Kegelabend nicht bestätigt" in included
    assert "Senfmühle mit Verkostung" in between(text, "Nicht enthalten", "Auf Wunsch")
    assert all("Noch nicht bestätigt: Mittagessen und Kegelabend." in p for p in (first, form))
    assert euros(f"{text} {form}") == selling_prices(preis)
    assert "45 bis 49 50 51 bis 55 56 bis 98*" in text and "* Für mehr als 55 Personen" in text
    assert "kann mit der Gruppe steigen" in text
    assert f"Anzahlung bis 15.01.2027 {geld(preis.endbetrag / 4)}" in text
    assert f"Restzahlung bis 12.05.2027 {geld(preis.endbetrag * 3 / 4)}" in text
    assert all(
        each in form
        for each in ("Angebot 2026-0001/2 an", "Senfmühle mit Verkostung", "Unterschrift")
    )
    assert "Ihre Anschrift" not in form


async def test_children_kurtaxe_a_part_of_the_group_and_a_coach_without_a_distance(rig):
    sheet = (SAMPLES / "wie-geliefert.csv").read_bytes()
    rig.desk.bestand.importieren("gemischt", rig.desk.bestand.lesen(sheet))
    configure(rig, "bedingungen", zahlung="")
    run = await revise(
        rig,
        await rig.quote("Vom 11. bis 13. Juni mit 20 Personen in den Harz. Mit Bus."),
        wahl={"bus": "Reisebus 49 Plätze Fa. Kranichfeld-Touren"},
        dazu=[item("Baumwipfelpfad", personen=8)],
        korrektur={"kinder": [4, 12]},
    )
    [kinder] = run.entwurf.preis.kinder

    first, *middle, form = await read(rig, run)

    text = "\n".join((first, *middle))
    assert all("In diesem Teilpreis nicht enthalten: Bus." in page for page in (first, form))
    included = between(text, "Im Preis enthalten", "Im Preis noch nicht enthalten")
    assert "Reisebus" not in included and "für 8 Personen mit eigenem Preis" in included
    assert f"Kinder bis 12 Jahre (2 × {geld(kinder.pro_person)}) {geld(kinder.gesamt)}" in text
    assert "3,00 € pro Person und Nacht, zusammen 6,00 €" in between(text, "Vor Ort", "Bitte")
    assert euros(f"{text} {form}") == selling_prices(run.entwurf.preis)
    assert "kann mit der Gruppe steigen" not in text
    assert "im Angebot: 4, 12" in form and "Ihre Anschrift" in form


async def test_each_variant_has_its_own_figures_status_and_costing(eifel):
    varianten = {"B": {"wahl": {"unterkunft": "Burghotel"}}, "C": {"anreise": "2027-07-02"}}
    configure(eifel, "bedingungen", zahlung="")
    run = await revise(eifel, await eifel.quote(EIFEL), varianten=varianten)
    preise = [each.preis for each in (run.entwurf, *run.entwurf.varianten.values())]
    import_rates(eifel, "haeuser", RATES["haeuser"][1].replace(";80;", ";85;"))

    first, *middle, form = await read(eifel, run)

    text = "\n".join((first, *middle))
    assert f"Gesamt {' '.join(geld(each.endbetrag) for each in preise)}" in text
    assert euros(f"{text} {form}") == set().union(*map(selling_prices, preise))
    for page in (first, form):
        assert "nicht bestätigt: Unterkunft" in between(page, "Variante B", "Variante C")
        assert page.count("nicht bestätigt") == 1
    book = load_workbook(io.BytesIO((await export(eifel.desk, run.id, "xlsx")).content))
    sums = [row[1] for sheet in book for row in sheet.values if row[0] == "Gesamt"]
    assert sums == [each.gesamt for each in preise]


async def test_a_logo_that_cannot_be_drawn_is_left_out_and_named(rig, tmp_path):
    (tmp_path / "logo.png").write_bytes(b"no picture")
    configure(rig, "firma", logo=tmp_path / "logo.png")

    document = await export(rig.desk, (await rig.quote()).id, "pdf")

    assert "Nordlicht Reisen" in pages(document.content)[0]
    assert any("Das Logo fehlt" in note for note in document.notes)
