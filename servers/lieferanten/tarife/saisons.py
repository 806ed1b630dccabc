"""The stored seasons, a row each."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, overload

import sqlalchemy as sa

from servers.common.cells import fold
from servers.lieferanten.schema import Art, Preisbasis, Tarifzeile
from servers.lieferanten.tarife.tables import LISTEN, SAISONS

_DAY = timedelta(days=1)
_BATCH = 5000
_AMOUNTS = ("preis", "ez_zuschlag", "kurtaxe", "hp_zuschlag", "kinderpreis")
_ID = re.compile(r"(t-\w+)\.(\d{8})\.(\w+)", re.ASCII)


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

    @property
    def id(self) -> str:
        """The row's key in one word, for an address or a command."""
        return f"{self.angebot}.{self.von:%Y%m%d}.{_short(self.lieferant)}"

    @property
    def name(self) -> str:
        return f"„{self.bezeichnung}“ ({self.von:%d.%m.%Y} bis {self.bis:%d.%m.%Y})"

    @property
    def frei(self) -> int | None:
        """The allotment that counts."""
        return None if self.doppelt else self.kontingent

    @property
    def zweifel(self) -> str:
        twin = self.doppelt and (
            f"Diese Leistung stand beim Import schon unter „{self.doppelt}“; "
            "ihr Kontingent zählt erst, wenn es als ein zweites bestätigt ist."
        )
        return f"{self.warnung} {twin}".strip()

    @property
    def zeile(self) -> Tarifzeile:
        cells = {field: getattr(self, field) for field in Tarifzeile.model_fields}
        cells |= {field: amount(cells[field]) for field in _AMOUNTS}
        cells |= {field: cells[field].splitlines() for field in ("merkmale", "stichworte")}
        return Tarifzeile(**cells)

    def overlaps(self, other: "Saison") -> bool:
        return self.von <= other.bis and other.von <= self.bis

    def states(self, other: "Saison") -> bool:
        """Whether both come from the same cells, whatever is in doubt about them."""
        return self[:-3] == other[:-3]


def cents(betrag: Decimal | None) -> int | None:
    return None if betrag is None else int(betrag * 100)


@overload
def amount(cents: int | Decimal) -> Decimal: ...
@overload
def amount(cents: None) -> None: ...
def amount(cents: int | Decimal | None) -> Decimal | None:
    return None if cents is None else Decimal(cents).scaleb(-2)


def saison(lieferant: str, angebot: str, zeile: Tarifzeile) -> Saison:
    words = (lieferant, zeile.ziel, zeile.ort, zeile.art, zeile.bezeichnung)
    return Saison(
        lieferant=lieferant,
        angebot=angebot,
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
        suchtext=" ".join(map(fold, words)),
    )


def with_ids(ids: Iterable[str], lieferanten: Iterable[str]) -> sa.ColumnElement[bool]:
    names, row, terms = {_short(name): name for name in lieferanten}, SAISONS.c, []
    for key in filter(None, map(_ID.fullmatch, ids)):
        with suppress(KeyError, ValueError):
            von, name = date.fromisoformat(key[2]), names[key[3]]
            terms.append((row.lieferant == name) & (row.angebot == key[1]) & (row.von == von))
    return sa.or_(sa.false(), *terms)


def read(
    connection: sa.Connection, lieferant: str, angebote: Iterable[str]
) -> dict[str, list[Saison]]:
    """All seasons of these offers, earliest first."""
    ids, found = sorted(angebote), defaultdict(list)
    # Most cells recur, and a list of 100,000 rows needs far less memory if they are shared.
    cells: dict[object, object] = {}
    query = SAISONS.select().filter_by(lieferant=lieferant).order_by(*SAISONS.c["angebot", "von"])
    for start in range(0, len(ids), _BATCH):
        for row in connection.execute(query.where(SAISONS.c.angebot.in_(ids[start:][:_BATCH]))):
            shared = [cells.setdefault(cell, cell) if type(cell) is str else cell for cell in row]
            found[row.angebot].append(Saison._make(shared))
    return dict(found)


def replace(
    connection: sa.Connection, lieferant: str, outdated: list[Saison], fresh: list[Saison]
) -> None:
    if outdated:
        delete = SAISONS.delete().where(
            SAISONS.c.lieferant == lieferant,
            SAISONS.c.angebot == sa.bindparam("id"),
            SAISONS.c.von == sa.bindparam("tag"),
        )
        connection.execute(delete, [{"id": old.angebot, "tag": old.von} for old in outdated])
    # SQLAlchemy would spend longer on the parameters than the database does on the rows.
    marks = ["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(Saison._fields)
    insert = f"INSERT INTO {SAISONS.name} ({', '.join(Saison._fields)}) VALUES ({', '.join(marks)})"
    rows = sorted(fresh, key=lambda row: row.angebot)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        connection.exec_driver_sql(
            insert, [(*s[:2], str(s.von), str(s.bis), *s[4:]) for s in batch]
        )
    summarise(connection, lieferant)


def uncovered(old: Saison, new: list[Saison]) -> list[Saison]:
    """The stretches of an old season that no new one speaks of."""
    rest, von = [], old.von
    for other in sorted(filter(old.overlaps, new), key=lambda other: other.von):
        if von < other.von:
            rest.append(old._replace(von=von, bis=other.von - _DAY))
        if other.bis >= old.bis:
            return rest
        von = other.bis + _DAY
    return [*rest, old._replace(von=von)]


def summarise(connection: sa.Connection, lieferant: str) -> None:
    """A supplier stays when its last rate goes, because its holds are reached through it."""
    places = sa.select(SAISONS.c.art, SAISONS.c.ziel, SAISONS.c.ort).distinct()
    rows = connection.execute(places.where(SAISONS.c.lieferant == lieferant)).all()
    summary = {
        "arten": sorted({row.art for row in rows}),
        "ziele": sorted({(row.ziel, row.ort) for row in rows}),
    }
    update = LISTEN.update().where(LISTEN.c.lieferant == lieferant)
    if not connection.execute(update.values(revision=LISTEN.c.revision + 1, **summary)).rowcount:
        connection.execute(LISTEN.insert().values(lieferant=lieferant, revision=1, **summary))


def _short(lieferant: str) -> str:
    return hashlib.sha256(lieferant.encode()).hexdigest()[:8]
