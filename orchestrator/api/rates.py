"""Routes for the stored rates."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from orchestrator.api.dependencies import Approver, AtDesk, Limit
from orchestrator.desk import rates
from servers.common.wire import Wire
from servers.lieferanten.schema import Auftrag, Auswahl, Bericht, Loeschung, Tarifseite, Tarifstand

router = APIRouter(prefix="/api/rates", tags=["rates"])
_Words = Annotated[str, Query(max_length=200)]


class Correction(Wire):
    zellen: dict[str, str | int | None] = {}
    """By field of `zeile`, as typed into a sheet. null empties a cell."""
    preise: bool = False
    """Confirms a price that looks wrong. Otherwise it is stored with its warning."""
    kontingent: bool = False
    """Confirms an allotment as a second one, where another supplier has the same house."""


def _auswahl(lieferant: _Words = "", search: _Words = "", unconfirmed: bool = False) -> Auswahl:
    return Auswahl(lieferant=lieferant, suche=search, offen=unconfirmed)


_Chosen = Annotated[Auswahl, Depends(_auswahl)]


@router.get("")
async def list_rates(
    desk: AtDesk,
    _: Approver,
    auswahl: _Chosen,
    limit: Limit = 50,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Tarifseite:
    """Seasons by supplier, destination and name, with what is held against each allotment."""
    return await rates.page(desk, auswahl, offset, limit)


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media: {} for media in rates.MEDIA_TYPES.values()}}},
)
async def export_rates(
    desk: AtDesk, _: Approver, auswahl: _Chosen, format: rates.Format = "xlsx"
) -> Response:
    """One supplier's rates, as a sheet that imports again unchanged."""
    headers = {"Content-Disposition": f'attachment; filename="Tarife.{format}"'}
    content = await rates.export(desk, auswahl, format)
    return Response(content, 200, headers, rates.MEDIA_TYPES[format])


@router.get("/{id}")
async def get_rate(desk: AtDesk, _: Approver, id: str) -> Tarifstand:
    return await rates.get(desk, id)


@router.patch("/{id}")
async def correct_rate(desk: AtDesk, _: Approver, id: str, correction: Correction) -> Bericht:
    """Holds stay. A new first day gives the season a new id, which the answer has."""
    zellen = {name: "" if cell is None else str(cell) for name, cell in correction.zellen.items()}
    auftrag = Auftrag(preise=correction.preise, kontingent=correction.kontingent)
    return await rates.correct(desk, id, zellen, auftrag)


@router.delete("/{id}")
async def delete_rate(desk: AtDesk, _: Approver, id: str) -> Loeschung:
    """Holds stay, and the answer warns of them."""
    return await rates.delete(desk, Auswahl(ids=(id,)))


@router.delete("")
async def delete_rates(desk: AtDesk, _: Approver, auswahl: _Chosen) -> Loeschung:
    """All of one supplier's rates that match. 422 without `lieferant`."""
    return await rates.delete(desk, auswahl)
