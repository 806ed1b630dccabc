"""Telling what is the same supplier or the same offer under another spelling."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from difflib import SequenceMatcher

import sqlalchemy as sa

from servers.common.cells import fold
from servers.common.errors import InputError
from servers.common.text import normalise
from servers.lieferanten.schema import Tarifzeile
from servers.lieferanten.tarife.saisons import Saison
from servers.lieferanten.tarife.sheet import Identity, by_offer
from servers.lieferanten.tarife.tables import LISTEN, NAMEN, RESERVIERUNGEN, SAISONS, live

SUFFIX = " (Tarif)"
_LEGAL = {"gmbh", "mbh", "ag", "kg", "ohg", "gbr", "ug", "co", "cokg", "ek", "ev", "sro", "ltd"}
_LEGAL |= {"fa", "firma"}
_ALIKE = 0.85
_BATCH = 5000

Places = dict[str, tuple[str, str]]
"""By folded place, the offer's id and the place as it is spelled."""


def checked(lieferant: str, longest: int) -> str:
    name = " ".join(normalise(lieferant).split())
    if not (0 < len(name) <= longest and name.isprintable()):
        raise InputError(f"Der Name des Lieferanten braucht 1 bis {longest} Zeichen.")
    return name


def known(connection: sa.Connection, lieferant: str) -> str | None:
    """The stored supplier of this name, with or without its legal form."""
    name = lieferant.strip().removesuffix(SUFFIX)
    stored = connection.scalars(sa.select(LISTEN.c.lieferant)).all()
    if name in stored or not fold(name):
        return name if name in stored else None
    same = [other for other in stored if fold(other) == fold(name)]
    # „Müller GmbH“ is „Müller“, but need not be „Müller KG“.
    bare = [other for other in stored if fold(other) == _bare(name) or _bare(other) == fold(name)]
    return same[0] if same else bare[0] if len(bare) == 1 else None


def angebot_id(identity: Sequence[str]) -> str:
    name = "\n".join(identity)
    return f"t-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def stored(connection: sa.Connection, lieferant: str, *tables: sa.Table) -> dict[Identity, Places]:
    """A supplier's offers by name. Later tables win."""
    offers: dict[Identity, Places] = defaultdict(dict)
    for table in tables:
        query = sa.select(*table.c["suchwort", "art", "bezeichnung", "ort", "angebot"]).distinct()
        for ziel, art, name, ort, id in connection.execute(query.filter_by(lieferant=lieferant)):
            offers[ziel, art, name.casefold()][fold(ort)] = id, ort
    return dict(offers)


def assign(
    connection: sa.Connection, lieferant: str, zeilen: Sequence[Tarifzeile]
) -> tuple[dict[str, list[Tarifzeile]], list[str]]:
    """The rows by their offer's id, and a note on each new namesake of a stored offer.

    An offer keeps its id for good, since holds and plans name it.
    """
    offers = stored(connection, lieferant, NAMEN, SAISONS)
    taken = {id for places in offers.values() for id, _ in places.values()}
    found: dict[str, list[Tarifzeile]] = {}
    notes = []
    for identity, orte in by_offer(zeilen).items():
        places = offers.get(identity, {})
        for ort, indices in orte.items():
            rows = [zeilen[index] for index in indices]
            id = _recognised(places, ort, rows[0])
            if id is None or (id in found and (ort not in places or _clash(found[id], rows))):
                id = angebot_id(identity)
                while id in taken:
                    id = angebot_id((id, ort))
                taken.add(id)
                if others := [name for key, (_, name) in places.items() if key and key not in orte]:
                    notes.append(
                        f"„{rows[0].bezeichnung}“ gibt es schon in {others[0]}. "
                        f"In {rows[0].ort} ist es ein zweites Angebot mit eigenem Kontingent."
                    )
            found.setdefault(id, []).extend(rows)
    return found, notes


def twins(
    connection: sa.Connection, lieferant: str, offers: Collection[Saison], now: datetime
) -> dict[str, str]:
    """For each of these offers that another supplier has an allotment of, that supplier.

    Any two firms may have a „Reisebus“, so only a house counts under a wholly different name.
    """
    others = connection.scalars(
        sa.select(LISTEN.c.lieferant).where(LISTEN.c.lieferant != lieferant)
    )
    alike = {o: SequenceMatcher(None, _bare(o), _bare(lieferant)).ratio() >= _ALIKE for o in others}
    if not (alike and offers):
        return {}
    columns = "lieferant", "suchwort", "art", "bezeichnung", "ort"
    hold, ziele = RESERVIERUNGEN.c, sorted({offer.suchwort for offer in offers})
    same = (hold.lieferant == NAMEN.c.lieferant) & (hold.angebot == NAMEN.c.angebot)
    queries = [sa.select(*NAMEN.c[columns]).where(same, hold.eigen, live(now))]
    queries += [
        sa.select(*SAISONS.c[columns]).where(
            SAISONS.c.lieferant.in_(alike),
            SAISONS.c.suchwort.in_(ziele[start : start + _BATCH]),
            SAISONS.c.kontingent > 0,
            SAISONS.c.doppelt == "",
        )
        for start in range(0, len(ziele), _BATCH)
    ]
    rivals: dict[Identity, dict[str, str]] = defaultdict(dict)
    for query in queries:
        for other, ziel, art, name, ort in connection.execute(query.distinct()):
            if other != lieferant and (art == "unterkunft" or alike[other]):
                rivals[ziel, art, fold(name)][fold(ort)] = other
    found = (
        (
            offer.angebot,
            _at(rivals.get((offer.suchwort, offer.art, fold(offer.bezeichnung))), offer),
        )
        for offer in offers
    )
    return {id: other for id, other in found if other}


def _at(rivals: Mapping[str, str] | None, offer: Saison) -> str | None:
    """A row without a place may be in any."""
    ort = fold(offer.ort)
    return next((who for at, who in (rivals or {}).items() if at == ort or not (at and ort)), None)


def _recognised(places: Places, ort: str, zeile: Tarifzeile) -> str | None:
    if ort in places:
        return places[ort][0]
    ids = {id for id, _ in places.values()}
    if not ort and len(ids) > 1:
        orte = " und ".join(sorted(name for _, name in places.values())[:5])
        raise InputError(f"„{zeile.bezeichnung}“ gibt es in {orte}. Bitte den Ort angeben.")
    return ids.pop() if ids and (not ort or [*places] == [""]) else None


def _clash(these: list[Tarifzeile], those: list[Tarifzeile]) -> bool:
    return any(a.von <= b.bis and b.von <= a.bis for a in these for b in those)


def _bare(name: str) -> str:
    words = map(fold, re.split(r"[\s,&_-]+", name))
    return "".join(word for word in words if word not in _LEGAL) or fold(name)
