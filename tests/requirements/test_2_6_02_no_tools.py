"""texter and pruefer call no tools."""

import pytest

from tests.rig import Scripted, by_rules, call, calls, lookup


async def test_they_are_offered_none(rig):
    model = Scripted()
    await rig.quote(model=model, holds=True)

    requests = model.sent("texter") + model.sent("pruefer")
    assert [request.agent for request in requests] == ["texter", "pruefer"]
    assert all(not request.tools and request.response_schema for request in requests)


@pytest.mark.parametrize("agent", ["texter", "pruefer"])
@pytest.mark.parametrize(
    "reply", [lookup("unterkunft"), calls(call("vorreservieren", angebot="U1"))]
)
async def test_a_call_of_theirs_is_not_executed(rig, agent, reply):
    run = await rig.quote(model=Scripted(**{agent: [reply, by_rules]}))

    [refused] = [event for event in await rig.events(run, "call") if event["agent"] == agent]
    assert (refused["error"], refused["attempts"]) == ("invalid", 0)
    assert [row["op"] for row in await rig.ledger("hotel")] == ["read"]
    assert (run.status, run.approvals) == ("drafted", [])
