"""What a supplier's stored seasons offer for one need, given the holds and recorded answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any, Literal

import sqlalchemy as sa

from servers.common.cells import fold
from servers.lieferanten.schema import Angebot, Bedarf, Tarif
from servers.lieferanten.tarife.saisons import Saison
from servers.lieferanten.tarife.tables import RESERVIERUNGEN, SAISONS, ZUSAGEN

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
    zusage_bis: datetime | None
    """Set if the offer rests on the supplier's answer and not on our own allotment."""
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
        if (row.suchwort, row.art) == (fold(bedarf.ziel), bedarf.art):
            saisons[row.angebot].append(Saison._make(row))
    holds = defaultdict(list)
    taken = _during(RESERVIERUNGEN, lieferant, ids, bedarf).where(live(now), RESERVIERUNGEN.c.eigen)
    for row in connection.execute(taken):
        holds[row.angebot].append(row)
    answers = ZUSAGEN.select().where(
        ZUSAGEN.c.fall == bedarf.fall,
        ZUSAGEN.c.lieferant == lieferant,
        _covering(bedarf),
        ZUSAGEN.c.personen >= bedarf.personen,
        ZUSAGEN.c.ablauf > now,
    )
    zusagen = {row.angebot: row for row in connection.execute(answers)}
    found = (_treffer(saisons[id], holds[id], zusagen.get(id), bedarf, now) for id in ids)
    return [treffer for treffer in found if treffer]


def live(now: datetime) -> sa.ColumnElement[bool]:
    """Whether a hold still takes up room."""
    hold = RESERVIERUNGEN.c
    return (hold.status == "held") & (hold.ablauf.is_(None) | (hold.ablauf > now))


def _covering(bedarf: Bedarf) -> sa.ColumnElement[bool]:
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
        for table, valid in ((ZUSAGEN, ZUSAGEN.c.ablauf > now), (RESERVIERUNGEN, live(now)))
    )
    return sorted(connection.scalars(sa.union(*queries)))


def _candidates(connection: sa.Connection, lieferant: str, bedarf: Bedarf) -> Sequence[str]:
    """Offers with a rate on the first day: big enough allotments first, then by its cost."""
    saison, nights = SAISONS.c, (bedarf.abreise - bedarf.anreise).days
    units = sa.func.coalesce((saison.max_personen + bedarf.personen - 1) // saison.max_personen, 1)
    factors = {
        "pro_person_nacht": bedarf.personen * (1 if bedarf.eintaegig else nights),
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
        saison.suchwort == fold(bedarf.ziel),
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
    first = plan[bedarf.anreise]
    every_day = bedarf.eintaegig or first.einheit in ("pro_person_nacht", "pro_tag")
    daily = list(plan.values()) if every_day else [first]
    prices = [_price(saison, zusage) for saison in daily]
    if bedarf.eintaegig:
        prices = [max(prices, key=lambda price: (price[0], price[1] or 0))]
    status = _status(plan, holds, bedarf)
    angebot = Angebot(
        id=first.angebot,
        lieferant=first.lieferant,
        art=first.art,
        bezeichnung=first.bezeichnung,
        ort=first.ort,
        merkmale=[
            merkmal
            for merkmal in first.merkmale.splitlines()
            if all(merkmal in s.merkmale.splitlines() for s in plan.values())
        ],
        stichworte=first.stichworte.splitlines(),
        anreise=bedarf.anreise,
        abreise=bedarf.abreise,
        status="frei" if zusage else status,
        stand=now,
        waehrung=first.waehrung,
        tarife=[
            Tarif(
                betrag=Decimal(preis).scaleb(-2),
                einheit=first.einheit,
                anzahl=len(list(days)),
                ez_zuschlag=None if zuschlag is None else Decimal(zuschlag).scaleb(-2),
            )
            for (preis, zuschlag), days in groupby(prices)
        ],
        freiplatz_ab=_freiplatz_ab(daily),
        drittland=first.drittland,
        max_personen=min((s.max_personen for s in plan.values() if s.max_personen), default=None),
    )
    return Treffer(angebot, list(plan), zusage.ablauf if zusage else None, status == "frei")


def _price(saison: Saison, zusage: sa.Row[Any] | None) -> tuple[int, int | None]:
    if zusage is None:
        return saison.preis, saison.ez_zuschlag
    return zusage.preis, saison.ez_zuschlag if zusage.ez_zuschlag is None else zusage.ez_zuschlag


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
        # One case is one group: its holds do not add up, and never stand in its own way.
        groups: dict[str, int] = defaultdict(int)
        for hold in holds:
            if hold.von <= day <= hold.bis:
                group = hold.fall or hold.schluessel
                groups[group] = max(groups[group], hold.personen)
        own = groups.pop(bedarf.fall or "", 0)
        if saison.kontingent is None or own >= bedarf.personen:
            continue
        if sum(groups.values()) + bedarf.personen > saison.kontingent:
            return "ausgebucht"
    return "auf_anfrage" if any(s.kontingent is None for s in plan.values()) else "frei"
