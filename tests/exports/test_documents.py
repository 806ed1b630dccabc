from datetime import date, timedelta
from decimal import Decimal

import pytest

from orchestrator.desk import revisions
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.exports import export, supplier_enquiry
from orchestrator.documents.pflichtangaben import FORMBLATT, absagetag, missing
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.betrieb import Bedingungen, Betrieb
from orchestrator.trip.german import geld
from orchestrator.trip.plan import Plan
from orchestrator.trip.reise import Reise
from tests.exports.support import (
    PRAG,
    configure,
    every_text,
    import_rate,
    parse_mail,
    pdf_text,
    sheet,
)
from tests.rig import ALL_THREE, HOTEL_BUS


async def test_the_pdf_has_the_letter_the_bands_and_the_mandatory_items(rig):
    run = await rig.quote(ALL_THREE)
    preis, betrieb = run.entwurf.preis, rig.desk.betrieb

    document = await export(rig.desk, run.id, "pdf")

    text = pdf_text(document.content)
    assert document.name == "Angebot-Luebeck-2027-06-11.pdf"
    assert all(position.bezeichnung in text for position in run.entwurf.positionen)
    assert geld(preis.gesamt) in text and "freibleibend" in text
    assert "Zahlende Personen 25 bis 29 30 bis 33 34" in text
    assert " ".join(geld(staffel.pro_person) for staffel in preis.staffeln) in text
    assert "Mindestteilnehmerzahl 25 zahlende Personen" in text
    assert "spätestens am Freitag, 21. Mai 2027" in text
    configured = betrieb.bedingungen.model_dump() | betrieb.firma.model_dump()
    assert [v for v in configured.values() if isinstance(v, str) and v not in text] == []
    assert not any(geld(internal) in text for internal in (preis.kosten, preis.steuer, preis.marge))


async def test_a_partial_price_and_no_price_say_so(rig):
    await rig.fault("bus", "garbage")
    partial = pdf_text((await export(rig.desk, (await rig.quote(HOTEL_BUS)).id, "pdf")).content)
    assert "Teilpreis nach Gruppengröße" in partial and "nicht enthalten: Bus" in partial

    await rig.fault("hotel", "garbage")
    texts, notes = await every_text(rig, await rig.quote(HOTEL_BUS))
    assert all("€" not in text and text.count("nicht bestätigt") >= 2 for text in texts)
    assert len(notes) == 2


@pytest.mark.parametrize(
    ("tage", "absagefrist", "vorlauf", "frist"),
    [
        (4, 21, 100, 21),
        (7, 10, 100, 20),
        (6, 2, 100, 7),
        (2, 2, 100, 7),
        (1, 2, 100, 3),
        (4, 21, 21, 7),
        (4, 21, 8, 7),
        (4, 21, 7, None),
        (7, 21, 15, None),
    ],
)
def test_the_deadline_is_never_later_than_the_law_allows_nor_past(
    tage, absagefrist, vorlauf, frist
):
    start = date(2027, 6, 11)
    anfrage = Anfrage(ziel="Prag", anreise=start, abreise=start + timedelta(tage - 1), personen=20)
    reise = Reise.of(
        Plan(anfrage=anfrage), Betrieb(bedingungen=Bedingungen(absagefrist=absagefrist))
    )
    assert absagetag(reise, start - timedelta(vorlauf)) == (frist and start - timedelta(frist))


async def test_too_late_to_cancel_is_told_to_clerk_and_customer(rig):
    run = await rig.quote()
    rig.clock.move(days=163)

    document = await export(rig.desk, run.id, "pdf")

    assert "behalten wir uns keine Absage" in pdf_text(document.content)
    assert "nicht mehr absagen" in document.notes[-1]


async def test_missing_items_are_named(rig, tmp_path):
    assert len(missing(Betrieb())) == 12
    configure(rig, "bedingungen", sprache=" ", formblatt=tmp_path / "form.pdf")
    assert missing(rig.desk.betrieb) == ["Sprache", FORMBLATT]
    notes = (await export(rig.desk, (await rig.quote()).id, "pdf")).notes
    assert notes == [f"Es fehlen Pflichtangaben (nordlicht.toml): Sprache; {FORMBLATT}."]

    (tmp_path / "form.pdf").write_bytes(b"%PDF")
    assert missing(rig.desk.betrieb) == ["Sprache"]


async def test_the_costing_has_every_figure_as_a_number(rig):
    run = await rig.quote(ALL_THREE)
    preis = run.entwurf.preis

    values = list(sheet((await export(rig.desk, run.id, "xlsx")).content).values)

    for z in preis.zeilen:
        assert (z.bezeichnung, z.menge, float(z.einzelpreis), "EUR", float(z.summe)) in values
    for s in preis.staffeln:
        assert (s.von, s.bis, float(s.pro_person), None, None) in values
    labels = ("Gesamt", "Kosten", "Margensteuer (§ 25 UStG)", "Marge nach Steuer")
    figures = [Decimal(repr(row[1])) for row in values if row[0] in labels]
    assert figures == [preis.gesamt, preis.kosten, preis.steuer, preis.marge]


@pytest.mark.parametrize("name", ["=SUM(A1)", "#panic()", '*a* _b_ ]"; <c> \\ // d'])
async def test_a_name_stays_text_everywhere(rig, name):
    import_rate(rig, '"' + name.replace('"', '""') + '"')
    configure(rig, "firma", name=f"{name} Reisen")
    configure(rig, "bedingungen", zahlung=f"{name} vorab")
    aenderung = Aenderung(einleitung=f"{name} zuerst")
    first = await rig.quote(PRAG)
    run = await rig.finish(await revisions.revise(rig.desk, first.id, aenderung, by="test"))

    texts, _ = await every_text(rig, run)

    assert all(f"Unterkunft: {name}" in text and f"{name} zuerst" in text for text in texts[:4])
    assert f"{name} Reisen" in texts[1] and f"{name} vorab" in texts[1]
    rows = sheet((await export(rig.desk, run.id, "xlsx")).content).rows
    assert {c.data_type for row in rows for c in row if name in str(c.value)} == {"s"}
    enquiry = parse_mail((await supplier_enquiry(rig.desk, run.id, "unterkunft")).content)
    assert name in enquiry["Subject"] and f"Leistung: {name}" in enquiry.get_content()
