"""What holds for every page: the security headers, and a bound on what a request may send."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from orchestrator.intake.mail import MAX_BYTES as MAX_MAIL
from servers.sheets.schema import MAX_BYTES as MAX_SHEET

MAX_FORM = 1_000_000
MAX_UPLOAD = max(MAX_MAIL, MAX_SHEET)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        if scope["type"] == "http":
            receive = _bounded(Headers(scope=scope), receive)
        await self._app(scope, receive, secured)


def _bounded(headers: Headers, receive: Receive) -> Receive:
    upload = headers.get("content-type", "").startswith("multipart/")
    # A previewed sheet comes back in base64, which is a third larger.
    limit = MAX_FORM + upload * MAX_UPLOAD * 4 // 3
    declared, received = int(headers.get("content-length", 0)), 0
    what = f"Das Hochgeladene ist größer als {MAX_UPLOAD // 2**20} MB." if upload else ""

    async def bounded() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, what or "Die Eingabe ist größer als 1 MB.")

    return bounded
