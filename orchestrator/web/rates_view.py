"""Showing a rates page, with the news of the last change exactly once.

The news travels in a cookie. In the address it would be back with every reload, long untrue.
"""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from fastapi import Request, Response

from orchestrator.web.rendering import render, see
from orchestrator.web.session import cookie_name
from servers.lieferanten.schema import PREISBASEN

_ROOM = 3500  # browsers drop a cookie above 4 KB


def done(request: Request, path: str, news: str, warnings: Sequence[str] = ()) -> Response:
    lines = [news, *warnings]
    while len(text := quote("\n".join(lines), safe="")) > _ROOM:
        lines.pop()
    response = see(path)
    response.set_cookie(_cookie(request), text, max_age=60, path="/rates", httponly=True)
    return response


def show(request: Request, template: str, status: int = 200, **values: object) -> Response:
    news = unquote(request.cookies.get(_cookie(request), "")).splitlines()
    shown = news if request.method == "GET" else []
    response = render(request, template, status, news=shown, PREISBASEN=PREISBASEN, **values)
    if news:
        response.delete_cookie(_cookie(request), path="/rates")
    return response


def _cookie(request: Request) -> str:
    return f"{cookie_name(request)}-rates"
