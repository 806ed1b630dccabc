"""The gateway's configuration file."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from servers.common.errors import InputError
from servers.common.levels import Level
from servers.common.text import decode
from servers.common.wire import Wire, explain

_MAX_BYTES = 1_000_000
_Seconds = Annotated[float, Field(gt=0, le=366 * 86400, strict=True)]
_Name = Annotated[str, Field(min_length=1)]
_ONLY_FOR = {Level.A0: {"items", "as_of", "max_age", "keep"}, Level.A2: {"expires"}}


class Upstream(Wire):
    command: Annotated[list[str], Field(min_length=1)] | None = None
    cwd: str = "."
    """For the command; relative to the file."""
    url: Annotated[str, Field(pattern=r"^https?://[^\s/]+\S*$")] | None = None
    token_env: _Name | None = None
    """The environment variable that holds the URL's bearer token."""
    secrets: list[_Name] = []
    """Environment variables to blank out, beside those whose names give them away."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("give either command or url")
        if self.token_env and not self.url:
            raise ValueError("token_env goes with url; a command inherits the environment")
        return self


class Rule(Wire):
    level: Level
    timeout: _Seconds = 30
    """For a read with all its attempts, or from the sending of a change until it is unknown."""
    items: _Name | None = None
    as_of: _Name | None = None
    max_age: _Seconds | None = None
    keep: Annotated[list[_Name], Field(min_length=1)] | None = None
    expires: _Seconds = 900

    @model_validator(mode="after")
    def _all_in_use(self) -> Self:
        """A key without effect would promise a guard that is not there."""
        for level, keys in _ONLY_FOR.items():
            if level is not self.level and (idle := sorted(keys & self.model_fields_set)):
                raise ValueError(f"{idle[0]} applies only to level {level}")
        if self.max_age and not self.as_of:
            raise ValueError("max_age needs as_of, the field that holds the timestamp")
        if self.items and not self.sifts:
            raise ValueError("items needs as_of or keep")
        return self

    @property
    def sifts(self) -> bool:
        return bool(self.as_of or self.keep)


class Config(Wire):
    wait: Annotated[float, Field(ge=0, le=86400, strict=True)] = 25
    server: Upstream
    tools: dict[str, Rule] = {}


def load(path: Path) -> Config:
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    try:
        if len(data) > _MAX_BYTES:
            raise ValueError("larger than 1 MB")
        return Config.model_validate(tomllib.loads(decode(data)))
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None
    except InputError:
        raise InputError(f"{path}: not a text file") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def first_draft(server: Upstream, levels: Mapping[str, Level]) -> str:
    """The text of a new file. JSON's strings and lists are also TOML's."""
    lines = [
        "# A0 runs freely. A2 runs once, after your approval. A tool not listed here is hidden.",
        "# The levels are the server's own word, so read them once.",
        "",
        f"wait = {Config(server=server).wait:g}  # seconds that a call waits for its approval",
        "",
        "[server]",
        *(f"{key} = {_toml(value)}" for key, value in server if key in server.model_fields_set),
    ]
    for name, level in levels.items():
        key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _toml(name)
        lines += ["", f"[tools.{key}]", f'level = "{level}"']
    return "\n".join([*lines, ""])


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
