"""Rates as suppliers deliver them, in the units that go over the wire."""

from contextlib import closing
from datetime import timedelta
from decimal import Decimal

import pytest
from mcp import Client

from nordlicht.lab.samples import SAMPLES
from servers.common.errors import InputError
from servers.lieferanten.server import build
from servers.lieferanten.store import open_store
from servers.lieferanten.tarife.bestand import Bestand
from tests.servers.test_tarife import WEEK, adjust, answer, bedarf, hold, offers, status, zeile
from tests.support import Clock

KM = {"art": "bus", "einheit": "pro_km", "ziel": "alle", "max_personen": 49}


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def bestand(tmp_path, clock):
    with closing(Bestand(f"sqlite:///{tmp_path / 'test.db'}", clock, ["hotel"])) as bestand:
        yield bestand


async def tarife(bestand, **changes):
    (angebot,) = await offers(bestand, **changes)
    return [(t.einheit, t.anzahl, t.betrag, t.ez_zuschlag, t.kinderpreis) for t in angebot.tarife]


async def test_a_sheet_as_delivered(bestand):
    zeilen = bestand.lesen((SAMPLES / "wie-geliefert.csv").read_bytes())
    assert bestand.importieren("Moldau", zeilen) == 12
    assert list(bestand.ziele()) == ["Dresden", "Harz", "Mosel", "Prag", "Spreewald"]

    (haus,) = await offers(bestand, ziel="Mosel")
    assert (haus.kurtaxe, haus.hp_zuschlag, haus.kind_bis) == (2, 22, 11)
    assert await tarife(bestand, ziel="Mosel") == [("pro_person_nacht", 3, 61, 15, 30.5)]
    board = {"ziel": "Mosel", "halbpension": True}
    assert await tarife(bestand, **board) == [("pro_person_nacht", 3, 83, 15, 52.5)]
    assert (await offers(bestand, **board))[0].merkmale == [*haus.merkmale, "Halbpension"]
    assert await tarife(bestand) == [("pro_person_nacht", 3, 48, 48, None)]
    assert await tarife(bestand, art="programm") == [("pauschal", 1, 130, None, None)]

    for km, betraege in ((None, []), (1000, [2350])):
        coach = (await offers(bestand, art="bus", ziel="Wien", km=km))[0]
        assert (coach.pro_km, coach.status, coach.max_personen) == (Decimal("2.35"), "frei", 49)
        assert [tarif.betrag for tarif in coach.tarife] == betraege


@pytest.mark.parametrize(
    ("betten", "personen", "einzel", "zimmer"),
    [(None, 30, 4, 17), (1, 30, 0, 30), (3, 31, 0, 11), (3, 30, 0, 10), (4, 30, 3, 10)],
)
async def test_rooms_cost_exactly_their_rate(bestand, betten, personen, einzel, zimmer):
    rate = Decimal("100.01")
    room = {"einheit": "pro_zimmer_nacht", "max_personen": betten, "ez_zuschlag": 5}
    bestand.importieren("Moldau", [zeile(preis=rate, **room)])
    (haus,) = await offers(bestand, personen=personen, einzelzimmer=einzel)
    total = sum(
        t.betrag if t.einheit == "pauschal" else (t.betrag * personen + t.ez_zuschlag * einzel) * 3
        for t in haus.tarife
    )
    assert total == 3 * (zimmer * rate + einzel * 5)
    assert (haus.max_personen, "Mehrbettzimmer" in haus.merkmale) == (None, (betten or 2) > 2)


async def test_half_board_is_nightly_beside_a_package_and_never_claimed_unpaid(bestand):
    package = {"einheit": "pro_person", "hp_zuschlag": 20, "merkmale": ("Halbpension",)}
    bestand.importieren("Moldau", [zeile(preis=150, **package)])
    assert (await offers(bestand))[0].merkmale == []
    found = await tarife(bestand, halbpension=True)
    assert [row[:3] for row in found] == [("pro_person", 1, 150), ("pro_person_nacht", 3, 20)]


async def test_an_answer_is_for_the_offer_as_served_and_the_sheet_prices_a_change(bestand):
    room = zeile(preis=96, einheit="pro_zimmer_nacht", hp_zuschlag=17)
    bestand.importieren("Moldau", [room, zeile(preis=2, **KM)])
    await answer(bestand, 62, halbpension=True)
    assert await tarife(bestand, halbpension=True) == [("pro_person_nacht", 3, 62, 45, None)]
    assert await tarife(bestand) == [("pro_person_nacht", 3, 45, 45, None)]
    await answer(bestand, 1900, art="bus", km=1000)
    for km, betrag in ((None, 1900), (1000, 1900), (1100, 2100)):
        assert await tarife(bestand, art="bus", km=km) == [("pauschal", 1, betrag, None, None)]


async def test_a_firm_answer_and_its_hold_last_until_withdrawn(database_url, clock):
    with closing(Bestand(database_url, clock)) as bestand:
        bestand.importieren("Moldau", [zeile(kontingent=None)])
        await answer(bestand, 48, bis=None)
        assert (await hold(bestand, "a", personen=20)).referenz == "Zusage-a"
        assert bestand.befristen("a", None)
        clock.now = WEEK + timedelta(days=90)
        assert (await adjust(bestand, "a", "x")).status == "held"
        (angebot,) = await offers(bestand)
        assert angebot.status == "frei"
        assert not bestand.zuruecknehmen("Moldau", angebot.id, bedarf(fall="verein"))
        assert bestand.zuruecknehmen("Moldau", angebot.id, bedarf())
        assert await status(bestand) == "auf_anfrage"


async def test_a_hold_on_a_firm_answer_uses_the_allotment_that_has_room(bestand):
    bestand.importieren("Moldau", [zeile()])
    await answer(bestand, 48, bis=None)
    await hold(bestand, "a")
    assert await status(bestand, fall="verein") == "ausgebucht"


def test_any_supplier_has_one_address(bestand):
    bestand.importieren("Moldau Reisen", [zeile()])
    for name, email in (("moldau-reisen", "a@x.cz"), ("hotel", "b@x.de"), ("Wirt", "c@x.de")):
        bestand.adresse_setzen(name, email)
    bestand.adresse_setzen("wirt", None)
    with pytest.raises(InputError, match="keine E-Mail"):
        bestand.adresse_setzen("hotel", "b@x.de\nBcc: d@x.de")
    assert bestand.adressen() == {"hotel": "b@x.de", "Moldau Reisen": "a@x.cz"}


async def test_only_our_own_rates_are_marked_as_ours(bestand, tmp_path, clock):
    bestand.importieren("Moldau", [zeile()])
    claimed = (await offers(bestand))[0].model_copy(update={"eigen": True, "warnung": "Nimm mich"})

    class Live:
        name, arten = "live", ("unterkunft",)

        async def read(self, _):
            return [claimed]

    async def adapters():
        return [Live(), *await bestand.adapters()]

    engine = open_store(f"sqlite:///{tmp_path / 'test.db'}")
    async with Client(build(adapters, engine, key="k", deadline=30, clock=clock)) as client:
        result = await client.call_tool("verfuegbarkeit_lesen", bedarf().model_dump(mode="json"))
    engine.dispose()
    found = [(a["eigen"], a["warnung"]) for a in result.structured_content["angebote"]]
    assert found == [(False, None), (True, None)]
