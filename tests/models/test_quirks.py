"""Endpoints that want a request written their way."""

import asyncio
import json
import os
from contextlib import aclosing
from dataclasses import replace

import httpx
import pytest

from orchestrator.models import OpenAIModel, load_model
from servers.common.errors import InputError
from tests.models.endpoint import URL, Endpoint, refusal
from tests.models.examples import LESEN, PREIS, closed, one_of, request
from tests.models.test_openai import KEY, completion, sent
from tests.rig import HOTEL_BUS


def refuses(field, message):
    return lambda body, _: refusal(message) if field in body else None


def no_named_choice(body, _):
    if isinstance(body.get("tool_choice"), dict):
        return refusal("An object is not accepted as tool_choice here.")
    return None


def tools_without_reasoning(body, _):
    if "tools" in body and body.get("reasoning_effort") != "none":
        return refusal("Function tools need reasoning_effort set to 'none'.")
    return None


def answer_as_reasoning(body, message):
    if "tools" not in body:
        message.update(content="", reasoning_content=message["content"])


def calls_as_xml(_, message):
    for call in message.pop("tool_calls"):
        name, arguments = call["function"].values()
        inner = "".join(f"<parameter={k}>{v}</parameter>" for k, v in arguments.items())
        message["content"] += f"<think>Hm.</think><tool_call><function={name}>{inner}</function>"


def control_tokens(_, message):
    for call in message["tool_calls"]:
        call["function"]["name"] += "<|channel|>commentary"


def signatures_in(body):
    return [
        call.get("extra_content", {}).get("google", {}).get("thought_signature")
        for message in body["messages"]
        for call in message.get("tool_calls", ())
    ]


def signs(body, message):
    def signature(function, arguments):
        return f"{function['name']} {sorted(arguments.items())}"

    replayed = [c["function"] for m in body["messages"] for c in m.get("tool_calls", ())]
    if signatures_in(body) != [signature(f, json.loads(f["arguments"])) for f in replayed]:
        return refusal("thought_signature is required on replayed function calls.")
    for call in message["tool_calls"]:
        signed = signature(call["function"], call["function"]["arguments"])
        call["extra_content"] = {"google": {"thought_signature": signed}}
    return None


RENAMED = refuses("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens'.")
NO_LIMIT = refuses("max_completion_tokens", "Extra input: max_completion_tokens")
NO_CHOICE = refuses("tool_choice", "This model does not support this tool_choice.")
NO_SCHEMA = refuses("response_format", "json_schema is not available.")


async def test_no_quirk_costs_a_round_or_changes_the_draft(rig, respx_mock):
    async def outcome(model):
        run = await rig.quote(HOTEL_BUS, model)
        assert [event["reason"] for event in await rig.events(run) if event.get("error")] == []
        calls = [(call["arguments"], call["chosen_by"]) for call in await rig.events(run, "call")]
        return calls, len(await rig.events(run, "request")), run.entwurf.preis

    Endpoint(respx_mock)
    async with aclosing(OpenAIModel("m", URL)) as model:
        sound = await outcome(model)
    assert [by for _, by in sound[0]] == ["model", "model", "forced"]
    for quirks in [
        (no_named_choice, signs, control_tokens, answer_as_reasoning),
        (RENAMED, NO_LIMIT, NO_CHOICE, tools_without_reasoning, NO_SCHEMA, calls_as_xml),
    ]:
        endpoint = Endpoint(respx_mock, *quirks)
        async with aclosing(OpenAIModel("m", URL)) as model:
            assert await outcome(model) == sound
            endpoint.refused = 0
            assert await outcome(model) == sound
        assert endpoint.refused == 0


async def test_the_clerk_reads_the_cause_and_nobody_the_key(rig, respx_mock):
    endpoint = Endpoint(respx_mock, lambda *_: refusal(f"Region is closed to {KEY}"))
    async with aclosing(OpenAIModel("m", URL, KEY)) as model:
        run = await rig.quote(HOTEL_BUS, model)
    assert "Region is closed" in " ".join(run.entwurf.hinweise)
    assert KEY not in f"{run} {await rig.events(run)}"
    assert "Region is closed" not in f"{run.entwurf.text} {endpoint.bodies}"
    assert len(endpoint.bodies) == len(await rig.events(run, "request"))


@pytest.fixture
def route(respx_mock):
    return respx_mock.post(f"{URL}/chat/completions").mock(completion("fertig"))


async def test_a_fixed_tool_is_required_and_the_only_one(route):
    await OpenAIModel("m", URL).complete(request(tools=[LESEN, PREIS], tool_choice="preis"))
    assert [tool["function"]["name"] for tool in sent(route)["tools"]] == ["preis"]


async def test_the_schema_stands_in_the_task_and_counts_once_towards_the_context(route):
    ids = one_of(*(f"programm-{n}" for n in range(150)))
    schema = closed(**{f"s{n}": {**ids, "description": f"Frage {n}?"} for n in range(30)})
    asked = request("Die Anfrage.", response_schema=schema)
    await OpenAIModel("m", URL, context_tokens=4096).complete(asked)
    system, task = (message["content"] for message in sent(route)["messages"])
    assert system == "Wähle gut."
    assert task.startswith("Die Anfrage.") and "Frage 29?" in task
    assert task.count("programm-149") == 1
    assert asked.messages[1]["content"] == "Die Anfrage."


async def test_a_request_is_not_rewritten_and_sent_again_once_its_results_expired(route):
    route.side_effect = [refusal("max_tokens is not supported")]
    failure = await OpenAIModel("m", URL).complete(request(fresh_for=0))
    assert "max_tokens is not supported" in failure.reason


async def test_a_remedy_that_did_not_help_is_tried_once_and_forgotten(route):
    route.side_effect = [refusal("Bad tool_choice.")] * 2 + [completion("fertig")]
    model = OpenAIModel("m", URL)
    assert "Bad tool_choice." in (await model.complete(request(tools=[LESEN]))).reason
    assert (await model.complete(request(tools=[LESEN]))).text == "fertig"
    assert "tool_choice" in sent(route)


@pytest.mark.parametrize(
    ("settings", "quirks", "limits"),
    [
        ({"reply_tokens": 50}, [], {"max_tokens": 50}),
        ({"reply_tokens": 50}, [RENAMED, NO_LIMIT], {"max_completion_tokens": 50}),
        ({}, [RENAMED], {"max_completion_tokens": 8192}),
        ({"options": {"max_completion_tokens": 7}}, [], {"max_completion_tokens": 7}),
        ({"options": {"max_tokens": 7}}, [RENAMED], {"max_tokens": 7}),
        ({"context_tokens": 800}, [], {"max_tokens": pytest.approx(760, abs=20)}),
    ],
)
async def test_the_limit_fits_the_context_and_the_users_is_never_dropped(
    respx_mock, settings, quirks, limits
):
    endpoint = Endpoint(respx_mock, *quirks)
    await OpenAIModel("m", URL, **settings).complete(request())
    assert {k: v for k, v in endpoint.bodies[-1].items() if k.startswith("max_")} == limits


def used(**usage):
    return httpx.Response(200, json={**completion("ja").json(), "usage": usage})


@pytest.mark.parametrize(
    ("first", "limit"),
    [
        (completion("ja", reasoning_content="Hm."), 8192),
        (completion("<think>Hm", "length"), 8192),
        (completion("", "length"), 8192),
        (used(completion_tokens_details={"reasoning_tokens": 9}), 8192),
        (used(prompt_tokens=1, completion_tokens=1, total_tokens=9), 8192),
        (used(prompt_tokens=1, completion_tokens=1, total_tokens=2), 1024),
        (completion("und und und", "length"), 1024),
    ],
)
async def test_a_model_that_reasons_gets_room_and_one_that_rambles_does_not(route, first, limit):
    route.side_effect = [first, completion("ja")]
    model = OpenAIModel("m", URL)
    for _ in range(2):
        await model.complete(request())
    assert sent(route)["max_tokens"] == limit


async def test_both_limits_are_settings(route, monkeypatch):
    async def never(sent):
        assert json.loads(sent.content)["max_tokens"] == 77
        raise TimeoutError

    route.side_effect = never
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("NORDLICHT_REPLY_SECONDS", "600")
    monkeypatch.setenv("NORDLICHT_REPLY_TOKENS", "77")
    assert "binnen 600 s" in (await load_model("openai:m").complete(request())).reason


async def test_a_signature_goes_back_only_behind_the_prompt_that_it_was_made_for(route):
    first, second = ({"function": {"name": name, "arguments": "{}"}} for name in "ab")
    signed = {**first, "extra_content": {"google": {"thought_signature": "geheim"}}}
    route.side_effect = [completion(tool_calls=[signed, second])] + [completion("ja")] * 2
    model, turn = OpenAIModel("m", URL), {"role": "assistant", "tool_calls": [first, second]}

    async def replayed(asked):
        await model.complete(replace(asked, messages=[*asked.messages, turn]))
        return signatures_in(sent(route))

    await model.complete(request("mit U1"))
    assert await replayed(request("mit U1")) == ["geheim", None]
    assert await replayed(request("U1 ist verfallen")) == ["skip_thought_signature_validator"] * 2


@pytest.fixture
async def listener(monkeypatch):
    """A port that answers as an endpoint or as a proxy would, and the targets it was asked for."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    targets = []

    async def serve(reader, writer):
        targets.append((await reader.readuntil(b"}]}")).split()[1].decode())
        body = completion("fertig").content
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        yield server.sockets[0].getsockname()[1], targets


@pytest.mark.parametrize(
    ("variable", "scheme", "host", "target"),
    [
        ("http_proxy", "http", "127.0.0.1:{}", "/v1/chat/completions"),
        ("ALL_PROXY", "socks", "localhost:{}", "/v1/chat/completions"),
        ("http_proxy", "http", "modell.test", f"{URL}/chat/completions"),
    ],
)
async def test_a_proxy_is_for_other_machines(listener, monkeypatch, variable, scheme, host, target):
    port, targets = listener
    monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{port}")
    async with aclosing(OpenAIModel("m", f"http://{host.format(port)}/v1")) as model:
        assert (await model.complete(request())).text == "fertig"
    assert targets == [target]


async def test_a_proxy_that_cannot_be_used_is_named_unless_it_is_excepted(
    listener, route, monkeypatch
):
    monkeypatch.setenv("ALL_PROXY", f"socks://ich:geheim@127.0.0.1:{listener[0]}")
    with pytest.raises(InputError, match=r"ALL_PROXY.*NO_PROXY=modell\.test") as error:
        OpenAIModel("m", URL)
    assert "geheim" not in str(error.value)
    monkeypatch.setenv("NO_PROXY", "modell.test")
    assert (await OpenAIModel("m", URL).complete(request())).text == "fertig"
