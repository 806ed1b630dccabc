"""What the customer reads."""

import json

import pytest

from orchestrator.documents.bausteine import bausteine
from orchestrator.harness import Reply
from orchestrator.trip.checks import beanstandungen, vetted
from orchestrator.trip.german import geld
from tests.rig import HOTEL, HOTEL_BUS, Scripted, by_rules


async def test_the_total_reconciles_and_cost_and_margin_stay_inside(rig):
    entwurf = (await rig.quote(HOTEL_BUS)).entwurf
    preis = entwurf.preis

    assert preis.gesamt == 34 * preis.pro_person + 6 * preis.ez_zuschlag
    assert f"(34 × {geld(preis.pro_person)} + 6 × {geld(preis.ez_zuschlag)})" in entwurf.text
    assert "14 Doppelzimmer und 6 Einzelzimmer" in entwurf.text
    for secret in (geld(preis.kosten), geld(preis.marge), geld(preis.steuer), "Marge"):
        assert secret not in entwurf.text


async def test_assumptions_are_stated(rig):
    entwurf = (await rig.quote(HOTEL_BUS.replace("34", "35"))).entwurf

    assert entwurf.preis.einzelzimmer == 7
    assert "eine Person übrig bleibt" in entwurf.text
    assert "Als Abholort haben wir Hamburg angenommen" in entwurf.text
    assert entwurf.positionen[0].bedarf.personen == 36, "the driver needs a bed too"


@pytest.mark.parametrize(("bus", "offered"), [("", True), ("Ohne Bus.", False)])
async def test_a_coach_is_offered_only_if_the_enquiry_is_silent(rig, bus, offered):
    entwurf = (await rig.quote(HOTEL.replace("Ohne Bus.", bus))).entwurf

    assert ("einen Bus dazu" in entwurf.text) == offered
    assert [position.art for position in entwurf.positionen] == ["unterkunft"]


async def test_a_day_trip_needs_no_house(rig):
    entwurf = (await rig.quote("Tagesfahrt nach Lübeck am 11. Juni, 30 Personen, mit Bus.")).entwurf

    assert [position.art for position in entwurf.positionen] == ["bus"]
    assert "Tagesfahrt: Freitag, 11. Juni 2027" in entwurf.text
    assert "zimmer" not in entwurf.text.lower()


async def test_the_named_place_steers_the_choice(rig):
    position = (await rig.quote(HOTEL.replace("Rügen", "Travemünde"))).entwurf.positionen[0]

    assert (position.angebot.ort, position.unerfuellt) == ("Travemünde", ())


async def test_a_wish_that_no_offer_meets_is_named(rig):
    text = (await rig.quote(HOTEL.replace("Rügen", "Glowe"))).entwurf.text

    assert "nicht enthalten: Unterkunft in Glowe." in text


@pytest.mark.parametrize(
    ("budget", "prices", "ort", "over"),
    [(900, 1, True, False), (250, 2, False, False), (50, 3, True, True)],
)
async def test_over_budget_the_model_chooses_again(rig, budget, prices, ort, over):
    run = await rig.quote(f"{HOTEL.replace('Rügen', 'Binz')} Budget: {budget} € pro Person.")

    assert run.rounds["kalkulation"] == 1 + prices
    assert (run.entwurf.positionen[0].angebot.ort == "Binz") == ort
    assert ("nicht enthalten: Unterkunft in Binz" in run.entwurf.text) != ort
    assert ("über Ihrem Budget" in run.entwurf.text) == over


async def test_an_unknown_booking_is_reported_and_the_offer_still_made(rig):
    entwurf = (await rig.quote(f"{HOTEL} Bitte wie bei Buchung NR-2026-9999.")).entwurf

    assert entwurf.preis and "nicht enthalten: dasselbe Haus" in entwurf.text
    assert any("frühere Buchung war nicht zu lesen" in note for note in entwurf.hinweise)


async def test_an_objection_brings_one_rewrite_and_then_the_standard_wording(rig):
    objection = Reply('{"urteil": "ton_passt_nicht"}')
    model = Scripted(pruefer=[objection, objection])
    entwurf = (await rig.quote(model=model)).entwurf

    assert "Der Ton passt nicht" in model.sent("texter")[1].messages[1]["content"]
    assert entwurf.wortlaut.quelle == "standard"
    assert entwurf.einwaende == ("Der Ton passt nicht zur Anfrage.",)


async def test_the_rewrite_stands_if_the_pruefer_is_content(rig):
    model = Scripted(pruefer=[Reply('{"urteil": "ton_passt_nicht"}'), by_rules])

    assert (await rig.quote(model=model)).entwurf.wortlaut.quelle == "bausteine"


def test_every_text_block_passes_the_checks_that_free_prose_must_pass():
    texts = [text for blocks in bausteine().values() for text in blocks.values()]

    assert texts and {text: found for text in texts if (found := beanstandungen(text))} == {}


async def test_a_capable_model_may_suggest_what_it_can_quote(rig):
    suggestions = [
        {"feld": "personen", "wert": "25", "zitat": "ein Zehntel"},
        {"feld": "personen", "wert": "40", "zitat": "vierzig Leute"},
        {"feld": "personen", "wert": "viele", "zitat": "ein Zehntel"},
    ]
    model = Scripted(True, kalkulation=[Reply(json.dumps({"vorschlaege": suggestions}))])
    text = HOTEL.replace("mit 34 Personen ", "")
    run = await rig.quote(f"{text} Unser Verein hat 250 Mitglieder, ein Zehntel fährt.", model)

    assert [each.wert for each in run.entwurf.vorschlaege] == ["25"]
    assert (run.status, run.entwurf.anfrage.personen) == ("needs_info", None)
    assert run.rounds == {"kalkulation": 1, "texter": 0, "pruefer": 0}


@pytest.mark.parametrize(("zuschlag", "words"), [("", "auf Anfrage"), ("0", "entfällt")])
async def test_a_supplement_or_a_board_is_not_promised_where_the_sheet_does_not(
    rig, zuschlag, words
):
    sheet = (
        "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;EZ-Zuschlag;Merkmale\n"
        f"Prag;Hotel;Moldau;1.1.2027;31.12.2027;50;pro Person;{zuschlag};Halbpension gegen Aufpreis"
    )
    rig.desk.bestand.importieren("moldau", rig.desk.bestand.lesen(sheet.encode()))
    text = (await rig.quote(f"{HOTEL.replace('Rügen', 'Prag')} Mit Halbpension.")).entwurf.text

    assert f"Einzelzimmerzuschlag: {words}" in text
    assert "nicht enthalten: Halbpension." in text


def test_a_name_may_say_no_more_than_a_name():
    names = ["Euro Hotel Nord", "Reisebus 49 Sitze", "Hotel St.Pauli", "=SUM(A1)"]
    more = [
        "Nord 49EUR",
        "Nord 450 DKK",
        "Nord Zimmer frei",
        "hotel-nord.dk/buchen",
        "Nord 040 12345",
    ]

    assert [vetted(name) for name in names + more] == names + [None] * len(more)
