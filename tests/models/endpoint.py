"""An endpoint with the rules behind it, which sees only what came over the wire."""

import json

import httpx

from orchestrator.harness import Request, ToolSpec
from orchestrator.team.rules import RULES

URL = "http://modell.test/v1"


def refusal(message, status=400, **fields):
    return httpx.Response(status, json={"error": {"message": message, **fields}})


class Endpoint:
    """A quirk gets the request and the sound message. It may change that, or return a response."""

    def __init__(self, respx_mock, *quirks):
        self.quirks, self.bodies, self.refused = quirks, [], 0
        respx_mock.post(f"{URL}/chat/completions").side_effect = self._answer

    def _answer(self, sent):
        body, agent = json.loads(sent.content), sent.headers["X-Nordlicht-Agent"]
        self.bodies.append(body)
        tools = [ToolSpec(**tool["function"]) for tool in body.get("tools", ())]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        if agent == "texter":  # its schema may stand in the prompt alone
            schema = schema or {"properties": {"einleitung": {"enum": ["foermlich"]}}}
        reply = RULES[agent](Request(agent, body["messages"], tools, response_schema=schema))
        calls = [{"function": {"name": c.name, "arguments": c.arguments}} for c in reply.calls]
        message = {"content": reply.text, "tool_calls": calls}
        for quirk in self.quirks:
            if isinstance(response := quirk(body, message), httpx.Response):
                self.refused += response.is_error
                return response
        return httpx.Response(200, json={"choices": [{"message": message}]})
