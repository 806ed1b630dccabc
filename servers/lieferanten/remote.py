"""One HTTP request to a supplier: never repeated, limited in size, and classed if it fails."""

import ssl
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from servers.common.errors import ErrorClass
from servers.lieferanten.adapter import SupplierError

MAX_REPLY_BYTES = 2_000_000

_Model = TypeVar("_Model", bound=BaseModel)
_Bytes = TypeVar("_Bytes", bytes, bytearray)


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    changing: bool

    def read(self, model: type[_Model]) -> _Model:
        """The body of a successful reply. Any other is a `SupplierError`."""
        if self.status >= 500 or self.status in (408, 429):
            error = _unless(self.changing, ErrorClass.TRANSIENT)
            raise SupplierError(error, "nicht_erreichbar", self.status)
        if self.status >= 400 and self.status != 409:
            raise SupplierError(ErrorClass.PERMANENT, "abgelehnt")
        # A redirect or a conflict can be the answer to a change that was made.
        if self.status >= 300:
            raise SupplierError(_unless(self.changing, ErrorClass.PERMANENT), "abgelehnt")
        try:
            return model.model_validate_json(self.body)
        except ValidationError:
            raise SupplierError(ErrorClass.IMPLAUSIBLE, "unlesbar") from None


class Remote:
    """A supplier's base URL. The caller sets the deadline, which then covers the whole reply.

    Each request has a connection of its own. On a reused one, a supplier that closed it while
    idle could not be told from one that took the request and died.
    """

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        tls = httpx.URL(url).scheme == "https"
        self._client = httpx.AsyncClient(
            base_url=url,
            headers={**headers, "Accept-Encoding": "gzip"},
            transport=transport,
            verify=_trusted() if tls else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            # Plain HTTP is for loopback and the lab, and a proxy must not see its token.
            trust_env=tls,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            timeout=None,
        )

    async def send(
        self, method: str, path: str, body: object = None, *, changing: bool = False
    ) -> Reply:
        try:
            async with self._client.stream(method, path, json=body) as response:
                content = await _download(response)
        except httpx.ConnectError:
            raise SupplierError(ErrorClass.TRANSIENT, "nicht_erreichbar") from None
        except (httpx.HTTPError, OSError):
            error = _unless(changing, ErrorClass.TRANSIENT)
            raise SupplierError(error, "nicht_erreichbar") from None
        except zlib.error:
            raise SupplierError(ErrorClass.IMPLAUSIBLE, "unlesbar") from None
        return Reply(response.status_code, content, changing)


def _unless(changing: bool, error: ErrorClass) -> ErrorClass:
    return ErrorClass.UNKNOWN if changing else error


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _download(response: httpx.Response) -> bytes:
    # httpx would unpack each chunk whole, and a small one can unpack to gigabytes.
    assert isinstance(response.stream, httpx.AsyncByteStream)
    body = bytearray()
    async for chunk in response.stream:
        body += chunk
        _limit(body)
    if response.headers.get("Content-Encoding", "").lower() == "gzip":
        return _limit(zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, MAX_REPLY_BYTES + 1))
    return bytes(body)


def _limit(body: _Bytes) -> _Bytes:
    if len(body) > MAX_REPLY_BYTES:
        raise SupplierError(ErrorClass.IMPLAUSIBLE, "zu_gross")
    return body
