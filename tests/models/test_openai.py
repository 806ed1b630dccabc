"""What endpoints really send, and what is sent to them."""

import asyncio
import json

import httpx
import pytest

from orchestrator.harness.model import Reply, ToolCall
from orchestrator.models import OpenAIModel
from servers.common.errors import ErrorClass
from tests.models.examples import LESEN, LETTER, PREIS, closed, one_of, request

KEY = "sk-geheim-123"
URL = "http://modell.test/v1"
BUS = ToolCall("lesen", {"art": "bus"})
BUS_JSON = '{"name": "lesen", "arguments": {"art": "bus"}}'
BUS_XML = "<function=lesen>\n<parameter=art>\nbus\n</parameter>\n</function>"
WITH_TOOLS = request(tools=[LESEN, PREIS])


@pytest.fixture
def endpoint(respx_mock):
    return respx_mock.post(f"{URL}/chat/completions")


@pytest.fixture
def waits():
    return []


@pytest.fixture
async def model(waits):
    async def sleep(seconds):
        waits.append(seconds)

    model = OpenAIModel("klein", URL + "/", KEY, options={"temperature": 0}, sleep=sleep)
    yield model
    await model.aclose()


def completion(content=None, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 12, "completion_tokens": 3}
    return httpx.Response(200, json={"choices": [choice], "usage": usage})


def call(arguments, **fields):
    return {"function": {"name": "lesen", "arguments": arguments}, **fields}


def sent(endpoint):
    return json.loads(endpoint.calls.last.request.content)


async def test_a_request_names_its_agent_and_model_and_no_empty_tools(model, endpoint):
    endpoint.return_value = completion("fertig")
    assert await model.complete(request()) == Reply("fertig", [], 12, 3)
    fields = {"model": "klein", "temperature": 0, "max_tokens": 1024}
    assert sent(endpoint) == {**fields, "messages": request().messages}
    headers = endpoint.calls.last.request.headers
    assert headers["X-Nordlicht-Agent"] == "kalkulation"
    assert headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("choice", "form"),
    [
        ("auto", "auto"),
        ("required", "required"),
        ("preis", "required"),
    ],
)
async def test_tools_go_out_with_their_choice_and_no_response_format(model, endpoint, choice, form):
    endpoint.return_value = completion("fertig")
    await model.complete(request(tools=[PREIS], tool_choice=choice, response_schema=LETTER))
    function = {"name": "preis", "description": "Rechnet.", "parameters": PREIS.parameters}
    assert sent(endpoint)["tools"] == [{"type": "function", "function": function}]
    assert sent(endpoint)["tool_choice"] == form
    assert "response_format" not in sent(endpoint)


@pytest.mark.parametrize(("schema", "strict"), [(closed(ton=one_of("a")), True), (LETTER, False)])
async def test_a_schema_is_strict_where_every_endpoint_can_be(model, endpoint, schema, strict):
    endpoint.return_value = completion('```json\n{"ton": "a"}\n```')
    reply = await model.complete(request(agent="texter", response_schema=schema))
    assert reply.text == '{"ton": "a"}'
    assert sent(endpoint)["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "texter", "strict": strict, "schema": schema},
    }


@pytest.mark.parametrize(
    ("arguments", "read"),
    [
        ('{"art": "bus"}', {"art": "bus"}),
        ({"art": "bus"}, {"art": "bus"}),
        (json.dumps('{"art": "bus"}'), {"art": "bus"}),
        ("", {}),
        ('{"art": "bu', None),
        ("[1]", None),
        ('{"art": NaN}', None),
        ('{"art": "\\ud800"}', None),
        pytest.param("[" * 100_000, None, id="nested"),
    ],
)
async def test_arguments_are_read_in_every_form_but_not_repaired(model, endpoint, arguments, read):
    endpoint.return_value = completion(tool_calls=[call(arguments)])
    assert (await model.complete(WITH_TOOLS)).calls == [ToolCall("lesen", read)]


async def test_calls_count_whatever_their_ids_finish_reason_or_text(model, endpoint):
    calls = [
        call({"art": "bus"}, **fields) for fields in ({}, {"id": ""}, {"id": "1"}, {"id": "1"})
    ]
    endpoint.return_value = completion("Ich sehe nach.", "stop", tool_calls=calls)
    assert (await model.complete(WITH_TOOLS)).calls == [BUS] * 4


@pytest.mark.parametrize(
    ("content", "calls"),
    [
        (BUS_JSON, [BUS]),
        (f"[{BUS_JSON}, {BUS_JSON}]", [BUS, BUS]),
        (BUS_JSON.replace("arguments", "parameters"), [BUS]),
        (f"Gern:\n```json\n{BUS_JSON}\n```", [BUS]),
        (f"<tool_call>\n{BUS_JSON}\n</tool_call><tool_call>{BUS_JSON}", [BUS, BUS]),
        (f"<tool_call>{BUS_JSON[:-3]}</tool_call>", [ToolCall("", None)]),
        (f"<think>a</think>{BUS_JSON}<think>b</think>{BUS_JSON}", [BUS, BUS]),
        (f"<think>a</think><tool_call>{BUS_JSON}</tool_call><think>b</think>So.", [BUS]),
        (f"<tool_call>\n{BUS_XML}\n</tool_call>" * 2, [BUS, BUS]),
        (f"Gern. {BUS_XML}{BUS_XML}", [BUS, BUS]),
        ('<function=lesen>{"art": "bus"}</function>', [BUS]),
        (BUS_XML.replace("</function>", ""), [ToolCall("lesen", None)]),
        (BUS_XML.replace("</parameter>", ""), [ToolCall("lesen", None)]),
        (BUS_XML.replace("bus", "7"), [ToolCall("lesen", {"art": "7"})]),
        (BUS_XML.replace("art", "n").replace("bus", "7"), [ToolCall("lesen", {"n": 7})]),
        (f"<think><tool_call>{BUS_JSON}</tool_call></think>fertig", []),
        ("Ich habe lesen(art=bus) aufgerufen.", []),
    ],
)
async def test_calls_in_the_text_are_found(model, endpoint, content, calls):
    endpoint.return_value = completion(content)
    assert (await model.complete(WITH_TOOLS)).calls == calls


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("lesen<|channel|>commentary", "lesen"),
        ("<|call|>functions.lesen <|constrain|>json", "lesen"),
        ("buchen<|channel|>lesen", "buchen"),
    ],
)
async def test_control_tokens_are_no_part_of_a_name(model, endpoint, given, name):
    endpoint.return_value = completion(tool_calls=[{"function": {"name": given}}])
    assert (await model.complete(WITH_TOOLS)).calls == [ToolCall(name, {})]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"content": "", "reasoning_content": '{"ton": "a"}'}, '{"ton": "a"}'),
        ({"reasoning": '```json\n{"ton": "a"}\n```'}, '{"ton": "a"}'),
        ({"reasoning": '{"ton": "Marge 18 %"}'}, None),
        ({"reasoning": 'Vielleicht ```json\n{"ton": "a"}\n```? Nein.'}, None),
        ({"content": '{"ton": "b"}', "reasoning": '{"ton": "a"}'}, '{"ton": "b"}'),
        ({"content": 'Gern:\n```json\n{"ton": "b"}\n```'}, '{"ton": "b"}'),
        ({"content": '<think>1</think>Also.<think>2</think>{"ton": "b"}'}, '{"ton": "b"}'),
    ],
)
async def test_an_answer_to_a_schema_is_found_where_it_stands(model, endpoint, message, text):
    endpoint.return_value = completion(**message)
    reply = await model.complete(request(response_schema=closed(ton=one_of("a", "b"))))
    assert getattr(reply, "text", None) == text


@pytest.mark.parametrize(
    "echo",
    [KEY, KEY.upper(), KEY[:9], KEY[-7:], "sk-g***123", KEY.replace("-", "%2D"), "\x00".join(KEY)],
)
async def test_no_part_of_the_key_is_quoted(model, endpoint, echo):
    endpoint.respond(500, text=f"Upstream\nrefused {echo} today" + " and so on" * 1000)
    reason = (await model.complete(request())).reason
    assert "„Upstream refused […] today and so on" in reason
    assert len(reason) < 350


async def test_text_stays_text_for_an_agent_without_tools(model, endpoint):
    endpoint.return_value = completion(BUS_JSON)
    assert await model.complete(request()) == Reply(BUS_JSON, [], 12, 3)


@pytest.mark.parametrize(
    "message",
    [
        {"content": "<think>Marge 18 %</think>\n\nfertig"},
        {"content": "Marge 18 %</think>fertig"},
        {"content": "<think>Marge</think>fer<think>18 %</think>tig<think>gut</think>"},
        {"content": "Marge</think>fertig<think>18 %</think>"},
        {"content": "<think>Marge<think>18</think> %</think>fertig"},
        {"content": "fertig <think>Marge 18 %"},
        {"content": "fertig", "reasoning_content": "Marge 18 %", "reasoning": "Marge 18 %"},
        {"content": [{"type": "thinking", "text": "Marge"}, {"type": "text", "text": "fertig"}]},
    ],
)
async def test_reasoning_is_dropped(model, endpoint, message):
    endpoint.return_value = completion(**message)
    assert (await model.complete(request())).text == "fertig"


@pytest.mark.parametrize(
    ("response", "error"),
    [
        (completion(None, "length", tool_calls=[call('{"art": "bus"')]), ErrorClass.INVALID),
        (completion('{"ton": "herz', "length"), ErrorClass.INVALID),
        (completion(None), ErrorClass.INVALID),
        (completion(None, reasoning="Hm."), ErrorClass.INVALID),
        (completion(7), ErrorClass.TRANSIENT),
        (completion(tool_calls="lesen"), ErrorClass.TRANSIENT),
        (completion("x" * 1_000_001), ErrorClass.PERMANENT),
        (httpx.Response(200, json={"choices": []}), ErrorClass.TRANSIENT),
        (httpx.Response(200, json={"error": {"message": "upstream"}}), ErrorClass.TRANSIENT),
        (httpx.Response(200, html="<h1>Anmeldung</h1>"), ErrorClass.TRANSIENT),
        (httpx.Response(502, html="<h1>Bad Gateway</h1>"), ErrorClass.TRANSIENT),
        (httpx.Response(500), ErrorClass.TRANSIENT),
        (httpx.Response(400, json={"error": "bad"}), ErrorClass.PERMANENT),
        (httpx.Response(307, headers={"Location": "http://fremd.test/"}), ErrorClass.PERMANENT),
        (httpx.ReadError("reset"), ErrorClass.TRANSIENT),
        (httpx.ConnectTimeout("slow"), ErrorClass.TRANSIENT),
    ],
)
async def test_an_unusable_answer_is_classed_and_not_sent_again(model, endpoint, response, error):
    endpoint.side_effect = [response]
    assert (await model.complete(WITH_TOOLS)).error is error
    assert endpoint.call_count == 1


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (401, f"Incorrect API key provided: {KEY}", "API-Schlüssel fehlt oder ist falsch"),
        (403, f"{KEY} has no access", "darf klein nicht nutzen"),
        (404, "The model `klein` does not exist", "kennt das Modell „klein“ nicht"),
        (404, {"code": "DeploymentNotFound"}, "kennt das Modell „klein“ nicht"),
        (400, "Invalid model name passed in", "kennt das Modell „klein“ nicht"),
        (404, "Not Found", "OPENAI_BASE_URL ist falsch"),
        (429, {"code": "insufficient_quota"}, "Guthaben"),
        (400, {"code": "context_length_exceeded"}, "zu lang"),
        (400, "The prompt is too long: 5120 tokens, at most 4096 are allowed.", "zu lang"),
        (400, "the request exceeds the available context size", "zu lang"),
        (402, {"message": f"No credit is left for the key {KEY}."}, "Guthaben"),
        (400, "Your credit balance is too low.", "Guthaben"),
        (400, {"message": "Not taken.", "param": "temperature"}, "„temperature“ aus NORDLICHT_"),
        (
            400,
            {"message": f"Region is closed to {KEY}.", "input": "x"},
            "„Region is closed to […]“",
        ),
        (400, "klein does not support tools", "keine Werkzeugaufrufe"),
        (500, "tools param requires --jinja flag", "keine Werkzeugaufrufe"),
    ],
)
async def test_a_wrong_setting_is_named_at_once(model, endpoint, status, error, words):
    endpoint.respond(status, json={"error": error})
    failure = await model.complete(request())
    assert (failure.error, endpoint.call_count) == (ErrorClass.PERMANENT, 1)
    assert words in failure.reason
    assert KEY not in failure.reason


@pytest.mark.parametrize(
    "refusal", [httpx.ConnectError("refused"), httpx.Response(429), httpx.Response(503)]
)
async def test_a_refused_request_is_sent_three_times_at_most(model, endpoint, waits, refusal):
    endpoint.side_effect = [refusal] * 5 + [completion("fertig")]
    assert (await model.complete(request())).error is ErrorClass.TRANSIENT
    assert endpoint.call_count == 3
    assert sum(waits) < 0.2
    assert (await model.complete(request())).text == "fertig"


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("bald", 0), ("nan", 0), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)]
)
async def test_retry_after_is_honoured(model, endpoint, waits, header, seconds):
    endpoint.side_effect = [httpx.Response(429, headers={"Retry-After": header}), completion("ja")]
    assert (await model.complete(request())).text == "ja"
    assert waits == [pytest.approx(seconds, abs=0.1)]


@pytest.mark.parametrize("header", ["3600", "Fri, 31 Dec 9999 23:59:59 GMT"])
async def test_a_wait_beyond_the_deadline_is_not_begun(model, endpoint, waits, header):
    endpoint.respond(429, headers={"Retry-After": header})
    assert (await model.complete(request())).error is ErrorClass.TRANSIENT
    assert (waits, endpoint.call_count) == ([], 1)


async def test_the_deadline_covers_a_body_that_never_ends(endpoint):
    async def body():
        yield b"{"
        await asyncio.Event().wait()

    endpoint.side_effect = lambda _: httpx.Response(200, content=body())
    failure = await OpenAIModel("klein", URL, deadline=0.05).complete(request())
    assert (
        failure.reason
        == "Das Modell hat nicht binnen 0,05 s geantwortet (NORDLICHT_REPLY_SECONDS)."
    )


async def test_a_prompt_beyond_the_context_is_not_sent(endpoint):
    endpoint.return_value = completion("fertig")
    model = OpenAIModel("klein", URL, context_tokens=1000)
    assert (await model.complete(request("Wort " * 400))).error is ErrorClass.PERMANENT
    assert not endpoint.called
    assert (await model.complete(request("Wort " * 200))).text == "fertig"


async def test_200_requests_are_in_flight_at_once_and_keep_their_connections():
    everyone = asyncio.Barrier(200)
    connections = []

    async def serve(reader, writer):
        connections.append(writer)
        body = completion("fertig").content
        for _ in range(2):
            await reader.readuntil(b"}]}")
            await everyone.wait()
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", backlog=200) as server:
        port = server.sockets[0].getsockname()[1]
        model = OpenAIModel("klein", f"http://127.0.0.1:{port}/v1", deadline=30)
        for _ in range(2):
            replies = await asyncio.gather(*(model.complete(request()) for _ in range(200)))
            assert {reply.text for reply in replies} == {"fertig"}
        await model.aclose()
    assert len(connections) == 200


async def test_a_login_in_the_address_is_sent_as_basic_authentication(respx_mock):
    route = respx_mock.post(host="modell.test").mock(completion("Moin"))
    await OpenAIModel("klein", "http://ich:ge%40heim@modell.test/v1", KEY).complete(request())

    assert route.calls.last.request.headers["Authorization"] == "Basic aWNoOmdlQGhlaW0="
