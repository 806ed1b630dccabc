"""A trip with many services."""

from datetime import date
from decimal import Decimal

import pytest

from orchestrator.desk import approvals, katalog, runs, views
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from servers.common.errors import InputError
from tests.desk.support import (
    EIFEL,
    KEGELN,
    RATES,
    each_pays,
    hold,
    import_rates,
    item,
    names,
    record_answer,
    revise,
)
from tests.exports.support import every_text
from tests.rig import Scripted


async def test_many_services_are_priced_in_one_call(eifel):
    dazu = [
        item("Stadtführung Monschau", von="2027-06-12"),
        item("Mittagessen", von="2027-06-12"),
        item("Mittagessen", von="2027-06-13"),
        item("Senfmühle mit Verkostung", optional=True),
        item("Vulkanmuseum", von="2027-06-11", personen=10),
        KEGELN,
    ]
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=dazu)
    preis, events = views.run(run).preis, await eifel.events(run)

    cost = 34 * 3 * 50 + 3 * (50 + 20) + 4 * 800 + 2 * 120 + 2 * 34 * 20 + 80
    assert Decimal(preis.pro_person) == each_pays(cost, 34)
    assert Decimal(preis.gesamt) == 34 * each_pays(cost, 34) + 6 * each_pays(3 * 20, 1)
    assert [(o.position, o.pro_person) for o in preis.optionen] == [("programm-4", "10.00")]
    assert [(t.position, t.gesamt) for t in preis.teilgruppen] == [("programm-5", "70.00")]
    assert Decimal(preis.endbetrag) == Decimal(preis.gesamt) + 70
    assert [e["tool"] for e in events if e["kind"] == "call"].count("preis_berechnen") == 1
    assert all(count.met for count in audit(run.entwurf, events, eifel.desk.limits))
    texts, _ = await every_text(eifel, run)
    assert all(name in text for name in names(run).values() for text in texts)


async def test_the_models_one_lookup_covers_every_item(eifel):
    model = Scripted()
    text = f"{EIFEL} Am Samstag möchten wir eine Stadtführung, am Sonntag ins Vulkanmuseum."
    run = await eifel.quote(text, model)

    assert [(p.id, p.bedarf.anreise.day, p.status) for p in run.entwurf.positionen[2:]] == [
        ("programm", 12, "confirmed"),
        ("programm-2", 13, "confirmed"),
    ]
    assert run.rounds["kalkulation"] == 2
    assert model.sent()[1].tools[0].parameters["required"] == list(names(run))


async def test_coaches_guides_and_drivers_follow_the_size_of_a_unit(eifel):
    run = await eifel.quote(f"{EIFEL.replace('34', '80')} Wir wünschen eine Stadtführung.")

    haus, bus, fuehrung = run.entwurf.positionen
    assert [(bus.bezeichnung, bus.anzahl), fuehrung.anzahl, haus.anzahl] == [("Reisebus", 2), 4, 1]
    assert (haus.bedarf.personen, haus.bedarf.einzelzimmer) == (82, 8)
    cost = 80 * 3 * 50 + 2 * 3 * 70 + 2 * 4 * 800 + 4 * 120
    assert run.entwurf.preis.pro_person == each_pays(cost, 80)


async def test_a_house_is_asked_again_when_the_coaches_bring_more_drivers(eifel):
    import_rates(eifel, "haeuser", RATES["haeuser"][0].replace(";100;", ";55;"))
    run = await eifel.quote(EIFEL.replace("34", "54"))

    haus, bus = run.entwurf.positionen
    assert (bus.bezeichnung, bus.anzahl) == ("Midibus", 2)
    assert (haus.bezeichnung, haus.status, haus.bedarf.personen) == ("Burghotel", "confirmed", 56)


async def test_a_coach_of_unknown_size_is_one_unit_and_the_clerk_is_warned(eifel):
    import_rates(eifel, "alt", "Eifel;Bus;Oldtimer;;1.1.2027;31.12.2027;500;pro Tag;;300;;")
    entwurf = (await eifel.quote(EIFEL.replace("34", "60"))).entwurf

    assert (entwurf.positionen[1].bezeichnung, entwurf.positionen[1].anzahl) == ("Oldtimer", 1)
    assert any("max. Personen" in note for note in entwurf.hinweise)


async def test_a_range_is_asked_for_at_its_top_and_priced_at_its_bottom(eifel):
    run = await eifel.quote(EIFEL.replace("34", "28 bis 32"))
    anfrage, preis = views.run(run).anfrage, run.entwurf.preis

    assert (run.status, anfrage.personen, anfrage.personen_bis) == ("drafted", 28, 32)
    assert (names(run)["bus"], run.entwurf.positionen[1].bedarf.personen) == ("Reisebus", 32)
    assert preis.pro_person == each_pays(28 * 150 + 210 + 3200, 28)
    assert [(s.von, s.bis) for s in preis.staffeln][-3:] == [(28, 29), (30, 32), (33, 49)]
    assert "- 30 bis 32 Zahlende: " in run.entwurf.text


async def test_an_item_without_a_day_costs_one_day_at_the_dearest_rate(eifel):
    dazu = [item("Vulkanmuseum"), item("Reiseleitung")]
    undated = await revise(eifel, await eifel.quote(EIFEL), dazu=dazu)
    days = {
        "programm": {"von": "2027-06-11"},
        "programm-2": {"von": "2027-06-12", "bis": "2027-06-13"},
    }
    dated = await revise(eifel, undated, positionen=days)

    def rates(run):
        return [(t.betrag, t.anzahl) for p in run.entwurf.positionen[2:] for t in p.angebot.tarife]

    assert (rates(undated), rates(dated)) == ([(9, 1), (250, 1)], [(6, 1), (250, 2)])


async def test_an_item_takes_capacity_on_its_day_alone(eifel):
    first = await revise(
        eifel, await eifel.quote(EIFEL), dazu=[item("Vulkanmuseum", von="2027-06-12")]
    )
    await hold(eifel, first, "programm")
    other = await eifel.quote(EIFEL)

    with pytest.raises(InputError, match="ausgebucht"):
        await revise(eifel, other, dazu=[item("Vulkanmuseum", von="2027-06-12")])
    other = await revise(eifel, other, dazu=[item("Vulkanmuseum", von="2027-06-13")])
    assert other.entwurf.position("programm").status == "confirmed"


async def test_a_second_house_at_another_destination_makes_a_round_trip(eifel):
    haus = {"art": "unterkunft", "ziel": "Aachen", "von": "2027-06-13"}
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[haus])

    assert [(p.id, p.bezeichnung, p.bedarf.abreise.day) for p in run.entwurf.positionen[:2]] == [
        ("unterkunft", "Hotel Maarblick", 13),
        ("unterkunft-2", "Hotel Am Dom", 14),
    ]
    cost = 34 * (2 * 50 + 70) + 2 * 70 + 100 + 3200
    assert run.entwurf.preis.pro_person == each_pays(cost, 34)
    assert run.entwurf.preis.ez_zuschlag == each_pays(2 * 20 + 30, 1)
    assert "Reiseziel: Eifel und Aachen" in run.entwurf.text

    gap = await revise(eifel, run, weg=["unterkunft-2"])
    assert "Keine Unterkunft ist enthalten für die Nacht ab dem 13.06.2027" in gap.entwurf.text


async def test_a_trip_with_only_a_coach(eifel):
    text = "Wir brauchen nur einen Bus, kein Hotel: 11. bis 14. Juni, 34 Personen, in die Eifel."
    run = await eifel.quote(text)

    assert names(run) == {"bus": "Reisebus"}
    assert run.entwurf.preis.pro_person == each_pays(3200, 34)


async def test_a_typed_line_is_in_the_price_and_unconfirmed_until_its_answer(eifel):
    first = await eifel.quote(EIFEL)
    typed = await revise(eifel, first, dazu=[KEGELN])
    answered = await eifel.finish(await record_answer(eifel, typed, "programm", "95"))

    def extra(run):
        return run.entwurf.preis.kosten - first.entwurf.preis.kosten, run.entwurf.positionen[
            2
        ].status

    assert (extra(typed), extra(answered)) == ((80, "unconfirmed"), (95, "confirmed"))
    assert typed.entwurf.vollstaendig
    with pytest.raises(Conflict, match="eigene Zeile"):
        await approvals.open_hold(eifel.desk, answered.id, "programm", by="anna")
    eifel.clock.move(days=40)
    assert (
        "Kegelabend ist nicht bestätigt" in (await export(eifel.desk, answered.id, "txt")).notes[0]
    )


async def test_an_id_is_never_used_again(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[item("Vulkanmuseum"), KEGELN])
    run = await revise(eifel, run, weg=["programm-2"], dazu=[item("Mittagessen")])
    run = await revise(eifel, await revise(eifel, run, fassung=1), dazu=[item("Reiseleitung")])

    assert list(names(run)) == ["unterkunft", "bus", "programm-4"]


async def test_the_offers_to_add_are_listed_without_a_trace(eifel):
    run = await eifel.quote(EIFEL)
    before = await eifel.events(run)

    found = await katalog.offers(eifel.desk, run.id, "unterkunft", "aachen")

    assert [each.bezeichnung for each in found] == ["Hotel Am Dom"]
    assert await eifel.events(run) == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"korrektur": {"abreise": "2027-06-10"}}, "vor der Anreise"),
        ({"korrektur": {"anreise": "2026-06-11"}}, "Vergangenheit"),
        ({"korrektur": {"abreise": "2028-06-14"}}, "60 Nächte"),
        ({"korrektur": {"ziel": "Atlantis"}}, "nicht im Angebot"),
        ({"korrektur": {"personen": 3}}, "Einzelzimmer"),
        ({"korrektur": {"personen_bis": 30}}, "Obergrenze"),
        ({"weg": ["programm-9"]}, "gibt es nicht"),
        ({"dazu": [item("Weinprobe")]}, "Zur Wahl steht"),
        ({"dazu": [item("Vulkanmuseum", von="2027-06-20")]}, "in der Reise liegen"),
        ({"dazu": [item("Vulkanmuseum", personen=40)]}, "nur 34 Personen"),
        ({"dazu": [item("Vulkanmuseum", km=40)]}, "nur beim Bus"),
        ({"dazu": [{"art": "programm"}]}, "entweder"),
        ({"dazu": [{"art": "programm", "bezeichnung": "Kegeln"}]}, "Betrag und Einheit"),
        ({"dazu": [KEGELN | {"betrag": "0.001"}]}, "Nachkommastellen"),
        ({"dazu": [{"art": "unterkunft"}]}, "zwei Häuser"),
        ({"anliegen": {7: {"gestrichen": True}}}, "Anliegen 7"),
        ({"fassung": 9}, "Fassung 9"),
    ],
)
async def test_a_clerks_slip_is_refused_and_changes_nothing(eifel, changes, cause):
    run = await eifel.quote(EIFEL, holds=True)

    with pytest.raises(InputError, match=cause):
        await revise(eifel, run, **changes)
    assert await runs.get(eifel.desk, run.id) == run
    assert len((await runs.page(eifel.desk, limit=9)).items) == 1


async def test_customer_recipient_and_pickup_can_be_set_and_cleared(eifel):
    korrektur = {"abholort": "Soest", "name": "Eva Roth", "empfaenger": "eva@example.org"}
    edited = await revise(eifel, await eifel.quote(EIFEL), korrektur=korrektur)
    cleared = await revise(eifel, edited, leeren=["abholort", "name", "einzelzimmer"])

    assert (
        "Guten Tag Eva Roth," in edited.entwurf.text and "ab und bis Soest" in edited.entwurf.text
    )
    assert b"To: eva@example.org" in (await export(eifel.desk, cleared.id, "eml")).content
    assert "Roth" not in cleared.entwurf.text and "Soest" not in cleared.entwurf.text
    assert (cleared.plan.anfrage.einzelzimmer, cleared.plan.anfrage.anreise) == (
        0,
        date(2027, 6, 11),
    )
