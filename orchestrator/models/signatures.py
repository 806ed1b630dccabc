"""Gemini signs its calls, and refuses a history whose calls do not carry their signatures."""

import json
from collections.abc import Sequence
from hashlib import sha256

from orchestrator.harness.model import Json, ToolCall

# Google's stand-in for a call that the model did not make, or whose signature is lost.
_UNSIGNED = "skip_thought_signature_validator"
_KEPT_CALLS = 2000
_CALLS_OF_A_REPLY = 50
_MAX_CHARACTERS = 100_000


class Signatures:
    """A signature is the model's sealed reasoning about all that it had been shown.

    So it is kept under that prompt, and goes back only behind the very same one: never into
    another conversation, and not once a result that it may quote has expired.
    """

    def __init__(self) -> None:
        self._kept: dict[bytes, str] = {}

    def keep(self, prompt: Sequence[Json], signed: Sequence[tuple[ToolCall, str]]) -> None:
        # Backwards, since of a repeated call it is the first that runs.
        for call, signature in reversed(signed[:_CALLS_OF_A_REPLY]):
            if len(signature) <= _MAX_CHARACTERS:
                self._kept[_key(prompt, call.name, call.arguments)] = signature
        while len(self._kept) > _KEPT_CALLS:
            del self._kept[next(iter(self._kept))]

    def put_back(self, messages: Sequence[Json]) -> list[Json]:
        return [
            {**each, "tool_calls": [self._signed(messages[:n], c) for c in each["tool_calls"]]}
            if each.get("tool_calls")
            else each
            for n, each in enumerate(messages)
        ]

    def _signed(self, prompt: Sequence[Json], call: Json) -> Json:
        """Of the calls in one reply, Gemini signs only the first, and wants the others bare."""
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        signature = self._kept.get(_key(prompt, name, arguments), _UNSIGNED)
        extra = {"google": {"thought_signature": signature}}
        return {**call, "extra_content": extra} if signature else call


def _key(prompt: Sequence[Json], name: str, arguments: Json | None) -> bytes:
    return sha256(json.dumps([list(prompt), name, arguments], sort_keys=True).encode()).digest()
