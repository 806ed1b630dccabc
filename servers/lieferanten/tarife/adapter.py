"""One supplier's imported rates in the seat of a live supplier."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from servers.common.clock import Clock
from servers.lieferanten.schema import Angebot, Art, Bedarf, Reservierung, Vorreservierung
from servers.lieferanten.tarife.angebote import evaluate, search
from servers.lieferanten.tarife.tables import RESERVIERUNGEN, live, writing


@dataclass(frozen=True)
class TarifAdapter:
    name: str
    arten: Collection[Art]
    lieferant: str
    """The name in the tables. It differs from `name` if a live supplier has that too."""
    engine: sa.Engine
    clock: Clock

    async def read(self, bedarf: Bedarf) -> list[Angebot]:
        return await asyncio.to_thread(self._read, bedarf)

    async def read_named(self, bedarf: Bedarf, ids: Sequence[str]) -> list[Angebot]:
        return await asyncio.to_thread(self._read, bedarf, ids)

    async def hold(self, schluessel: str, vorreservierung: Vorreservierung) -> Reservierung:
        return await asyncio.to_thread(self._hold, schluessel, vorreservierung)

    async def adjust(self, schluessel: str, bedarf: Bedarf, anpassung: str) -> Reservierung:
        return await asyncio.to_thread(self._adjust, schluessel, bedarf, anpassung)

    async def lookup(self, schluessel: str) -> Reservierung:
        return await asyncio.to_thread(self._lookup, schluessel)

    async def release(self, schluessel: str) -> Reservierung:
        return await asyncio.to_thread(self._release, schluessel)

    def _read(self, bedarf: Bedarf, ids: Sequence[str] | None = None) -> list[Angebot]:
        with self.engine.connect() as connection:
            if ids is None:
                found = search(connection, self.lieferant, bedarf, self.clock())
            else:
                found = evaluate(connection, self.lieferant, ids, bedarf, self.clock())
        return [treffer.angebot.model_copy(update={"lieferant": self.name}) for treffer in found]

    def _hold(self, schluessel: str, vorreservierung: Vorreservierung) -> Reservierung:
        with writing(self.engine) as connection:
            if self._record(connection, schluessel).status == "not_found":
                row = self._decide(connection, vorreservierung)
                connection.execute(RESERVIERUNGEN.insert().values(schluessel=schluessel, **row))
            return self._record(connection, schluessel)

    def _decide(
        self, connection: sa.Connection, vorreservierung: Vorreservierung
    ) -> dict[str, object]:
        """The row to record. A refusal is kept too, so that its key never gets another answer."""
        bedarf, now = vorreservierung.bedarf, self.clock()
        row: dict[str, object] = {
            "lieferant": self.lieferant,
            "angebot": vorreservierung.angebot,
            "fall": bedarf.fall,
            "personen": bedarf.personen,
        }
        for treffer in evaluate(connection, self.lieferant, [vorreservierung.angebot], bedarf, now):
            if treffer.angebot.status == "frei" and vorreservierung.bis > now:
                # A firm booking is no option beside our allotment: where that has room, it uses it.
                eigen = treffer.zusage_bis is None and treffer.kontingent_frei
                return row | {
                    "status": "held",
                    "von": treffer.tage[0],
                    "bis": treffer.tage[-1],
                    "eigen": eigen,
                    "ablauf": min(vorreservierung.bis, treffer.zusage_bis or vorreservierung.bis),
                }
        days = {"von": bedarf.anreise, "bis": bedarf.abreise}
        return row | days | {"status": "refused", "eigen": False}

    def _adjust(self, schluessel: str, bedarf: Bedarf, anpassung: str) -> Reservierung:
        with writing(self.engine) as connection:
            if (record := self._record(connection, schluessel)).anpassung == anpassung:
                return record
            query = RESERVIERUNGEN.select().where(self._key(schluessel), live(self.clock()))
            hold = connection.execute(query).first()
            if not (hold and (row := self._moved(connection, hold, bedarf))):
                return Reservierung(schluessel=schluessel, status="refused")
            update = RESERVIERUNGEN.update().where(self._key(schluessel))
            connection.execute(update.values(anpassung=anpassung, **row))
            return self._record(connection, schluessel)

    def _moved(
        self, connection: sa.Connection, hold: sa.Row[Any], bedarf: Bedarf
    ) -> dict[str, object] | None:
        """What changes in the hold's row, or None if there is no room."""
        # Asked in the name of the hold's own group, so that the hold counts as free.
        bedarf = bedarf.model_copy(update={"fall": hold.fall or hold.schluessel})
        for treffer in evaluate(connection, self.lieferant, [hold.angebot], bedarf, self.clock()):
            von, bis = treffer.tage[0], treffer.tage[-1]
            row: dict[str, object] = {"von": von, "bis": bis, "personen": bedarf.personen}
            if hold.von <= von and bis <= hold.bis and bedarf.personen <= hold.personen:
                return row
            # The hold keeps its expiry, so an answer that ends sooner cannot carry it.
            if treffer.zusage_bis and hold.ablauf and hold.ablauf <= treffer.zusage_bis:
                return row | {"eigen": False}
            if treffer.kontingent_frei:
                return row | {"eigen": True}
            if treffer.zugesagt and treffer.zusage_bis is None:
                return row | {"eigen": False}
        return None

    def _lookup(self, schluessel: str) -> Reservierung:
        with self.engine.connect() as connection:
            return self._record(connection, schluessel)

    def _release(self, schluessel: str) -> Reservierung:
        with writing(self.engine) as connection:
            update = RESERVIERUNGEN.update().where(self._key(schluessel), live(self.clock()))
            connection.execute(update.values(status="released"))
            return self._record(connection, schluessel)

    def _record(self, connection: sa.Connection, schluessel: str) -> Reservierung:
        row = connection.execute(RESERVIERUNGEN.select().where(self._key(schluessel))).first()
        if row is None:
            return Reservierung(schluessel=schluessel, status="not_found")
        record = Reservierung(schluessel=schluessel, status=row.status, anpassung=row.anpassung)
        if row.status != "held":
            return record
        if row.ablauf and row.ablauf <= self.clock():
            return record.model_copy(update={"status": "expired"})
        referenz = f"{'Kontingent' if row.eigen else 'Zusage'}-{schluessel[:8]}"
        return record.model_copy(update={"referenz": referenz, "bis": row.ablauf})

    def _key(self, schluessel: str) -> sa.ColumnElement[bool]:
        hold = RESERVIERUNGEN.c
        return (hold.schluessel == schluessel) & (hold.lieferant == self.lieferant)
