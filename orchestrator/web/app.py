"""The pages as one application."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.routing import Match, Mount
from starlette.types import ASGIApp, Scope

from orchestrator.desk.access import Role
from orchestrator.desk.desk import Desk
from orchestrator.desk.terms import Terms
from orchestrator.web import (
    anliegen,
    approvals,
    case,
    doubts,
    dropped,
    due,
    exports,
    inbox,
    live,
    positions,
    problems,
    rates,
    rates_stored,
    revisions,
    signin,
    terms,
    trace,
    variants,
    zusagen,
)
from orchestrator.web.guard import Guard
from orchestrator.web.rendering import environment


@dataclass(frozen=True)
class NavEntry:
    label: str
    path: str
    role: Role = Role.QUOTE
    """The least role that sees the entry. The route must still ask for that role itself."""


@dataclass(frozen=True)
class Extension:
    """More pages. They use `rendering.render`, the dependencies in `session`, and `base.html`."""

    router: APIRouter
    templates: Path
    """Names share one space with the desk's, so keep them in a subfolder."""
    static: Path | None = None
    """Its files are served under `/static/`, beside the desk's."""
    nav: tuple[NavEntry, ...] = ()


_HERE = Path(__file__).parent
_ROUTERS = (
    signin.router,
    inbox.router,
    dropped.router,
    case.router,
    revisions.router,
    positions.router,
    variants.router,
    zusagen.router,
    doubts.router,
    anliegen.router,
    due.router,
    approvals.router,
    exports.router,
    rates.router,
    rates_stored.router,
    terms.router,
    live.router,
    trace.router,
)
_NAV = (
    NavEntry("Eingang", "/"),
    NavEntry("Fällig", "/due"),
    NavEntry("Freigaben", "/approvals"),
    NavEntry("Tarife", "/rates", Role.APPROVE),
    NavEntry("Bedingungen", "/terms"),
)


def build_pages(desk: Desk, *, extensions: Sequence[Extension] = ()) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    app.state.desk = desk
    app.state.terms = desk.terms and Terms(desk.terms, desk.clock)
    app.state.nav = [*_NAV, *(entry for each in extensions for entry in each.nav)]
    app.state.templates = environment(_HERE / "templates", *(e.templates for e in extensions))
    problems.install(app)
    for router in (*_ROUTERS, *(each.router for each in extensions)):
        app.include_router(router)
    static = StaticFiles(directory=_HERE / "static")
    static.all_directories += [each.static for each in extensions if each.static]
    app.mount("/static", static)
    return Guard(app)


def mount(api: FastAPI, pages: ASGIApp) -> FastAPI:
    """Serve the pages wherever the API has no route, except below `/api/`."""
    api.router.routes.append(_BesideApi("", pages))
    return api


class _BesideApi(Mount):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return (Match.NONE, {}) if scope["path"].startswith("/api/") else super().matches(scope)
