"""Any endpoint that speaks OpenAI's chat completions."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_result,
    stop_after_attempt,
    stop_before_delay,
    wait_random_exponential,
)

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, Reply, Request
from orchestrator.models.completion import parse_json, read_completion
from servers.common.errors import ErrorClass, InputError

CONTEXT_TOKENS = 16_384
_BYTES_PER_TOKEN = 3  # Few, so that the estimate errs on the long side for German and JSON.
_REPLY_TOKENS = 512
_MAX_REPLY_BYTES = 1_000_000
_ATTEMPTS = 3
_TIMEOUT = httpx.Timeout(None, connect=3)
# Azure's strict mode does not support these keywords. The agents check them anyway.
_BEYOND_STRICT = re.compile(r'"((min|max)(imum|Length|Items)|uniqueItems|pattern|multipleOf)":')
_BACKOFF = wait_random_exponential(multiplier=0.05)


@dataclass(frozen=True)
class _Refused:
    """The endpoint did no work, so the request may be sent again."""

    failure: Failure
    retry_after: float = 0


class OpenAIModel:
    """`options` are further fields of every request, such as `temperature`."""

    capable = True

    def __init__(
        self,
        name: str,
        base_url: str,
        api_key: str = "",
        *,
        deadline: float = 120,
        context_tokens: int = CONTEXT_TOKENS,
        options: Json | None = None,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        if not (api_key.isascii() and api_key.isprintable()):
            raise InputError("OPENAI_API_KEY enthält unzulässige Zeichen.")
        self.label = f"openai:{name}"
        self._name = name
        self._url = _completions_url(base_url)
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if api_key:
            self._headers["Authorization"] = f"Bearer {api_key}"
        self._deadline = deadline
        self._context_tokens = context_tokens
        self._options = options or {}
        self._tls = httpx.create_ssl_context()
        # One client for each request in flight. A shared pool checks all its connections for
        # every request, which costs more than the request itself once there are dozens.
        self._idle: list[httpx.AsyncClient] = []
        self._retrying = AsyncRetrying(
            retry=retry_if_result(lambda result: isinstance(result, _Refused)),
            wait=lambda state: _refusal(state).retry_after + _BACKOFF(state),
            retry_error_callback=lambda state: _refusal(state).failure,
            sleep=sleep,
        )

    async def complete(self, request: Request) -> Reply | Failure:
        body = json.dumps(self._body(request), ensure_ascii=False).encode(errors="replace")
        if len(body) // _BYTES_PER_TOKEN + _REPLY_TOKENS > self._context_tokens:
            return _permanent(
                f"Der Text ist zu lang für den Kontext des Modells ({self._context_tokens} Token, "
                "NORDLICHT_CONTEXT_TOKENS)."
            )
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            async with asyncio.timeout(self._deadline):
                patience = self._deadline if request.fresh_for is None else request.fresh_for
                stop = stop_after_attempt(_ATTEMPTS) | stop_before_delay(
                    min(patience, self._deadline)
                )
                return await self._retrying.copy(stop=stop)(self._send, client, body, request)
        except TimeoutError:
            seconds = f"{self._deadline:g}".replace(".", ",")
            return _transient(f"Das Modell hat nicht binnen {seconds} s geantwortet.")
        finally:
            self._idle.append(client)

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(headers=self._headers, verify=self._tls, timeout=_TIMEOUT)

    def _body(self, request: Request) -> Json:
        body: Json = {**self._options, "model": self._name, "messages": list(request.messages)}
        if request.tools:
            body["tools"] = [{"type": "function", "function": vars(t)} for t in request.tools]
            body["tool_choice"] = (
                request.tool_choice
                if request.tool_choice in ("auto", "required")
                else {"type": "function", "function": {"name": request.tool_choice}}
            )
        elif request.response_schema:
            strict = not _BEYOND_STRICT.search(json.dumps(request.response_schema))
            schema = {"name": request.agent, "strict": strict, "schema": request.response_schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    async def _send(
        self, client: httpx.AsyncClient, body: bytes, request: Request
    ) -> Reply | Failure | _Refused:
        headers = {"X-Nordlicht-Agent": request.agent}
        content = bytearray()
        try:
            async with client.stream("POST", self._url, content=body, headers=headers) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        return _permanent("Die Antwort des Modells ist größer als 1 MB.")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            failure = _transient(f"Keine Verbindung zum Modell ({self._url.netloc.decode()}).")
            return _Refused(failure) if isinstance(error, httpx.ConnectError) else failure
        except httpx.HTTPError:
            return _transient("Die Verbindung zum Modell ist abgebrochen.")
        answer = parse_json(bytes(content))
        if response.is_success:
            with suppress(LookupError, TypeError, AttributeError):
                return read_completion(answer, request)
        return self._classify(response, str(answer).lower())

    def _classify(self, response: httpx.Response, error: str) -> Failure | _Refused:
        """Endpoints echo keys in `error`, so it is searched but never quoted."""
        status = response.status_code
        if status == 401 or "invalid_api_key" in error:
            return _permanent("Der API-Schlüssel fehlt oder ist falsch (OPENAI_API_KEY).")
        if status == 403:
            return _permanent(f"Der API-Schlüssel (OPENAI_API_KEY) darf {self._name} nicht nutzen.")
        if "insufficient_quota" in error:
            return _permanent("Das Guthaben für den API-Schlüssel ist aufgebraucht.")
        if status in (429, 503):
            failure = _transient(f"Das Modell ist überlastet (HTTP {status}).")
            return _Refused(failure, _retry_after(response.headers.get("Retry-After", "0")))
        if _names_unknown_model(status, error):
            return _permanent(f"Der Endpunkt kennt das Modell „{self._name}“ nicht.")
        if status == 404:
            return _permanent(
                f"Der Modellname „{self._name}“ oder OPENAI_BASE_URL ist falsch (HTTP 404). "
                "Die Adresse endet meist auf /v1."
            )
        if response.is_success:
            return _transient("Der Endpunkt hat keine lesbare Antwort des Modells geliefert.")
        if status >= 500 or status == 408:
            return _transient(f"Der Endpunkt des Modells meldet einen Fehler (HTTP {status}).")
        if "context" in error:
            return _permanent("Der Text ist zu lang für den Kontext des Modells.")
        if "support tools" in error or "tool-call-parser" in error:
            return _permanent(f"Der Endpunkt erlaubt „{self._name}“ keine Werkzeugaufrufe.")
        return _permanent(f"Der Endpunkt des Modells lehnt die Anfrage ab (HTTP {status}).")


def _completions_url(base_url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(base_url)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_with(path=url.path.rstrip("/") + "/chat/completions")
    raise InputError("OPENAI_BASE_URL muss eine Adresse wie http://localhost:11434/v1 sein.")


def _names_unknown_model(status: int, error: str) -> bool:
    phrases = ("not found", "not_found", "notfound", "not exist", "invalid model", "pinned to")
    return (
        status < 500
        and ("model" in error or "deployment" in error)
        and any(phrase in error for phrase in phrases)
    )


def _retry_after(header: str) -> float:
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0


def _refusal(state: RetryCallState) -> _Refused:
    assert state.outcome
    refusal: _Refused = state.outcome.result()
    return refusal


def _permanent(reason: str) -> Failure:
    return Failure(ErrorClass.PERMANENT, reason)


def _transient(reason: str) -> Failure:
    return Failure(ErrorClass.TRANSIENT, reason)
