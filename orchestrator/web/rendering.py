"""Turning a template into a response. Everything that a template prints is escaped.

Every template sees `request`, `user`, `desk`, `now`, `nav`, `csrf()`, what was `typed` into the
form just sent, the modules `narration` and `labels`, and the functions of `trip.german` as filters.
Pages extend `base.html`; `ui.html` has the macros.
"""

from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from urllib.parse import quote

from babel.dates import format_date, format_timedelta
from babel.numbers import format_decimal
from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from orchestrator.desk import narration
from orchestrator.documents import bestellung
from orchestrator.trip import german
from orchestrator.trip.plan import ARTEN
from orchestrator.trip.status import REGELN
from orchestrator.web import labels
from orchestrator.web.session import csrf_token


@cache  # with the templates that it has compiled
def environment(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(narration=narration, labels=labels)
    templates.globals.update(ARTEN=ARTEN, REGELN=REGELN, ORDERS=bestellung.TITEL)
    formats = (german.geld, german.tag, german.zeitpunkt, german.zeitraum, german.anzahl)
    templates.filters.update({each.__name__: each for each in formats})
    templates.filters.update(
        liste=german.liste,
        gruppengroesse=german.gruppengroesse,
        datum=german.datum,
        kurztag=_kurztag,
        zahl=_zahl,
        abstand=_abstand,
    )
    return templates


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    state = request.app.state
    field = Markup('<input type="hidden" name="csrf" value="{}">').format(csrf_token(request))
    shared = {
        "request": request,
        "user": getattr(request.state, "user", None),
        "desk": state.desk,
        "now": state.desk.clock(),
        "nav": state.nav,
        "typed": getattr(request.state, "typed", {}),
        "csrf": lambda: field,
    }
    html = state.templates.get_template(template).render(shared | values)
    return HTMLResponse(html.encode(errors="replace"), status)


def see(path: str) -> RedirectResponse:
    """The answer to a form that worked, so that a reload does not send it again."""
    return RedirectResponse(path, 303)


def download(name: str, media_type: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


def _kurztag(day: date) -> str:
    return format_date(day, "ccc d.M.", locale="de")


def _zahl(number: int | float | Decimal) -> str:
    return format_decimal(number, locale="de")


def _abstand(moment: datetime, now: datetime) -> str:
    if abs((moment - now).total_seconds()) < 60:
        return "gerade eben"
    return format_timedelta(moment - now, "minute", threshold=1.5, add_direction=True, locale="de")
