"""Signing in with a token or a link, and signing out."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from orchestrator.desk.access import LIFETIME, User
from orchestrator.desk.desk import Desk
from orchestrator.web.rendering import render, see
from orchestrator.web.session import AtDesk, Quoter, cookie_name, session_of

router = APIRouter()
_OWN_PATH = re.compile(r"/(?!/)[\w/?&=%+.~-]*", re.ASCII)


@router.get("/login")
async def form(request: Request, next: str = "/") -> Response:
    return render(request, "login.html", next=next, error=None)


@router.post("/login")
async def with_token(
    request: Request,
    desk: AtDesk,
    token: Annotated[str, Form()] = "",
    next: Annotated[str, Form()] = "/",
) -> Response:
    # There is no session yet to derive a CSRF token from, so the browser's own word must do.
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "Die Anmeldung kam von einer fremden Seite.")
    if user := await desk.access.by_token(token.strip()):
        return await signed_in(request, desk, user, next if _OWN_PATH.fullmatch(next) else "/")
    return render(request, "login.html", 401, next=next, error="Dieses Token gilt nicht.")


@router.get("/login/{ticket}")
async def with_link(request: Request, desk: AtDesk, ticket: str) -> Response:
    if user := await desk.access.by_ticket("link", ticket):
        return await signed_in(request, desk, user, "/")
    if await desk.access.by_ticket("session", session_of(request)):
        return see("/")
    error = "Dieser Link wurde schon benutzt oder ist abgelaufen."
    return render(request, "login.html", 401, next="/", error=error)


@router.post("/logout")
async def sign_out(request: Request, desk: AtDesk, _: Quoter) -> Response:
    await desk.access.void(session_of(request))
    response = see("/login")
    response.delete_cookie(cookie_name(request))
    return response


async def signed_in(request: Request, desk: Desk, user: User, path: str) -> Response:
    await desk.access.void(session_of(request))
    response = see(path)
    response.set_cookie(
        cookie_name(request),
        await desk.access.issue("session", user.name),
        max_age=int(LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        # A proxy that ends TLS says so. Forging the header only locks the forger out.
        secure="https" in (request.url.scheme, request.headers.get("x-forwarded-proto")),
    )
    return response
