"""The OCTO adapter against replies that conform to the specification."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import UUID

import httpx
import pytest

from servers.common.errors import InputError
from servers.lieferanten.adapter import SupplierError
from servers.lieferanten.kinds import from_config
from servers.lieferanten.schema import Bedarf, Vorreservierung

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
KEY = "3f2b8c1e5d7a4e6f9a0b1c2d3e4f5a6b"
URL = "https://octo.example/v1"
TABLE = {
    "typ": "octo",
    "name": "Reederei",
    "url": URL,
    "key": "REEDEREI_KEY",
    "produkte": [{"id": "hafen", "ziel": "Hamburg"}],
}
BEDARF = Bedarf(
    art="programm", ziel="Hamburg", anreise="2027-06-11", abreise="2027-06-13", personen=30
)
AUFTRAG = Vorreservierung(
    lieferant="Reederei",
    angebot="hafen@2027-06-12T10:00",
    bedarf=BEDARF,
    bis=NOW + timedelta(days=2),
)
PRICE = {"original": 2500, "retail": 2500, "net": 1995, "currency": "EUR"}
PRICE |= {"currencyPrecision": 2, "includedTaxes": []}


def product(per="UNIT", option=None, **unit):
    def ticket(kind):
        limits = {"minAge": 0, "maxAge": 99, "idRequired": False, "accompaniedBy": []}
        limits |= {"minQuantity": None, "maxQuantity": None, "paxCount": 1} | unit
        names = {"id": kind.lower(), "internalName": kind, "reference": None, "type": kind}
        return names | {"restrictions": limits, "requiredContactFields": []}

    return {
        "id": "hafen",
        "internalName": "Hafenrundfahrt",
        "reference": None,
        "locale": "de",
        "allowFreesale": False,
        "instantConfirmation": True,
        "instantDelivery": True,
        "availabilityRequired": True,
        "availabilityType": "START_TIME",
        "deliveryFormats": ["QRCODE"],
        "deliveryMethods": ["VOUCHER"],
        "redemptionMethod": "DIGITAL",
        "pricingPer": per,
        "options": [
            {
                "id": "standard",
                "default": True,
                "internalName": "Standard",
                "reference": None,
                "availabilityLocalStartTimes": ["10:00"],
                "cancellationCutoff": "1 hour",
                "cancellationCutoffAmount": 1,
                "cancellationCutoffUnit": "hour",
                "requiredContactFields": [],
                "restrictions": {"minUnits": None, "maxUnits": None} | (option or {}),
                "units": [ticket("CHILD"), ticket("ADULT")],
            }
        ],
    }


def slot(day=12, price=PRICE, **change):
    return {
        "id": f"slot-{day}",
        "localDateTimeStart": f"2027-06-{day}T10:00:00+02:00",
        "localDateTimeEnd": f"2027-06-{day}T12:00:00+02:00",
        "utcCutoffAt": f"2027-06-{day}T07:00:00Z",
        "allDay": False,
        "available": True,
        "status": "AVAILABLE",
        "vacancies": 30,
        "capacity": 50,
        "maxUnits": None,
        "openingHours": [],
        "unitPricing": [PRICE | {"unitId": "child", "net": 900}, price | {"unitId": "adult"}],
        "pricing": price | {"net": 48_000},
    } | change


def booking(status="ON_HOLD"):
    contact = "fullName firstName lastName emailAddress phoneNumber postalCode country notes"
    item = {"uuid": str(UUID(KEY)), "unitId": "adult", "status": status}
    item |= dict.fromkeys(["resellerReference", "supplierReference", "utcRedeemedAt", "ticket"])
    item |= {"contact": dict.fromkeys(contact.split()) | {"locales": []}}
    empty = "resellerReference utcRedeemedAt utcConfirmedAt cancellation notes voucher"
    return dict.fromkeys(empty.split()) | {
        "id": "b-1",
        "uuid": str(UUID(KEY)),
        "testMode": True,
        "supplierReference": "HH-17",
        "status": status,
        "utcCreatedAt": "2027-01-04T09:00:00Z",
        "utcUpdatedAt": "2027-01-04T09:00:00Z",
        "utcExpiresAt": "2027-01-04T09:30:00Z",
        "productId": "hafen",
        "optionId": "standard",
        "cancellable": True,
        "freesale": False,
        "availabilityId": "slot-12",
        "availability": slot(),
        "contact": item["contact"],
        "deliveryMethods": ["VOUCHER"],
        "unitItems": [item] * 30,
    }


def failure(code):
    return httpx.Response(400, json={"error": code, "errorMessage": "Nein."})


@pytest.fixture
def octo(monkeypatch):
    monkeypatch.setenv("REEDEREI_KEY", "secret")
    return from_config(TABLE, lambda: NOW)


@pytest.fixture
def api(respx_mock):
    headers = {"Authorization": "Bearer secret", "Octo-Capabilities": "octo/pricing"}
    for name, method, path, body in [
        ("product", "GET", "/products/hafen", product()),
        ("slots", "POST", "/availability/", [slot(11), slot(12), slot(13)]),
        ("own", "GET", "/bookings/?resellerReference=chor", [booking()]),
        ("hold", "POST", "/bookings/", booking()),
        ("lookup", "GET", f"/bookings/{UUID(KEY)}", booking()),
        ("cancel", "POST", f"/bookings/{UUID(KEY)}/cancel", booking("CANCELLED")),
    ]:
        route = respx_mock.request(method, URL + path, name=name, headers=headers)
        route.respond(json=body)
    return respx_mock


async def error_of(call):
    with pytest.raises(SupplierError) as caught:
        await call
    return caught.value.error


async def test_an_offer_is_the_net_price_for_adults_on_a_day_without_travel(octo, api):
    [angebot] = await octo.read(BEDARF)

    assert (angebot.id, angebot.status, angebot.stand) == (AUFTRAG.angebot, "frei", NOW)
    assert angebot.beschreibung == "Termin: 12.06.2027, 10:00 Uhr"
    assert [(t.betrag, t.einheit) for t in angebot.tarife] == [(Decimal("19.95"), "pro_person")]
    assert json.loads(api["slots"].calls.last.request.content) == {
        "productId": "hafen",
        "optionId": "standard",
        "localDateStart": "2027-06-11",
        "localDateEnd": "2027-06-13",
        "units": [{"id": "adult", "quantity": 30}],
    }


@pytest.mark.parametrize(("minutes", "status"), [(1, "frei"), (0, "ausgebucht")])
async def test_a_slot_past_its_cutoff_is_neither_offered_nor_held(octo, api, minutes, status):
    api["slots"].respond(json=[slot(utcCutoffAt=(NOW + timedelta(minutes=minutes)).isoformat())])

    [angebot] = await octo.read(BEDARF)
    held = await octo.hold(KEY, AUFTRAG)

    assert angebot.status == status
    assert (held.status, api["hold"].call_count) == (("held", 1) if minutes else ("refused", 0))


async def test_another_destination_costs_no_request(octo, api):
    assert await octo.read(BEDARF.model_copy(update={"ziel": "Oslo", "fall": "chor"})) == []
    assert not api.calls


@pytest.mark.parametrize(
    ("offered", "price", "expected"),
    [
        (product(), {"net": None}, "25.00 EUR pro_person"),
        (product(), {"net": 0}, "0.00 EUR pro_person"),
        (product(), {"currency": "ISK", "currencyPrecision": 0}, "1995 ISK pro_person"),
        (product(paxCount=4), {}, "159.60 EUR pauschal"),
        (product("BOOKING"), {}, "480.00 EUR pauschal"),
    ],
)
async def test_prices(octo, api, offered, price, expected):
    api["product"].respond(json=offered)
    api["slots"].respond(json=[slot(price=PRICE | price)])

    [angebot] = await octo.read(BEDARF)

    [tarif] = angebot.tarife
    assert f"{tarif.betrag} {angebot.waehrung} {tarif.einheit}" == expected


@pytest.mark.parametrize(("per", "units"), [("UNIT", (4, 8)), ("BOOKING", (None, 1))])
async def test_tickets_for_several_people_are_units(octo, api, per, units):
    api["product"].respond(json=product(per, paxCount=4))

    [angebot] = await octo.read(BEDARF)

    assert (angebot.max_personen, angebot.einheiten) == units


async def test_an_item_gets_one_slot_on_its_day_or_on_any_day_of_the_stay(octo, api):
    offen = BEDARF.model_copy(update={"eintaegig": True})
    dated = BEDARF.model_copy(update={"anreise": BEDARF.abreise})

    assert await octo.read(offen) == await octo.read(BEDARF)
    assert (await octo.read(dated))[0].id == "hafen@2027-06-13T10:00"
    assert (await octo.hold(KEY, AUFTRAG.model_copy(update={"bedarf": dated}))).status == "refused"
    assert (await octo.hold(KEY, AUFTRAG.model_copy(update={"bedarf": offen}))).status == "held"


async def test_a_slot_without_a_price_is_no_offer(octo, api):
    api["slots"].respond(json=[slot(unitPricing=[])])

    assert await error_of(octo.read(BEDARF)) == "implausible"


async def test_freesale_has_no_vacancies_and_is_not_sold_out(octo, api):
    api["slots"].respond(json=[slot(status="FREESALE", vacancies=None, capacity=None)])

    assert (await octo.read(BEDARF))[0].status == "frei"


@pytest.mark.parametrize(
    ("offered", "slots"),
    [
        (product(), []),
        (product(), [slot(20)]),
        (product(), [slot(vacancies=29)]),
        (product(), [slot(maxUnits=29)]),
        (product(), [slot(status="CLOSED")]),
        (product(), [slot(available=False)]),
        (product(option={"maxUnits": 29}), [slot()]),
        (product(option={"minUnits": 31}), [slot()]),
        (product(maxQuantity=29), [slot()]),
        (product(minQuantity=31), [slot()]),
    ],
)
async def test_a_group_outside_any_limit_is_neither_offered_nor_held(octo, api, offered, slots):
    api["product"].respond(json=offered)
    api["slots"].respond(json=slots)

    assert (await octo.read(BEDARF))[0].status == "ausgebucht"
    assert (await octo.hold(KEY, AUFTRAG)).status == "refused"
    assert not api["hold"].called


async def test_our_own_hold_does_not_make_its_slot_look_sold_out(octo, api):
    api["slots"].respond(json=[slot(11), slot(status="SOLD_OUT", available=False, vacancies=0)])

    [angebot] = await octo.read(BEDARF.model_copy(update={"fall": "chor"}))

    assert (angebot.id, angebot.status) == (AUFTRAG.angebot, "frei")


async def test_a_hold_names_every_ticket_and_ends_when_the_supplier_says(octo, api):
    record = await octo.hold(KEY, AUFTRAG)

    assert (record.status, record.referenz) == ("held", "HH-17")
    assert record.bis == NOW + timedelta(minutes=30)
    assert json.loads(api["hold"].calls.last.request.content) == {
        "uuid": str(UUID(KEY)),
        "productId": "hafen",
        "optionId": "standard",
        "availabilityId": "slot-12",
        "expirationMinutes": 2880,
        "resellerReference": KEY,
        "unitItems": [{"unitId": "adult"}] * 30,
    }


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (failure("INVALID_AVAILABILITY_ID"), "permanent"),
        (failure("FORBIDDEN"), "permanent"),
        (failure("INTERNAL_SERVER_ERROR"), "unknown"),
        (failure("INVALID_BOOKING_UUID"), "unknown"),
        (httpx.Response(400, text="<html>"), "unknown"),
        (httpx.Response(500), "unknown"),
        (httpx.Response(200, json=booking("PENDING")), "unknown"),
        (httpx.ReadError("reset"), "unknown"),
        (httpx.ConnectError("refused"), "transient"),
    ],
)
async def test_only_a_clear_answer_makes_a_hold_fail(octo, api, answer, error):
    api["hold"].side_effect = [answer]

    assert await error_of(octo.hold(KEY, AUFTRAG)) == error
    assert api["hold"].call_count == 1


async def test_a_failed_read_before_a_hold_has_changed_nothing(octo, api):
    api["slots"].respond(text="<html>")

    assert await error_of(octo.hold(KEY, AUFTRAG)) == "transient"
    assert not api["hold"].called


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("ON_HOLD", "held"),
        ("CONFIRMED", "held"),
        ("EXPIRED", "expired"),
        ("CANCELLED", "released"),
        ("REJECTED", "refused"),
    ],
)
async def test_a_record_is_read_back(octo, api, theirs, ours):
    api["lookup"].respond(json=booking(theirs))

    record = await octo.lookup(KEY)

    assert (record.status, record.bis is not None) == (ours, theirs == "ON_HOLD")


async def test_only_the_suppliers_own_word_means_not_found(octo, api):
    api["lookup"].side_effect = [
        failure("INVALID_BOOKING_UUID"),
        failure("INTERNAL_SERVER_ERROR"),
        httpx.Response(404),
    ]

    assert (await octo.lookup(KEY)).status == "not_found"
    assert await error_of(octo.lookup(KEY)) == "transient"
    assert await error_of(octo.lookup(KEY)) == "permanent"


@pytest.mark.parametrize("status", ["CANCELLED", "EXPIRED"])
async def test_a_release_cancels_the_hold(octo, api, status):
    api["cancel"].respond(json=booking(status))

    assert (await octo.release(KEY)).status == "released"
    assert api["cancel"].call_count == 1


async def test_a_release_never_cancels_a_sale(octo, api):
    api["lookup"].respond(json=booking("CONFIRMED"))

    assert await error_of(octo.release(KEY)) == "permanent"
    assert not api["cancel"].called


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"typ": "fax"}, "fax"),
        ({"typ": "store"}, "store"),
        ({"typ": ["octo"]}, "Typ"),
        ({"url": "http://octo.example"}, "https"),
        ({"key": "NORDLICHT_TEST_UNSET"}, "NORDLICHT_TEST_UNSET"),
        ({"key": "sk-live-secret"}, "key"),
        ({"produkte": TABLE["produkte"] * 2}, "doppelt"),
        ({"prodkte": []}, "prodkte"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=f"Reederei.*{cause}") as caught:
        from_config(TABLE | change)

    assert "secret" not in str(caught.value)
