"""Errors as pages."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from orchestrator.desk.errors import status_of
from orchestrator.web.rendering import render, see
from orchestrator.web.session import session_of
from servers.common.database import why_unusable
from servers.common.errors import InputError

_log = logging.getLogger(__name__)
_DETAILS = {
    "Not Found": "Diese Seite gibt es nicht.",
    "Method Not Allowed": "Diese Adresse lässt sich so nicht aufrufen.",
}


def install(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def refused(request: Request, error: InputError) -> Response:
        return _page(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    async def http(request: Request, error: HTTPException) -> Response:
        if error.status_code == 401 and request.method == "GET":
            path = f"{request.url.path}?{request.url.query}".removesuffix("?")
            return see("/login" if path == "/" else f"/login?{urlencode({'next': path})}")
        if not hasattr(request.state, "user"):
            session = session_of(request)
            request.state.user = await app.state.desk.access.by_ticket("session", session)
        unreadable = error.status_code == 400 and "Das Formular lässt sich nicht lesen."
        detail = unreadable or _DETAILS.get(error.detail, error.detail)
        return _page(request, error.status_code, detail)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, _: RequestValidationError) -> Response:
        return _page(request, 422, "Die Adresse oder das Formular enthält einen ungültigen Wert.")

    @app.exception_handler(OperationalError)
    async def no_database(request: Request, error: OperationalError) -> Response:
        _log.error("the database refused a request: %s", error.orig)
        return _page(request, 503, why_unusable(error))

    @app.exception_handler(Exception)
    async def crashed(request: Request, _: Exception) -> Response:
        return _page(request, 500, "Ein interner Fehler ist aufgetreten. Er steht im Protokoll.")


def _page(request: Request, status: int, detail: str) -> Response:
    return render(request, "problem.html", status, status=status, detail=detail)
