"""Writing a sheet's rows over a supplier's stored seasons."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, overload

import sqlalchemy as sa

from servers.common.cells import fold
from servers.lieferanten.schema import Art, Preisbasis, Tarifzeile
from servers.lieferanten.tarife.sheet import identity
from servers.lieferanten.tarife.tables import LISTEN, SAISONS

_DAY = timedelta(days=1)
_BATCH = 5000


class Saison(NamedTuple):
    """A row of `SAISONS`."""

    lieferant: str
    angebot: str
    von: date
    bis: date
    suchwort: str
    ziel: str
    ort: str
    art: Art
    bezeichnung: str
    preis: int
    einheit: Preisbasis
    ez_zuschlag: int | None
    kontingent: int | None
    freiplatz_ab: int | None
    waehrung: str
    drittland: bool
    merkmale: str
    max_personen: int | None
    stichworte: str
    kurtaxe: int | None
    hp_zuschlag: int | None
    kinderpreis: int | None
    kind_bis: int | None
    beschreibung: str
    suchtext: str
    warnung: str = ""
    bisher: int | None = None
    doppelt: str = ""


def angebot_id(zeile: Tarifzeile) -> str:
    """The same for all seasons of an offer and in every import, whatever the letter case."""
    name = "\n".join(identity(zeile))
    return f"t-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def cents(betrag: Decimal | None) -> int | None:
    return None if betrag is None else int(betrag * 100)


@overload
def amount(cents: int | Decimal) -> Decimal: ...
@overload
def amount(cents: None) -> None: ...
def amount(cents: int | Decimal | None) -> Decimal | None:
    return None if cents is None else Decimal(cents).scaleb(-2)


def write(connection: sa.Connection, lieferant: str, zeilen: Iterable[Tarifzeile]) -> int:
    """Let each row replace its offer's rates on its own days. Returns how many rows changed."""
    new: dict[str, list[Saison]] = defaultdict(list)
    for zeile in zeilen:
        saison = _saison(lieferant, zeile)
        new[saison.angebot].append(saison)
    changed = 0
    ids = sorted(new)
    for start in range(0, len(ids), _BATCH):
        batch = {angebot: new[angebot] for angebot in ids[start : start + _BATCH]}
        changed += _write_offers(connection, lieferant, batch)
    if changed:
        _summarise(connection, lieferant)
    return changed


def _write_offers(connection: sa.Connection, lieferant: str, new: dict[str, list[Saison]]) -> int:
    batch = [saison for saisons in new.values() for saison in saisons]
    mine = SAISONS.select().where(SAISONS.c.lieferant == lieferant, SAISONS.c.angebot.in_([*new]))
    stored = {Saison._make(row) for row in connection.execute(mine)}
    fresh = [saison for saison in batch if saison not in stored]
    outdated, kept = [], []
    for old in stored.difference(batch):
        rest = _uncovered(old, new[old.angebot])
        if rest != [old]:
            outdated.append({"id": old.angebot, "tag": old.von})
            kept += rest
    if outdated:
        delete = SAISONS.delete().where(
            SAISONS.c.lieferant == lieferant,
            SAISONS.c.angebot == sa.bindparam("id"),
            SAISONS.c.von == sa.bindparam("tag"),
        )
        connection.execute(delete, outdated)
    rows = fresh + kept
    for start in range(0, len(rows), _BATCH):
        connection.execute(SAISONS.insert(), [s._asdict() for s in rows[start : start + _BATCH]])
    return len(fresh)


def _uncovered(old: Saison, new: list[Saison]) -> list[Saison]:
    """The stretches of an old season that no new one speaks of."""
    rest, von = [], old.von
    for saison in sorted(s for s in new if s.von <= old.bis and s.bis >= old.von):
        if von < saison.von:
            rest.append(old._replace(von=von, bis=saison.von - _DAY))
        if saison.bis >= old.bis:
            return rest
        von = saison.bis + _DAY
    return [*rest, old._replace(von=von)]


def _saison(lieferant: str, zeile: Tarifzeile) -> Saison:
    return Saison(
        lieferant=lieferant,
        angebot=angebot_id(zeile),
        von=zeile.von,
        bis=zeile.bis,
        suchwort=fold(zeile.ziel),
        ziel=zeile.ziel,
        ort=zeile.ort,
        art=zeile.art,
        bezeichnung=zeile.bezeichnung,
        preis=int(zeile.preis * 100),
        einheit=zeile.einheit,
        ez_zuschlag=cents(zeile.ez_zuschlag),
        kontingent=zeile.kontingent,
        freiplatz_ab=zeile.freiplatz_ab,
        waehrung=zeile.waehrung,
        drittland=zeile.drittland,
        merkmale="\n".join(zeile.merkmale),
        max_personen=zeile.max_personen,
        stichworte="\n".join(zeile.stichworte),
        kurtaxe=cents(zeile.kurtaxe),
        hp_zuschlag=cents(zeile.hp_zuschlag),
        kinderpreis=cents(zeile.kinderpreis),
        kind_bis=zeile.kind_bis,
        beschreibung=zeile.beschreibung,
        suchtext=" ".join(
            map(fold, (lieferant, zeile.ziel, zeile.ort, zeile.art, zeile.bezeichnung))
        ),
    )


def _summarise(connection: sa.Connection, lieferant: str) -> None:
    places = sa.select(SAISONS.c.art, SAISONS.c.ziel, SAISONS.c.ort).distinct()
    rows = connection.execute(places.where(SAISONS.c.lieferant == lieferant)).all()
    summary = {
        "arten": sorted({row.art for row in rows}),
        "ziele": sorted({(row.ziel, row.ort) for row in rows}),
    }
    update = LISTEN.update().where(LISTEN.c.lieferant == lieferant)
    if not connection.execute(update.values(revision=LISTEN.c.revision + 1, **summary)).rowcount:
        connection.execute(LISTEN.insert().values(lieferant=lieferant, revision=1, **summary))
