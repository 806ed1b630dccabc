"""The stored rates: search, export, correct, confirm and delete."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response

from orchestrator.desk import rates
from orchestrator.desk.desk import Desk
from orchestrator.trip.german import anzahl
from orchestrator.web.forms import Typed
from orchestrator.web.rates_view import done, show
from orchestrator.web.rendering import download
from orchestrator.web.session import Approver, AtDesk
from servers.common.errors import InputError
from servers.lieferanten.schema import Auftrag, Auswahl

router = APIRouter(prefix="/rates")
_PAGE = 50
_Words = Annotated[str, Query(max_length=200)]
_Number = Annotated[int, Query(ge=1, lt=2**24)]


class _View:
    """What the list shows. Every link carries it along, so that a clerk comes back to it."""

    def __init__(
        self, lieferant: _Words = "", q: _Words = "", offen: bool = False, page: _Number = 1
    ) -> None:
        self.auswahl, self.page = Auswahl(lieferant=lieferant, suche=q, offen=offen), page

    def link(self, path: str = "list", **changes: object) -> str:
        chosen = self.auswahl
        values = {"lieferant": chosen.lieferant, "q": chosen.suche, "offen": int(chosen.offen)}
        query = values | {"page": self.page if self.page > 1 else None} | changes
        return f"/rates/{path}?{urlencode({name: v for name, v in query.items() if v})}"

    def only(self, id: str) -> Auswahl:
        return Auswahl(ids=(id,)) if id else self.auswahl


_Viewed = Annotated[_View, Depends()]


@router.get("/list")
async def search(request: Request, desk: AtDesk, _: Approver, view: _Viewed) -> Response:
    seite = await rates.page(desk, view.auswahl, (view.page - 1) * _PAGE, _PAGE)
    if view.page > (pages := max(-(-seite.total // _PAGE), 1)):
        view.page = pages
        seite = await rates.page(desk, view.auswahl, (pages - 1) * _PAGE, _PAGE)
    listen = await rates.lists(desk)
    return show(request, "rates/list.html", view=view, seite=seite, pages=pages, listen=listen)


@router.get("/export")
async def export(
    desk: AtDesk, _: Approver, view: _Viewed, format: rates.Format = "xlsx"
) -> Response:
    content = await rates.export(desk, view.auswahl, format)
    name = f"Tarife {view.auswahl.lieferant}".strip()
    return download(f"{name}.{format}", rates.MEDIA_TYPES[format], content)


@router.get("/edit")
async def form(
    request: Request, desk: AtDesk, _: Approver, view: _Viewed, id: _Words = ""
) -> Response:
    return await _form(request, desk, view, id)


@router.post("/edit")
async def correct(
    request: Request, desk: AtDesk, _: Approver, typed: Typed, view: _Viewed, id: _Words = ""
) -> Response:
    zellen = {name[2:]: text for name, text in typed.items() if name.startswith("z_")}
    try:
        # A tick counts for the warning that stood beside it, not for a figure typed since.
        probe = await rates.correct(desk, id, zellen, Auftrag(speichern="nie"))
        seen = typed["gewarnt"] == probe.vergleiche[0].warnung
        auftrag = Auftrag(
            speichern="bestaetigt",
            preise=seen and "preise" in typed,
            kontingent=seen and "kontingent" in typed,
        )
        bericht = await rates.correct(desk, id, zellen, auftrag)
    except InputError as error:
        return await _form(request, desk, view, id, 422, error=error)
    if not bericht.gespeichert:
        return await _form(request, desk, view, id, bericht=bericht)
    return done(request, view.link(), "Der Tarif ist gespeichert.", bericht.hinweise)


@router.post("/confirm")
async def confirm(
    request: Request, desk: AtDesk, _: Approver, view: _Viewed, id: _Words = ""
) -> Response:
    count = await rates.confirm(desk, Auswahl(ids=(id,)))
    return done(request, view.link(), f"{anzahl(count, 'Zeile', 'Zeilen')} bestätigt.")


@router.get("/delete")
async def ask(
    request: Request, desk: AtDesk, _: Approver, view: _Viewed, id: _Words = ""
) -> Response:
    loeschung = await rates.delete(desk, view.only(id), probe=True)
    seite = await rates.page(desk, view.only(id), 0, 10)
    return show(request, "rates/delete.html", view=view, id=id, loeschung=loeschung, seite=seite)


@router.post("/delete")
async def delete(
    request: Request, desk: AtDesk, _: Approver, view: _Viewed, id: _Words = ""
) -> Response:
    loeschung = await rates.delete(desk, view.only(id))
    news = f"{anzahl(loeschung.zeilen, 'Zeile', 'Zeilen')} gelöscht."
    return done(request, view.link() if id else "/rates", news, loeschung.hinweise)


async def _form(
    request: Request, desk: Desk, view: _View, id: str, status: int = 200, **values: object
) -> Response:
    rate = await rates.get(desk, id)
    zellen = desk.bestand.listen.zellen(rate.zeile)
    return show(request, "rates/edit.html", status, view=view, rate=rate, zellen=zellen, **values)
