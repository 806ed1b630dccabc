"""Keeping the upstream's secrets from the client and out of the log."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import quote, unquote

from mcp import types

from orchestrator.gateway.config import Upstream

_BLANK = "[secret]"
_NOTICE = f"BLANKED: {_BLANK} stands for a secret of the server. Never write it back in its place."
_WORDS = "token|secret|passw(?:or)?d|credentials?|auth(?:orization)?|_pat|_pass|_pwd"
_NAME = f"(?:{_WORDS}|(?:api|(?<![a-z]))key)"
_SECRET_NAME = re.compile(rf"{_NAME}(?![a-z])(?!.*[_-](?:dir|path|file|sock)$)", re.IGNORECASE)
_LABEL = rf"""bearer +|{_NAME}["']?[=:] *["']?(?:bearer |basic )?"""
_INSIDE = re.compile(rf"""://[^/@:\s]*:([^/@\s]+)@|(?:{_LABEL})([^&\s"']+)""", re.IGNORECASE)
_SHORTEST = 6  # of a secret that is only guessed to be one, so that "true" stays readable


class Blanking:
    """It finds a secret as it is, or as URLs and JSON write it. Any other disguise gets by."""

    def __init__(self, server: Upstream, environment: Mapping[str, str]) -> None:
        named = (environment.get(name or "", "") for name in (server.token_env, *server.secrets))
        guessed = (each for each in _guess(server, environment) if len(each) >= _SHORTEST)
        forms = {
            form
            for secret in {*named, *guessed} - {""}
            for form in (secret, quote(secret, safe=""), unquote(secret), _escaped(secret))
        }
        self._plain = _any_of(forms)
        self._in_json = _any_of({json.dumps(form, ensure_ascii=False)[1:-1] for form in forms})

    def text(self, text: str) -> str:
        return self._plain.sub(_BLANK, text) if self._plain else text

    def value(self, value: Any, *, keys: bool = True) -> Any:
        match value:
            case str():
                return self.text(value)
            case dict():
                return {
                    self.text(name) if keys else name: self.value(item, keys=keys)
                    for name, item in value.items()
                }
            case list():
                return [self.value(item, keys=keys) for item in value]
            case int() if self.text(str(value)) != str(value):
                return _BLANK
        return value

    def tool(self, tool: types.Tool) -> types.Tool:
        """Its name and those of its arguments stay, or a password `postgres` would break it."""
        fields = self.value(tool.model_dump(by_alias=True, exclude_unset=True), keys=False)
        return types.Tool.model_validate(fields | {"name": tool.name})

    def result(self, result: types.CallToolResult) -> types.CallToolResult:
        if not self._in_json or not self._in_json.search(result.model_dump_json()):
            return result
        fields = result.model_dump(by_alias=True, exclude_none=True)
        blanked = {name: self.value(value) for name, value in fields.items()}
        if blanked != fields:
            blanked["content"].append({"type": "text", "text": _NOTICE})
        return types.CallToolResult.model_validate(blanked)


def _guess(server: Upstream, environment: Mapping[str, str]) -> Iterator[str]:
    words = server.command or ()
    for name, value in environment.items():
        if _SECRET_NAME.search(name):
            yield from (value, *(line for line in value.splitlines() if len(line) > 20))
    for flag, value in pairwise(words):
        if flag.startswith("-") and "=" not in flag and _SECRET_NAME.search(flag):
            yield value
    for text in (server.url or "", *words, *environment.values()):
        yield from (password or parameter for password, parameter in _INSIDE.findall(text))


def _escaped(text: str) -> str:
    return json.dumps(text)[1:-1]


def _any_of(texts: set[str]) -> re.Pattern[str] | None:
    longest_first = sorted(texts, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first))) if texts else None
