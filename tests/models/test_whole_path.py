"""From an enquiry to a draft, with real models in the seat."""

from contextlib import aclosing

import pytest

from orchestrator.models import OpenAIModel, load_model
from tests.models import examples
from tests.models.served import SMOL
from tests.rig import HOTEL_BUS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("weights", ["smol", "tiny_qwen"])
async def test_a_local_model_reaches_a_priced_draft_without_one_invalid_reply(
    rig, weights, request
):
    folder = request.getfixturevalue(weights)
    run = await rig.quote(HOTEL_BUS, load_model(f"local:{SMOL if weights == 'smol' else folder}"))
    assert run.status == "drafted"
    assert [position.status for position in run.entwurf.positionen] == ["confirmed"] * 2
    assert run.entwurf.preis
    replies = await rig.events(run, "reply")
    assert {reply["agent"] for reply in replies} == {"kalkulation", "texter", "pruefer"}
    assert [reply["reason"] for reply in replies if reply["error"]] == []
    calls = await rig.events(run, "call")
    assert [call["tool"] for call in calls] == [*["verfuegbarkeit_lesen"] * 2, "preis_berechnen"]
    # The second lookup is `model` in the first reply, or `forced` in a round of its own.
    assert [call["chosen_by"] for call in calls] in (
        ["model", "model", "forced"],
        ["model", "forced", "forced"],
    )


async def test_an_endpoint_that_ignores_tools_still_gives_an_honest_draft(rig, served_smol):
    """The server does not enforce `tool_choice`, and this model cannot call a tool unaided."""
    model = OpenAIModel(*served_smol, options={"max_tokens": 12, "temperature": 0})
    async with aclosing(model):
        run = await rig.quote(HOTEL_BUS, model)
    assert run.status == "drafted"
    assert {reply["error"] for reply in await rig.events(run, "reply")} == {"invalid"}
    assert run.entwurf.preis is None
    assert "nicht bestätigt" in run.entwurf.text


async def test_a_real_endpoint_answers_and_names_a_wrong_model(served_smol):
    name, url = served_smol
    question = examples.request("What is the capital of France? Answer in one word.")
    async with aclosing(OpenAIModel(name, url, options={"temperature": 0})) as model:
        reply = await model.complete(question)
    assert "Paris" in reply.text
    assert reply.input_tokens > reply.output_tokens > 0
    async with aclosing(OpenAIModel("falsch", url)) as model:
        failure = await model.complete(question)
    assert failure.reason == "Der Endpunkt kennt das Modell „falsch“ nicht."
