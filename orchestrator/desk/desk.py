"""Everything that the use cases work with."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Protocol

from orchestrator.desk.access import Access
from orchestrator.harness import Harness, Json, Limits, Model, Trace
from orchestrator.store import runs
from orchestrator.store.database import Database
from orchestrator.team.tools import Servers
from orchestrator.trip.anfrage import Ziel
from orchestrator.trip.betrieb import Betrieb
from servers.common.cells import fold
from servers.common.clock import Clock, now
from servers.lieferanten.schema import Bedarf, Tarifzeile

if TYPE_CHECKING:
    from orchestrator.desk.rates import Listen
    from orchestrator.knowledge.index import Index


class Bestand(Protocol):
    """The operator's own rates and allotments. The `lieferanten` server owns their tables."""

    @property
    def listen(self) -> "Listen": ...
    def public(self, name: str) -> str: ...
    def ziele(self) -> dict[str, list[str]]: ...
    def leistungen(self) -> dict[str, tuple[str, ...]]: ...
    def lieferanten(self) -> list[str]: ...
    def vorlage(self, suffix: str) -> bytes: ...
    def lesen(self, data: bytes) -> list[Tarifzeile]: ...
    def importieren(self, lieferant: str, zeilen: Sequence[Tarifzeile]) -> int: ...
    def festschreiben(self, schluessel: str) -> bool: ...
    def befristen(self, schluessel: str, bis: datetime | None) -> bool: ...
    def vergessen(self, case_id: str) -> None: ...
    def zusagen(
        self,
        lieferant: str,
        angebot: str,
        bedarf: Bedarf,
        betrag: Decimal,
        ez_zuschlag: Decimal | None,
        bis: datetime | None,
    ) -> None: ...
    def zuruecknehmen(self, lieferant: str, angebot: str, bedarf: Bedarf) -> bool: ...
    def adressen(self) -> dict[str, str]: ...
    def adresse_setzen(self, lieferant: str, email: str | None) -> None: ...


@dataclass(frozen=True)
class Desk:
    database: Database
    servers: Servers
    bestand: Bestand
    model: Model
    betrieb: Betrieb
    approval_key: str = field(repr=False)
    limits: Limits = field(default_factory=Limits)
    clock: Clock = now
    terms: Callable[[], "Index"] | None = None
    """Opens the index of the operator's terms. Blocks."""
    enqueue: Callable[[str], Awaitable[None]] | None = None
    """Has a worker execute a new run. Without it, the caller executes the run itself."""
    max_queued: int = 1000
    running: dict[str, asyncio.Task[object]] = field(default_factory=dict)
    """The runs that this process is executing."""

    @property
    def access(self) -> Access:
        return Access(self.database, self.clock)

    async def ziele(self, *, leistungen: bool = False) -> list[Ziel]:
        """From the configuration and the imported rates; never from a live supplier.

        The `leistungen` take a scan of the rates after each import, so they come only on request.
        """
        return await asyncio.to_thread(self._ziele, leistungen)

    def _ziele(self, leistungen: bool) -> list[Ziel]:
        names = self.bestand.leistungen() if leistungen else {}
        ziele = {ziel.name.casefold(): ziel for ziel in self.betrieb.ziele}
        for name, orte in self.bestand.ziele().items():
            known = ziele.get(name.casefold(), Ziel(name=name))
            places = tuple(dict.fromkeys((*known.orte, *orte)))
            offered = known.leistungen + names.get(fold(name), ())
            ziele[name.casefold()] = Ziel(name=known.name, orte=places, leistungen=offered)
        return list(ziele.values())

    def harness(self, trace: Trace) -> Harness:
        return Harness(self.model, trace, self.limits, self.clock)

    def sequel(self, run_id: str) -> Trace:
        """A trace for what happens to a run after it has ended."""

        async def store(events: Sequence[Json]) -> None:
            await self.database.write(runs.append, run_id, events)

        return Trace(store=store, clock=self.clock)
