"""Rates as suppliers deliver them, from the sheet to the letter."""

from decimal import Decimal

import pytest

from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import views
from orchestrator.desk.audit import audit
from tests.desk.support import each_pays, hold, import_rates, item, mark, names, revise
from tests.rig import Scripted, everything_in

TRIP = "Wir möchten vom 11. bis 13. Juni mit 20 Personen an die Mosel, 2 Einzelzimmer."
BY_KM = "Reisebus 49 Plätze Fa. Kranichfeld-Touren"


@pytest.fixture
def rig(rig):
    sheet = (SAMPLES / "wie-geliefert.csv").read_bytes()
    rig.desk.bestand.importieren("gemischt", rig.desk.bestand.lesen(sheet))
    return rig


async def test_half_board_is_bought_only_when_asked_for_and_kurtaxe_never(rig):
    plain, half = await rig.quote(TRIP), await rig.quote(f"{TRIP} Mit Halbpension.")

    assert plain.entwurf.preis.pro_person == each_pays(20 * 2 * 61, 20)
    assert half.entwurf.preis.pro_person == each_pays(20 * 2 * (61 + 22), 20)
    assert "Halbpension" in half.entwurf.text and "nicht enthalten: Halb" not in half.entwurf.text
    assert "Kurtaxe in Zell: 2,00 € pro Person und Nacht, zusammen 4,00 €" in plain.entwurf.text
    assert (await hold(rig, half)).status == "held"


async def test_a_room_rate_is_paid_for_each_room(rig):
    run = await rig.quote(TRIP.replace("an die Mosel", "nach Prag").replace("20", "15"))

    assert run.entwurf.preis.kosten == (6 + 3) * 2 * 96


async def test_a_coach_by_the_kilometre_is_left_out_of_the_price_until_it_has_a_distance(rig):
    first = await rig.quote(f"{TRIP} Mit Bus.")
    picked = await revise(rig, first, wahl={"bus": BY_KM})
    driven = await revise(rig, picked, positionen={"bus": {"km": 1000}})

    assert "Midibus" in names(first)["bus"]
    assert not picked.entwurf.vollstaendig and "Strecke" in picked.entwurf.hinweise[0]
    assert "In diesem Teilpreis nicht enthalten: Bus." in picked.entwurf.text
    assert driven.entwurf.vollstaendig
    assert driven.entwurf.preis.kosten - picked.entwurf.preis.kosten == 2350
    assert (await hold(rig, driven, "bus")).status == "held"


async def test_children_pay_by_each_services_own_age_limit(rig):
    meal = item("Spießbratenessen im Winzerhof")
    run = await revise(rig, await rig.quote(TRIP), dazu=[meal], korrektur={"kinder": [4, 11, 12]})
    preis = views.run(run).preis

    adult, child = (each_pays(20 * Decimal(each), 20) for each in ("143.50", "72.00"))
    assert [(k.bis, k.anzahl, Decimal(k.pro_person)) for k in preis.kinder] == [(11, 2, child)]
    assert (preis.zahlende, Decimal(preis.pro_person)) == (18, adult)
    assert Decimal(preis.gesamt) == 18 * adult + 2 * Decimal(preis.ez_zuschlag)
    assert Decimal(preis.endbetrag) == Decimal(preis.gesamt) + 2 * child
    assert run.entwurf.preis.kosten == 18 * Decimal("143.50") + 2 * 72 + 2 * 2 * 15
    assert all(c.met for c in audit(run.entwurf, await rig.events(run), rig.desk.limits))


async def test_half_board_on_an_accepted_trip_is_an_amendment(rig):
    run = await rig.quote(TRIP)
    await mark(rig, run, "accepted")
    amended = await revise(rig, run, korrektur={"verpflegung": "Halbpension"})

    assert amended.entwurf.nachtrag == ("Verpflegung: Halbpension",)
    assert amended.entwurf.preis.kosten - run.entwurf.preis.kosten == 20 * 2 * 22


async def test_own_names_features_and_descriptions_are_kept_and_no_model_reads_the_last(rig):
    features = ", ".join([*(f"Extra {n}" for n in range(10)), "barrierefrei"])
    sheet = (
        "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Merkmale;Beschreibung\n"
        f"Goslar;Hotel;Hotel Drei Kronen 1308;1.1.2027;31.12.2027;90;p.P.;{features};Fachwerk"
    )
    rig.desk.bestand.importieren("kronen", rig.desk.bestand.lesen(sheet.encode()))
    import_rates(rig, "billig", "Goslar;Hotel;Treppenhaus;;1.1.2027;31.12.2027;50;p.P.;;99;;")
    model = Scripted(True)
    run = await rig.quote(
        f"{TRIP.replace('an die Mosel', 'nach Goslar')} Bitte barrierefrei.", model
    )

    [haus] = run.entwurf.positionen
    assert (haus.bezeichnung, haus.unerfuellt) == ("Hotel Drei Kronen 1308", ())
    assert haus.beschreibung == "Fachwerk"
    assert not any("Fachwerk" in everything_in(request) for request in model.sent())


async def test_sights_in_the_rates_give_an_offer_in_doubt_where_no_place_is_named(rig):
    year = "1.1.2027;31.12.2027;50;p.P.;;99;;"
    rows = ("Harz;Hotel;Haus Brockenblick", "Harz;Programm;Rammelsberg", "Tirol;Programm;Alpenzoo")
    import_rates(rig, "berge", *(f"{row};;{year}" for row in rows))
    run = await rig.quote(TRIP.replace("an die Mosel", "ins Haus Brockenblick und zum Rammelsberg"))

    anfrage = run.entwurf.anfrage
    assert (anfrage.ziel, list(anfrage.pruefen)) == ("Harz", ["ziel"])
    assert run.entwurf.positionen[0].bezeichnung == "Haus Brockenblick"
