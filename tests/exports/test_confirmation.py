"""The amendment and the confirmation as their customer reads them."""

import pytest

from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from orchestrator.trip.betrieb import Bestaetigung
from orchestrator.trip.german import geld
from tests.desk.support import EIFEL, KEGELN, book, item, mark, record, revise
from tests.exports.support import between, configure, pages


async def read(rig, run, kind="bestaetigung"):
    document = await export(rig.desk, run.id, kind)
    return "\n".join(pages(document.content)), " ".join(document.notes)


async def test_a_confirmation_shows_what_is_agreed_and_nothing_that_is_only_offered(eifel):
    configure(eifel, "bedingungen", zahlung="")
    offer = await revise(eifel, await eifel.quote(EIFEL), dazu=[KEGELN, item("Mittagessen")])
    with pytest.raises(Conflict, match="angenommen"):
        await read(eifel, offer)
    await mark(eifel, offer, "accepted")
    booked = await book(eifel, offer, "programm")
    eifel.clock.move(days=40)
    amended = await revise(eifel, booked, korrektur={"personen": 36})
    old, new = (each.entwurf.preis for each in (offer, amended))

    nachtrag, _ = await read(eifel, amended, "pdf")
    assert "Personen: 36 statt 34" in nachtrag and "die Buchung für den bisherigen" in nachtrag
    assert f"Mehrpreis {geld(new.endbetrag - old.endbetrag)}" in nachtrag

    before, notes = await read(eifel, amended)
    assert geld(old.endbetrag) in before and geld(new.endbetrag) not in before
    assert "Kegelabend für Sie fest gebucht" in before and "Buchungsnummer R-17" in before
    assert "Mittagessen nicht bestätigt" in before
    assert "zuletzt vereinbarten Stand" in notes
    assert "Noch nicht fest gebucht: Unterkunft, Bus und Mittagessen." in notes

    await mark(eifel, amended, "accepted")
    after, notes = await read(eifel, amended)
    agreed = between(after, "Das haben wir vereinbart", "Ihr Reiseverlauf")
    assert "Angebot 2026-0001/2 Angenommen am 25.12.2026" in agreed
    assert "Nachtrag 2026-0001/4 Angenommen am 03.02.2027\nPersonen: 36 statt 34" in agreed
    assert f"bis 15.01.2027 {geld(old.zahlplan.anzahlung)}" in after
    assert f"bis 12.05.2027 {geld(new.endbetrag - old.zahlplan.anzahlung)}" in after
    assert "fest gebucht" not in after and "zuletzt vereinbarten" not in notes
    assert not any(each in after for each in ("freibleibend", "Gültig bis", "Unterschrift"))


async def test_a_confirmation_has_the_items_of_the_law_and_all_text_stays_text(eifel):
    def odd(name):
        return f"#panic() *{name}* ]$"

    own = {field: odd(field) for field in Bestaetigung.model_fields}
    configure(eifel, "bestaetigung", **own | {"beschwerden": " "})
    run = await eifel.quote(f"{EIFEL.replace('34', '30 bis 34')} Wir brauchen einen Probenraum.")
    [wish] = run.entwurf.offene_anliegen
    run = await revise(
        eifel,
        run,
        dazu=[KEGELN | {"bezeichnung": odd("Zeile"), "beschreibung": odd("Text")}],
        korrektur={"gruppe": odd("Gruppe"), "anschrift": odd("Weg")},
        anliegen={wish.nr: {"antwort": odd("Antwort")}},
    )
    await mark(eifel, run, "accepted")
    run = await record(eifel, run, position="programm", fest=True, referenz=odd("Nummer"))

    text, notes = await read(eifel, run)

    assert all(odd(each) in text for each in ("Zeile", "Text", "Gruppe", "Weg", "Nummer"))
    assert odd("Antwort") in between(text, "Zu Ihren besonderen Wünschen", "Preis")
    assert [field for field, words in own.items() if words not in text] == ["beschwerden"]
    law = ("§ 651i", "§ 651q", "§ 651e", "Reisemangel bitte unverzüglich", "Mindestteilnehmerzahl")
    assert all(each in text for each in (*law, "keine Rechnung"))
    assert all(each in notes for each in ("toml): Beschwerden.", "Sicherungsschein", "Spanne"))


async def test_a_late_amendment_does_not_renew_our_right_to_cancel(eifel):
    run = await eifel.quote(EIFEL)
    await mark(eifel, run, "accepted")
    eifel.clock.move(days=150)

    text, _ = await read(eifel, await revise(eifel, run, dazu=[KEGELN]), "pdf")

    assert "spätestens am Freitag, 21. Mai 2027" in " ".join(text.split())
