"""What is held against an allotment."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from servers.lieferanten.tarife.saisons import Saison
from servers.lieferanten.tarife.tables import RESERVIERUNGEN, live


def groups(holds: Iterable[sa.Row[Any]], day: date) -> dict[str, int]:
    """The people held on a day. One case is one group: its holds do not add up."""
    found: dict[str, int] = defaultdict(int)
    for hold in holds:
        if hold.von <= day <= hold.bis:
            group = hold.fall or hold.schluessel
            found[group] = max(found[group], hold.personen)
    return found


def peak(holds: Iterable[sa.Row[Any]], saison: Saison) -> int:
    """The most people held on one day of the season."""
    during = [hold for hold in holds if hold.von <= saison.bis and hold.bis >= saison.von]
    days = {max(hold.von, saison.von) for hold in during}
    return max((sum(groups(during, day).values()) for day in days), default=0)


def overdrawn(saison: Saison, people: int) -> str:
    if saison.kontingent is None or people <= saison.kontingent:
        return ""
    return f"Das Kontingent von {saison.kontingent} ist mit {people} gehaltenen Plätzen überbucht."


def held(
    connection: sa.Connection, now: datetime, *lieferanten: str
) -> dict[tuple[str, str], list[sa.Row[Any]]]:
    """The live holds on these suppliers' allotments, by supplier and offer."""
    hold, found = RESERVIERUNGEN.c, defaultdict(list)
    query = RESERVIERUNGEN.select().where(hold.lieferant.in_(lieferanten), hold.eigen, live(now))
    for row in connection.execute(query):
        found[row.lieferant, row.angebot].append(row)
    return dict(found)
