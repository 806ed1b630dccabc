"""What a supplier's stored seasons offer for one need, given the holds and recorded answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from servers.common.cells import fold
from servers.lieferanten.schema import Angebot, Bedarf
from servers.lieferanten.tarife import belegung, preise
from servers.lieferanten.tarife.saisons import Saison, amount
from servers.lieferanten.tarife.sheet import UEBERALL
from servers.lieferanten.tarife.tables import RESERVIERUNGEN, SAISONS, ZUSAGEN, live, standing

MAX_ANGEBOTE = 50
MAX_PROGRAMME = 200
"""Higher, because a customer's requests are matched against the whole catalogue."""
_BATCH = 100
_RANK = {"frei": 0, "auf_anfrage": 1, "ausgebucht": 2}


@dataclass(frozen=True)
class Treffer:
    angebot: Angebot
    tage: list[date]
    """The days on which the group uses the allotment."""
    zugesagt: bool
    """Whether the offer rests on the supplier's answer and not on our own allotment."""
    zusage_bis: datetime | None
    """When that answer lapses. A firm one never does."""
    kontingent_frei: bool
    """Whether our own allotment has room, whatever the supplier has answered."""


def search(
    connection: sa.Connection, lieferant: str, bedarf: Bedarf, now: datetime
) -> list[Treffer]:
    """Up to the cap: the case's own first, then by status, then the cheapest."""
    cap = MAX_PROGRAMME if bedarf.art == "programm" else MAX_ANGEBOTE
    own = _own(connection, lieferant, bedarf, now)
    ids = list(dict.fromkeys([*own, *_candidates(connection, lieferant, bedarf)]))
    found: list[Treffer] = []
    for start in range(0, len(ids), _BATCH):
        found += evaluate(connection, lieferant, ids[start : start + _BATCH], bedarf, now)
        if sum(treffer.angebot.status != "ausgebucht" for treffer in found) >= cap:
            break
    found.sort(key=lambda treffer: (treffer.angebot.id not in own, _RANK[treffer.angebot.status]))
    return found[:cap]


def evaluate(
    connection: sa.Connection, lieferant: str, ids: Sequence[str], bedarf: Bedarf, now: datetime
) -> list[Treffer]:
    """Those of the offers that have a price for every day of the stay, in the order given."""
    saisons: dict[str, list[Saison]] = defaultdict(list)
    for row in connection.execute(_during(SAISONS, lieferant, ids, bedarf)):
        # Filtered here: in SQL it would tempt the planner to walk the whole destination.
        if row.art == bedarf.art and row.suchwort in (fold(bedarf.ziel), *UEBERALL):
            saisons[row.angebot].append(Saison._make(row))
    holds = defaultdict(list)
    taken = _during(RESERVIERUNGEN, lieferant, ids, bedarf).where(live(now), RESERVIERUNGEN.c.eigen)
    for row in connection.execute(taken):
        holds[row.angebot].append(row)
    answers = ZUSAGEN.select().where(
        ZUSAGEN.c.fall == bedarf.fall,
        ZUSAGEN.c.lieferant == lieferant,
        covering(bedarf),
        ZUSAGEN.c.personen >= bedarf.personen,
        standing(now),
    )
    zusagen = {row.angebot: row for row in connection.execute(answers)}
    found = (_treffer(saisons[id], holds[id], zusagen.get(id), bedarf, now) for id in ids)
    return [treffer for treffer in found if treffer]


def covering(bedarf: Bedarf) -> sa.ColumnElement[bool]:
    """A house or a coach quotes for exactly these dates, a programme for any day among its own."""
    if bedarf.art == "programm":
        return (ZUSAGEN.c.anreise <= bedarf.anreise) & (ZUSAGEN.c.abreise >= bedarf.abreise)
    return (ZUSAGEN.c.anreise == bedarf.anreise) & (ZUSAGEN.c.abreise == bedarf.abreise)


def _during(
    table: sa.Table, lieferant: str, ids: Collection[str], bedarf: Bedarf
) -> sa.Select[Any]:
    return table.select().where(
        table.c.lieferant == lieferant,
        table.c.angebot.in_(ids),
        table.c.von <= bedarf.abreise,
        table.c.bis >= bedarf.anreise,
    )


def _own(connection: sa.Connection, lieferant: str, bedarf: Bedarf, now: datetime) -> list[str]:
    if bedarf.fall is None:
        return []
    queries = (
        sa.select(table.c.angebot).where(
            table.c.lieferant == lieferant, table.c.fall == bedarf.fall, valid
        )
        for table, valid in ((ZUSAGEN, standing(now)), (RESERVIERUNGEN, live(now)))
    )
    return sorted(connection.scalars(sa.union(*queries)))


def _candidates(connection: sa.Connection, lieferant: str, bedarf: Bedarf) -> Sequence[str]:
    """Offers with a rate on the first day: big enough allotments first, then by its cost."""
    saison, nights = SAISONS.c, (bedarf.abreise - bedarf.anreise).days
    units = sa.func.coalesce((saison.max_personen + bedarf.personen - 1) // saison.max_personen, 1)
    beds = sa.func.coalesce(saison.max_personen, 2)
    factors = {
        "pro_person_nacht": bedarf.personen * (1 if bedarf.eintaegig else nights),
        "pro_zimmer_nacht": (bedarf.personen + beds - 1) // beds * nights,
        "pro_km": units * (bedarf.km or 1),
        "pro_person": bedarf.personen,
        "pro_tag": units * (1 if bedarf.eintaegig else nights + 1),
    }
    cost = saison.preis * sa.case(factors, value=saison.einheit, else_=units)
    size = sa.case(
        (saison.kontingent >= bedarf.personen, 0), (saison.kontingent.is_(None), 1), else_=2
    )
    # We know no exchange rates here, so the currencies take turns.
    turn = sa.func.row_number().over(
        partition_by=(size, saison.waehrung), order_by=(cost, saison.angebot)
    )
    query = sa.select(saison.angebot).where(
        saison.lieferant == lieferant,
        saison.suchwort.in_((fold(bedarf.ziel), *UEBERALL)),
        saison.art == bedarf.art,
        saison.von <= bedarf.anreise,
        saison.bis >= bedarf.anreise,
    )
    return connection.scalars(query.order_by(size, turn, saison.waehrung)).all()


def _treffer(
    saisons: list[Saison],
    holds: list[sa.Row[Any]],
    zusage: sa.Row[Any] | None,
    bedarf: Bedarf,
    now: datetime,
) -> Treffer | None:
    plan = _plan(saisons, bedarf)
    if not plan:
        return None
    first, days = plan[bedarf.anreise], list(plan.values())
    sizes = [s.max_personen for s in days if s.max_personen and s.einheit != "pro_zimmer_nacht"]
    status = _status(plan, holds, bedarf)
    angebot = Angebot(
        id=first.angebot,
        lieferant=first.lieferant,
        art=first.art,
        bezeichnung=first.bezeichnung,
        ort=first.ort,
        beschreibung=first.beschreibung,
        merkmale=_merkmale(days, bedarf),
        stichworte=first.stichworte.splitlines(),
        anreise=bedarf.anreise,
        abreise=bedarf.abreise,
        status="frei" if zusage else status,
        stand=now,
        waehrung=first.waehrung,
        tarife=preise.tarife(days, zusage, bedarf),
        freiplatz_ab=_freiplatz_ab(preise.charged(days, bedarf)),
        drittland=first.drittland,
        max_personen=min(sizes, default=None),
        pro_km=amount(first.preis) if first.einheit == "pro_km" else None,
        hp_zuschlag=amount(preise.hp_zuschlag(days)),
        kurtaxe=amount(max(s.kurtaxe or 0 for s in days) or None),
        kind_bis=min((s.kind_bis for s in days if s.kind_bis is not None), default=None),
        warnung=_warnung(plan, holds, answered=bool(zusage)),
    )
    return Treffer(
        angebot, list(plan), bool(zusage), zusage.ablauf if zusage else None, status == "frei"
    )


def _merkmale(saisons: list[Saison], bedarf: Bedarf) -> list[str]:
    """Those that every day has. Half board that costs extra is one only where it is charged."""
    lists = [text.splitlines() for text in dict.fromkeys(s.merkmale for s in saisons)]
    merkmale = [merkmal for merkmal in lists[0] if all(merkmal in other for other in lists)]
    if (zuschlag := preise.hp_zuschlag(saisons)) is not None:
        merkmale = [m for m in merkmale if fold(m) not in ("halbpension", "hp")]
        if bedarf.halbpension or not zuschlag:
            merkmale.append("Halbpension")
    if any(preise.betten(saison) > 2 for saison in saisons):
        merkmale.append("Mehrbettzimmer")
    return list(dict.fromkeys(merkmale))


def _plan(saisons: list[Saison], bedarf: Bedarf) -> dict[date, Saison]:
    """The season of each day or night. Empty unless all have one, in one unit and currency."""
    plan: dict[date, Saison] = {}
    for offset in range((bedarf.abreise - bedarf.anreise).days + 1):
        day = bedarf.anreise + timedelta(days=offset)
        saison = next((s for s in saisons if s.von <= day <= s.bis), None)
        first = plan.get(bedarf.anreise, saison)
        if first and day == bedarf.abreise and _by_night(first):
            break
        if not (first and saison):
            return {}
        if (saison.einheit, saison.waehrung) != (first.einheit, first.waehrung):
            return {}
        plan[day] = saison
    return plan


def _by_night(saison: Saison) -> bool:
    if saison.art == "unterkunft":
        return saison.einheit != "pro_tag"
    return saison.einheit == "pro_person_nacht"


def _freiplatz_ab(saisons: list[Saison]) -> int | None:
    """The least generous rule among the seasons, so that we never count on too much."""
    rules = [saison.freiplatz_ab or 0 for saison in saisons]
    return max(rules) if all(rules) else None


def _status(
    plan: dict[date, Saison], holds: list[sa.Row[Any]], bedarf: Bedarf
) -> Literal["frei", "ausgebucht", "auf_anfrage"]:
    for day, saison in plan.items():
        groups = belegung.groups(holds, day)
        own = groups.pop(bedarf.fall or "", 0)  # a case never stands in its own way
        if saison.frei is None or own >= bedarf.personen:
            continue
        if sum(groups.values()) + bedarf.personen > saison.frei:
            return "ausgebucht"
    return "auf_anfrage" if any(s.frei is None for s in plan.values()) else "frei"


def _warnung(plan: dict[date, Saison], holds: list[sa.Row[Any]], answered: bool) -> str | None:
    """The gravest. An answer settles the price and the room, but not what others hold."""
    warnungen = [] if answered else [s.warnung or s.zweifel for s in plan.values()]
    warnungen += [
        belegung.overdrawn(saison, sum(belegung.groups(holds, day).values()))
        for day, saison in (plan.items() if holds else ())
    ]
    return next(filter(None, warnungen), None)
