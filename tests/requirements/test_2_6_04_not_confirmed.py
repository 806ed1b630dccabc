"""If a supplier is unreachable, the draft says „nicht bestätigt“. Nothing is invented."""

import json

import pytest

from orchestrator.harness import Reply
from tests.rig import HOTEL, HOTEL_BUS, Scripted, by_rules, call, calls, lookup, open_rig

PROSE = {"einleitung": "schön, dass Sie {ziel} entdecken möchten.", "schluss": "Bis bald am Meer!"}


def prose(**changes):
    return Reply(json.dumps(PROSE | changes))


def allow_prose(rig):
    rig.use(betrieb=rig.desk.betrieb.model_copy(update={"freitext": True}))


@pytest.mark.parametrize("mode", ["kill", "error", "garbage"])
async def test_a_failing_supplier_is_not_confirmed(rig, mode):
    await rig.fault("hotel", mode)
    entwurf = (await rig.quote(HOTEL_BUS)).entwurf

    hotel, bus = entwurf.positionen
    assert (hotel.status, hotel.lieferant, bus.status) == ("unconfirmed", "hotel", "confirmed")
    assert "- Unterkunft\n  Status: nicht bestätigt" in entwurf.text
    assert entwurf.text.count("verfügbar") == 1
    assert "In diesem Teilpreis nicht enthalten: Unterkunft." in entwurf.text
    assert not entwurf.vollstaendig


async def test_a_working_supplier_is(rig):
    text = (await rig.quote()).entwurf.text

    assert "verfügbar (Stand 25.12.2026, 10:00 Uhr), noch nicht reserviert" in text
    assert "nicht bestätigt" not in text


async def test_a_hanging_supplier_is_asked_once(tmp_path):
    async with open_rig(tmp_path, deadline=0.3) as rig:
        rig.use(limits=rig.desk.limits.model_copy(update={"deadline": 0.55}))
        await rig.fault("hotel", "hang")
        run = await rig.quote()

        assert run.entwurf.positionen[0].status == "unconfirmed"
        assert len(await rig.ledger("hotel")) == 1


async def test_sold_out_is_an_answer(rig):
    run = await rig.quote(HOTEL.replace("34", "500"))

    assert run.entwurf.positionen[0].status == "sold_out"
    assert "Status: ausgebucht" in run.entwurf.text
    assert [event["error"] for event in await rig.events(run, "call")] == [None]
    assert run.rounds["kalkulation"] == 1


async def test_a_model_cannot_invent_an_offer_or_claim_a_lookup(rig):
    await rig.fault("hotel", "kill")
    claim = Reply("Ich habe nachgesehen: Das Grandhotel Erfunden ist verfügbar.")
    invented = calls(call("preis_berechnen", unterkunft="U1", bus="B1"))
    model = Scripted(kalkulation=[claim, lookup("bus"), lookup("unterkunft"), invented])
    entwurf = (await rig.quote(HOTEL_BUS, model)).entwurf

    assert "Erfunden" not in entwurf.text
    assert [position.status for position in entwurf.positionen] == ["unconfirmed", "confirmed"]


async def test_by_default_the_texter_cannot_write_a_word_of_its_own(rig):
    own = prose(absaetze=[], einleitung="Ihre Zimmer warten schon auf Sie.")
    entwurf = (await rig.quote(model=Scripted(True, texter=[own, own]))).entwurf

    assert "warten" not in entwurf.text
    assert "Der Brief verwendet den Standardtext." in entwurf.hinweise


@pytest.mark.parametrize(
    "sentence",
    [
        "Ihre Zimmer sind fest gebucht.",
        "Alles ist ver\u200bfügbar, keine Sorge.",
        "Es kostet nur ９９ pro Kopf.",
        "Sie zahlen nur dreihundert.",
        "Mehr unter www.example.org für Sie.",
        "Der Preis ist {preis} für Sie.",
    ],
)
async def test_free_prose_with_a_fact_goes_back_to_the_texter(rig, sentence):
    allow_prose(rig)
    model = Scripted(True, texter=[prose(schluss=sentence), prose()])
    entwurf = (await rig.quote(model=model)).entwurf

    assert entwurf.wortlaut.quelle == "modell"
    assert "schön, dass Sie Rügen entdecken möchten." in entwurf.text
    assert entwurf.wortlaut.schluss == PROSE["schluss"]


async def test_free_prose_is_not_even_asked_for_with_a_position_unconfirmed(rig):
    allow_prose(rig)
    await rig.fault("hotel", "kill")
    model = Scripted(True, texter=[by_rules])
    entwurf = (await rig.quote(model=model)).entwurf

    assert "enum" in model.sent("texter")[0].response_schema["properties"]["einleitung"]
    assert entwurf.wortlaut.quelle == "bausteine"


async def test_a_suppliers_name_cannot_carry_a_claim(rig):
    sheet = (
        "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Merkmale\n"
        "Prag;Hotel;Haus Moldau fest gebucht 50 %;1.1.2027;31.12.2027;50;pro Person;www.x.de, WLAN"
    )
    rig.desk.bestand.importieren("moldau", rig.desk.bestand.lesen(sheet.encode()))
    text = (await rig.quote(HOTEL.replace("Rügen", "Prag"))).entwurf.text

    assert "- Unterkunft\n  WLAN\n  Status: nicht bestätigt" in text
    assert "gebucht" not in text
