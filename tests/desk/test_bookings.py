"""Suppliers' answers and firm bookings."""

import pytest

from orchestrator.desk import approvals, cases
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from orchestrator.desk.settlement import settle
from servers.common.errors import InputError
from tests.desk.support import (
    EIFEL,
    approvals_of,
    book,
    hold,
    item,
    mark,
    record,
    record_answer,
    revise,
)


async def answered(rig):
    """A meal on request, with an option to the end of January."""
    run = await revise(rig, await rig.quote(EIFEL), dazu=[item("Mittagessen", von="2027-06-12")])
    return await rig.finish(await record_answer(rig, run, "programm", "22"))


async def after(rig, run, days):
    rig.clock.move(days=days)
    await settle(rig.desk)
    return await approvals_of(rig, run)


async def test_in_an_accepted_case_a_hold_lasts_as_long_as_its_option(eifel):
    run = await answered(eifel)
    await hold(eifel, run, "programm")
    await mark(eifel, run, "accepted")

    assert await after(eifel, run, 30) == [("hold", "held")]
    assert await after(eifel, run, 10) == [("hold", "expired")]


async def test_a_firm_booking_never_lapses(eifel):
    run = await answered(eifel)
    await hold(eifel, run, "programm")
    await mark(eifel, run, "accepted")
    booked = await book(eifel, run, "programm")

    assert await after(eifel, run, 100) == [("hold", "held")]
    later = await revise(eifel, booked)
    assert (later.entwurf.position("programm").gebucht, later.entwurf.preis) == (
        "R-17",
        run.entwurf.preis,
    )
    assert "für Sie fest gebucht" in (await export(eifel.desk, later.id, "txt")).content.decode()
    assert not any(
        "Mittagessen" in t for t in (await cases.get(eifel.desk, run.case_id)).to_confirm
    )
    assert all(c.met for c in audit(later.entwurf, await eifel.events(later), eifel.desk.limits))


async def test_what_is_booked_with_a_live_supplier_does_not_need_it_any_more(rig):
    booked = await book(rig, await rig.quote(), "unterkunft")
    await rig.fault("hotel", "kill")
    again = await revise(rig, booked)

    assert (again.entwurf.positionen[0].status, again.entwurf.preis) == (
        "confirmed",
        booked.entwurf.preis,
    )
    with pytest.raises(Conflict, match="schon fest"):
        await approvals.open_hold(rig.desk, again.id, "unterkunft", by="anna")


@pytest.mark.parametrize(
    ("change", "verb"),
    [
        ({"korrektur": {"personen": 36}}, "ändern"),
        ({"weg": ["programm"]}, "stornieren"),
        ({"fassung": 1}, "stornieren"),
    ],
)
async def test_a_booking_that_no_longer_fits_is_a_task_until_it_is_cancelled(eifel, change, verb):
    changed = await revise(eifel, await book(eifel, await answered(eifel), "programm"), **change)
    [task] = (await cases.get(eifel.desk, changed.case_id)).to_confirm
    await revise(eifel, changed, storniert=[changed.plan.buchungen[0].nr])

    assert f"R-17 {verb}" in task and "fest gebucht" not in changed.entwurf.text
    assert (await cases.get(eifel.desk, changed.case_id)).to_confirm == []


@pytest.mark.parametrize("firm", [False, True])
async def test_an_answer_is_corrected_and_withdrawn(eifel, firm):
    run = await answered(eifel)
    corrected = await (
        book(eifel, run, "programm", preis="24")
        if firm
        else eifel.finish(await record_answer(eifel, run, "programm", "24"))
    )
    withdrawn = await revise(eifel, corrected, zusage_weg=["programm"])

    positions = [each.entwurf.position("programm") for each in (run, corrected, withdrawn)]
    assert [(p.status, p.angebot.tarife[0].betrag) for p in positions] == [
        ("confirmed", 22),
        ("confirmed", 24),
        ("unconfirmed", 20),
    ]


async def test_our_own_allotment_is_held_before_it_is_booked(eifel):
    run = await eifel.quote(EIFEL)

    with pytest.raises(Conflict, match="erst vorreservieren"):
        await book(eifel, run, "unterkunft")
    await hold(eifel, run)
    await book(eifel, run, "unterkunft")
    assert await after(eifel, run, 30) == [("hold", "held")]


@pytest.mark.parametrize(
    ("zusage", "cause"),
    [
        ({"preis": "1500", "waehrung": "CZK", "option_bis": "2027-01-31"}, "gilt in EUR"),
        ({"fest": True}, "Referenz"),
        ({"preis": "20"}, "Preis und Datum"),
    ],
)
async def test_an_answer_that_cannot_be_right_is_refused(eifel, zusage, cause):
    with pytest.raises(InputError, match=cause):
        await record(eifel, await answered(eifel), position="programm", **zusage)
