"""Any endpoint that speaks OpenAI's chat completions."""

import asyncio
import random
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import httpx

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, Reply, Request
from orchestrator.models.completion import parse_json, read_completion
from orchestrator.models.profiles import Profile
from orchestrator.models.quirks import Dialect, Quirk, encode
from orchestrator.models.refusals import Refusals, complaint_in, permanent, transient
from servers.common.errors import ErrorClass, InputError

CONTEXT_TOKENS = 16_384
REPLY_SECONDS = 120
_MAX_REPLY_BYTES = 1_000_000
_ATTEMPTS = 3
_TIMEOUT = {"timeout": httpx.Timeout(None, connect=3).as_dict()}
_PAUSE = 0.05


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
        deadline: float = REPLY_SECONDS,
        context_tokens: int = CONTEXT_TOKENS,
        reply_tokens: int | None = None,
        options: Json | None = None,
        profile: Profile | None = None,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        if not (api_key.isascii() and api_key.isprintable()):
            raise InputError("OPENAI_API_KEY enthält unzulässige Zeichen.")
        self.label = f"openai:{name}"
        self.profile = profile
        if profile:
            self.capable = profile.writes
        self._url = _completions_url(base_url)
        self._proxy = _proxy_for(self._url)
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        self._headers["User-Agent"] = "nordlicht"
        if self._url.userinfo:
            login = b64encode(f"{self._url.username}:{self._url.password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        elif api_key:
            self._headers["Authorization"] = f"Bearer {api_key}"
        self._deadline = deadline
        self._dialect = Dialect(name, options or {}, context_tokens, reply_tokens)
        self._refusals = Refusals(name, options or {}, (api_key, self._url.password))
        self._tls = httpx.create_ssl_context()
        # One transport for each request in flight. A shared pool checks all its connections for
        # every request, which costs more than the request itself once there are dozens. httpx's
        # client would add a fifth to each, for cookies and redirects that are not wanted.
        self._idle: list[httpx.AsyncHTTPTransport] = []
        self._sleep = sleep

    async def complete(self, request: Request) -> Reply | Failure:
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            async with asyncio.timeout(self._deadline):
                return await self._retrying(client, request)
        except TimeoutError:
            seconds = f"{self._deadline:g}".replace(".", ",")
            return transient(
                f"Das Modell hat nicht binnen {seconds} s geantwortet (NORDLICHT_REPLY_SECONDS)."
            )
        finally:
            self._idle.append(client)

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_client(self) -> httpx.AsyncHTTPTransport:
        return httpx.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy, trust_env=False)

    async def _retrying(
        self, client: httpx.AsyncHTTPTransport, request: Request
    ) -> Reply | Failure:
        quirks = self._dialect.known(request)
        known, attempts = len(quirks), 1
        patience = self._deadline if request.fresh_for is None else request.fresh_for
        too_late = time.monotonic() + min(patience, self._deadline)
        while isinstance(answer := await self._send(client, request, quirks), _Refused):
            pause = answer.retry_after + random.uniform(0, _PAUSE * 2 ** (attempts - 1))
            # Each quirk that is found earns one more attempt, and there are only so many.
            if attempts >= _ATTEMPTS + len(quirks) - known or time.monotonic() + pause >= too_late:
                return answer.failure
            await self._sleep(pause)
            attempts += 1
        return answer

    async def _send(
        self, client: httpx.AsyncHTTPTransport, request: Request, quirks: set[Quirk]
    ) -> Reply | Failure | _Refused:
        """Adds to `quirks` what a refusal shows that the next attempt needs."""
        body = self._dialect.body(request, quirks)
        if isinstance(body, Failure):
            return body
        answer = await self._post(client, encode(body), request.agent)
        if not isinstance(answer, tuple):
            return answer
        response, content = answer
        if response.is_success:
            with suppress(LookupError, TypeError, AttributeError):
                completion = read_completion(parse_json(content), request)
                self._dialect.learn(request, quirks, completion)
                return completion.result
        status, complaint = response.status_code, complaint_in(content)
        failure = self._refusals.explain(status, complaint)
        if status in (429, 503) and failure.error is ErrorClass.TRANSIENT:
            return _Refused(failure, _retry_after(response.headers.get("Retry-After", "0")))
        quirk = self._dialect.remedy(body, complaint) if status in (400, 422) else None
        if quirk and quirk not in quirks:
            quirks.add(quirk)
            return _Refused(failure)
        return failure

    async def _post(
        self, client: httpx.AsyncHTTPTransport, body: bytes, agent: str
    ) -> tuple[httpx.Response, bytes] | Failure | _Refused:
        headers = self._headers | {"X-Nordlicht-Agent": agent}
        request = httpx.Request(
            "POST", self._url, content=body, headers=headers, extensions=_TIMEOUT
        )
        content = bytearray()
        try:
            async with aclosing(await client.handle_async_request(request)) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        return permanent("Die Antwort des Modells ist größer als 1 MB.")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            via = f" über den Proxy {self._proxy.url.netloc.decode()}" if self._proxy else ""
            failure = transient(f"Keine Verbindung zum Modell ({self._url.netloc.decode()}){via}.")
            return _Refused(failure) if isinstance(error, httpx.ConnectError) else failure
        except httpx.HTTPError:
            return transient("Die Verbindung zum Modell ist abgebrochen.")
        return response, bytes(content)


def _completions_url(base_url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(base_url)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_with(path=url.path.rstrip("/") + "/chat/completions")
    raise InputError("OPENAI_BASE_URL muss eine Adresse wie http://localhost:11434/v1 sein.")


def _proxy_for(url: httpx.URL) -> httpx.Proxy | None:
    """httpx would send loopback through a proxy, and fail on one that it was not to use at all."""
    proxies = getproxies()
    kind = url.scheme if url.scheme in proxies else "all"
    if kind not in proxies or _is_this_machine(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    try:
        proxy = httpx.Proxy(proxies[kind] if "://" in proxies[kind] else f"http://{proxies[kind]}")
        httpx.AsyncHTTPTransport(proxy=proxy)  # SOCKS needs a package that may be missing
    except (ValueError, httpx.InvalidURL, ImportError):
        raise InputError(
            f"Der Proxy in {kind.upper()}_PROXY ist nicht nutzbar. Möglich sind http://, https:// "
            f"und mit dem Paket socksio socks5://. Ohne Proxy geht es mit NO_PROXY={url.host}."
        ) from None
    return proxy


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _retry_after(header: str) -> float:
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0
