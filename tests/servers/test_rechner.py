import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client

from servers.common.errors import ERROR_KEY
from servers.rechner.pricing import calculate, margin_tax
from servers.rechner.schema import Posten, Preis, Preisauftrag, Staffel
from servers.rechner.server import build

HOTEL = {"bezeichnung": "Hotel", "betrag": "70", "einheit": "pro_person_nacht", "anzahl": 3}
TRIP = [
    {"bezeichnung": "Bus", "betrag": "900", "einheit": "pro_tag", "anzahl": 4},
    {"bezeichnung": "Reiseleitung", "betrag": "300", "einheit": "pauschal"},
    HOTEL | {"ez_zuschlag": "20", "freiplatz_ab": 21, "fahrer": 1},
    {"bezeichnung": "Eintritte", "betrag": "25", "einheit": "pro_person"},
]
WEIN = {
    "position": "programm-2",
    "posten": [{"bezeichnung": "Weinprobe", "betrag": "13.50", "einheit": "pro_person"}],
    "personen": 12,
}


def selling(kosten, payers):
    """The documented formula for costs inside the EU, in fractions."""
    k = Fraction(19, 119)
    return math.ceil(Fraction(kosten) * (1 - k) / (1 - k - Fraction(12, 100)) / payers)


async def call(**arguments):
    async with Client(build()) as client:
        return await client.call_tool("preis_berechnen", arguments)


async def price(**arguments):
    return (await call(**arguments)).structured_content


@pytest.mark.parametrize(
    ("umsatz", "kosten", "steuer"),
    [(440, 380, "9.58"), (220, 190, "4.79"), (17_600, 15_200, "383.19"), (100, 120, "0.00")],
)
def test_margin_tax_matches_the_published_values_and_a_loss_has_none(umsatz, kosten, steuer):
    assert str(margin_tax(Decimal(umsatz), Decimal(kosten), Decimal(kosten))) == steuer


@pytest.mark.parametrize(
    ("zahlende", "expected"),
    [
        (20, "8895.00 519.00 10380.00 237.10 1247.90"),
        (25, "10070.00 470.00 11750.00 268.24 1411.76"),
        (30, "11245.00 438.00 13140.00 302.56 1592.44"),
        (40, "13595.00 397.00 15880.00 364.83 1920.17"),
    ],
)
async def test_the_worked_example(zahlende, expected):
    preis = await price(posten=TRIP, zahlende=zahlende, freiplaetze=1)

    fields = ("kosten", "pro_person", "gesamt", "steuer", "marge")
    assert [preis[field] for field in fields] == expected.split()


async def test_free_places_drivers_and_single_rooms_are_lines_of_their_own():
    preis = await price(posten=TRIP[2:3], zahlende=20, freiplaetze=1, einzelzimmer=2)

    assert [
        (zeile["bezeichnung"], zeile["menge"], zeile["summe"]) for zeile in preis["zeilen"]
    ] == [
        ("Hotel", 63, "4410.00"),
        ("Hotel, Freiplätze des Lieferanten", 3, "-210.00"),
        ("Hotel, Fahrer", 3, "270.00"),
        ("Hotel, Einzelzimmerzuschlag", 6, "120.00"),
    ]


async def test_a_band_costs_what_its_dearest_size_needs():
    staffeln = [{"von": 21, "bis": 25}]

    preis = await price(posten=[HOTEL | {"freiplatz_ab": 21}], zahlende=21, staffeln=staffeln)

    assert (preis["pro_person"], preis["staffeln"][0]["pro_person"]) == ("234.00", "236.00")


@pytest.mark.parametrize(("einzelzimmer", "gesamt"), [(0, "13140.00"), (6, "13560.00")])
async def test_the_single_supplement_carries_the_margin_even_if_nobody_asked(einzelzimmer, gesamt):
    preis = await price(posten=TRIP, zahlende=30, freiplaetze=1, einzelzimmer=einzelzimmer)

    assert (preis["pro_person"], preis["ez_zuschlag"]) == ("438.00", "70.00")
    assert preis["gesamt"] == gesamt


async def test_the_share_outside_the_eu_is_converted_and_free_of_tax():
    bus = {"bezeichnung": "Bus", "betrag": "1000", "einheit": "pauschal"}
    oslo = bus | {"betrag": "37500", "waehrung": "NOK", "drittland": True}

    preis = await price(posten=[bus, oslo], zahlende=10, kurse={"NOK": "0.08"})

    assert (preis["kosten"], preis["eu_anteil"]) == ("4000.00", "0.250000")
    assert (preis["gesamt"], preis["steuer"]) == ("4580.00", "23.15")


async def test_each_size_of_a_band_pays_for_its_own_coaches_guides_and_drivers():
    posten = [
        TRIP[0] | {"max_personen": 49},
        TRIP[1] | {"max_personen": 25},
        HOTEL | {"ez_zuschlag": "20", "fahrer": 1, "fahrer_je": [49], "max_personen": 2},
    ]

    def expected(payers):
        reisende = payers + 1
        busse, fuehrer = math.ceil(reisende / 49), math.ceil(reisende / 25)
        return selling(3600 * busse + 300 * fuehrer + 210 * reisende + 270 * (1 + busse), payers)

    bands = [(40, 48), (45, 55), (90, 100)]
    staffeln = [{"von": von, "bis": bis} for von, bis in bands]
    preis = Preis(**await price(posten=posten, zahlende=50, freiplaetze=1, staffeln=staffeln))

    assert [zeile.menge for zeile in preis.zeilen] == [2 * 4, 3, 51 * 3, 3 * 3]
    assert preis.pro_person == expected(50)
    assert [staffel.pro_person for staffel in preis.staffeln] == [
        max(map(expected, range(von, bis + 1))) for von, bis in bands
    ]


async def test_options_and_part_groups_have_prices_of_their_own():
    trip = {"posten": TRIP, "zahlende": 30, "freiplaetze": 1}
    nacht = {"position": "unterkunft-2", "personen": 8, "einzelzimmer": 2}
    nacht["posten"] = [HOTEL | {"ez_zuschlag": "20"}]
    kutsche = WEIN | {"posten": [TRIP[1] | {"max_personen": 5}]}

    alone = await price(**trip)
    answer = await price(**trip, optionen=[kutsche], teilgruppen=[WEIN, nacht], bisher="16000")

    preis = Preis(**answer)
    wein, zimmer = preis.teilgruppen
    assert preis.optionen[0].pro_person == selling(3 * 300, 12)
    assert (wein.position, wein.kosten, wein.gesamt) == ("programm-2", 162, 12 * selling(162, 12))
    assert zimmer.gesamt == 8 * selling(210, 1) + 2 * selling(60, 1) == 2100
    assert (zimmer.kosten, str(zimmer.steuer), str(zimmer.marge)) == (1800, "47.90", "252.10")
    assert preis.endbetrag == 13_140 + wein.gesamt + zimmer.gesamt
    assert preis.nachtrag.differenz == preis.endbetrag - 16_000 < 0
    changed = {name for name in answer if answer[name] != alone[name]}
    assert changed == {"optionen", "teilgruppen", "endbetrag", "nachtrag"}


async def test_a_trip_may_consist_of_part_groups_alone():
    staffeln = [{"von": 20, "bis": 30}]

    preis = await price(posten=[], zahlende=30, teilgruppen=[WEIN], staffeln=staffeln, bisher="0")

    figures = ("pro_person", "ez_zuschlag", "gesamt", "kosten", "steuer", "marge")
    assert {preis[name] for name in figures} == {"0.00"}
    assert preis["endbetrag"] == preis["nachtrag"]["differenz"] == "192.00"


async def test_a_price_stored_without_an_endbetrag_has_its_gesamt():
    stored = await price(posten=TRIP, zahlende=30, freiplaetze=1)
    for name in ("optionen", "teilgruppen", "endbetrag", "nachtrag"):
        del stored[name]

    assert Preis(**stored).endbetrag == 13_140


async def test_a_price_exactly_on_a_rounding_step_stays_there():
    posten = [{"bezeichnung": "Eintritt", "betrag": "85.72", "einheit": "pro_person"}]

    assert (await price(posten=posten, zahlende=7, rundung="0.01"))["pro_person"] == "100.00"
    assert (await price(posten=posten, zahlende=7, rundung="15"))["pro_person"] == "105.00"


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        *(
            ({"posten": [HOTEL | {"betrag": betrag}]}, "invalid", "betrag")
            for betrag in ("0", "-1", "NaN", "Infinity", 70.5)
        ),
        ({"posten": []}, "invalid", "posten"),
        ({"posten": [], "optionen": [WEIN]}, "invalid", "posten"),
        ({"teilgruppen": [WEIN | {"einzelzimmer": 13}]}, "invalid", "Einzelzimmer"),
        ({"optionen": [WEIN | {"posten": [HOTEL | {"waehrung": "DKK"}]}]}, "permanent", "DKK"),
        ({"rabatt": "0.1"}, "invalid", "rabatt"),
        ({"zahlende": "20"}, "invalid", "zahlende"),
        ({"einzelzimmer": 21}, "invalid", "Einzelzimmer"),
        ({"staffeln": [{"von": 30, "bis": 20}]}, "invalid", "Staffel"),
        ({"rundung": "0.001"}, "invalid", "Rundung"),
        ({"posten": [HOTEL | {"waehrung": "DKK"}]}, "permanent", "DKK"),
        ({"marge": "0.85"}, "permanent", "Marge"),
        ({"posten": [HOTEL | {"betrag": "0.00001"}]}, "permanent", "Cent"),
        ({"posten": [HOTEL | {"betrag": "999999999999"}]}, "permanent", "zu groß"),
    ],
)
async def test_what_cannot_be_priced_is_refused_with_its_cause(change, error, cause):
    result = await call(**{"posten": [HOTEL], "zahlende": 20} | change)

    assert result.meta[ERROR_KEY] == error
    assert cause in result.content[0].text


amounts = st.decimals("1", "5000", places=2)
orders = st.builds(
    Preisauftrag,
    posten=st.lists(
        st.builds(
            Posten,
            bezeichnung=st.just("Leistung"),
            betrag=amounts,
            einheit=st.sampled_from(["pro_person_nacht", "pro_person", "pro_tag", "pauschal"]),
            anzahl=st.integers(1, 14),
            ez_zuschlag=st.none() | amounts,
            freiplatz_ab=st.none() | st.integers(2, 30),
            fahrer=st.integers(0, 2),
            waehrung=st.sampled_from(["EUR", "NOK"]),
            drittland=st.booleans(),
        ),
        min_size=1,
        max_size=5,
    ),
    zahlende=st.integers(10, 60),
    freiplaetze=st.integers(0, 3),
    einzelzimmer=st.integers(0, 10),
    marge=st.decimals("0", "0.6", places=3),
    rundung=st.sampled_from(["0.01", "1", "5"]),
    kurse=st.fixed_dictionaries({"NOK": st.decimals("0.05", "0.15", places=6)}),
)


@given(orders)
@settings(derandomize=True, deadline=None)
def test_the_lines_add_up_to_the_cent(preisauftrag):
    preis = calculate(preisauftrag)

    assert all(zeile.summe.as_tuple().exponent == -2 for zeile in preis.zeilen)
    assert sum(zeile.summe for zeile in preis.zeilen) == preis.kosten
    assert preis.kosten + preis.steuer + preis.marge == preis.gesamt
    singles = preisauftrag.einzelzimmer * preis.ez_zuschlag
    assert preisauftrag.zahlende * preis.pro_person + singles == preis.gesamt


@given(orders, st.integers(0, 15))
@settings(derandomize=True, deadline=None)
def test_no_size_in_a_band_falls_below_the_target_margin(preisauftrag, width):
    staffel = Staffel(von=preisauftrag.zahlende, bis=preisauftrag.zahlende + width)
    offered = calculate(preisauftrag.model_copy(update={"staffeln": [staffel]}))

    for size in range(staffel.von, staffel.bis + 1):
        costing = calculate(preisauftrag.model_copy(update={"zahlende": size}))
        singles = preisauftrag.einzelzimmer * offered.ez_zuschlag
        umsatz = Fraction(size * offered.staffeln[0].pro_person + singles)
        # The share is reported to six places, so take the end that favours the margin.
        eu_anteil = max(Fraction(costing.eu_anteil) - Fraction(1, 2 * 10**6), 0)
        marge = (umsatz - Fraction(costing.kosten)) * (1 - eu_anteil * Fraction(19, 119))
        assert marge >= Fraction(preisauftrag.marge) * umsatz
