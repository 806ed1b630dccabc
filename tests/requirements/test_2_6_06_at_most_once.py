"""A mutating call is never repeated automatically, and runs only with approval."""

import asyncio

import pytest

from orchestrator.desk import approvals, decisions
from orchestrator.desk.errors import Conflict
from orchestrator.desk.settlement import settle
from servers.lieferanten.labor import Labor
from tests.rig import Scripted, by_rules, call, calls, everything_in, open_rig

HOLD = calls(call("vorreservieren", angebot="U1"))


async def opened(rig):
    return await approvals.open_hold(rig.desk, (await rig.quote()).id, "unterkunft", by="anna")


async def test_a_model_is_not_offered_the_tool_unless_the_run_asks_for_holds(rig):
    model = Scripted(True, kalkulation=[by_rules, by_rules, HOLD, HOLD])
    run = await rig.quote(model=model)

    assert not any('"name": "vorreservieren", "desc' in everything_in(r) for r in model.sent())
    assert (run.approvals, await rig.ledger("hotel", "hold")) == ([], [])


async def test_a_models_call_only_opens_an_approval_however_often_it_calls(rig):
    model = Scripted(True, kalkulation=[by_rules, by_rules, HOLD, HOLD, HOLD])
    run = await rig.quote(model=model, holds=True)

    assert [(each.status, each.created_by) for each in run.approvals] == [("open", "kalkulation")]
    assert await rig.ledger("hotel", "hold") == []


async def test_a_rejected_approval_sends_nothing(rig):
    approval = await opened(rig)
    await decisions.reject(rig.desk, approval.id, by="ben")

    with pytest.raises(Conflict):
        await decisions.approve(rig.desk, approval.id, by="anna")
    assert await rig.ledger("hotel", "hold") == []


async def test_of_twenty_clicks_one_is_sent(tmp_path, database_url):
    async with open_rig(tmp_path, database_url=database_url) as rig:
        approval = await opened(rig)
        clicks = [decisions.approve(rig.desk, approval.id, by="anna") for _ in range(20)]
        answers = await asyncio.gather(*clicks, return_exceptions=True)

        [held] = [answer for answer in answers if not isinstance(answer, Conflict)]
        assert (held.status, held.decided_by, held.decided_at) == ("held", "anna", rig.clock())
        assert [row["key"] for row in await rig.ledger("hotel", "hold")] == [approval.id]


async def test_a_lost_answer_is_settled_by_reading(rig):
    approval = await opened(rig)
    rig.lines["hotel"].loses_answers = True

    assert (await decisions.approve(rig.desk, approval.id, by="anna")).status == "unknown"
    with pytest.raises(Conflict):
        await decisions.approve(rig.desk, approval.id, by="anna")
    rig.lines["hotel"].loses_answers = False
    await settle(rig.desk)

    assert (await approvals.get(rig.desk, approval.id)).status == "held"
    assert [row["op"] for row in await rig.ledger("hotel")] == ["read", "read", "hold", "lookup"]


async def test_a_503_is_not_tried_again_and_proves_nothing_for_a_minute(rig, monkeypatch):
    approval, honest = await opened(rig), Labor.hold

    async def hold(self, *arguments):
        await rig.fault("hotel", "error")
        return await honest(self, *arguments)

    monkeypatch.setattr(Labor, "hold", hold)
    await decisions.approve(rig.desk, approval.id, by="anna")
    await rig.fault("hotel", "ok")

    statuses = []
    for seconds in (70, 5):  # the deadline is 10 s after the claim
        rig.clock.move(seconds=seconds)
        await settle(rig.desk)
        statuses.append((await approvals.get(rig.desk, approval.id)).status)

    assert statuses == ["unknown", "failed"]
    assert len(await rig.ledger("hotel", "hold")) == 1


async def test_a_refused_connection_is_a_definite_failure(rig):
    approval = await opened(rig)
    rig.lines["hotel"].dies_after_a_read = True

    assert (await decisions.approve(rig.desk, approval.id, by="anna")).status == "failed"


async def test_the_server_refuses_a_call_that_goes_around_the_desk(rig):
    arguments = (await opened(rig)).vorreservierung.model_dump(mode="json")
    server = rig.desk.servers.lieferanten

    assert (await server.send("vorreservieren", arguments, {}, 5)).error == "permanent"
    assert "Freigabe" in (await server.read("vorreservieren", arguments, 5)).reason
    assert await rig.ledger("hotel", "hold") == []
