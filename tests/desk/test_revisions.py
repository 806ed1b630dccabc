"""Continuing a case."""

from decimal import Decimal

import pytest

from orchestrator.desk import approvals, runs
from orchestrator.desk.errors import Conflict
from orchestrator.harness import Reply
from servers.common.errors import InputError
from tests.desk.support import hold, reply, revise
from tests.rig import HOTEL, HOTEL_BUS, Scripted, by_rules

VAGUE = HOTEL.replace("mit 34 Personen ", "")


async def test_a_reply_answers_the_question_back(rig):
    first = await rig.quote(VAGUE)
    second = await reply(rig, first, "Wir sind 28 Personen.")

    assert (first.status, second.status) == ("needs_info", "drafted")
    assert (second.case_id, second.revision, second.entwurf.anfrage.personen) == (
        first.case_id,
        2,
        28,
    )
    assert await rig.ledger("hotel", "read") != []


async def test_the_customers_newer_word_outranks_the_clerks_correction(rig):
    corrected = await revise(rig, await rig.quote(VAGUE), korrektur={"personen": 30, "bus": True})
    answered = await reply(rig, corrected, "Wir sind jetzt 28 Personen.")

    assert corrected.entwurf.anfrage.personen == 30
    assert (answered.entwurf.anfrage.personen, answered.entwurf.anfrage.bus) == (28, True)


async def test_each_change_is_priced_again_without_a_model_and_keeps_the_others(rig):
    first = await rig.quote()
    other = first.entwurf.positionen[0].alternativen[-1].bezeichnung
    rig.use(model=Scripted(kalkulation=[], texter=[], pruefer=[]))

    picked = await revise(rig, first, wahl={"unterkunft": other})
    edited = await revise(rig, picked, einleitung="wie besprochen.", freiplaetze=2)
    last = await revise(rig, edited, marge="0.2")

    assert last.entwurf.positionen[0].bezeichnung == other
    assert "wie besprochen." in last.entwurf.text and "davon 2 Freiplätze" in last.entwurf.text
    assert last.entwurf.preis.zahlende == 32
    assert last.entwurf.preis.marge / last.entwurf.preis.gesamt >= Decimal("0.2")
    assert last.entwurf.gewaehlt_von == "clerk"
    assert (await runs.get(rig.desk, first.id)).entwurf == first.entwurf


async def test_the_clerks_text_cannot_hide_an_unconfirmed_position(rig):
    edited = await revise(rig, await rig.quote(), schluss="Alles ist fest gebucht.")
    await rig.fault("hotel", "kill")
    again = await revise(rig, edited)

    assert "nicht bestätigt" in again.entwurf.text
    assert "eine Zusage" in again.entwurf.einwaende[0]


async def test_only_the_newest_run_can_be_continued(rig):
    first = await rig.quote()
    await revise(rig, first)

    with pytest.raises(Conflict, match="neuere Fassung"):
        await revise(rig, first)
    with pytest.raises(Conflict, match="neuere Fassung"):
        await approvals.open_hold(rig.desk, first.id, "unterkunft", by="anna")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"wahl": {"unterkunft": "Ritz"}}, "Zur Wahl steht"), ({"freiplaetze": 34}, "zahlende")],
)
async def test_an_impossible_change_is_refused(rig, changes, cause):
    with pytest.raises(InputError, match=cause):
        await revise(rig, await rig.quote(), **changes)


async def test_a_new_run_expires_the_open_approvals(rig):
    again = await revise(rig, await rig.quote(holds=True))

    assert [approval.status for approval in again.approvals] == ["expired"]


async def test_a_revision_that_drops_a_hold_says_so_and_proposes_its_release(rig):
    first = await rig.quote()
    held = await hold(rig, first)
    kept = await revise(rig, first, marge="0.15")
    dropped = await revise(rig, kept, korrektur={"ziel": "Sylt"})

    assert [each.kind for each in kept.approvals] == ["hold"]
    release = dropped.approvals[-1]
    assert (release.kind, release.status, release.hold_id) == ("release", "open", held.id)
    assert any("passt aber nicht" in note for note in dropped.entwurf.hinweise)
    assert await rig.ledger("hotel", "release") == []
    with pytest.raises(Conflict, match="schon eine Freigabe"):
        await approvals.open_hold(rig.desk, dropped.id, "unterkunft", by="anna")


async def test_a_supplier_that_is_down_is_no_reason_to_release(rig):
    first = await rig.quote()
    await hold(rig, first)
    await rig.fault("hotel", "kill")

    assert [each.kind for each in (await revise(rig, first)).approvals] == ["hold"]


async def test_the_house_can_be_left_out_and_taken_back(rig):
    without = await revise(rig, await rig.quote(HOTEL_BUS), ohne=["unterkunft"])
    again = await revise(rig, without, ohne=[])

    assert [position.art for position in without.entwurf.positionen] == ["bus"]
    assert without.entwurf.vollstaendig and "zimmer" not in without.entwurf.text.lower()
    assert len(again.entwurf.positionen) == 2


async def test_a_correction_drops_the_prose_that_a_model_wrote_about_the_old_trip(rig):
    rig.use(betrieb=rig.desk.betrieb.model_copy(update={"freitext": True}))
    prose = Reply('{"einleitung": "auf nach {ziel}!", "schluss": "Bis bald am Meer!"}')
    first = await rig.quote(
        model=Scripted(texter=[prose], kalkulation=[by_rules] * 3, capable=True)
    )
    second = await revise(rig, first, korrektur={"ziel": "Oslo"})

    assert "auf nach Rügen" in first.entwurf.text and "Rügen" not in second.entwurf.text


async def test_a_reply_with_two_new_destinations_gets_a_question_back(rig):
    asked = await reply(rig, await rig.quote(), "Wir möchten doch lieber nach Sylt oder Lübeck.")
    answered = await reply(rig, asked, "Wir fahren nach Sylt.")

    assert (asked.status, asked.entwurf.anfrage.ziel) == ("needs_info", None)
    assert (answered.status, answered.entwurf.anfrage.ziel) == ("drafted", "Sylt")
