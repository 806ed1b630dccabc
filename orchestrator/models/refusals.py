"""Why an endpoint gave no completion, in words that say what to change."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from orchestrator.harness.errors import Failure
from orchestrator.models.completion import parse_json
from servers.common.errors import ErrorClass

# Other fields of an error may hold the whole request, and with it any word.
_TELLING = ("error", "message", "detail", "msg", "loc", "param", "code", "type", "metadata", "raw")
_MAX_READ = 2000
_MAX_QUOTED = 240
_SECRET_PART = 5
_NO_CREDIT = re.compile(r"insufficient[_ ](quota|credit|balance|funds)|credit balance|no credit")
_NO_TOOLS = re.compile(
    r"support (tool|function)(s|[ _]?(use|call))|tool-call-parser|--jinja"
    r"|(tools|tool use|(tool|function) calling) (is|are) not (supported|enabled)"
)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|n_ctx|too many (input )?tokens|token count.*exceeds"
    r"|(prompt|input|request|messages?) (is |are )?too (long|large)|exceed.*context"
)
_UNKNOWN = re.compile(r"not[ _]?found|not exist|invalid model|pinned to")


def complaint_in(content: bytes) -> str:
    """The endpoint's own explanation. A page of HTML is a proxy's, and explains nothing."""
    body = parse_json(content)
    text = content.decode(errors="replace") if body is None else " ".join(_told(body, 0))
    text = " ".join(text.split()[:_MAX_READ])
    return "" if text.startswith("<") else text


@dataclass(frozen=True)
class Refusals:
    name: str
    options: Collection[str]
    secrets: Collection[str]

    def explain(self, status: int, complaint: str) -> Failure:
        said = complaint[:_MAX_READ].lower()
        if cause := self._setting(status, said):
            return permanent(cause)
        if status in (429, 503):
            return transient(f"Das Modell ist überlastet (HTTP {status}).")
        if status < 300:
            cause = "Der Endpunkt hat keine lesbare Antwort des Modells geliefert."
        elif status >= 500 or status == 408:
            cause = f"Der Endpunkt des Modells meldet einen Fehler (HTTP {status})."
        else:
            return permanent(self._objection(status, said) + self._quoted(complaint))
        return transient(cause + self._quoted(complaint))

    def _setting(self, status: int, said: str) -> str | None:
        """Causes that need no quotation, and where it would be likeliest to hold the key."""
        if status == 401 or "invalid_api_key" in said:
            return "Der API-Schlüssel fehlt oder ist falsch (OPENAI_API_KEY)."
        if status == 402 or _NO_CREDIT.search(said):
            return "Das Guthaben für den API-Schlüssel ist aufgebraucht."
        if status == 403:
            return f"Der API-Schlüssel (OPENAI_API_KEY) darf {self.name} nicht nutzen."
        if status in (429, 503):
            return None
        if _NO_TOOLS.search(said):  # llama.cpp says so with a 500
            return f"Der Endpunkt erlaubt „{self.name}“ keine Werkzeugaufrufe."
        if status < 500 and ("model" in said or "deployment" in said) and _UNKNOWN.search(said):
            return f"Der Endpunkt kennt das Modell „{self.name}“ nicht."
        return None

    def _objection(self, status: int, said: str) -> str:
        if status == 404:
            return (
                f"Der Modellname „{self.name}“ oder OPENAI_BASE_URL ist falsch (HTTP 404). "
                "Die Adresse endet meist auf /v1."
            )
        if status == 413 or _TOO_LONG.search(said):
            return "Der Text ist zu lang für den Kontext des Modells."
        words = re.findall(r"\w+", said)
        if option := next((each for each in self.options if each.lower() in words), None):
            return f"Der Endpunkt lehnt „{option}“ aus NORDLICHT_OPENAI_OPTIONS ab."
        return f"Der Endpunkt des Modells lehnt die Anfrage ab (HTTP {status})."

    def _quoted(self, complaint: str) -> str:
        """Endpoints echo a key whole, cut short or masked, so any word with a part of it goes."""
        parts = {"**", "..."} | {
            piece[n : n + _SECRET_PART].lower()
            for secret in self.secrets
            for piece in secret.split()
            for n in range(max(1, len(piece) - _SECRET_PART + 1))
        }
        printable = "".join(filter(str.isprintable, complaint))
        words = printable.split()[:_MAX_QUOTED]
        text = " ".join("[…]" if any(p in word.lower() for p in parts) else word for word in words)
        cut = "…" if len(text) > _MAX_QUOTED else ""
        return f" Er schreibt: „{text[:_MAX_QUOTED]}{cut}“" if text else ""


def permanent(reason: str) -> Failure:
    return Failure(ErrorClass.PERMANENT, reason)


def transient(reason: str) -> Failure:
    return Failure(ErrorClass.TRANSIENT, reason)


def _told(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict) and depth < 6:
        for part in value if isinstance(value, list) else map(value.get, _TELLING):
            yield from _told(part, depth + 1)
