"""What an offer has beside its price: bands, dates, a deposit and variants."""

from datetime import date
from decimal import Decimal

import pytest

from orchestrator.desk import cases, runs, views
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from orchestrator.trip.german import geld
from servers.common.errors import InputError
from tests.desk.support import EIFEL, each_pays, item, mark, names, raise_rates, reply, revise
from tests.exports.support import configure

VARIANTS = {"B": {"wahl": {"unterkunft": "Burghotel"}}, "C": {"anreise": "2027-09-10"}}


async def test_a_band_that_needs_another_guide_is_priced_with_it(eifel):
    run = await eifel.quote(f"{EIFEL.replace('34', '23 bis 27')} Wir wünschen eine Stadtführung.")

    def price(size, guides):
        return each_pays(size * 150 + 210 + 2400 + guides * 120, size)

    assert [(s.von, s.bis, s.pro_person) for s in run.entwurf.preis.staffeln[2:]] == [
        (23, 24, price(23, 1)),
        (25, 25, price(25, 1)),
        (26, 27, price(26, 2)),
        (28, 30, price(28, 2)),
    ]


async def test_a_full_coach_has_no_band_above(eifel):
    run = await eifel.quote(EIFEL.replace("34", "30"))

    assert run.entwurf.preis.staffeln[-1].bis == 30


async def test_the_deposit_stays_as_agreed_and_the_balance_takes_the_amendment(eifel):
    run = await eifel.quote(EIFEL)
    await mark(eifel, run, "accepted")
    eifel.clock.move(days=60)
    amended = await revise(eifel, run, korrektur={"anreise": "2027-06-12"})
    first, second = run.entwurf, amended.entwurf

    assert first.fristen.model_dump(exclude={"anzahlung"}) == {
        "gueltig_bis": date(2027, 1, 8),
        "anzahlung_bis": date(2027, 1, 15),
        "zahlung_bis": date(2027, 5, 12),
    }
    assert first.preis.zahlplan.anzahlung == first.preis.gesamt * Decimal("0.2")
    assert second.preis.zahlplan.anzahlung == first.preis.zahlplan.anzahlung
    assert second.preis.zahlplan.rest == second.preis.gesamt - first.preis.zahlplan.anzahlung
    assert (second.fristen.anzahlung_bis, second.fristen.zahlung_bis) == (
        date(2027, 1, 15),
        date(2027, 5, 13),
    )


async def test_shortly_before_the_start_there_is_one_payment(eifel):
    entwurf = (await eifel.quote(EIFEL.replace("Juni", "Januar"))).entwurf

    assert (entwurf.preis.zahlplan, entwurf.fristen.zahlung_bis) == (None, date(2027, 1, 10))


async def test_an_operators_own_sentence_on_payment_is_not_contradicted(eifel):
    configure(eifel, "bedingungen", anzahlung=None, zahlung="10 % sofort.")
    entwurf = (await eifel.quote(EIFEL)).entwurf

    assert (entwurf.preis.zahlplan, entwurf.fristen.zahlung_bis) == (None, None)


async def test_variants_are_priced_by_code_and_follow_later_changes(eifel):
    first = await revise(
        eifel, await eifel.quote(EIFEL), dazu=[item("Vulkanmuseum", von="2027-06-12")]
    )
    run = await reply(
        eifel, await revise(eifel, first, varianten=VARIANTS), "Es kommen zwei Personen mehr mit."
    )

    def price(night, museum):
        driver = 3 * (night + {50: 20, 80: 25}[night])
        return f"{each_pays(36 * (3 * night + museum) + driver + 3200, 36):.2f}"

    shown = views.run(run)
    assert [shown.preis.pro_person, *(v.preis.pro_person for v in shown.varianten)] == [
        price(50, 6),
        price(80, 6),
        price(50, 9),
    ]
    assert shown.varianten[1].positionen[2].von == date(2027, 9, 11)
    assert "- Variante B: Burghotel statt Hotel Maarblick. Pro Person" in run.entwurf.text
    assert run.rounds["kalkulation"] == 2
    assert all(c.met for c in audit(run.entwurf, await eifel.events(run), eifel.desk.limits))
    assert list((await revise(eifel, run, varianten={"B": None})).entwurf.varianten) == ["C"]


@pytest.mark.parametrize("name", ["A", "B", "C"])
async def test_accepting_names_one_and_its_price_stands(eifel, name):
    offer = await revise(eifel, await eifel.quote(EIFEL), varianten=VARIANTS)
    chosen = offer.entwurf.variante(name)
    raise_rates(eifel)

    with pytest.raises(Conflict, match="Welche Variante"):
        await mark(eifel, offer, "accepted")
    assert (await cases.get(eifel.desk, offer.case_id)).status == "open"
    case = await cases.mark(eifel.desk, offer.case_id, "accepted", by="anna", variante=name)
    run = await eifel.finish(await runs.get(eifel.desk, case.run_id))

    assert (run.entwurf.preis, run.entwurf.anfrage) == (chosen.preis, chosen.anfrage)
    assert names(run)["unterkunft"] == chosen.positionen[0].bezeichnung
    assert (run.entwurf.varianten, run.entwurf.nachtrag) == ({}, None)
    assert geld(chosen.preis.gesamt) in run.entwurf.text and "Variante" not in run.entwurf.text
    with pytest.raises(Conflict, match=f"schon Variante {name}"):
        other = "B" if name == "A" else "A"
        await cases.mark(eifel.desk, offer.case_id, "accepted", by="anna", variante=other)
    with pytest.raises(Conflict, match="keine Varianten"):
        await revise(eifel, run, varianten={"B": {"anreise": "2027-10-01"}})


async def test_an_export_checks_the_variants_too(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), wahl={"unterkunft": "Burghotel"})
    run = await revise(eifel, run, varianten={"B": {"wahl": {"unterkunft": "Hotel Maarblick"}}})
    raise_rates(eifel)
    document = await export(eifel.desk, run.id, "txt")

    assert "Unterkunft: nicht bestätigt." in document.content.decode()
    assert document.notes[0].startswith("Variante B: Unterkunft ist nicht bestätigt")


@pytest.mark.parametrize(
    ("variant", "cause"),
    [
        ({}, "andere Daten"),
        (None, "Variante B gibt es nicht"),
        ({"anreise": "2026-01-01"}, "Variante B: Anreise"),
        ({"wahl": {"bus": "Ufo"}}, "gibt es nicht"),
    ],
)
async def test_an_impossible_variant_is_refused(eifel, variant, cause):
    with pytest.raises(InputError, match=cause):
        await revise(eifel, await eifel.quote(EIFEL), varianten={"B": variant})


async def test_a_case_is_found_by_its_offer_number(eifel):
    first, _ = await eifel.quote(EIFEL), await eifel.quote(EIFEL)
    [found] = (await cases.page(eifel.desk, limit=9, search="Angebot 2026-0001/1")).items

    assert (found.id, found.nummer) == (first.case_id, "2026-0001")
