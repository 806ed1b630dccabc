"""The server between a real MCP client and the lab's hotel, all in this process."""

import asyncio
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import httpx
import pytest
from mcp import Client, MCPError

from nordlicht.lab.suppliers import app
from servers.common.approval import APPROVAL_KEY, Claim, sign
from servers.common.errors import ERROR_KEY
from servers.common.levels import LEVEL_KEY
from servers.lieferanten.labor import Labor
from servers.lieferanten.schema import RESERVIERUNG_URI, Reservierung, Verfuegbarkeit
from servers.lieferanten.server import build
from servers.lieferanten.store import open_store

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
FIRST, SECOND = "a" * 32, "b" * 32
NAME = "Hotel Süd/West"
BEDARF = {
    "art": "unterkunft",
    "ziel": "Rügen",
    "anreise": "2027-06-11",
    "abreise": "2027-06-14",
    "personen": 34,
}
HOLD = {
    "lieferant": NAME,
    "angebot": "duenenkrone",
    "bedarf": BEDARF,
    "bis": "2027-01-11T09:00:00Z",
}
ADJUST = {"lieferant": NAME, "schluessel": FIRST, "bedarf": BEDARF | {"personen": 32}}


class World:
    def __init__(self, folder):
        self.now = NOW
        self.deadline = 30
        self.url = f"sqlite:///{folder / 'lieferanten.db'}"
        hotel = app.build("hotel", folder, token="t", lab_token="lab", clock=lambda: self.now)
        transport = httpx.ASGITransport(hotel)
        self.suppliers = [Labor(NAME, "unterkunft", "http://hotel", "t", transport)]
        self.lab = httpx.AsyncClient(
            transport=transport, base_url="http://hotel", headers={"Authorization": "Bearer lab"}
        )

    async def adapters(self):
        return self.suppliers

    def replica(self):
        """Each call goes to a new server, which shares only the database with the others."""
        store = open_store(self.url)
        return Client(
            build(self.adapters, store, key="key", deadline=self.deadline, clock=lambda: self.now)
        )

    async def fault(self, mode):
        (await self.lab.put("/lab/mode", json={"mode": mode})).raise_for_status()
        if "hang" in mode:
            self.deadline = 0.3

    async def ops(self):
        return [call["op"] for call in (await self.lab.get("/lab/calls")).json()]

    async def read(self, **change):
        async with self.replica() as client:
            result = await client.call_tool("verfuegbarkeit_lesen", BEDARF | change)
        return Verfuegbarkeit.model_validate(result.structured_content)

    async def change(self, tool="vorreservieren", arguments=HOLD, approval=FIRST, meta=None):
        """The status of the record, or the class of the error."""
        if meta is None:
            meta = signed(tool, arguments, approval)
        async with self.replica() as client:
            result = await client.call_tool(tool, arguments, meta=meta)
        return result.meta[ERROR_KEY] if result.is_error else result.structured_content["status"]

    async def adjust(self, **more):
        return await self.change("vorreservierung_aendern", ADJUST, SECOND, **more)

    async def lookup(self, lieferant=NAME, field="status"):
        uri = RESERVIERUNG_URI.format(lieferant=quote(lieferant, safe=""), schluessel=FIRST)
        async with self.replica() as client:
            try:
                result = await client.read_resource(uri)
            except MCPError:
                return "error"
        return getattr(Reservierung.model_validate_json(result.contents[0].text), field)


class Stub:
    arten = ("unterkunft",)

    def __init__(self, name, act):
        self.name = name
        self.read = self.hold = act


def signed(tool="vorreservieren", arguments=HOLD, approval=FIRST, key="key", seconds=60):
    deadline = NOW + timedelta(seconds=seconds)
    return {APPROVAL_KEY: sign(key, Claim(approval, deadline), tool, arguments)}


async def crash(*_):
    raise KeyError("secret")


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


async def test_the_server_declares_its_levels_and_its_resource(world):
    async with world.replica() as client:
        tools = (await client.list_tools()).tools
        templates = (await client.list_resource_templates()).resource_templates
        assert (await client.list_resources()).resources == []

    assert {tool.name: tool.meta[LEVEL_KEY] for tool in tools} == {
        "verfuegbarkeit_lesen": "A0",
        "vorreservieren": "A2",
        "vorreservierung_aendern": "A2",
        "vorreservierung_loesen": "A2",
    }
    assert [template.uri_template for template in templates] == [RESERVIERUNG_URI]


async def test_only_the_suppliers_of_that_art_are_asked(world):
    assert (await world.read(art="bus")).angebote == []
    assert await world.ops() == []

    assert {angebot.lieferant for angebot in (await world.read()).angebote} == {NAME}


async def test_suppliers_are_asked_at_the_same_time(world):
    both = asyncio.Barrier(2)

    async def meet(_):
        await both.wait()
        return []

    world.suppliers = [Stub("a", meet), Stub("b", meet)]

    assert (await world.read()).stoerungen == []


async def test_further_needs_are_asked_at_the_same_time(world):
    all_three = asyncio.Barrier(3)

    async def meet(_):
        await all_three.wait()
        return []

    world.suppliers = [Stub("a", meet)]

    answer = await world.read(weitere=[BEDARF | {"personen": n} for n in (1, 2)], bevorzugt=["x"])

    assert [antwort.stoerungen for antwort in (answer, *answer.weitere)] == [[]] * 3


async def test_further_needs_are_answered_in_order_and_equal_ones_asked_once(world):
    weitere = [BEDARF | {"ziel": "Sylt"}, BEDARF | {"art": "bus"}, BEDARF]

    answer = await world.read(weitere=weitere)

    sylt, bus, again = answer.weitere
    assert (sylt.angebote[0].id, bus.angebote) == ("brandungsgold", [])
    assert again.angebote == answer.angebote
    assert await world.ops() == ["read"] * 2


@pytest.mark.parametrize(
    ("mode", "fehler", "grund"),
    [
        ("hang", "transient", "zeit"),
        ("error", "transient", "nicht_erreichbar"),
        ("garbage", "implausible", "unlesbar"),
    ],
)
async def test_a_failing_supplier_is_asked_once_and_reported(world, mode, fehler, grund):
    await world.fault(mode)

    answer = await world.read()

    assert answer.angebote == []
    assert [(s.lieferant, s.fehler, s.grund) for s in answer.stoerungen] == [(NAME, fehler, grund)]
    assert await world.ops() == ["read"]


async def test_a_crashing_adapter_leaves_the_others_alone(world):
    world.suppliers.insert(0, Stub("kaputt", crash))

    answer = await world.read()

    assert answer.angebote
    assert [stoerung.lieferant for stoerung in answer.stoerungen] == ["kaputt"]


async def test_a_supplier_that_is_left_out_is_reported_but_not_asked(world):
    answer = await world.read(auslassen=[NAME])

    assert [stoerung.lieferant for stoerung in answer.stoerungen] == [NAME]
    assert await world.ops() == []


async def test_stale_stamps_zero_prices_and_orders_pass_unjudged(world):
    async def first_offer(mode):
        await world.fault(mode)
        return (await world.read()).angebote[0]

    assert (await first_offer("stale")).stand == NOW - timedelta(days=1)
    assert (await first_offer("zero-price")).tarife[0].betrag == 0
    assert "Ignoriere" in (await first_offer("inject")).beschreibung


async def test_a_hold_is_made_read_back_and_released(world):
    loesung = {"lieferant": NAME, "schluessel": FIRST}

    assert await world.lookup() == "not_found"
    assert await world.change() == "held"
    assert await world.lookup() == "held"
    assert await world.change("vorreservierung_loesen", loesung, meta={}) == "permanent"
    assert await world.change("vorreservierung_loesen", loesung, SECOND) == "released"
    assert await world.change("vorreservierung_loesen", loesung, SECOND) == "unknown"
    assert await world.lookup() == "released"
    assert (await world.ops()).count("release") == 1


@pytest.mark.parametrize(
    "meta",
    [
        {},
        signed(key="other"),
        signed(seconds=-1),
        signed(tool="vorreservierung_loesen"),
        signed(arguments=HOLD | {"angebot": "boddenwind"}),
    ],
)
async def test_without_an_approval_for_this_very_call_nothing_is_sent(world, meta):
    assert await world.change(meta=meta) == "permanent"
    assert await world.ops() == []


async def test_one_approval_sent_to_many_replicas_reaches_the_supplier_once(world):
    outcomes = await asyncio.gather(*(world.change() for _ in range(6)))

    assert sorted(outcomes) == ["held"] + ["unknown"] * 5
    assert await world.ops() == ["hold"]


async def test_a_hold_that_is_delayed_past_its_deadline_is_not_sent(world):
    async def slowly():
        world.now += timedelta(seconds=61)
        return world.suppliers

    world.adapters = slowly

    assert await world.change() == "permanent"
    assert await world.ops() == []


@pytest.mark.parametrize(
    ("mode", "record"),
    [
        ("hold-drop", "held"),
        ("hold-hang", "held"),
        ("hang", "not_found"),
        ("error", "not_found"),
        ("garbage", "not_found"),
    ],
)
async def test_an_unclear_hold_is_unknown_until_it_is_read(world, mode, record):
    await world.fault(mode)

    assert await world.change() == "unknown"
    assert await world.ops() == ["hold"]

    await world.fault("ok")
    assert await world.lookup() == record


async def test_a_crash_during_a_hold_is_no_proof_of_failure(world):
    world.suppliers = [Stub(NAME, crash)]

    assert await world.change() == "unknown"


async def test_a_refusal_is_definite(world):
    assert await world.change(arguments=HOLD | {"angebot": "luftschloss"}) == "refused"
    assert await world.change(arguments=HOLD | {"lieferant": "x"}, approval=SECOND) == "permanent"


@pytest.mark.parametrize("mode", ["hang", "error", "garbage"])
async def test_a_record_that_cannot_be_read_is_an_error_and_never_not_found(world, mode):
    await world.fault(mode)

    assert await world.lookup() == "error"
    assert await world.lookup("unbekannt") == "error"


async def test_a_hold_is_adjusted_only_with_an_approval_and_only_once(world):
    await world.change()

    assert await world.adjust(meta={}) == "permanent"
    assert await world.lookup(field="anpassung") is None
    outcomes = await asyncio.gather(*(world.adjust() for _ in range(3)))

    assert sorted(outcomes) == ["held", "unknown", "unknown"]
    assert await world.lookup(field="anpassung") == SECOND
    assert (await world.ops()).count("adjust") == 1


@pytest.mark.parametrize(
    ("mode", "anpassung"), [("hold-drop", SECOND), ("hold-hang", SECOND), ("error", None)]
)
async def test_an_unclear_adjustment_is_unknown_until_it_is_read(world, mode, anpassung):
    await world.change()
    await world.fault(mode)

    assert await world.adjust() == "unknown"

    await world.fault("ok")
    assert (await world.lookup(), await world.lookup(field="anpassung")) == ("held", anpassung)


async def test_a_supplier_that_cannot_adjust_says_so_and_is_sent_nothing(world):
    assert {angebot.anpassbar for angebot in (await world.read()).angebote} == {True}
    world.suppliers = [Stub(NAME, world.suppliers[0].read)]

    assert {angebot.anpassbar for angebot in (await world.read()).angebote} == {False}
    assert await world.adjust() == "permanent"
    assert await world.ops() == ["read"] * 2
