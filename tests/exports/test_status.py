"""Every export shows a position as it stands now, and none changes the stored draft."""

import pytest

from orchestrator.desk import approvals, decisions, revisions, runs
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.errors import Conflict
from orchestrator.desk.exports import export
from tests.exports.support import PRAG, configure, every_text, import_rate, parse_mail
from tests.rig import HOTEL_BUS


async def hold(rig, run):
    opened = await approvals.open_hold(rig.desk, run.id, "unterkunft", by="test")
    return await decisions.approve(rig.desk, opened.id, by="test")


async def text_of(rig, run):
    return (await export(rig.desk, run.id, "txt")).content.decode()


async def test_an_availability_is_read_again_only_after_15_minutes(rig):
    run = await rig.quote(HOTEL_BUS)
    rig.clock.move(minutes=15)
    assert await text_of(rig, run) == f"{run.entwurf.text}\n"
    assert len(await rig.ledger("hotel", "read")) == 1

    rig.clock.move(minutes=1)
    assert (await text_of(rig, run)).count("verfügbar (Stand 25.12.2026, 10:16 Uhr)") == 2
    assert len(await rig.ledger("hotel", "read")) == 2
    assert [e["agent"] for e in await rig.events(run, "call")].count("nachpruefung") == 2


@pytest.mark.parametrize(("mode", "why"), [("garbage", "unlesbar"), ("stale", "älter als 15")])
async def test_a_failed_read_leaves_that_position_unconfirmed_everywhere(rig, mode, why):
    run = await rig.quote(HOTEL_BUS)
    await rig.fault("hotel", mode)
    rig.clock.move(minutes=16)

    texts, [note] = await every_text(rig, run)

    assert all("nicht bestätigt" in text and text.count("verfügbar (") == 1 for text in texts)
    assert note.startswith("Unterkunft ist nicht bestätigt.") and why in note
    assert (await runs.get(rig.desk, run.id)).entwurf == run.entwurf


@pytest.mark.parametrize(
    ("change", "why"), [({"preis": 71}, "Preis geändert"), ({"kontingent": 0}, "nicht mehr zu")]
)
async def test_a_changed_offer_is_unconfirmed_everywhere(rig, change, why):
    import_rate(rig)
    run = await rig.quote(PRAG)
    import_rate(rig, **change)
    rig.clock.move(minutes=16)

    texts, [note] = await every_text(rig, run)

    assert all("nicht bestätigt" in text and "verfügbar" not in text for text in texts)
    assert why in note


async def test_a_held_position_is_not_read_again_until_its_hold_ends(rig):
    run = await rig.quote()
    held = await hold(rig, run)
    await rig.fault("hotel", "garbage")
    rig.clock.move(hours=1)

    texts, notes = await every_text(rig, run)
    assert all("für Sie vorreserviert bis 01.01.2027, 10:00 Uhr" in text for text in texts)
    assert notes == []
    assert len(await rig.ledger("hotel", "read")) == 2, "for the draft, and before the hold"

    rig.clock.now = held.until
    assert "Status: nicht bestätigt" in await text_of(rig, run)


async def test_a_hold_whose_release_may_have_arrived_is_not_promised(rig):
    run = await rig.quote()
    release = await approvals.open_release(rig.desk, (await hold(rig, run)).id, by="test")
    assert "für Sie vorreserviert" in await text_of(rig, run)

    rig.lines["hotel"].loses_answers = True
    assert (await decisions.approve(rig.desk, release.id, by="test")).status == "unknown"

    assert "für Sie vorreserviert" not in await text_of(rig, run)


async def test_the_clerk_is_told_of_a_newer_revision(rig):
    first = await rig.quote()
    second = await rig.finish(await revisions.revise(rig.desk, first.id, Aenderung(), by="test"))
    assert "neuere Fassung" in (await export(rig.desk, first.id, "txt")).notes[0]
    assert (await export(rig.desk, second.id, "txt")).notes == []


async def test_the_coach_starts_where_it_was_priced_from(rig):
    run = await rig.quote(HOTEL_BUS)
    configure(rig, "firma", abholort="München")
    assert await text_of(rig, run) == f"{run.entwurf.text}\n"


async def test_a_question_back_is_a_mail_or_a_text(rig):
    run = await rig.quote("Wir möchten nach Rügen.")

    mail = parse_mail((await export(rig.desk, run.id, "eml")).content)

    assert mail.get_content().splitlines() == run.entwurf.text.splitlines()
    assert await text_of(rig, run) == f"{run.entwurf.text}\n"
    for kind in ("pdf", "xlsx"):
        with pytest.raises(Conflict, match="Rückfrage"):
            await export(rig.desk, run.id, kind)


async def test_a_run_without_a_draft_has_no_export(rig):
    with pytest.raises(Conflict, match="keinen Entwurf"):
        await export(rig.desk, (await rig.submit()).id, "txt")
