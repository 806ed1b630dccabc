"""Refusing a body that is too large or is not sound JSON, before any route sees it."""

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from orchestrator.api.problems import problem

MAX_BODY = 1_000_000
UPLOADS = "/api/mails"
"""Takes a file, and bounds it itself once the token is checked."""


class BodyGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else ""
        if not path.startswith("/api/") or path == UPLOADS:
            await self._app(scope, receive, send)
            return
        try:
            body = await read(Request(scope, receive), MAX_BODY)
        except ClientDisconnect:
            return
        if refusal := _refusal(body):
            await refusal(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)


async def read(request: Request, limit: int) -> bytes | None:
    """None as soon as the body is known to be too large."""
    if int(request.headers.get("content-length", 0)) > limit:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)


def _refusal(body: bytes | None) -> Response | None:
    if body is None:
        return problem(413, "Der Inhalt ist größer als 1 MB.")
    if not body:
        return None
    try:
        # Unlike the standard library's, this parser refuses lone surrogates and deep nesting.
        from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        causes = {
            "recursion": "Das JSON ist zu tief verschachtelt",
            "surrogate": "Das JSON enthält ein einzelnes Surrogat (lone surrogate)",
            "end of hex escape": "Das JSON enthält ein einzelnes Surrogat (lone surrogate)",
        }
        cause = next((text for key, text in causes.items() if key in str(error)), "Ungültiges JSON")
        return problem(400, f"{cause}: {error}")
    if b"\\u0000" in body.replace(b"\\\\", b""):
        return problem(400, "Das JSON enthält ein NUL-Zeichen.")
    return None
