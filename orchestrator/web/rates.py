"""Rate sheets: upload, preview, import.

The preview carries the sheet in hidden fields, so that nothing is stored before the import and
any worker can take the second step.
"""

import asyncio
import base64
import zlib
from collections.abc import Iterable

from fastapi import APIRouter, Request, Response

from orchestrator.desk.desk import Desk
from orchestrator.web.forms import Typed, upload
from orchestrator.web.rendering import download, render, see
from orchestrator.web.session import Approver, AtDesk
from servers.common.errors import InputError
from servers.sheets.schema import MAX_BYTES, SheetError

router = APIRouter(prefix="/rates")
_FIELD = 1_000_000  # Starlette refuses a longer field
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@router.get("")
async def form(
    request: Request, desk: AtDesk, _: Approver, read: int | None = None, changed: int = 0
) -> Response:
    return await _page(request, desk, imported=None if read is None else (read, changed))


@router.get("/template")
async def template(desk: AtDesk, _: Approver) -> Response:
    return download("Tarife.xlsx", _XLSX, await asyncio.to_thread(desk.bestand.vorlage, ".xlsx"))


@router.post("")
async def preview(request: Request, desk: AtDesk, _: Approver) -> Response:
    try:
        if (data := await upload(request, MAX_BYTES)) is None:
            raise InputError("Bitte wählen Sie eine Datei.")
        zeilen = await asyncio.to_thread(desk.bestand.lesen, data)
    except InputError as error:
        faults = error.faults if isinstance(error, SheetError) else []
        return await _page(request, desk, 422, error=error, faults=faults)
    return await _page(request, desk, zeilen=zeilen, sheet=await asyncio.to_thread(_packed, data))


@router.post("/import")
async def store(request: Request, desk: AtDesk, _: Approver, typed: Typed) -> Response:
    sheet = [str(part) for part in (await request.form()).getlist("sheet")]
    zeilen = await asyncio.to_thread(lambda: desk.bestand.lesen(_unpacked(sheet)))
    try:
        changed = await asyncio.to_thread(desk.bestand.importieren, typed["lieferant"], zeilen)
    except InputError as error:
        return await _page(request, desk, 422, error=error, zeilen=zeilen, sheet=sheet)
    return see(f"/rates?read={len(zeilen)}&changed={changed}")


async def _page(request: Request, desk: Desk, status: int = 200, **values: object) -> Response:
    ziele = await asyncio.to_thread(desk.bestand.ziele)
    return render(request, "rates.html", status, ziele=ziele, **values)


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
