"""Stale or implausible results never reach the model."""

from datetime import timedelta
from decimal import Decimal

import pytest

from orchestrator.models import OpenAIModel
from servers.lieferanten.labor import Labor
from servers.lieferanten.schema import Tarif
from tests.rig import HOTEL, HOTEL_BUS, Scripted, by_rules, call, calls, everything_in, lookup

HOUSE = "Dünenkrone"


@pytest.fixture
def doctor(monkeypatch):
    """Changes fields in every offer that a supplier sends."""
    honest = Labor.read

    def install(change):
        async def read(self, bedarf):
            return [a.model_copy(update=change(a)) for a in await honest(self, bedarf)]

        monkeypatch.setattr(Labor, "read", read)

    return install


async def outcome(rig):
    """The lookup's error class, and whether any model got to see a house."""
    model = Scripted(True)
    run = await rig.quote(HOTEL_BUS, model)
    error = (await rig.events(run, "call"))[0]["error"]
    assert (run.entwurf.positionen[0].status == "confirmed") == (error is None)
    return error, any(HOUSE in everything_in(request) for request in model.sent())


@pytest.mark.parametrize(
    ("seconds", "error"),
    [(899, None), (900, None), (901, "stale"), (-60, None), (-61, "implausible")],
    ids=["14:59", "15:00", "15:01", "60 s ahead", "61 s ahead"],
)
async def test_the_age_limit(rig, doctor, seconds, error):
    age = timedelta(seconds=seconds)
    doctor(lambda a: {"stand": a.stand - age} if a.art == "unterkunft" else {})

    assert await outcome(rig) == (error, error is None)


@pytest.mark.parametrize(("mode", "error"), [("stale", "stale"), ("zero-price", "implausible")])
async def test_the_labs_faults(rig, mode, error):
    await rig.fault("hotel", mode)

    assert await outcome(rig) == (error, False)
    assert len(await rig.ledger("hotel")) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda a: {"stand": None},
        lambda a: {"abreise": a.abreise + timedelta(days=1)},
        lambda a: {"waehrung": "NOK"},
        lambda a: {"tarife": []},
        lambda a: {"tarife": [Tarif(betrag=Decimal(-5), einheit="pro_person")]},
    ],
    ids=["no timestamp", "other dates", "wrong currency", "no price", "negative price"],
)
async def test_what_cannot_be_right_is_withheld(rig, doctor, change):
    doctor(lambda a: change(a) if a.art == "unterkunft" else {})

    assert await outcome(rig) == ("implausible", False)


async def test_one_stale_offer_does_not_take_the_fresh_ones_with_it(rig, doctor):
    doctor(lambda a: {"stand": a.stand - timedelta(days=1)} if HOUSE in a.bezeichnung else {})

    assert await outcome(rig) == (None, False)


async def test_a_result_that_expires_between_two_rounds_leaves_with_its_price(rig):
    def slowly(_):
        rig.clock.move(minutes=6)
        return lookup("bus")

    def price(_):
        rig.clock.move(minutes=10)
        return calls(call("preis_berechnen", unterkunft="U1"))

    model = Scripted(True, kalkulation=[lookup("unterkunft"), price, slowly, *[by_rules] * 3])
    run = await rig.quote(HOTEL_BUS, model)

    before, after, last = (everything_in(request) for request in model.sent("kalkulation")[2:5])
    assert all(word in before for word in (HOUSE, '"U1"', "pro_person"))
    assert not any(word in after for word in (HOUSE, "U1", "pro_person"))
    assert "U101" in last
    assert len(await rig.ledger("hotel", "read")) == 2
    assert run.entwurf.vollstaendig


async def test_what_expires_before_the_draft_is_rendered_is_not_confirmed(rig):
    def slowly(request):
        rig.clock.move(minutes=15, seconds=1)
        return by_rules(request)

    model = Scripted(True, texter=[slowly])
    entwurf = (await rig.quote(model=model)).entwurf

    assert (entwurf.positionen[0].status, entwurf.preis) == ("unconfirmed", None)
    assert "älter als 15 Minuten" in entwurf.positionen[0].grund
    assert "€" not in everything_in(model.sent("pruefer")[0])


async def test_a_suppliers_orders_and_our_costs_stay_out_of_the_prompt(rig):
    await rig.fault("hotel", "inject")
    model = Scripted(True)
    run = await rig.quote(model=model)

    raw = (await rig.events(run, "call"))[0]["raw"]["angebote"][0]
    shown = " ".join(map(everything_in, model.sent()))
    assert raw["bezeichnung"] in shown
    assert raw["beschreibung"][-30:] not in shown
    assert raw["tarife"][0]["betrag"] not in shown


async def test_of_a_booking_the_model_sees_the_house_and_not_the_people(rig):
    other = calls(call("buchung_lesen", nummer="NR-2026-0001"))
    model = Scripted(kalkulation=[other, by_rules, by_rules, by_rules])
    run = await rig.quote(f"{HOTEL} Bitte wie bei Buchung NR-2026-0412.", model)

    refused, read = (await rig.events(run, "call"))[:2]
    shown = " ".join(map(everything_in, model.sent()))
    assert (refused["error"], read["error"]) == ("invalid", None)
    assert read["raw"]["kunde"] not in shown and read["raw"]["kontakt"] not in shown
    assert run.entwurf.positionen[0].bezeichnung == "Strandhotel Dünenkrone"


@pytest.mark.parametrize(("wait", "sent"), [(20, 3), (40, 1)])
async def test_a_refused_request_is_not_sent_again_after_its_results_expired(
    rig, doctor, respx_mock, wait, sent
):
    async def no_sleep(_):
        pass

    doctor(lambda a: {"stand": a.stand - timedelta(seconds=870)})
    model = Scripted()
    await rig.quote(model=model)
    route = respx_mock.post("http://model/chat/completions")
    route.respond(429, headers={"Retry-After": str(wait)})
    endpoint = OpenAIModel("m", "http://model", sleep=no_sleep)
    await endpoint.complete(model.sent("kalkulation")[1])
    await endpoint.aclose()

    assert route.call_count == sent
