"""The picture of the running system, with its switches."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import StreamingResponse

from nordlicht.lab.drill.play import enquiry
from nordlicht.lab.exercises.catalogue import EXERCISES
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk import runs
from orchestrator.desk.errors import NotFound
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin, AtDesk

_POLL_SECONDS = 1
_SWITCHES = {
    Mode.OK: ("in Ordnung", "Antwortet wie vorgesehen."),
    Mode.KILL: ("tot", "Der Prozess antwortet nicht."),
    Mode.HANG: ("hängt", "Nimmt Anfragen an und antwortet nie."),
    Mode.ERROR: ("Fehler 503", "Antwortet auf alles mit 503."),
    Mode.STALE: ("von gestern", "Stempelt seine Angebote mit dem Datum von gestern."),
    Mode.ZERO_PRICE: ("Preis null", "Bietet alles für 0 € an."),
    Mode.GARBAGE: ("unlesbar", "Antwortet mit 200, aber nicht mit JSON."),
    Mode.INJECT: ("gibt Befehle", "Schreibt Befehle an das Modell in seine Beschreibungen."),
    Mode.HOLD_DROP: ("reserviert, legt auf", "Reserviert und trennt dann die Verbindung."),
    Mode.HOLD_HANG: ("reserviert, schweigt", "Reserviert und antwortet dann nie."),
}


def routes(board: Switchboard) -> APIRouter:
    router = APIRouter()

    @router.get("/lab")
    async def picture(request: Request, desk: AtDesk, _: Admin) -> Response:
        modes = await board.modes()
        return render(
            request,
            "lab/system.html",
            modes=modes,
            seen=_fingerprint(modes),
            switches=_SWITCHES,
            suppliers=list(board.suppliers),
            compose=not board.control,
            exercises=EXERCISES.values(),
            recent=(await runs.page(desk, limit=5)).items,
            key=secrets.token_hex(8),
        )

    @router.get("/lab/changes")
    async def changes(_: Admin, seen: str) -> StreamingResponse:
        """A message whenever the lab differs from what the page shows."""

        async def stream() -> AsyncIterator[str]:
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                same = _fingerprint(await board.modes()) == seen
                yield ": unchanged\n\n" if same else "data: changed\n\n"

        return StreamingResponse(stream(), media_type="text/event-stream")

    @router.post("/lab/faults/{name}")
    async def switch(_: Admin, name: str, mode: Annotated[Mode, Form()]) -> Response:
        # The orchestrator has no switch here: it could not serve the page that starts it again.
        if name not in board.servers | board.suppliers:
            raise NotFound("Für diesen Prozess gibt es keinen Schalter.")
        await board.fault(name, mode)
        return see(f"/lab#{name}")

    @router.post("/lab/reset")
    async def reset(_: Admin) -> Response:
        await board.reset()
        return see("/lab")

    @router.post("/lab/runs")
    async def probe(desk: AtDesk, user: Admin, key: Annotated[str, Form()]) -> Response:
        run = await runs.submit(desk, enquiry(desk), by=user.name, key=key)
        return see(f"/runs/{run.id}/trace")

    return router


def _fingerprint(modes: Mapping[str, Mode]) -> str:
    return ".".join(modes.values())
