"""Keeping the price lists: importing, finding, exporting, correcting and deleting rates."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from decimal import Decimal

import sqlalchemy as sa

from servers.common.cells import fold
from servers.common.clock import Clock
from servers.common.errors import InputError
from servers.lieferanten.schema import (
    Auftrag,
    Auswahl,
    Bericht,
    Liste,
    Loeschung,
    Preisliste,
    Tarifseite,
    Tarifstand,
    Tarifzeile,
)
from servers.lieferanten.tarife import belegung, saisons, sheet
from servers.lieferanten.tarife.pflege import abgleich, namen
from servers.lieferanten.tarife.saisons import Saison
from servers.lieferanten.tarife.tables import (
    LISTEN,
    NAMEN,
    RESERVIERUNGEN,
    SAISONS,
    ZUSAGEN,
    live,
    standing,
    writing,
)

_Kurse = Mapping[str, Decimal]
_MAX_NAME = 60
_ORDER = SAISONS.c["lieferant", "suchwort", "art", "bezeichnung", "angebot", "von"]
_DOUBTED = (SAISONS.c.warnung != "") | (SAISONS.c.doppelt != "")


class Listen:
    """`kurse` are euros for one unit of a currency. Nothing here ever ends a hold."""

    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        self._engine, self._clock = engine, clock
        self._counts: dict[tuple[str, int], list[tuple[str, int, int]]] = {}

    def lesen(self, data: bytes) -> Preisliste:
        return sheet.read_sheet(data)

    def importieren(
        self, lieferant: str, liste: Preisliste, auftrag: Auftrag, kurse: _Kurse
    ) -> Bericht:
        """All or nothing. Other days and offers than those of the rows stay as they are."""
        typed = namen.checked(lieferant.strip().removesuffix(namen.SUFFIX), _MAX_NAME)
        with self._open(write=auftrag.speichern != "nie") as connection:
            name = namen.known(connection, typed) or typed
            offers, namesakes = namen.assign(connection, name, liste.zeilen)
            new = {id: [saisons.saison(name, id, z) for z in rows] for id, rows in offers.items()}
            bericht = abgleich.abgleichen(connection, name, new, auftrag, kurse, self._clock())
        notes = abgleich.few(namesakes)
        if name.casefold() != typed.casefold():
            notes.insert(0, f"„{typed}“ gilt als der bekannte Lieferant „{name}“.")
        if titles := ", ".join(f"„{title}“" for title in liste.ungenutzt[:20]):
            which = "werden die Spalten" if liste.ungenutzt[1:] else "wird die Spalte"
            notes.append(f"Nicht verwendet {which} {titles}.")
        return bericht.model_copy(update={"hinweise": [*bericht.hinweise, *notes]})

    def uebersicht(self, kurse: _Kurse) -> list[Liste]:
        """Each supplier that has rates. They are counted again only after a change."""
        query = sa.select(LISTEN.c.lieferant, LISTEN.c.revision).order_by(LISTEN.c.lieferant)
        count = sa.select(SAISONS.c.waehrung, sa.func.count(), sa.func.count().filter(_DOUBTED))
        with self._engine.connect() as connection:
            counts = self._counts = {
                (name, revision): self._counts.get((name, revision))
                or [
                    (waehrung, zeilen, offen)
                    for waehrung, zeilen, offen in connection.execute(
                        count.filter_by(lieferant=name).group_by(SAISONS.c.waehrung)
                    )
                ]
                for name, revision in connection.execute(query).all()
            }
        return [
            Liste(
                lieferant=name,
                zeilen=sum(row[1] for row in rows),
                offen=sum(row[2] for row in rows),
                ohne_kurs=sorted({row[0] for row in rows} - {"EUR", *kurse}),
            )
            for (name, _), rows in counts.items()
            if rows
        ]

    def suchen(self, auswahl: Auswahl, offset: int = 0, limit: int = 50) -> Tarifseite:
        with self._engine.connect() as connection:
            chosen = _chosen(connection, auswahl)
            query = SAISONS.select().where(chosen).order_by(*_ORDER).offset(offset).limit(limit)
            found = [Saison._make(row) for row in connection.execute(query)]
            total = _count(connection, chosen) if offset or len(found) == limit else len(found)
            holds = belegung.held(connection, self._clock(), *{s.lieferant for s in found})
        items = [
            Tarifstand(
                id=saison.id,
                lieferant=saison.lieferant,
                zeile=saison.zeile,
                gehalten=belegung.peak(holds.get((saison.lieferant, saison.angebot), ()), saison),
                warnung=saison.zweifel or None,
            )
            for saison in found
        ]
        return Tarifseite(items=items, total=total)

    def exportieren(self, auswahl: Auswahl, suffix: str) -> bytes:
        """A sheet that imports again unchanged. Like any, it is one supplier's."""
        with self._engine.connect() as connection:
            query = SAISONS.select().where(_chosen(connection, auswahl)).order_by(*_ORDER)
            found = [Saison._make(row) for row in connection.execute(query)]
        if not found:
            raise InputError("Dazu gibt es keine Tarife.")
        if found[0].lieferant != found[-1].lieferant:
            raise InputError("Eine Preisliste gehört zu einem Lieferanten. Bitte wählen Sie einen.")
        return sheet.write_sheet(suffix, (saison.zeile for saison in found))

    def zellen(self, zeile: Tarifzeile) -> dict[str, tuple[str, str]]:
        return sheet.cells(zeile)

    def korrigieren(
        self, id: str, zellen: Mapping[str, str], auftrag: Auftrag, kurse: _Kurse
    ) -> Bericht | None:
        """Change a season's cells, as typed into a sheet. None if there is no such season.

        The offer keeps its id and its holds, and a new name goes to all of its seasons.
        """
        with self._open(write=auftrag.speichern != "nie") as connection:
            query = SAISONS.select().where(_chosen(connection, Auswahl(ids=(id,))))
            if not (row := connection.execute(query).first()):
                return None
            old = Saison._make(row)
            lieferant, angebot = old.lieferant, old.angebot
            zeile = sheet.corrected(old.zeile, zellen)
            new = [saisons.saison(lieferant, angebot, zeile)]
            name = {"ziel": zeile.ziel, "ort": zeile.ort, "bezeichnung": zeile.bezeichnung}
            renamed = [*name.values()] != [old.ziel, old.ort, old.bezeichnung]
            for other in saisons.read(connection, lieferant, [angebot])[angebot]:
                if other != old and other.overlaps(new[0]):
                    raise InputError(f"Die Saison überschneidet sich mit {other.name}.")
                if other != old and renamed:
                    new += [saisons.saison(lieferant, angebot, other.zeile.model_copy(update=name))]
            if renamed:
                places = namen.stored(connection, lieferant, SAISONS).get(sheet.identity(zeile), {})
                if places.get(fold(zeile.ort), (angebot,))[0] != angebot:
                    raise InputError(f"„{zeile.bezeichnung}“ gibt es dort schon.")
            bericht = abgleich.abgleichen(
                connection, lieferant, {angebot: new}, auftrag, kurse, self._clock(), ersetzt=old
            )
            if renamed and bericht.gespeichert:
                _remember(connection, lieferant, {_name(old)})
            return bericht

    def bestaetigen(self, auswahl: Auswahl) -> int:
        """Take these rates as they stand: their prices are right, their allotments their own."""
        with writing(self._engine) as connection:
            chosen = _chosen(connection, auswahl) & _DOUBTED
            changed = connection.scalars(sa.select(SAISONS.c.lieferant).where(chosen)).all()
            update = SAISONS.update().where(chosen)
            connection.execute(update.values(warnung="", bisher=None, doppelt=""))
            for lieferant in set(changed):
                saisons.summarise(connection, lieferant)
            return len(changed)

    def loeschen(self, auswahl: Auswahl, *, probe: bool = False) -> Loeschung:
        """With `probe`, only say what would go."""
        if not (auswahl.ids or auswahl.lieferant):
            raise InputError("Bitte nennen Sie die Tarife oder ihren Lieferanten.")
        with self._open(write=not probe) as connection:
            chosen = _chosen(connection, auswahl)
            notes = [
                f"{Saison._make(row).name} ist vorreserviert oder zugesagt. Das bleibt bestehen, "
                "aber eine neue Fassung des Vorgangs findet den Tarif nicht mehr."
                for row in connection.execute(SAISONS.select().where(chosen, self._in_use()))
            ]
            loeschung = Loeschung(zeilen=_count(connection, chosen), hinweise=abgleich.few(notes))
            names = sa.select(*(SAISONS.c[column.name] for column in NAMEN.c)).where(chosen)
            gone: dict[str, set[tuple[str, ...]]] = {}
            for name in () if probe else connection.execute(names.distinct()):
                gone.setdefault(name.lieferant, set()).add(tuple(name))
            if gone:
                connection.execute(SAISONS.delete().where(chosen))
            for lieferant, rows in gone.items():
                _remember(connection, lieferant, rows)
                saisons.summarise(connection, lieferant)
            return loeschung

    def _in_use(self) -> sa.ColumnElement[bool]:
        saison, hold, zusage, now = SAISONS.c, RESERVIERUNGEN.c, ZUSAGEN.c, self._clock()
        columns = (
            (hold.lieferant, hold.angebot, hold.von, hold.bis, live(now)),
            (zusage.lieferant, zusage.angebot, zusage.anreise, zusage.abreise, standing(now)),
        )
        return sa.or_(
            *(
                saison.angebot.in_(sa.select(angebot).correlate(None))
                & sa.exists().where(
                    lieferant == saison.lieferant,
                    angebot == saison.angebot,
                    von <= saison.bis,
                    bis >= saison.von,
                    bis >= now.date(),
                    valid,
                )
                for lieferant, angebot, von, bis, valid in columns
            )
        )

    def _open(self, *, write: bool) -> AbstractContextManager[sa.Connection]:
        return writing(self._engine) if write else self._engine.begin()


def _chosen(connection: sa.Connection, auswahl: Auswahl) -> sa.ColumnElement[bool]:
    terms: list[sa.ColumnElement[bool]] = [_DOUBTED] if auswahl.offen else []
    if auswahl.lieferant:
        terms.append(SAISONS.c.lieferant == namen.known(connection, auswahl.lieferant))
    if auswahl.suche.strip():
        # A search of nothing but signs must not select everything, least of all for deleting.
        words = [word for word in map(fold, auswahl.suche.split()) if word]
        terms += [SAISONS.c.suchtext.contains(word) for word in words] or [sa.false()]
    if auswahl.ids:
        lieferanten = connection.scalars(sa.select(LISTEN.c.lieferant)).all()
        terms.append(saisons.with_ids(auswahl.ids, lieferanten))
    return sa.and_(sa.true(), *terms)


def _count(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(SAISONS).where(chosen)) or 0


def _name(saison: Saison) -> tuple[str, ...]:
    return tuple(getattr(saison, column.name) for column in NAMEN.c)


def _remember(connection: sa.Connection, lieferant: str, names: set[tuple[str, ...]]) -> None:
    known = {
        tuple(row) for row in connection.execute(NAMEN.select().filter_by(lieferant=lieferant))
    }
    if rows := [dict(zip(NAMEN.c.keys(), name, strict=True)) for name in names - known]:
        connection.execute(NAMEN.insert(), rows)
