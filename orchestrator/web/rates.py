"""Rate sheets: upload, preview, import.

The preview carries the sheet in hidden fields, so that nothing is stored before the import and
any worker can take the second step.
"""

import asyncio
import base64
import zlib
from collections.abc import Iterable

from fastapi import APIRouter, Request, Response

from orchestrator.desk import rates
from orchestrator.desk.desk import Desk
from orchestrator.trip.german import anzahl
from orchestrator.web.forms import Typed, upload
from orchestrator.web.rates_view import done, show
from orchestrator.web.rendering import download
from orchestrator.web.session import Approver, AtDesk
from servers.common.errors import InputError
from servers.lieferanten.schema import Auftrag
from servers.sheets.schema import MAX_BYTES, SheetError

router = APIRouter(prefix="/rates")
_FIELD = 1_000_000  # Starlette refuses a longer field


@router.get("")
async def form(request: Request, desk: AtDesk, _: Approver) -> Response:
    return await _overview(request, desk)


@router.get("/template")
async def template(desk: AtDesk, _: Approver) -> Response:
    content = await asyncio.to_thread(desk.bestand.vorlage, ".xlsx")
    return download("Tarife.xlsx", rates.MEDIA_TYPES["xlsx"], content)


@router.post("")
async def preview(request: Request, desk: AtDesk, _: Approver, typed: Typed) -> Response:
    try:
        if (data := await upload(request, MAX_BYTES)) is None:
            raise InputError("Bitte wählen Sie eine Datei.")
        bericht = await rates.take(desk, typed["lieferant"], data, Auftrag(speichern="nie"))
    except InputError as error:
        faults = error.faults if isinstance(error, SheetError) else []
        return await _overview(request, desk, 422, error=error, faults=faults)
    sheet = await asyncio.to_thread(_packed, data)
    return show(request, "rates/preview.html", bericht=bericht, sheet=sheet)


@router.post("/import")
async def store(request: Request, desk: AtDesk, _: Approver, typed: Typed) -> Response:
    sheet = [str(part) for part in (await request.form()).getlist("sheet")]
    data = await asyncio.to_thread(_unpacked, sheet)
    lieferant = typed["als"] or typed["lieferant"]
    # A tick counts for the comparison that was on the screen, and not for another supplier's.
    seen = lieferant == typed["verglichen"]
    auftrag = Auftrag(
        speichern="nie" if typed["verglichen"] and not seen else "bestaetigt",
        preise=seen and "preise" in typed,
        kontingent=seen and "kontingent" in typed,
    )
    try:
        bericht = await rates.take(desk, lieferant, data, auftrag)
    except InputError as error:
        return show(request, "rates/preview.html", 422, error=error, bericht=None, sheet=sheet)
    if not bericht.gespeichert:
        return show(request, "rates/preview.html", bericht=bericht, sheet=sheet)
    read = anzahl(bericht.gelesen, "Zeile", "Zeilen")
    news = f"Importiert: {read} gelesen, {bericht.geaendert} neu oder geändert."
    return done(request, "/rates", news, bericht.hinweise)


@router.post("/address")
async def address(request: Request, desk: AtDesk, _: Approver, typed: Typed) -> Response:
    try:
        await asyncio.to_thread(desk.bestand.adresse_setzen, typed["firma"], typed["email"])
    except InputError as error:
        return await _overview(request, desk, 422, error=error)
    return done(request, "/rates", f"Adresse {'gespeichert' if typed['email'] else 'entfernt'}.")


async def _overview(request: Request, desk: Desk, status: int = 200, **values: object) -> Response:
    return show(
        request,
        "rates/overview.html",
        status,
        listen=await rates.lists(desk),
        ziele=await asyncio.to_thread(desk.bestand.ziele),
        adressen=await asyncio.to_thread(desk.bestand.adressen),
        **values,
    )


def _packed(data: bytes) -> list[str]:
    text = base64.b64encode(zlib.compress(data)).decode()
    return [text[start : start + _FIELD] for start in range(0, len(text), _FIELD)]


def _unpacked(parts: Iterable[str]) -> bytes:
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(base64.b64decode("".join(parts)), MAX_BYTES + 1)
        if unpacker.eof:
            return data
    except (ValueError, zlib.error):
        pass
    raise InputError("Die Vorschau ist unvollständig. Bitte laden Sie die Datei neu hoch.")
