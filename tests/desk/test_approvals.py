"""An approval's life beyond the at-most-once rule."""

import pytest

from orchestrator.desk import approvals, cases, decisions
from orchestrator.desk.errors import Conflict, NotConfirmed, NotFound
from orchestrator.desk.exports import export
from orchestrator.desk.settlement import settle
from servers.lieferanten.labor import Labor
from tests.rig import HOTEL

SHEET = (
    "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent\n"
    "Prag;Hotel;Haus Moldau;1.1.2027;31.12.2027;50;pro Person und Nacht;40"
)
PRAG = HOTEL.replace("Rügen", "Prag")


async def opened(rig, text=HOTEL):
    return await approvals.open_hold(rig.desk, (await rig.quote(text)).id, "unterkunft", by="anna")


async def approve(rig, approval):
    return await decisions.approve(rig.desk, approval.id, by="ben")


async def status(rig, approval):
    return (await approvals.get(rig.desk, approval.id)).status


async def test_an_unconfirmed_position_cannot_be_held(rig):
    await rig.fault("hotel", "kill")

    with pytest.raises(Conflict, match="bestätigte"):
        await opened(rig)


async def test_the_availability_is_always_read_again_first(rig):
    assert (await approve(rig, await opened(rig))).status == "held"
    assert [row["op"] for row in await rig.ledger("hotel")] == ["read", "read", "hold"]


@pytest.mark.parametrize("change", [{"status": "ausgebucht"}, {"freiplatz_ab": 3}])
async def test_a_change_at_the_supplier_ends_the_approval(rig, monkeypatch, change):
    approval, honest = await opened(rig), Labor.read

    async def read(self, bedarf):
        return [angebot.model_copy(update=change) for angebot in await honest(self, bedarf)]

    monkeypatch.setattr(Labor, "read", read)

    assert (await approve(rig, approval)).status == "expired"
    assert await rig.ledger("hotel", "hold") == []


@pytest.mark.parametrize("mode", ["kill", "stale", "zero-price"])
async def test_a_failed_read_leaves_it_open(rig, mode):
    approval = await opened(rig)
    await rig.fault("hotel", mode)

    with pytest.raises(NotConfirmed):
        await approve(rig, approval)
    assert await status(rig, approval) == "open"
    assert await rig.ledger("hotel", "hold") == []


async def test_holds_are_listed_by_expiry_and_then_expire(rig):
    later = await opened(rig)
    rig.use(betrieb=rig.desk.betrieb.model_copy(update={"optionstage": 1}))
    sooner = await opened(rig)
    await approve(rig, later)
    await approve(rig, sooner)

    assert [hold.id for hold in await approvals.holds(rig.desk)] == [sooner.id, later.id]
    expiring = await cases.page(rig.desk, limit=9, attention="expiring")
    assert [case.id for case in expiring.items] == [sooner.case_id]
    rig.clock.move(days=1)
    await settle(rig.desk)
    assert [await status(rig, each) for each in (sooner, later)] == ["expired", "held"]


async def test_a_release_whose_answer_is_lost_is_settled_by_reading(rig):
    held = await approve(rig, await opened(rig))
    release = await approvals.open_release(rig.desk, held.id, by="anna")
    rig.lines["hotel"].loses_answers = True

    assert (await approve(rig, release)).status == "unknown"
    assert await status(rig, held) == "held"
    rig.lines["hotel"].loses_answers = False
    await settle(rig.desk)

    assert [await status(rig, each) for each in (held, release)] == ["released", "released"]
    assert len(await rig.ledger("hotel", "release")) == 1


async def test_declining_proposes_the_release(rig):
    held = await approve(rig, await opened(rig))
    case = await cases.mark(rig.desk, held.case_id, "declined", by="anna")

    assert [(each.kind, each.status) for each in case.approvals] == [
        ("hold", "held"),
        ("release", "open"),
    ]


async def test_accepting_lists_what_is_still_to_book(rig):
    held = await approve(rig, await opened(rig))
    [task] = (await cases.mark(rig.desk, held.case_id, "accepted", by="anna")).to_confirm

    assert "bis 01.01.2027, 10:00 Uhr fest buchen" in task


async def test_accepting_keeps_our_own_allotment_taken(rig):
    rig.desk.bestand.importieren("moldau", rig.desk.bestand.lesen(SHEET.encode()))
    held = await approve(rig, await opened(rig, PRAG))
    case = await cases.mark(rig.desk, held.case_id, "accepted", by="anna")
    rig.clock.move(days=30)
    await settle(rig.desk)

    assert (case.to_confirm, await status(rig, held)) == ([], "held")
    assert (await rig.quote(PRAG)).entwurf.positionen[0].status == "sold_out"


async def test_deleting_waits_for_live_approvals_and_then_leaves_no_trace_of_the_person(
    rig, tmp_path
):
    approval = await opened(rig, f"{HOTEL}\nViele Grüße\nQuirinus Xanthopoulos")

    with pytest.raises(Conflict):
        await cases.delete(rig.desk, approval.case_id)
    await decisions.reject(rig.desk, approval.id, by="ben")
    await cases.delete(rig.desk, approval.case_id)

    with pytest.raises(NotFound):
        await status(rig, approval)
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
    assert b"anthopoulos" not in stored


async def test_nothing_is_held_for_a_customer_who_declined(rig):
    run = await rig.quote()
    await cases.mark(rig.desk, run.case_id, "declined", by="anna")

    with pytest.raises(Conflict, match="abgelehnt"):
        await approvals.open_hold(rig.desk, run.id, "unterkunft", by="anna")


async def test_after_a_hold_that_came_to_nothing_an_export_no_longer_says_available(rig):
    rig.desk.bestand.importieren("moldau", rig.desk.bestand.lesen(SHEET.encode()))
    first, second = await opened(rig, PRAG), await opened(rig, PRAG)

    assert [(await approve(rig, each)).status for each in (first, second)] == ["held", "expired"]
    assert "nicht bestätigt" in (await export(rig.desk, second.run_id, "txt")).content.decode()
