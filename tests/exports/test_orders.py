"""Orders, changes and cancellations as their supplier reads them."""

from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import orders
from orchestrator.desk.exports import export
from tests.desk.support import EIFEL, KEGELN, item, mark, revise
from tests.exports.support import parse_mail, sheet


async def mails(rig, run):
    found = {}
    for each in await orders.pending(rig.desk, run.case_id):
        document = await orders.mail(rig.desk, run.case_id, each.lieferant, each.anlass)
        text = parse_mail(document.content).get_content()
        found[each.lieferant, each.anlass] = text, " ".join(document.notes)
    return found


async def test_each_supplier_is_told_what_it_needs_and_nothing_of_anothers_price(eifel):
    dazu = [item("Stadtführung Monschau", von="2027-06-12"), KEGELN]
    dazu.append(KEGELN | {"bezeichnung": "Torte", "betrag": "45.00"})
    run = await revise(eifel, await eifel.quote(EIFEL.replace("34", "30 bis 34")), dazu=dazu)
    await mark(eifel, run, "accepted")

    found = {lieferant: text for (lieferant, _), (text, _) in (await mails(eifel, run)).items()}

    house = ("35 Personen", "14 Doppelzimmer und 7 Einzelzimmer", "Fahrer: 1", "Frühstück")
    assert all(each in found["haeuser"] for each in house)
    assert all("es reisen 30 bis 34 Personen" in text for text in found.values())
    assert "Stadtführung Monschau (Monschau, 12.06.2027)" in found["busse"]
    assert "jeweils 120,00 € pauschal" in found["programm (Tarif)"]
    assert "45,00 €" in found["Torte"] and "45,00 €" not in found["Kegelabend"]


async def test_a_change_names_what_is_dropped_and_nothing_is_ordered_twice(rig):
    rates = (SAMPLES / "wie-geliefert.csv").read_bytes()
    rig.desk.bestand.importieren("Kelter", rig.desk.bestand.lesen(rates))
    run = await rig.quote("Vom 29. April bis 2. Mai mit 22 Personen an die Mosel, mit Halbpension.")
    run = await revise(rig, run, dazu=[KEGELN], korrektur={"kinder": [9, 4]})
    await mark(rig, run, "accepted")
    first, notes = (await mails(rig, run))["Kelter", "bestellung"]
    assert "74,00 € pro Person und Nacht für 2 Nächte" in first and "Nacht für 1 Nacht" in first
    assert all(each in first for each in ("bis 11 Jahre 48,00 €", "Alter: 4 und 9", "jede 21."))
    assert "nur einmal" not in first and "Änderung" not in notes

    run = await revise(rig, run, korrektur={"verpflegung": "Frühstück"}, weg=["programm"])
    found = await mails(rig, run)

    assert "Verpflegung: entfällt (bisher: Halbpension)" in found["Kelter", "aenderung"][0]
    assert "wenn Sie schon bestellt haben" in found["Kelter", "aenderung"][1]
    assert "nur einmal gelten" in found["Kelter", "bestellung"][0]
    notes = found["Kegelabend", "storno"][1]
    assert "noch nicht angenommen" in notes and "nur, was bestellt ist" in notes


async def test_a_house_that_takes_the_rest_of_a_range_has_one_driver(eifel):
    other = {"art": "unterkunft", "angebot": "Burghotel", "personen": 10}
    run = await revise(eifel, await eifel.quote(EIFEL.replace("34", "30 bis 34")), dazu=[other])

    text, _ = (await mails(eifel, run))["haeuser", "bestellung"]
    beds = [
        row[1] for row in sheet((await export(eifel.desk, run.id, "zimmerliste")).content).values
    ]

    assert (
        "Fahrer: 1," in text and text.count("es reisen 20 bis 24") == text.count("es reisen") == 1
    )
    assert (beds.count("falls mehr mitfahren"), beds.count("Fahrer (tragen wir ein)")) == (4, 1)
