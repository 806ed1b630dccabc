import asyncio
import shutil
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from mcp import Client
from sqlalchemy.exc import DataError

from servers.common.database import open_database
from servers.common.errors import InputError
from servers.lieferanten.schema import Bedarf, Suche, Tarifzeile, Verfuegbarkeit, Vorreservierung
from servers.lieferanten.server import build
from servers.lieferanten.store import open_store
from servers.lieferanten.tarife import tables
from servers.lieferanten.tarife.angebote import MAX_ANGEBOTE, MAX_PROGRAMME
from servers.lieferanten.tarife.bestand import Bestand
from servers.lieferanten.tarife.pflege.namen import angebot_id
from servers.lieferanten.tarife.sheet import identity
from tests.support import Clock

START = Clock().now
WEEK = START + timedelta(days=7)


def mai(day):
    return date(2027, 5, day)


def zeile(von=1, bis=31, preis=50, **changes):
    fields = {
        "ziel": "Prag",
        "art": "unterkunft",
        "bezeichnung": "Hotel Moldaubogen",
        "einheit": "pro_person_nacht",
        "kontingent": 50,
    }
    return Tarifzeile(von=mai(von), bis=mai(bis), preis=preis, **fields | changes)


def bedarf(an=10, ab=13, **changes):
    fields = {"art": "unterkunft", "ziel": "Prag", "personen": 30, "fall": "chor"}
    return Bedarf(anreise=mai(an), abreise=mai(ab), **fields | changes)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def bestand(database_url, clock):
    with closing(Bestand(database_url, clock, reserved=["hotel"])) as bestand:
        yield bestand


async def offers(bestand, *days, **changes):
    (adapter,) = await bestand.adapters()
    return await adapter.read(bedarf(*days, **changes))


async def status(bestand, *days, **changes):
    (angebot,) = await offers(bestand, *days, **changes)
    return angebot.status


async def prices(bestand, *days, **changes):
    (angebot,) = await offers(bestand, *days, **changes)
    return [(tarif.anzahl, tarif.betrag) for tarif in angebot.tarife]


async def hold(bestand, key, *days, bis=WEEK, **changes):
    (adapter,) = await bestand.adapters()
    need = bedarf(*days, **changes)
    angebot = (await adapter.read(need))[0].id
    vorreservierung = Vorreservierung(lieferant=adapter.name, angebot=angebot, bedarf=need, bis=bis)
    return await adapter.hold(key, vorreservierung)


async def adjust(bestand, key, approval, *days, **changes):
    (adapter,) = await bestand.adapters()
    return await adapter.adjust(key, bedarf(*days, **changes), approval)


async def answer(bestand, betrag, *days, bis=WEEK, **changes):
    (angebot,) = await offers(bestand, *days, **changes)
    bestand.zusagen("Moldau", angebot.id, bedarf(*days, **changes), Decimal(betrag), None, bis)


async def test_a_stay_is_priced_night_by_night_and_only_if_every_night_has_a_rate(bestand):
    bestand.importieren("Moldau", [zeile(1, 11, 50), zeile(12, 20, 70), zeile(22, 31, 90)])
    assert await prices(bestand, 10, 13, ziel="PRAG") == [(2, 50), (1, 70)]
    assert await prices(bestand, 19, 21) == [(2, 70)]
    assert await offers(bestand, 19, 23) == []
    assert await offers(bestand, 10, 10) == []
    assert await offers(bestand, ziel="Wien") == []
    assert (await offers(bestand))[0].stand == START


async def test_a_coach_counts_days_and_a_programme_counts_once(bestand):
    bus = {"art": "bus", "einheit": "pro_tag"}
    tour = {"art": "programm", "einheit": "pro_person"}
    rows = [zeile(1, 12, 900, **bus), zeile(13, 31, 990, **bus)]
    bestand.importieren("Moldau", [*rows, zeile(1, 11, 19, **tour), zeile(12, 31, 25, **tour)])
    assert await prices(bestand, art="bus") == [(3, 900), (1, 990)]
    assert await prices(bestand, 10, 10, art="bus") == [(1, 900)]
    assert await prices(bestand, art="programm") == [(1, 19)]
    assert (await bestand.adapters())[0].arten == ["bus", "programm"]


async def test_seasons_in_two_currencies_are_never_added_up(bestand):
    bestand.importieren("Moldau", [zeile(1, 11), zeile(12, 31, 1200, waehrung="CZK")])
    assert await offers(bestand) == []


async def test_a_stay_is_confirmed_only_with_an_allotment_for_every_night(bestand):
    bestand.importieren("Moldau", [zeile(1, 11), zeile(12, 31, kontingent=None)])
    assert await status(bestand, 10, 12, personen=50) == "frei"
    assert await status(bestand, 10, 12, personen=51) == "ausgebucht"
    assert await status(bestand, 10, 13) == "auf_anfrage"
    assert (await hold(bestand, "a", 10, 13)).status == "refused"


async def test_a_hold_takes_its_nights_from_other_cases_but_not_from_its_own(bestand):
    bestand.importieren("Moldau", [zeile()])
    held = await hold(bestand, "a")
    assert (held.status, held.bis) == ("held", WEEK)
    assert await hold(bestand, "a") == held
    assert await status(bestand, personen=50) == "frei"
    assert await status(bestand, fall="verein", personen=20) == "frei"
    assert await status(bestand, 12, 14, fall="verein", personen=21) == "ausgebucht"
    assert await status(bestand, 13, 14, fall="verein", personen=50) == "frei"


async def test_parallel_holds_from_two_servers_never_overbook(bestand, database_url):
    bestand.importieren("Moldau", [zeile()])
    with closing(Bestand(database_url, lambda: START)) as replica:
        results = await asyncio.gather(
            *(
                hold((bestand, replica)[n % 2], f"k{n}", fall=f"f{n}", personen=10)
                for n in range(24)
            )
        )
    assert sorted(result.status for result in results) == ["held"] * 5 + ["refused"] * 19


async def test_release_and_expiry_give_the_room_back_and_keys_keep_their_answer(bestand, clock):
    bestand.importieren("Moldau", [zeile()])
    (adapter,) = await bestand.adapters()
    await hold(bestand, "a")
    assert (await hold(bestand, "b", fall="verein")).status == "refused"
    assert (await adapter.release("a")).status == "released"
    assert (await hold(bestand, "a")).status == "released"
    assert (await hold(bestand, "b", fall="verein")).status == "refused"
    assert (await hold(bestand, "c", fall="verein")).status == "held"
    clock.now = WEEK
    assert (await adapter.release("c")).status == "expired"
    assert await status(bestand) == "frei"
    assert (await adapter.lookup("d")).status == "not_found"


async def test_an_accepted_hold_stays_for_good(bestand, clock):
    bestand.importieren("Moldau", [zeile()])
    await hold(bestand, "a")
    await hold(bestand, "b", fall="verein", personen=5)
    assert bestand.festschreiben("a")
    clock.now = WEEK
    assert [bestand.festschreiben(key) for key in "abc"] == [True, False, False]
    record = await (await bestand.adapters())[0].lookup("a")
    assert (record.status, record.bis) == ("held", None)
    assert await status(bestand, fall="verein") == "ausgebucht"


async def test_a_firm_hold_gets_its_expiry_back(bestand, clock):
    bestand.importieren("hotel", [zeile()])
    assert bestand.lieferanten() == ["hotel (Tarif)"]
    held = await hold(bestand, "a")
    bestand.festschreiben("a")
    assert [bestand.befristen(key, WEEK) for key in "ab"] == [True, False]
    assert await (await bestand.adapters())[0].lookup("a") == held
    clock.now = WEEK
    assert not bestand.befristen("a", WEEK + timedelta(days=1))
    assert await status(bestand, fall="verein") == "frei"


async def test_answers_for_a_programme_go_by_day_and_replace_those_they_overlap(bestand):
    bestand.importieren("Moldau", [zeile(art="programm", einheit="pro_person", kontingent=None)])

    async def by_day():
        return [
            (await prices(bestand, n, n, art="programm", personen=20))[0][1] for n in range(9, 15)
        ]

    for betrag, day in ((41, 11), (42, 12), (42, 12), (44, 14)):
        await answer(bestand, betrag, day, day, art="programm")
    assert await by_day() == [50, 50, 41, 42, 50, 44]
    assert await status(bestand, art="programm", eintaegig=True) == "auf_anfrage"
    await answer(bestand, 30, art="programm", eintaegig=True)
    assert await by_day() == [50, 30, 30, 30, 30, 44]
    assert await prices(bestand, art="programm", eintaegig=True) == [(1, 30)]
    assert (await hold(bestand, "a", art="programm", eintaegig=True)).status == "held"
    assert (await adjust(bestand, "a", "x", 12, 12, art="programm")).status == "held"


async def test_answers_for_stays_that_follow_one_another_both_stand(bestand):
    bestand.importieren("Moldau", [zeile(kontingent=None)])
    stays = [(10, 13), (13, 15), (8, 10)]
    for stay in stays:
        await answer(bestand, 40, *stay)
    assert [await status(bestand, *stay) for stay in stays] == ["frei"] * 3
    await answer(bestand, 40, 12, 14)
    assert [await status(bestand, *stay) for stay in stays] == ["auf_anfrage"] * 2 + ["frei"]


async def test_rates_answers_and_holds_of_the_first_schema_open_whole(database_url, tmp_path):
    first = tmp_path / "migrations"
    first.mkdir()
    shutil.copy(Path(tables.__file__).with_name("migrations") / "0001_tarife.py", first)
    engine = open_database(database_url, "tarife", first)
    with engine.begin() as connection:
        for row in (
            """listen VALUES ('Moldau', 1, '["unterkunft"]', '[["Prag", ""]]')""",
            "saisons VALUES ('Moldau', 't-1', '2027-05-01', '2027-05-31', 'prag', 'Prag', '',"
            " 'unterkunft', 'Haus', 5000, 'pro_person_nacht', NULL, 40, NULL, 'EUR', false, '')",
            "zusagen VALUES ('chor', 'Moldau', 't-1', '2027-05-10', '2027-05-13', 30, 4700, NULL,"
            " '2099-01-01 00:00:00')",
            "reservierungen VALUES ('a', 'Moldau', 't-1', 'verein', '2027-05-10', '2027-05-12', 30,"
            " true, 'held', NULL)",
        ):
            connection.exec_driver_sql(f"INSERT INTO tarif_{row}")
    engine.dispose()

    with closing(Bestand(database_url, lambda: START)) as bestand:
        assert await prices(bestand) == [(3, 47)]
        assert await status(bestand, fall="schule") == "ausgebucht"
        assert (await adjust(bestand, "a", "x", personen=10)).status == "held"
        await answer(bestand, 45, 20, 22)
        assert await prices(bestand) == [(3, 47)]


async def test_a_recorded_answer_is_an_allotment_for_that_case_until_its_date(bestand, clock):
    bestand.importieren("hotel", [zeile(kontingent=None, ez_zuschlag=20)])
    (angebot,) = await offers(bestand)
    assert angebot.lieferant == "hotel (Tarif)"
    option = START + timedelta(days=2)
    for betrag in ("48", "47.50"):
        bestand.zusagen(angebot.lieferant, angebot.id, bedarf(), Decimal(betrag), None, option)
    assert await prices(bestand) == [(3, Decimal("47.50"))]
    assert (await offers(bestand))[0].tarife[0].ez_zuschlag == 20
    assert await status(bestand, personen=29) == "frei"
    for other in ({"personen": 31}, {"fall": "verein"}, {"fall": None}, {"ab": 12}):
        assert await status(bestand, **other) == "auf_anfrage"
    assert (await hold(bestand, "a")).bis == option
    assert not bestand.festschreiben("a")
    clock.now = option
    assert await status(bestand) == "auf_anfrage"


@pytest.mark.parametrize("fall", ["chor", None])
async def test_a_hold_is_adjusted_in_place_or_stays_as_it_was(bestand, fall):
    bestand.importieren("Moldau", [zeile()])
    (adapter,) = await bestand.adapters()
    held = await hold(bestand, "a", fall=fall)
    await hold(bestand, "b", 13, 14, fall="verein")

    grown = await adjust(bestand, "a", "x", personen=45, fall=fall)
    assert grown == held.model_copy(update={"anpassung": "x"})
    assert await adjust(bestand, "a", "x", personen=1) == grown
    assert (await adjust(bestand, "a", "y", 11, 14)).status == "refused"
    assert await adapter.lookup("a") == grown
    assert await status(bestand, fall="schule", personen=6) == "ausgebucht"

    assert (await adjust(bestand, "a", "z", 20, 22)).anpassung == "z"
    assert await status(bestand, fall="schule", personen=50) == "frei"
    assert await status(bestand, 21, 22, fall="schule") == "ausgebucht"
    await adapter.release("a")
    assert [(await adjust(bestand, key, "w")).status for key in "ac"] == ["refused"] * 2
    assert (await adapter.lookup("a")).anpassung == "z"


async def test_a_smaller_group_always_fits_and_a_firm_hold_stays_firm(bestand):
    bestand.importieren("Moldau", [zeile()])
    await hold(bestand, "a")
    bestand.festschreiben("a")
    for n, kontingent in enumerate((0, None)):
        bestand.importieren("Moldau", [zeile(kontingent=kontingent)])
        smaller = await adjust(bestand, "a", f"x{n}", personen=28 - n)
        assert (smaller.status, smaller.bis) == ("held", None)
        assert (await adjust(bestand, "a", "y", personen=29)).status == "refused"


async def test_a_hold_grows_on_an_answer_only_if_that_lasts_as_long(bestand):
    bestand.importieren("Moldau", [zeile()])
    await hold(bestand, "a")
    await answer(bestand, 48, personen=60, bis=WEEK - timedelta(days=1))
    assert (await adjust(bestand, "a", "x", personen=60)).status == "refused"
    assert (await adjust(bestand, "a", "y", personen=50)).referenz == "Kontingent-a"
    await answer(bestand, 48, personen=60)
    assert (await adjust(bestand, "a", "z", personen=60)).referenz == "Zusage-a"


async def test_parallel_adjustments_never_overbook(bestand):
    bestand.importieren("Moldau", [zeile()])
    for key in "abcd":
        await hold(bestand, key, fall=key, personen=10)
    results = await asyncio.gather(*(adjust(bestand, key, "x", personen=20) for key in "abcd"))
    assert sorted(result.status for result in results) == ["held"] + ["refused"] * 3


async def test_bad_answers_are_refused_and_a_deleted_case_is_forgotten(bestand):
    bestand.importieren("Moldau", [zeile(kontingent=None)])
    good = {"angebot": (await offers(bestand))[0].id, "betrag": Decimal(40), "bis": WEEK}
    good |= {"lieferant": "Moldau", "bedarf": bedarf(), "ez_zuschlag": None}
    bad = [{"betrag": Decimal(betrag)} for betrag in ("0", "NaN", "1.234", "1e30")]
    for change in (*bad, {"angebot": "t-0"}, {"bis": START}, {"ez_zuschlag": Decimal(-1)}):
        with pytest.raises(InputError):
            bestand.zusagen(**good | change)
    bestand.zusagen(**good)
    bestand.vergessen("verein")
    assert await status(bestand) == "frei"
    bestand.vergessen("chor")
    assert await status(bestand) == "auf_anfrage"


async def test_an_import_replaces_only_the_days_and_offers_that_it_names(bestand):
    assert bestand.importieren("Moldau", [zeile(), zeile(ziel="Wien")]) == 2
    (before,) = await offers(bestand)
    await hold(bestand, "a")
    update = [zeile(11, 11, 99, bezeichnung="HOTEL MOLDAUBOGEN")]
    assert [bestand.importieren(name, update) for name in ("Moldau", " moldau")] == [1, 0]
    assert await prices(bestand) == [(1, 50), (1, 99), (1, 50)]
    assert await prices(bestand, ziel="Wien") == [(3, 50)]
    assert (await offers(bestand))[0].id == before.id
    assert await status(bestand, fall="verein") == "ausgebucht"
    assert bestand.importieren("Moldau", [zeile(preis=60)]) == 1
    assert await prices(bestand) == [(3, 60)]


async def test_a_failed_import_changes_nothing(bestand):
    bestand.importieren("Moldau", [zeile()])
    with pytest.raises((OverflowError, DataError)):
        bestand.importieren("Moldau", [zeile(preis=60), zeile(ziel="Wien", kontingent=2**70)])
    with pytest.raises(InputError, match="Name"):
        bestand.importieren(" ", [zeile()])
    assert await prices(bestand) == [(3, 50)]


def test_destinations_follow_an_import_by_another_process(bestand, database_url):
    assert bestand.ziele() == {}
    with closing(Bestand(database_url)) as other:
        other.importieren("Moldau", [zeile(ort="Kleinseite"), zeile(ziel="Wien")])
        assert bestand.ziele() == {"Prag": ["Kleinseite"], "Wien": []}
        other.importieren("Elbe", [zeile(ziel="PRAG", ort="Altstadt")])
    assert bestand.ziele() == {"Prag": ["Altstadt", "Kleinseite"], "Wien": []}


def test_the_names_of_a_destinations_rates_follow_an_import(bestand):
    assert bestand.leistungen() == {}
    bestand.importieren("Moldau", [zeile(bezeichnung="Hotel Anna")])
    bestand.importieren("Elbe", [zeile(ziel="PRAG", bezeichnung="Hotel Anna")])
    assert bestand.leistungen() == {"prag": ("Hotel Anna",)}


async def test_a_long_list_is_cut_to_the_cheapest_but_keeps_what_the_case_holds(bestand):
    bestand.importieren("Moldau", [zeile(preis=999)])
    await hold(bestand, "a")
    houses = [zeile(preis=n, bezeichnung=f"Haus {n}") for n in range(300, 9, -1)]
    useless = [zeile(1, 11, 1, bezeichnung=f"Kurz {n}") for n in range(250)]
    bestand.importieren(
        "Moldau", [*houses, *useless, zeile(preis=2, bezeichnung="Klein", kontingent=5)]
    )
    cheapest = [angebot.tarife[0].betrag for angebot in await offers(bestand)]
    assert cheapest == [999, *range(10, 9 + MAX_ANGEBOTE)]


async def test_big_coaches_outlast_the_cap_because_units_are_counted(bestand):
    bus = {"art": "bus", "einheit": "pro_tag", "kontingent": 300}
    small = [
        zeile(preis=400 + n, bezeichnung=f"Bus {n}", max_personen=20, **bus) for n in range(120)
    ]
    bestand.importieren("Moldau", [*small, zeile(preis=900, max_personen=57, **bus)])
    assert (await offers(bestand, art="bus", personen=41))[0].max_personen == 57
    assert {a.max_personen for a in await offers(bestand, art="bus", personen=40)} == {20}


async def test_a_preferred_offer_outlasts_the_cap_in_every_need(bestand, database_url, clock):
    rows = [zeile(preis=n, bezeichnung=f"Nr. {n}") for n in range(1, 251)]
    rows += [row.model_copy(update={"art": "programm"}) for row in rows]
    bestand.importieren("Moldau", rows)
    bevorzugt = [angebot_id(identity(rows[n])) for n in (0, 249, 249, 499)]
    suche = Suche(**dict(bedarf()), weitere=[bedarf(art="programm")], bevorzugt=[*bevorzugt, "x"])
    engine = open_store(database_url)
    async with Client(build(bestand.adapters, engine, key="k", deadline=30, clock=clock)) as client:
        result = await client.call_tool("verfuegbarkeit_lesen", suche.model_dump(mode="json"))
    engine.dispose()
    answer = Verfuegbarkeit(**result.structured_content)
    for antwort, cap in ((answer, MAX_ANGEBOTE), (answer.weitere[0], MAX_PROGRAMME)):
        assert [a.tarife[0].betrag for a in antwort.angebote] == [*range(1, cap + 1), 250]


@pytest.mark.parametrize("einheit", ["pro_person", "pro_tag", "pauschal"])
async def test_an_item_without_a_day_costs_the_dearest_and_takes_them_all(bestand, einheit):
    tour = {"art": "programm", "einheit": einheit, "stichworte": ("Burg", "Dom")}
    seasons = [
        zeile(1, 10, 19, max_personen=30, **tour),
        zeile(11, 11, 25, max_personen=25, **tour),
    ]
    bestand.importieren("Moldau", [*seasons, zeile(12, 31, 21, **tour)])
    offen = {"art": "programm", "eintaegig": True}
    (angebot,) = await offers(bestand, **offen)
    assert (angebot.anreise, angebot.abreise, angebot.einheiten) == (mai(10), mai(13), 1)
    assert (angebot.max_personen, angebot.stichworte) == (25, ["Burg", "Dom"])
    assert await prices(bestand, **offen) == [(1, 25)]
    assert await prices(bestand, 12, 12, art="programm") == [(1, 21)]

    await hold(bestand, "a", 13, 13, art="programm", fall="verein")
    assert await status(bestand, **offen) == "ausgebucht"
    assert (await hold(bestand, "b", 10, 12, **offen)).status == "held"
    days = [await status(bestand, n, n, art="programm", fall="schule") for n in range(9, 15)]
    assert days == ["frei", *["ausgebucht"] * 4, "frei"]


async def test_the_server_offers_a_sheet_as_soon_as_it_is_imported(bestand, database_url, clock):
    engine = open_store(database_url)
    server = build(bestand.adapters, engine, key="k", deadline=30, clock=clock)
    async with Client(server) as client:
        bestand.importieren("hotel", [zeile(preis=Decimal("54.50"))])
        result = await client.call_tool("verfuegbarkeit_lesen", bedarf().model_dump(mode="json"))
    engine.dispose()
    (angebot,) = result.structured_content["angebote"]
    assert (angebot["lieferant"], angebot["status"]) == ("hotel (Tarif)", "frei")
    assert angebot["tarife"][0]["betrag"] == "54.50"
