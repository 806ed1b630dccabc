"""The operator's own stock: imported rates, allotments and the answers that clerks record."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal

import sqlalchemy as sa

from servers.common.cells import fold
from servers.common.clock import Clock, now
from servers.common.errors import InputError
from servers.lieferanten.adapter import Adapter
from servers.lieferanten.schema import Auftrag, Bedarf, Preisliste, Tarifzeile
from servers.lieferanten.tarife import preise, saisons
from servers.lieferanten.tarife.adapter import TarifAdapter
from servers.lieferanten.tarife.angebote import covering, evaluate
from servers.lieferanten.tarife.pflege import adressen
from servers.lieferanten.tarife.pflege.listen import Listen
from servers.lieferanten.tarife.pflege.namen import SUFFIX, checked
from servers.lieferanten.tarife.sheet import UEBERALL, read_tarife, template
from servers.lieferanten.tarife.tables import (
    LISTEN,
    RESERVIERUNGEN,
    SAISONS,
    ZUSAGEN,
    live,
    open_tables,
    writing,
)

_MAX_BETRAG = 10**9
_REVISION = sa.select(sa.func.sum(LISTEN.c.revision))
_LIEFERANTEN = sa.select(LISTEN.c.lieferant, LISTEN.c.arten).order_by(LISTEN.c.lieferant)


class Bestand:
    """`reserved` are the live suppliers' names. Rates under such a name answer as „… (Tarif)“."""

    def __init__(self, url: str, clock: Clock = now, reserved: Collection[str] = ()) -> None:
        self._engine = open_tables(url)
        self._clock = clock
        self.listen = Listen(self._engine, clock)
        self._reserved = {name.casefold() for name in reserved}
        self._ziele: tuple[int | None, dict[str, list[str]]] = (None, {})
        self._leistungen: tuple[int | None, dict[str, tuple[str, ...]]] = (None, {})

    def close(self) -> None:
        self._engine.dispose()

    def ziele(self) -> dict[str, list[str]]:
        """Each destination with its places. Read again only after an import, by any process."""
        with self._engine.connect() as connection:
            revision = connection.scalar(_REVISION)
            if revision != self._ziele[0]:
                lists = connection.scalars(sa.select(LISTEN.c.ziele))
                self._ziele = revision, _merge(pair for pairs in lists for pair in pairs)
        return {ziel: orte.copy() for ziel, orte in self._ziele[1].items()}

    def leistungen(self) -> dict[str, tuple[str, ...]]:
        """The names of the houses and the programme, by folded destination. Kept like `ziele`."""
        with self._engine.connect() as connection:
            revision = connection.scalar(_REVISION)
            if revision != self._leistungen[0]:
                query = sa.select(SAISONS.c.suchwort, SAISONS.c.bezeichnung).distinct()
                names = defaultdict(list)
                for ziel, name in connection.execute(query.where(SAISONS.c.art != "bus")):
                    names[ziel].append(name)
                self._leistungen = revision, {ziel: tuple(names[ziel]) for ziel in names}
        return self._leistungen[1].copy()

    def lieferanten(self) -> list[str]:
        """The names under which the imported rates answer."""
        return [adapter.name for adapter in self._adapters()]

    def vorlage(self, suffix: str) -> bytes:
        return template(suffix)

    def lesen(self, data: bytes) -> list[Tarifzeile]:
        return read_tarife(data)

    def importieren(self, lieferant: str, zeilen: Iterable[Tarifzeile]) -> int:
        """Store rows without asking. Returns how many are new or changed."""
        return self.listen.importieren(lieferant, Preisliste([*zeilen]), Auftrag(), {}).geaendert

    def zusagen(
        self,
        lieferant: str,
        angebot: str,
        bedarf: Bedarf,
        betrag: Decimal,
        ez_zuschlag: Decimal | None,
        bis: datetime | None,
    ) -> None:
        """Record a supplier's answer, in the unit and currency of the offer's first `Tarif`.

        That is a flat price for a rate per kilometre, and includes half board where that does.
        Until `bis`, or for good, it is an allotment for this case, these dates and this head count.
        It replaces the case's earlier answers for this offer that share a day or night with it.
        Without `ez_zuschlag`, the sheet's supplement stands.
        """
        if not (_is_money(betrag) and betrag > 0):
            raise InputError("Der Preis muss über 0 liegen, mit höchstens zwei Nachkommastellen.")
        if ez_zuschlag is not None and not _is_money(ez_zuschlag):
            raise InputError(
                "Der EZ-Zuschlag muss ein Betrag ab 0 mit höchstens zwei Nachkommastellen sein."
            )
        if bis and bis <= self._clock():
            raise InputError("Das Optionsdatum liegt in der Vergangenheit.")
        if bedarf.fall is None:
            raise InputError("Eine Zusage gehört zu einem Vorgang.")
        lieferant = lieferant.removesuffix(SUFFIX)
        key = {"fall": bedarf.fall, "lieferant": lieferant, "angebot": angebot}
        with writing(self._engine) as connection:
            found = evaluate(connection, lieferant, [angebot], bedarf, self._clock())
            if not found:
                raise InputError("Dieses Angebot steht für diese Reise in keiner Preisliste.")
            offered = found[0].angebot
            board = bedarf.halbpension and offered.hp_zuschlag is not None
            nightly = offered.tarife and offered.tarife[0].einheit in preise.NIGHTLY
            if board and nightly and betrag <= (offered.hp_zuschlag or 0):
                raise InputError(
                    "Der Preis gilt mit Halbpension und muss über deren Zuschlag liegen."
                )
            # Where nights are counted, one stay may begin on the day that another ends.
            last = found[0].tage[-1]
            earliest_end = bedarf.anreise + (bedarf.abreise - last)
            overlaps = (ZUSAGEN.c.anreise <= last) & (ZUSAGEN.c.abreise >= earliest_end)
            connection.execute(ZUSAGEN.delete().filter_by(**key).where(overlaps))
            connection.execute(
                ZUSAGEN.insert().values(
                    **key,
                    anreise=bedarf.anreise,
                    abreise=bedarf.abreise,
                    personen=bedarf.personen,
                    preis=saisons.cents(betrag),
                    ez_zuschlag=saisons.cents(ez_zuschlag),
                    ablauf=bis,
                    km=bedarf.km,
                    halbpension=board,
                )
            )

    def zuruecknehmen(self, lieferant: str, angebot: str, bedarf: Bedarf) -> bool:
        """Withdraw the answer for this need, if there is one. A hold on it stays."""
        delete = ZUSAGEN.delete().filter_by(
            fall=bedarf.fall, lieferant=lieferant.removesuffix(SUFFIX), angebot=angebot
        )
        with writing(self._engine) as connection:
            return connection.execute(delete.where(covering(bedarf))).rowcount > 0

    def adressen(self) -> dict[str, str]:
        """By the supplier's name, as its offers spell it."""
        with self._engine.connect() as connection:
            return adressen.read(connection)

    def adresse_setzen(self, lieferant: str, email: str | None) -> None:
        """For any name, also one without rates. None removes the address."""
        name = checked(lieferant, 200)
        name = next((other for other in self.lieferanten() if fold(other) == fold(name)), name)
        with writing(self._engine) as connection:
            adressen.write(connection, name, email)

    def festschreiben(self, schluessel: str) -> bool:
        """Keep a hold for good. False unless it is a live hold on our own allotment."""
        return self._expire(schluessel, None, RESERVIERUNGEN.c.eigen)

    def befristen(self, schluessel: str, bis: datetime | None) -> bool:
        """Set when a hold ends; None is never. False unless it is a live hold on our rates."""
        return self._expire(schluessel, bis, sa.true())

    def _expire(
        self, schluessel: str, ablauf: datetime | None, only: sa.ColumnElement[bool]
    ) -> bool:
        hold = RESERVIERUNGEN.c
        with writing(self._engine) as connection:
            update = RESERVIERUNGEN.update().where(
                hold.schluessel == schluessel, only, live(self._clock())
            )
            return connection.execute(update.values(ablauf=ablauf)).rowcount > 0

    def vergessen(self, case_id: str) -> None:
        """Drop the answers recorded for a deleted case."""
        with self._engine.begin() as connection:
            connection.execute(ZUSAGEN.delete().where(ZUSAGEN.c.fall == case_id))

    async def adapters(self) -> list[Adapter]:
        return await asyncio.to_thread(self._adapters)

    def _adapters(self) -> list[Adapter]:
        with self._engine.connect() as connection:
            return [
                TarifAdapter(self.public(name), arten, name, self._engine, self._clock)
                for name, arten in connection.execute(_LIEFERANTEN)
            ]

    def public(self, name: str) -> str:
        """The name under which a stored supplier's rates answer, and its address is kept."""
        return name + SUFFIX if name.casefold() in self._reserved else name


def _is_money(betrag: Decimal) -> bool:
    return betrag.is_finite() and 0 <= betrag < _MAX_BETRAG and betrag == round(betrag, 2)


def _merge(pairs: Iterable[list[str]]) -> dict[str, list[str]]:
    """One entry for each destination, preferring „Rügen“ to „rügen“ and „RÜGEN“."""
    names: dict[str, str] = {}
    orte: dict[str, set[str]] = defaultdict(set)
    for ziel, ort in sorted(pairs, key=lambda pair: (pair[0].isupper() or pair[0].islower(), pair)):
        if fold(ziel) not in UEBERALL:
            orte[names.setdefault(fold(ziel), ziel)].add(ort)
    return {ziel: sorted(orte[ziel] - {"", ziel}) for ziel in sorted(orte)}
