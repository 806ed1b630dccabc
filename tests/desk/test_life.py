"""The life of a case: sent, accepted, declined, and each step undone."""

import asyncio

import pytest

from orchestrator.desk import approvals, cases, decisions, runs, views
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from orchestrator.desk.settlement import settle
from orchestrator.trip.german import geld
from servers.lieferanten.labor import Labor
from tests.desk.support import (
    EIFEL,
    RATES,
    approvals_of,
    hold,
    import_rates,
    item,
    mark,
    names,
    raise_rates,
    record,
    record_answer,
    reply,
    revise,
)
from tests.rig import HOTEL_BUS, open_rig


async def accepted(rig, text=EIFEL):
    run = await rig.quote(text)
    await hold(rig, run)
    await mark(rig, run, "accepted")
    return run


async def approve_last(rig, run):
    case = await cases.get(rig.desk, run.case_id)
    return await decisions.approve(rig.desk, case.approvals[-1].id, by="ben")


async def test_the_agreed_price_stands(eifel):
    run = await accepted(eifel)
    raise_rates(eifel)
    preise = eifel.desk.betrieb.preise.model_copy(update={"marge": run.entwurf.preis.eu_anteil / 4})
    eifel.use(betrieb=eifel.desk.betrieb.model_copy(update={"preise": preise}))

    edited = await revise(eifel, run, schluss="Bis bald!", korrektur={"name": "Eva Roth"})
    answered = await reply(eifel, await revise(eifel, edited), "Vielen Dank, wir freuen uns.")

    for later in (edited, answered):
        assert (later.entwurf.preis, later.entwurf.nachtrag) == (run.entwurf.preis, None)
        assert all(
            c.met for c in audit(later.entwurf, await eifel.events(later), eifel.desk.limits)
        )
    assert any("anderen Einkaufspreis" in note for note in edited.entwurf.hinweise)
    assert (await cases.get(eifel.desk, run.case_id)).status == "accepted"


async def test_an_agreed_house_that_is_sold_out_is_not_swapped(eifel):
    run = await eifel.quote(EIFEL)
    await mark(eifel, run, "accepted")
    import_rates(eifel, "haeuser", RATES["haeuser"][0].replace(";100;", ";10;"))
    checked = await revise(eifel, run)

    assert (names(checked), checked.entwurf.preis) == (names(run), run.entwurf.preis)
    assert checked.entwurf.positionen[0].status == "sold_out"


async def test_a_change_of_the_trip_is_an_amendment_at_the_agreed_rates(eifel):
    plain = await eifel.quote(EIFEL.replace("34", "32"))
    run = await accepted(eifel)
    raise_rates(eifel)
    amended = await reply(eifel, run, "Es kommen zwei Personen weniger mit.")
    old, new = run.entwurf.preis.gesamt, plain.entwurf.preis.gesamt

    assert views.run(amended).nachtrag.model_dump() == {
        "aenderungen": ["Personen: 32 statt 34"],
        "bisher": f"{old}",
        "neu": f"{new}",
        "differenz": f"{new - old}",
    }
    assert f"Bisher vereinbart: {geld(old)}" in amended.entwurf.text
    assert f"Minderpreis: {geld(old - new)}" in amended.entwurf.text
    assert (await cases.get(eifel.desk, run.case_id)).nachtrag_offen

    assert not (await mark(eifel, run, "accepted")).nachtrag_offen
    edited = await revise(eifel, amended, schluss="Bis bald!")
    again = await revise(eifel, edited, korrektur={"personen": 34})
    assert (edited.entwurf.preis.gesamt, edited.entwurf.nachtrag) == (new, None)
    assert again.entwurf.preis.gesamt == old


async def test_other_dates_are_priced_at_todays_rates(eifel):
    run = await accepted(eifel)
    raise_rates(eifel)
    moved = await revise(eifel, run, korrektur={"anreise": "2027-06-18", "abreise": "2027-06-21"})

    assert moved.entwurf.preis.kosten - run.entwurf.preis.kosten == 35 * 3 * 20


async def test_two_fewer_adjust_the_hold_and_release_nothing(eifel):
    run = await accepted(eifel)
    smaller = await revise(eifel, run, korrektur={"personen": 32})
    assert await approvals_of(eifel, run) == [("hold", "held"), ("adjust", "open")]

    await approve_last(eifel, run)
    await approve_last(eifel, await revise(eifel, smaller, korrektur={"personen": 30}))

    [held] = await approvals.holds(eifel.desk)
    assert (held.kind, held.vorreservierung.bedarf.personen, held.until) == ("hold", 31, None)
    assert (await eifel.quote(EIFEL.replace("34", "66"))).entwurf.positionen[
        0
    ].bezeichnung == "Hotel Maarblick"
    await mark(eifel, run, "declined")
    await approve_last(eifel, run)
    assert {status for _, status in await approvals_of(eifel, run)} == {"released"}


async def test_an_adjustment_whose_answer_is_lost_is_sent_once_and_settled_by_reading(rig):
    run = await rig.quote(HOTEL_BUS)
    await hold(rig, run)
    larger = await revise(rig, run, korrektur={"personen": 36})
    assert "vorreserviert bis" not in (await export(rig.desk, larger.id, "txt")).content.decode()
    rig.lines["hotel"].loses_answers = True

    assert (await approve_last(rig, run)).status == "unknown"
    with pytest.raises(Conflict):
        await approve_last(rig, run)
    rig.lines["hotel"].loses_answers = False
    await settle(rig.desk)

    assert await approvals_of(rig, run) == [("hold", "held"), ("adjust", "held")]
    assert len(await rig.ledger("hotel", "adjust")) == 1
    assert [each["menge"] for each in await rig.lab("hotel", "GET", "holds")] == [37]
    assert "vorreserviert bis" in (await export(rig.desk, larger.id, "txt")).content.decode()


async def test_a_refused_adjustment_leaves_the_old_hold(rig, monkeypatch):
    run, honest = await rig.quote(HOTEL_BUS), Labor.adjust
    held = await hold(rig, run)
    await revise(rig, run, korrektur={"personen": 36})

    async def adjust(self, schluessel, bedarf, anpassung):
        """As if others had taken the beds between our read and our call."""
        return await honest(
            self, schluessel, bedarf.model_copy(update={"personen": 999}), anpassung
        )

    monkeypatch.setattr(Labor, "adjust", adjust)

    assert (await approve_last(rig, run)).status == "failed"
    assert await approvals.holds(rig.desk) == [held]
    assert await approvals_of(rig, run) == [("hold", "held"), ("adjust", "failed")]
    assert "anpassen" in (await cases.get(rig.desk, run.case_id)).to_confirm[0]


@pytest.mark.parametrize(("personen", "note"), [(32, "mehr Personen"), (36, "klären")])
async def test_a_supplier_that_cannot_adjust_keeps_its_hold(rig, monkeypatch, personen, note):
    monkeypatch.setattr("servers.lieferanten.server.Adjustable", type("Nobody", (), {}))
    run = await rig.quote()
    await hold(rig, run)
    changed = await revise(rig, run, korrektur={"personen": personen})

    assert await approvals_of(rig, run) == [("hold", "held")]
    assert any(note in each for each in changed.entwurf.hinweise)
    assert bool(changed.hold(changed.entwurf.positionen[0])) == (personen < 34)


@pytest.mark.parametrize("status", ["open", "sent", "accepted"])
async def test_taking_a_refusal_back_withdraws_its_releases(eifel, status):
    run = await eifel.quote(EIFEL)
    await hold(eifel, run)
    await mark(eifel, run, "declined")
    await mark(eifel, run, status)

    assert await approvals_of(eifel, run) == [("hold", "held"), ("release", "expired")]


async def test_a_declined_case_stays_declined_with_its_releases_open(eifel):
    run = await eifel.quote(EIFEL, holds=True)
    await decisions.approve(eifel.desk, run.approvals[0].id, by="ben")
    await mark(eifel, run, "declined")
    await reply(eifel, await revise(eifel, run, korrektur={"personen": 30}), "Schade.")

    assert (await cases.get(eifel.desk, run.case_id)).status == "declined"
    assert await approvals_of(eifel, run) == [
        ("hold", "held"),
        ("hold", "expired"),
        ("release", "open"),
    ]


async def test_undoing_accepted_gives_the_hold_its_expiry_back(eifel):
    run = await accepted(eifel)
    [held] = (await mark(eifel, run, "open")).approvals
    eifel.clock.move(days=8)
    await settle(eifel.desk)

    assert held.until == held.vorreservierung.bis
    assert await approvals_of(eifel, run) == [("hold", "expired")]
    assert names(await eifel.quote(EIFEL.replace("34", "90")))["unterkunft"] == "Hotel Maarblick"


async def test_a_new_draft_is_not_sent(eifel):
    run = await eifel.quote(EIFEL)
    await mark(eifel, run, "sent")
    assert [case.id for case in (await cases.page(eifel.desk, limit=9, status="sent")).items] == [
        run.case_id
    ]
    await revise(eifel, run)

    assert (await cases.page(eifel.desk, limit=9, status="sent")).items == []


@pytest.mark.parametrize(
    ("change", "kind"), [({"personen": 36}, "adjust"), ({"ziel": "Sylt"}, "release")]
)
async def test_a_hold_that_turns_out_held_after_a_revision_follows_it(rig, change, kind):
    run = await rig.quote()
    rig.lines["hotel"].loses_answers = True
    assert (await hold(rig, run)).status == "unknown"
    revised = await revise(rig, run, korrektur=change)
    rig.lines["hotel"].loses_answers = False
    await settle(rig.desk)

    assert await approvals_of(rig, run) == [("hold", "held"), (kind, "open")]
    assert (await cases.get(rig.desk, run.case_id)).to_confirm
    await approve_last(rig, run)
    if kind == "release":
        assert (await hold(rig, revised)).status == "held"


async def test_of_two_answers_recorded_at_once_the_refused_one_changes_nothing(
    tmp_path, database_url
):
    async with open_rig(tmp_path, database_url=database_url) as rig:
        for lieferant, rows in RATES.items():
            import_rates(rig, lieferant, *rows)
        run = await revise(rig, await rig.quote(EIFEL), dazu=[item("Mittagessen")])
        prices = {"anna": 21, "ben": 99}
        tries = (record_answer(rig, run, "programm", preis, by) for by, preis in prices.items())
        results = await asyncio.gather(*tries, return_exceptions=True)

        [won] = [each for each in results if not isinstance(each, Conflict)]
        position = (await revise(rig, await rig.finish(won))).entwurf.position("programm")
        assert (position.status, position.angebot.tarife[0].betrag) == (
            "confirmed",
            prices[won.created_by],
        )


async def test_own_rates_that_changed_after_the_draft_are_not_held_at_the_old_price(eifel):
    run = await eifel.quote(EIFEL)
    raise_rates(eifel)

    assert (await hold(eifel, run)).status == "expired"
    assert await approvals.holds(eifel.desk) == []


async def test_every_position_has_a_hold_of_its_own(eifel):
    dazu = [item("Vulkanmuseum", von="2027-06-12"), item("Vulkanmuseum", von="2027-06-13")]
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=dazu)
    for position in names(run):
        await hold(eifel, run, position)
    dropped = await revise(eifel, run, weg=["programm-2"])

    last = (await runs.get(eifel.desk, dropped.id)).approvals[-1]
    assert len(await approvals.holds(eifel.desk)) == 4
    assert (len(dropped.approvals), last.kind, last.position) == (5, "release", "programm-2")


async def test_sending_an_amendment_leaves_the_agreement_and_its_hold(eifel):
    amended = await revise(eifel, await accepted(eifel), korrektur={"personen": 32})
    raise_rates(eifel)

    case = await mark(eifel, amended, "sent")
    edited = await revise(eifel, amended, schluss="Bis bald!")

    assert (case.status, case.nachtrag_offen) == ("accepted", True)
    assert case.approvals[0].until is None
    assert edited.entwurf.preis == amended.entwurf.preis


async def test_an_amendment_always_says_what_it_changes(eifel):
    run = await revise(eifel, await accepted(eifel), freiplaetze=2)
    assert run.entwurf.nachtrag == ("Freiplätze: 2 statt 0",)

    await mark(eifel, run, "accepted")
    run = await revise(eifel, run, marge="0.2")
    assert run.entwurf.nachtrag == ("Gleiche Leistungen, neu berechnet",)


async def test_another_name_for_a_typed_line_keeps_its_answer_and_the_agreed_price(eifel):
    pension = {"bezeichnung": "Pension", "betrag": "50.00", "einheit": "pro_person_nacht"}
    run = await revise(eifel, await eifel.quote(EIFEL), positionen={"unterkunft": pension})
    answer = {"preis": "55.00", "ez_zuschlag": "20.00", "option_bis": "2027-01-31"}
    run = await record(eifel, run, position="unterkunft", **answer)
    await mark(eifel, run, "accepted")

    named = await revise(eifel, run, positionen={"unterkunft": {"bezeichnung": "Pension Roth"}})

    assert (named.entwurf.preis, named.entwurf.nachtrag) == (run.entwurf.preis, None)
    assert named.entwurf.position("unterkunft").status == "confirmed"


async def test_a_gap_in_an_accepted_offer_is_filled_only_by_the_clerk(rig):
    await rig.fault("bus", "error")
    run = await rig.quote(HOTEL_BUS)
    await mark(rig, run, "accepted")
    await rig.fault("bus", "ok")

    edited = await revise(rig, run, schluss="Bis bald!")
    bus = edited.entwurf.position("bus")
    assert (edited.entwurf.preis, edited.entwurf.nachtrag) == (run.entwurf.preis, None)
    assert bus.grund == "Bitte wählen Sie ein Angebot."

    filled = await revise(rig, edited, wahl={"bus": bus.alternativen[0].id})
    assert filled.entwurf.vollstaendig
    assert filled.entwurf.preis.nachtrag.differenz > 0
