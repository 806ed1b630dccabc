"""The `lieferanten` MCP server."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa
from mcp import MCPError, types
from mcp.server import Server

from servers.common.approval import Claim
from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass, ToolError
from servers.common.tools import build_server, changing, reading
from servers.lieferanten import store
from servers.lieferanten.adapter import Adapter, Adjustable, Capped, SupplierError
from servers.lieferanten.schema import (
    RESERVIERUNG_URI,
    Angebot,
    Anpassung,
    Antwort,
    Bedarf,
    Loesung,
    Reservierung,
    Stoerung,
    Suche,
    Verfuegbarkeit,
    Vorreservierung,
)
from servers.lieferanten.tarife.adapter import TarifAdapter

_Adapters = Callable[[], Awaitable[Sequence[Adapter]]]
_URI = re.compile(RESERVIERUNG_URI.format(lieferant="([^/]+)", schluessel="([^/]+)"))
_TEMPLATE = types.ResourceTemplate(
    name="reservierung",
    uri_template=RESERVIERUNG_URI,
    description="Was der Lieferant unter dem Schlüssel einer Vorreservierung führt, der Kennung "
    "ihrer Freigabe. `status` ist held, refused, released, expired oder not_found. Antwortet er "
    "nicht, ist das ein Fehler und nie not_found.",
    mime_type="application/json",
)
_log = logging.getLogger(__name__)


def build(
    adapters: _Adapters, engine: sa.Engine, *, key: str, deadline: float, clock: Clock = now
) -> Server[Any]:
    """`adapters` is awaited for each call. Every supplier is cut off after `deadline` seconds."""
    suppliers = _Suppliers(adapters, deadline, clock)

    async def spend(approval: Claim) -> bool:
        return await asyncio.to_thread(store.spend, engine, approval.id, clock())

    async def read_resource(
        _: object, request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not (match := _URI.fullmatch(request.uri)):
            raise MCPError(
                types.INVALID_PARAMS, "Diese Ressource gibt es nicht.", {"uri": request.uri}
            )
        try:
            record = await suppliers.lookup(*map(unquote, match.groups()))
        except ToolError as failure:
            raise MCPError(types.INTERNAL_ERROR, str(failure)) from None
        contents = types.TextResourceContents(
            uri=request.uri, mime_type=_TEMPLATE.mime_type, text=record.model_dump_json()
        )
        return types.ReadResourceResult(contents=[contents])

    guarded = partial(changing, key=key, spend=spend, clock=clock)
    tools = [
        reading(
            "verfuegbarkeit_lesen",
            "Fragt alle Lieferanten einer Art nach Verfügbarkeit und Einkaufspreisen.",
            Suche,
            Verfuegbarkeit,
            suppliers.read,
        ),
        guarded(
            "vorreservieren",
            "Hält ein Angebot beim Lieferanten fest. Läuft nur mit Freigabe und nur einmal.",
            Vorreservierung,
            Reservierung,
            suppliers.hold,
        ),
        guarded(
            "vorreservierung_aendern",
            "Ändert Termin oder Personenzahl einer Vorreservierung. Lehnt der Lieferant ab, bleibt "
            "sie, wie sie war. Läuft nur mit Freigabe und nur einmal.",
            Anpassung,
            Reservierung,
            suppliers.adjust,
        ),
        guarded(
            "vorreservierung_loesen",
            "Gibt eine Vorreservierung zurück. Läuft nur mit Freigabe und nur einmal.",
            Loesung,
            Reservierung,
            suppliers.release,
        ),
    ]
    return build_server("lieferanten", tools, [_TEMPLATE], on_read_resource=read_resource)


@dataclass(frozen=True)
class _Suppliers:
    adapters: _Adapters
    deadline: float
    clock: Clock

    async def read(self, suche: Suche) -> Verfuegbarkeit:
        stand = self.clock()
        first = Bedarf(**suche.model_dump(include=set(Bedarf.model_fields)))
        adapters = await self.adapters()
        # Programme items without a day are all the same need.
        needs = list(dict.fromkeys([first, *suche.weitere]))
        answers = await asyncio.gather(*(self._answer(adapters, need, suche) for need in needs))
        by_need = dict(zip(needs, answers, strict=True))
        weitere = [by_need[bedarf] for bedarf in suche.weitere]
        return Verfuegbarkeit(**dict(by_need[first]), stand=stand, weitere=weitere)

    async def hold(self, vorreservierung: Vorreservierung, approval: Claim) -> Reservierung:
        return await self._change(
            vorreservierung.lieferant,
            approval,
            lambda adapter: adapter.hold(approval.id, vorreservierung),
        )

    async def adjust(self, anpassung: Anpassung, approval: Claim) -> Reservierung:
        async def send(adapter: Adapter) -> Reservierung:
            if not isinstance(adapter, Adjustable):
                cause = "Dieser Lieferant kann eine Vorreservierung nicht ändern."
                raise ToolError(ErrorClass.PERMANENT, cause)
            return await adapter.adjust(anpassung.schluessel, anpassung.bedarf, approval.id)

        return await self._change(anpassung.lieferant, approval, send)

    async def release(self, loesung: Loesung, approval: Claim) -> Reservierung:
        return await self._change(
            loesung.lieferant, approval, lambda adapter: adapter.release(loesung.schluessel)
        )

    async def lookup(self, lieferant: str, schluessel: str) -> Reservierung:
        try:
            async with asyncio.timeout(self.deadline):
                return await (await self._named(lieferant)).lookup(schluessel)
        except Exception as error:
            raise _failure(lieferant, error) from None

    async def _answer(self, adapters: Sequence[Adapter], bedarf: Bedarf, suche: Suche) -> Antwort:
        angebote: list[Angebot] = []
        stoerungen: list[Stoerung] = []
        asked = [adapter for adapter in adapters if bedarf.art in adapter.arten]
        for answer in await asyncio.gather(*(self._ask(each, bedarf, suche) for each in asked)):
            if isinstance(answer, Stoerung):
                stoerungen.append(answer)
            else:
                angebote += answer
        return Antwort(angebote=angebote, stoerungen=stoerungen)

    async def _ask(
        self, adapter: Adapter, bedarf: Bedarf, suche: Suche
    ) -> list[Angebot] | Stoerung:
        failure = SupplierError(ErrorClass.TRANSIENT, "nicht_erreichbar")
        if adapter.name not in suche.auslassen:
            try:
                async with asyncio.timeout(self.deadline):
                    return await _offers(adapter, bedarf, suche.bevorzugt)
            except Exception as error:
                failure = _failure(adapter.name, error)
        return Stoerung(
            lieferant=adapter.name,
            fehler=failure.error,
            grund=failure.grund,
            http_status=failure.http_status,
        )

    async def _change(
        self, lieferant: str, approval: Claim, send: Callable[[Adapter], Awaitable[Reservierung]]
    ) -> Reservierung:
        adapter = await self._named(lieferant)
        # Some time after the approval's deadline the caller takes "not found" for an answer.
        # So nothing may be sent past it, however long the database or an adapter's reads took.
        left = (approval.deadline - self.clock()).total_seconds()
        if left <= 0:
            raise ToolError(ErrorClass.PERMANENT, "Die Frist der Freigabe ist abgelaufen.")
        try:
            async with asyncio.timeout(min(self.deadline, left)):
                return await send(adapter)
        except Exception as error:
            unchanged = (ErrorClass.TRANSIENT, ErrorClass.PERMANENT)
            if isinstance(error, ToolError) and error.error in unchanged:
                raise
            failure = _failure(lieferant, error)
            raise SupplierError(ErrorClass.UNKNOWN, failure.grund, failure.http_status) from None

    async def _named(self, name: str) -> Adapter:
        for adapter in await self.adapters():
            if adapter.name == name:
                return adapter
        raise SupplierError(ErrorClass.PERMANENT, "nicht_erreichbar")


async def _offers(adapter: Adapter, bedarf: Bedarf, bevorzugt: Sequence[str]) -> list[Angebot]:
    found = await adapter.read(bedarf)
    if isinstance(adapter, Capped) and (missing := {*bevorzugt} - {each.id for each in found}):
        found = [*found, *await adapter.read_named(bedarf, sorted(missing))]
    eigen = isinstance(adapter, TarifAdapter)
    ours: dict[str, object] = {"anpassbar": isinstance(adapter, Adjustable), "eigen": eigen}
    if not eigen:
        ours["warnung"] = None  # the clerk reads it as our own words
    return [angebot.model_copy(update=ours) for angebot in found]


def _failure(lieferant: str, error: Exception) -> SupplierError:
    if isinstance(error, SupplierError):
        return error
    if isinstance(error, TimeoutError):
        return SupplierError(ErrorClass.TRANSIENT, "zeit")
    _log.error("the adapter of %s crashed", lieferant, exc_info=error)
    return SupplierError(ErrorClass.IMPLAUSIBLE, "unlesbar")
