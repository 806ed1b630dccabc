"""What `eval` says about an endpoint before it measures anything."""

import asyncio

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from nordlicht.lab.evaluation.endpoint import check_endpoint
from orchestrator.models import OpenAIModel
from servers.common.errors import InputError
from tests.models.endpoint import URL, Endpoint, refusal
from tests.models.test_openai import completion


def only_talks(_, message):
    message.update(content="Gern!", tool_calls=[])


def ignores_schemas(body, message):
    if "tools" not in body:
        message["content"] = "Alles in Ordnung."


def reasons(body, _):
    if body["max_tokens"] < 2000:
        return completion("<think>Hm", "length")
    return None


def said(seconds=45, **settings):
    lines = []
    check_endpoint(OpenAIModel("m", URL, **settings), lines.append, go_on=True, seconds=seconds)
    return " ".join(lines)


@pytest.mark.parametrize("quirks", [[], [reasons]])
def test_a_sound_endpoint_passes_in_silence(respx_mock, quirks):
    endpoint = Endpoint(respx_mock, *quirks)
    assert said() == ""
    assert len(endpoint.bodies) == 2 + len(quirks)
    assert endpoint.bodies[0]["max_tokens"] < 100


@pytest.mark.parametrize(
    ("quirk", "advice"),
    [
        (only_talks, "--jinja"),
        (lambda *_: completion("und und", "length"), "--jinja"),
        (lambda *_: refusal("m does not support tools"), "--jinja"),
        (lambda *_: refusal("Unknown field: tools"), "--jinja"),
        (lambda *_: refusal("Who?", 401), "OPENAI_API_KEY"),
        (ignores_schemas, "json_schema"),
        (reasons, "NORDLICHT_REPLY_TOKENS erhöhen"),
    ],
)
def test_the_advice_fits_the_fault(respx_mock, quirk, advice):
    Endpoint(respx_mock, quirk)
    told = said(reply_tokens=500)
    assert advice in told
    assert ("--jinja" in told) == (advice == "--jinja")


def test_an_endpoint_that_hangs_is_not_waited_for(respx_mock):
    async def hang(_):
        await asyncio.Event().wait()

    respx_mock.post(f"{URL}/chat/completions").side_effect = hang
    assert "ungeprüft bleibt, ob er Werkzeuge aufruft" in said(seconds=0.01)


def test_eval_stops_before_the_first_enquiry(respx_mock):
    endpoint = Endpoint(respx_mock, only_talks)
    done = CliRunner().invoke(app, ["eval", "--model", "openai:m"], env={"OPENAI_BASE_URL": URL})
    assert isinstance(done.exception, InputError)
    assert "keine Werkzeuge" in str(done.exception)
    assert len(endpoint.bodies) == 2
