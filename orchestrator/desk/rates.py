"""Keeping the operator's price lists, at the operator's exchange rates."""

import asyncio
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, Protocol

from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import NotFound
from servers.lieferanten.schema import (
    Auftrag,
    Auswahl,
    Bericht,
    Liste,
    Loeschung,
    Preisliste,
    Tarifseite,
    Tarifstand,
    Tarifzeile,
)

Format = Literal["xlsx", "csv"]
MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
}
_Kurse = Mapping[str, Decimal]
_GONE = "Diesen Tarif gibt es nicht oder nicht mehr."


class Listen(Protocol):
    """The stored price lists. Every call blocks."""

    def lesen(self, data: bytes) -> Preisliste: ...
    def importieren(
        self, lieferant: str, liste: Preisliste, auftrag: Auftrag, kurse: _Kurse
    ) -> Bericht: ...
    def uebersicht(self, kurse: _Kurse) -> list[Liste]: ...
    def suchen(self, auswahl: Auswahl, offset: int = 0, limit: int = 50) -> Tarifseite: ...
    def exportieren(self, auswahl: Auswahl, suffix: str) -> bytes: ...
    def zellen(self, zeile: Tarifzeile) -> dict[str, tuple[str, str]]: ...
    def korrigieren(
        self, id: str, zellen: Mapping[str, str], auftrag: Auftrag, kurse: _Kurse
    ) -> Bericht | None: ...
    def bestaetigen(self, auswahl: Auswahl) -> int: ...
    def loeschen(self, auswahl: Auswahl, *, probe: bool = False) -> Loeschung: ...


async def take(desk: Desk, lieferant: str, data: bytes, auftrag: Auftrag) -> Bericht:
    """Compare a sheet with what is stored, and store it if the `auftrag` says so."""
    listen, kurse = desk.bestand.listen, desk.betrieb.preise.kurse
    liste = await asyncio.to_thread(listen.lesen, data)
    return await asyncio.to_thread(listen.importieren, lieferant, liste, auftrag, kurse)


async def lists(desk: Desk) -> list[Liste]:
    return await asyncio.to_thread(desk.bestand.listen.uebersicht, desk.betrieb.preise.kurse)


async def page(desk: Desk, auswahl: Auswahl, offset: int, limit: int) -> Tarifseite:
    return await asyncio.to_thread(desk.bestand.listen.suchen, auswahl, offset, limit)


async def get(desk: Desk, id: str) -> Tarifstand:
    if not (found := (await page(desk, Auswahl(ids=(id,)), 0, 2)).items):
        raise NotFound(_GONE)
    return found[0]


async def export(desk: Desk, auswahl: Auswahl, format: Format) -> bytes:
    return await asyncio.to_thread(desk.bestand.listen.exportieren, auswahl, format)


async def correct(desk: Desk, id: str, zellen: Mapping[str, str], auftrag: Auftrag) -> Bericht:
    korrigieren, kurse = desk.bestand.listen.korrigieren, desk.betrieb.preise.kurse
    if not (bericht := await asyncio.to_thread(korrigieren, id, zellen, auftrag, kurse)):
        raise NotFound(_GONE)
    return bericht


async def confirm(desk: Desk, auswahl: Auswahl) -> int:
    return await asyncio.to_thread(desk.bestand.listen.bestaetigen, auswahl)


async def delete(desk: Desk, auswahl: Auswahl, *, probe: bool = False) -> Loeschung:
    loeschung = await asyncio.to_thread(desk.bestand.listen.loeschen, auswahl, probe=probe)
    if not loeschung.zeilen:
        raise NotFound(_GONE)
    return loeschung
