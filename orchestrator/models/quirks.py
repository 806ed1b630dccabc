"""Writes a request so that this endpoint takes it, and learns from its answers what it needs."""

import json
from dataclasses import replace
from enum import Enum, auto

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, Request
from orchestrator.models.completion import Completion
from orchestrator.models.schemas import in_words, is_strict
from orchestrator.models.signatures import Signatures
from servers.common.errors import ErrorClass

_REPLY_TOKENS = 1024
_REASONING_TOKENS = 8192  # Reasoning counts towards the limit.
_BRIEF_TOKENS = 96
_LEAST_REPLY_TOKENS = 512
_BYTES_PER_TOKEN = 3  # Few, so that the estimate errs on the long side for German and JSON.
_LIMITS = {"max_tokens", "max_completion_tokens"}


class BriefRequest(Request):
    """Its answer takes a few tokens, so a model that rambles instead is cut off early."""


class Quirk(Enum):
    MAX_COMPLETION_TOKENS = auto()
    NO_TOKEN_LIMIT = auto()
    NO_TOOL_CHOICE = auto()
    NO_RESPONSE_FORMAT = auto()
    TOOLS_WITHOUT_REASONING = auto()
    SIGNED_CALLS = auto()


class Dialect:
    """It learns only from the rounds' own requests, and never changes what the user has set."""

    def __init__(
        self, name: str, options: Json, context_tokens: int, reply_tokens: int | None
    ) -> None:
        self._name = name
        self._options = options
        self._context_tokens = context_tokens
        self._reply_tokens = reply_tokens
        # By agent: that one agent's schema is refused says nothing about another's.
        self._quirks: dict[str, set[Quirk]] = {}
        self._reasons = False
        self._signatures = Signatures()

    def known(self, request: Request) -> set[Quirk]:
        return set(self._quirks.get(request.agent, ()))

    def body(self, request: Request, quirks: set[Quirk]) -> Json | Failure:
        request = _as_sent(request)
        tools = [{"type": "function", "function": vars(tool)} for tool in request.tools]
        messages = list(request.messages)
        room = self._context_tokens - len(encode([messages, tools])) // _BYTES_PER_TOKEN
        if room < min(_LEAST_REPLY_TOKENS, self._reply_tokens or _REPLY_TOKENS):
            return Failure(
                ErrorClass.PERMANENT,
                f"Der Text ist zu lang für den Kontext des Modells ({self._context_tokens} Token, "
                "NORDLICHT_CONTEXT_TOKENS).",
            )
        if Quirk.SIGNED_CALLS in quirks:
            messages = self._signatures.put_back(messages)
        body = {**self._options, **self._limit(request, room, quirks), "model": self._name}
        if tools:
            body["tools"] = tools
            if Quirk.NO_TOOL_CHOICE not in quirks:
                body["tool_choice"] = request.tool_choice
            if Quirk.TOOLS_WITHOUT_REASONING in quirks:
                body["reasoning_effort"] = "none"
        elif (schema := request.response_schema) and Quirk.NO_RESPONSE_FORMAT not in quirks:
            named = {"name": request.agent, "strict": is_strict(schema), "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return {**body, "messages": messages}

    def remedy(self, body: Json, complaint: str) -> Quirk | None:
        """What to do differently, now that the endpoint has refused `body` in these words."""
        complaint = complaint.lower()
        ours = body.keys() - self._options.keys()
        named = {field for field in ours if field in complaint}
        if "thought_signature" in complaint:
            return Quirk.SIGNED_CALLS
        if "max_tokens" in named:
            return Quirk.MAX_COMPLETION_TOKENS
        if "max_completion_tokens" in named and not self._reply_tokens:
            return Quirk.NO_TOKEN_LIMIT
        # The harness enforces both of these itself, and the schema is in the prompt.
        if "tool_choice" in named:
            return Quirk.NO_TOOL_CHOICE
        if "response_format" in named or ("response_format" in ours and "schema" in complaint):
            return Quirk.NO_RESPONSE_FORMAT
        if "tools" in ours and "reasoning_effort" in complaint and "reasoning_effort" not in body:
            return Quirk.TOOLS_WITHOUT_REASONING
        return None

    def learn(self, request: Request, quirks: set[Quirk], completion: Completion) -> None:
        """Only from a request that went through, so that a wrong guess is not kept."""
        known = self._quirks.setdefault(request.agent, set())
        known |= quirks
        self._reasons |= completion.reasoned
        if any(signature for _, signature in completion.signed):
            known.add(Quirk.SIGNED_CALLS)
            self._signatures.keep(request.messages, completion.signed)

    def _limit(self, request: Request, room: int, quirks: set[Quirk]) -> Json:
        if Quirk.NO_TOKEN_LIMIT in quirks or _LIMITS & self._options.keys():
            return {}
        renamed = Quirk.MAX_COMPLETION_TOKENS in quirks  # as OpenAI's reasoning models want it
        reasons = self._reasons or renamed
        limit = self._reply_tokens or (_REASONING_TOKENS if reasons else _REPLY_TOKENS)
        if isinstance(request, BriefRequest) and not reasons:
            limit = min(limit, _BRIEF_TOKENS)
        return {"max_completion_tokens" if renamed else "max_tokens": min(limit, room)}


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _as_sent(request: Request) -> Request:
    """What some endpoint would ignore is said in a way that all of them follow."""
    if request.tool_choice not in ("auto", "required"):
        fixed = [tool for tool in request.tools if tool.name == request.tool_choice]
        return replace(request, tools=fixed, tool_choice="required")
    if request.tools or not request.response_schema:
        return request
    # With the task and not the system prompt, since a description may quote a customer.
    messages, words = list(request.messages), in_words(request.response_schema)
    for n, each in enumerate(messages):
        if each["role"] == "user" and isinstance(each["content"], str):
            messages[n] = {**each, "content": f"{each['content']}\n\n{words}"}
            return replace(request, messages=messages)
    return replace(request, messages=[*messages, {"role": "user", "content": words}])
