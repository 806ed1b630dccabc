import asyncio
import re
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from nordlicht.lab.suppliers.app import ARTEN, build
from servers.lieferanten.labor import Labor
from servers.lieferanten.schema import Bedarf, Vorreservierung
from tests.servers.test_serving import served

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
ZIELE = ["Rügen", "Sylt", "Hamburg", "Lübeck", "Kopenhagen", "Oslo"]
LAB = {"Authorization": "Bearer lab"}
BUSINESS = {"Authorization": "Bearer t"}


class Supplier:
    def __init__(self, folder, name="hotel"):
        self.now = NOW
        self.art = ARTEN[name]
        self.app = build(name, folder, token="t", lab_token="lab", clock=lambda: self.now)
        transport = httpx.ASGITransport(self.app)
        self.adapter = Labor(name, self.art, "http://lab", "t", transport)
        self.lab = httpx.AsyncClient(transport=transport, base_url="http://lab", headers=LAB)

    def bedarf(self, **change):
        usual = {"ziel": "Rügen", "anreise": "2027-06-11", "abreise": "2027-06-14", "personen": 34}
        return Bedarf(art=self.art, **usual | change)

    def vorreservierung(self, **change):
        bis = NOW + timedelta(days=7)
        bedarf = self.bedarf(**change)
        return Vorreservierung(lieferant="hotel", angebot="duenenkrone", bedarf=bedarf, bis=bis)

    async def offers(self, **change):
        return {angebot.id: angebot for angebot in await self.adapter.read(self.bedarf(**change))}

    async def status(self, **change):
        return (await self.offers(**change))["duenenkrone"].status

    async def hold(self, key, **change):
        return (await self.adapter.hold(key, self.vorreservierung(**change))).status


@pytest.fixture
def hotel(tmp_path):
    return Supplier(tmp_path)


@pytest.mark.parametrize("name", ARTEN)
async def test_every_destination_has_a_choice_for_60_and_nothing_for_500(tmp_path, name):
    supplier = Supplier(tmp_path, name)

    for ziel in ZIELE:
        offers = (await supplier.offers(ziel=ziel, personen=60)).values()
        assert len({angebot.tarife[0].betrag for angebot in offers}) == len(offers) >= 2
        assert any("barrierefrei" in angebot.merkmale for angebot in offers)
        for angebot in offers:
            assert (angebot.status, angebot.stand) == ("frei", NOW)
            assert angebot.drittland == (ziel == "Oslo")
            assert not re.search(r"\d", " ".join([angebot.bezeichnung, *angebot.merkmale]))
            boards = {"Frühstück", "Halbpension", "Vollpension"} & set(angebot.merkmale)
            assert len(boards) == (name == "hotel")
        crowd = await supplier.offers(ziel=ziel, personen=500)
        assert {angebot.status for angebot in crowd.values()} == {"ausgebucht"}
    assert await supplier.offers(ziel="Atlantis") == {}


async def test_a_stay_across_two_seasons_is_priced_night_by_night(hotel):
    offers = await hotel.offers(anreise="2027-06-29", abreise="2027-07-02")

    assert [(t.betrag, t.anzahl) for t in offers["duenenkrone"].tarife] == [(96, 2), (109, 1)]


async def test_dates_beyond_24_months_are_on_request(hotel):
    later = {"anreise": "2029-01-05", "abreise": "2029-01-08"}

    assert await hotel.status(anreise="2029-01-04", abreise="2029-01-08") == "frei"
    assert await hotel.status(**later) == "auf_anfrage"
    assert await hotel.hold("a", **later) == "refused"


async def test_coaches_are_priced_by_number_days_distance_and_crossing(tmp_path):
    bus = Supplier(tmp_path, "bus")

    one = (await bus.offers(ziel="Sylt", personen=57, abholort="Kiel"))["reisebus"]
    two = (await bus.offers(ziel="Sylt", personen=58, abholort="Kiel"))["reisebus"]
    far = (await bus.offers(ziel="Sylt", abholort="Hauptbahnhof München"))["reisebus"]

    assert "midibus" in await bus.offers(personen=29)
    assert "midibus" not in await bus.offers(personen=30)
    days, distance, crossing = one.tarife
    assert (days.einheit, days.anzahl, crossing.betrag) == ("pro_tag", 4, 520)
    assert "Autozug Niebüll–Westerland" in one.merkmale
    assert two.tarife[0].betrag == 2 * days.betrag
    assert far.tarife[1].betrag > 3 * distance.betrag


async def test_coaches_say_how_many_they_are_and_their_price_divides_by_that(tmp_path):
    bus = Supplier(tmp_path, "bus")

    for ziel in ZIELE:
        for count in range(1, 9):
            angebot = (await bus.offers(ziel=ziel, personen=57 * count))["reisebus"]
            assert (angebot.max_personen, angebot.einheiten) == (57, count)
            assert all(tarif.betrag * 100 % count == 0 for tarif in angebot.tarife)
    small = await bus.offers(personen=29)
    assert min(small, key=lambda id: sum(t.betrag for t in small[id].tarife)) == "midibus"


async def test_every_destination_has_meals_guides_and_admissions(tmp_path):
    programm, ids = Supplier(tmp_path, "programm"), []

    for ziel in ZIELE:
        offers = await programm.offers(ziel=ziel, eintaegig=True)
        ids += offers
        names = " ".join(angebot.bezeichnung for angebot in offers.values())
        assert all(word in names for word in ("Mittagessen", "Abendessen", "Eintritt"))
        assert any(angebot.stichworte for angebot in offers.values())
        kinds = {
            (a.tarife[0].einheit, a.tarife[0].anzahl, bool(a.max_personen), a.einheiten)
            for a in offers.values()
        }
        assert kinds == {
            ("pro_person", 1, False, 1),
            ("pauschal", 1, True, 1),
            ("pro_tag", 1, True, 1),
        }
    assert len(set(ids)) == len(ids)


async def test_a_guide_is_taken_on_its_day_alone_or_on_all_while_it_has_none(tmp_path):
    programm, guide = Supplier(tmp_path, "programm"), "ruegen-reiseleitung"

    async def free_days():
        days = {n: dict.fromkeys(("anreise", "abreise"), f"2027-06-{n}") for n in range(10, 16)}
        return [n for n in days if (await programm.offers(**days[n]))[guide].status == "frei"]

    offen = programm.vorreservierung(personen=200, eintaegig=True)
    await programm.adapter.hold("a", offen.model_copy(update={"angebot": guide}))
    assert await free_days() == [10, 15]

    await programm.adapter.adjust("a", programm.bedarf(personen=200, anreise="2027-06-14"), "x")
    assert await free_days() == [10, 11, 12, 13, 15]
    assert (await programm.offers(eintaegig=True))[guide].status == "ausgebucht"
    assert (await programm.offers())[guide].tarife[0].anzahl == 4


async def test_a_hold_takes_capacity_from_other_cases_on_its_own_nights(hotel):
    assert await hotel.hold("a", personen=200, fall="chor") == "held"

    assert await hotel.status(personen=20) == "frei"
    assert await hotel.status(personen=21) == "ausgebucht"
    assert await hotel.status(anreise="2027-06-13", abreise="2027-06-20") == "ausgebucht"
    assert await hotel.status(anreise="2027-06-14", abreise="2027-06-20") == "frei"
    assert await hotel.status(personen=200, fall="chor") == "frei"
    assert await hotel.hold("b", personen=21) == "refused"


async def test_holds_that_follow_one_another_do_not_add_up(hotel):
    await hotel.hold("a", personen=150, abreise="2027-06-12")
    await hotel.hold("b", personen=150, anreise="2027-06-12")

    assert await hotel.status(personen=70) == "frei"


async def test_capacity_returns_on_release_and_on_expiry(hotel):
    await hotel.hold("a", personen=200)
    assert (await hotel.adapter.release("a")).status == "released"
    assert await hotel.hold("b", personen=200) == "held"

    hotel.now += timedelta(days=7)

    assert (await hotel.adapter.lookup("b")).status == "expired"
    assert await hotel.status(personen=200) == "frei"


async def test_a_repeated_hold_counts_once_but_shows_twice_in_the_ledger(hotel):
    assert [await hotel.hold("a", personen=200) for _ in range(2)] == ["held", "held"]

    assert len((await hotel.lab.get("/lab/holds")).json()) == 1
    calls = (await hotel.lab.get("/lab/calls")).json()
    assert [(call["op"], call["key"]) for call in calls] == [("hold", "a")] * 2


async def test_a_hold_is_adjusted_in_place_or_stays_as_it_was(hotel):
    async def adjust(approval, key="a", **change):
        return await hotel.adapter.adjust(key, hotel.bedarf(**change), approval)

    await hotel.hold("a", personen=200)
    held = await hotel.adapter.lookup("a")

    grown = await adjust("x", personen=220)
    assert grown == held.model_copy(update={"anpassung": "x"}) == await adjust("x", personen=1)
    assert (await adjust("y", personen=221)).status == "refused"
    assert (await hotel.adapter.lookup("a"), await hotel.status()) == (grown, "ausgebucht")
    assert (await adjust("z", anreise="2027-06-14", abreise="2027-06-16")).anpassung == "z"
    assert await hotel.status(personen=220) == "frei"
    await hotel.adapter.release("a")
    assert [(await adjust("w", key)).status for key in "ab"] == ["refused"] * 2
    calls = (await hotel.lab.get("/lab/calls")).json()
    assert "approval" not in calls[0]
    assert (calls[2]["op"], calls[2]["key"], calls[2]["approval"]) == ("adjust", "a", "x")


async def test_books_of_the_first_release_open_and_their_holds_can_be_adjusted(tmp_path):
    with closing(sqlite3.connect(tmp_path / "hotel.sqlite3")) as db:
        db.executescript("""
            CREATE TABLE calls (op, key, mode, at);
            CREATE TABLE holds (key, status, angebot, fall, menge, first_day, last_day, bis);
            INSERT INTO calls VALUES ('hold', 'a', 'ok', '2027-01-04T09:00:00+00:00');
            INSERT INTO holds
            VALUES ('a', 'held', 'duenenkrone', 'chor', 200, '2027-06-11', '2027-06-13', 1.8e9);
        """)
    hotel = Supplier(tmp_path)

    assert await hotel.status() == "ausgebucht"
    assert (await hotel.adapter.adjust("a", hotel.bedarf(), "x")).status == "held"
    assert await Supplier(tmp_path).status() == "frei"
    assert (await hotel.lab.get("/lab/calls")).json()[0]["op"] == "hold"


async def test_each_token_opens_only_its_own_routes(hotel):
    for path in ("/lab/calls", "/lab/holds", "/lab/mode"):
        assert (await hotel.lab.get(path, headers=BUSINESS)).status_code == 401
    switch = await hotel.lab.put("/lab/mode", json={"mode": "hang"}, headers=BUSINESS)
    assert switch.status_code == 401
    assert (await hotel.lab.get("/reservierungen/a")).status_code == 401
    assert (await hotel.lab.get("/health", headers={"Authorization": ""})).status_code == 200


@pytest.mark.parametrize("body", ['{"mode": "kill"}', '{"mode": "kaputt"}', "{", ""])
async def test_a_bad_mode_is_refused_and_changes_nothing(hotel, body):
    assert (await hotel.lab.put("/lab/mode", content=body)).status_code == 422
    assert (await hotel.lab.get("/lab/mode")).json() == {"mode": "ok"}


async def test_hold_drop_closes_the_socket_without_a_word(hotel):
    await hotel.lab.put("/lab/mode", json={"mode": "hold-drop"})
    body = hotel.vorreservierung().model_dump_json()

    async with served(hotel.app) as (url, _), httpx.AsyncClient(trust_env=False) as http:
        with pytest.raises(httpx.RemoteProtocolError, match="without sending a response"):
            await http.put(f"{url}/reservierungen/a", content=body, headers=BUSINESS)

    assert (await hotel.adapter.lookup("a")).status == "held"


async def test_a_hanging_request_ends_when_its_client_leaves(hotel):
    await hotel.lab.put("/lab/mode", json={"mode": "hang"})

    async with served(hotel.app) as (url, server), httpx.AsyncClient(trust_env=False) as http:
        with pytest.raises(httpx.ReadTimeout):
            await http.get(
                f"{url}/reservierungen/a", headers=BUSINESS, timeout=httpx.Timeout(20, read=0.3)
            )

    assert not server.server_state.tasks


async def test_a_hanging_request_ends_when_the_server_stops(hotel):
    await hotel.lab.put("/lab/mode", json={"mode": "hang"})

    async with httpx.AsyncClient(trust_env=False, timeout=None) as http:
        async with served(hotel.app) as (url, _):
            waiting = asyncio.create_task(http.get(f"{url}/reservierungen/a", headers=BUSINESS))
            while not (await hotel.lab.get("/lab/calls")).json():
                await asyncio.sleep(0)

        with pytest.raises(httpx.RemoteProtocolError):
            await waiting


@pytest.mark.slow
async def test_ledger_and_holds_survive_sigkill(tmp_path):
    program = """
import socket, sys, pathlib, uvicorn
from datetime import datetime
from nordlicht.lab.suppliers.app import build
clock = lambda: datetime.fromisoformat(sys.argv[2])
app = build("hotel", pathlib.Path(sys.argv[1]), token="t", lab_token="lab", clock=clock)
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_config=None)).run([listener])
"""
    vorreservierung = Supplier(tmp_path / "other").vorreservierung()
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, tmp_path, NOW.isoformat(), stdout=asyncio.subprocess.PIPE
    )
    try:
        url = f"http://127.0.0.1:{int(await process.stdout.readline())}"
        held = await Labor("hotel", "unterkunft", url, "t").hold("a", vorreservierung)
    finally:
        process.kill()
        await process.wait()

    restarted = Supplier(tmp_path)
    assert [call["op"] for call in (await restarted.lab.get("/lab/calls")).json()] == ["hold"]
    assert held.status == "held"
    assert await restarted.adapter.lookup("a") == held
