"""The stored rates: list, export, correct, confirm and delete."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.named_files import require_folder, write_new
from nordlicht.commands.options import STATE, JsonOption, StateOption
from nordlicht.terminal import dump, say, table, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from servers.lieferanten.schema import Auftrag, Auswahl, Bericht, Tarifzeile
    from servers.lieferanten.tarife.bestand import Bestand

rates = typer.Typer(help="Keep the imported rates.", no_args_is_help=True)
Yes = Annotated[bool, typer.Option("--yes", help="Confirm prices that look wrong.")]
OwnAllotment = Annotated[
    bool,
    typer.Option(
        "--own-allotment", help="Confirm a second allotment of a house that another supplier has."
    ),
]
_Lieferant = Annotated[str, typer.Option(metavar="NAME", help="Only this supplier's.")]
_Search = Annotated[
    str, typer.Option(metavar="WORDS", help="From supplier, destination, place, kind and name.")
]
_Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="From `rates list`.")]
_SHOWN = 20


@rates.command("list")
def list_rates(
    words: Annotated[list[str] | None, typer.Argument(help="Words to search for.")] = None,
    lieferant: _Lieferant = "",
    unconfirmed: Annotated[bool, typer.Option("--unconfirmed", help="Only with warnings.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000)] = 50,
    offset: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List seasons, with the most people held on a day of each."""
    from servers.lieferanten.schema import Auswahl

    auswahl = Auswahl(lieferant=lieferant, suche=" ".join(words or ()), offen=unconfirmed)
    with opened(state) as (bestand, _):
        seite = bestand.listen.suchen(auswahl, offset, limit)
    if as_json:
        return dump(seite)
    rows = []
    for rate in seite.items:
        zeile = rate.zeile
        ziel = ", ".join(dict.fromkeys(filter(None, (zeile.ziel, zeile.ort))))
        kontingent = "auf Anfrage" if zeile.kontingent is None else zeile.kontingent
        rows.append(
            (rate.id, rate.lieferant, ziel, _name(zeile), _preis(zeile), kontingent, rate.gehalten)
        )
    if rows:
        table(("ID", "Lieferant", "Ziel", "Leistung", "Preis", "Kontingent", "Gehalten"), rows)
    for rate in seite.items:
        if rate.warnung:
            tell(f"Warnung: {_name(rate.zeile)}: {rate.warnung}", "yellow")
    return say(f"{len(rows)} von {seite.total} gezeigt." if seite.total else "Keine Tarife.")


@rates.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new .csv or .xlsx file.")],
    lieferant: _Lieferant = "",
    search: _Search = "",
    state: StateOption = STATE,
) -> None:
    """Write one supplier's rates as a sheet that imports again unchanged."""
    from servers.lieferanten.schema import Auswahl

    with opened(state) as (bestand, _):
        auswahl = Auswahl(lieferant=lieferant, suche=search)
        write_new(file, bestand.listen.exportieren(auswahl, file.suffix))


@rates.command("set")
def correct(
    id: Annotated[str, typer.Argument(help="From `rates list`.")],
    cells: Annotated[list[str], typer.Argument(metavar="COLUMN=VALUE...", help="As in a sheet.")],
    yes: Yes = False,
    own_allotment: OwnAllotment = False,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Correct a season, as in: set ID Preis=54,50 Kontingent=40"""
    from servers.lieferanten.schema import Auftrag

    if bare := [cell for cell in cells if "=" not in cell]:
        raise InputError(f"„{bare[0]}“ hat nicht die Form Spalte=Wert.")
    zellen = dict(cell.split("=", 1) for cell in cells)
    with opened(state) as (bestand, kurse):

        def attempt(auftrag: Auftrag) -> "Bericht":
            if not (bericht := bestand.listen.korrigieren(id, zellen, auftrag, kurse)):
                raise InputError(f"Den Tarif „{id}“ gibt es nicht.")
            return bericht

        bericht = change(attempt, Auftrag(preise=yes, kontingent=own_allotment))
    dump(bericht) if as_json else say("Gespeichert." if bericht.geaendert else "Unverändert.")


@rates.command()
def confirm(
    ids: _Ids = None, lieferant: _Lieferant = "", search: _Search = "", state: StateOption = STATE
) -> None:
    """Take rates as they stand, so that drafts no longer warn of them."""
    with opened(state) as (bestand, _):
        count = bestand.listen.bestaetigen(_chosen(bestand, ids, lieferant, search))
    say(f"{_zeilen(count)} bestätigt.")


@rates.command()
def delete(
    ids: _Ids = None,
    lieferant: _Lieferant = "",
    search: _Search = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    state: StateOption = STATE,
) -> None:
    """Delete seasons, or all of a supplier's that match. Holds stay."""
    with opened(state) as (bestand, _):
        auswahl, asking = _chosen(bestand, ids, lieferant, search), _terminal() and not yes
        loeschung = bestand.listen.loeschen(auswahl, probe=asking)
        for note in loeschung.hinweise:
            tell(f"Warnung: {note}", "yellow")
        if asking:
            if not _ask(f"{_zeilen(loeschung.zeilen)} löschen?"):
                raise InputError("Nichts wurde gelöscht.")
            loeschung = bestand.listen.loeschen(auswahl)
    say(f"{_zeilen(loeschung.zeilen)} gelöscht.")


@rates.command()
def email(
    lieferant: Annotated[str | None, typer.Argument(help="Any supplier's name.")] = None,
    address: Annotated[str | None, typer.Argument(help='"" removes it.')] = None,
    state: StateOption = STATE,
) -> None:
    """Set where a supplier's orders go, and list the addresses."""
    with opened(state) as (bestand, _):
        if lieferant and address is not None:
            bestand.adresse_setzen(lieferant, address)
        table(("Lieferant", "E-Mail"), bestand.adressen().items())


@contextmanager
def opened(
    state: Path, *, create: bool = False, or_empty: bool = False
) -> Iterator[tuple["Bestand", Mapping[str, Decimal]]]:
    """The rates, and the exchange rates. `or_empty` makes do without a database, and makes none."""
    from sqlalchemy import make_url

    from nordlicht.settings import load_settings
    from nordlicht.state import load_secrets
    from servers.lieferanten.tarife.bestand import Bestand

    if create:
        load_secrets(state)
    elif not or_empty:
        require_folder(state)
    settings = load_settings(state)
    url = settings.url(state, "lieferanten")
    if or_empty and not settings.database_url and not Path(make_url(url).database or "").exists():
        url = "sqlite://"
    with closing(Bestand(url, reserved=settings.lieferanten_namen)) as bestand:
        yield bestand, settings.betrieb.preise.kurse


def change(attempt: Callable[["Auftrag"], "Bericht"], auftrag: "Auftrag") -> "Bericht":
    """On a terminal, ask about what is in doubt. Elsewhere, store it with its warnings."""
    if not _terminal() or auftrag.speichern == "nie":
        bericht = attempt(auftrag)
        _show(bericht, auftrag)
        return bericht
    bericht = attempt(auftrag.model_copy(update={"speichern": "nie"}))
    _show(bericht, auftrag)
    if bericht.preise and not auftrag.preise:
        if not _ask("Stimmen diese Preise?"):
            raise InputError("Nichts wurde gespeichert.")
        auftrag = auftrag.model_copy(update={"preise": True})
    if bericht.doppelt and not auftrag.kontingent:
        if not _ask(f"Ist „{bericht.lieferant}“ ein anderer Lieferant mit eigenem Kontingent?"):
            other = next(iter(bericht.doppelt))
            raise InputError(f"Nichts wurde gespeichert. Bitte unter „{other}“ importieren.")
        auftrag = auftrag.model_copy(update={"kontingent": True})
    return attempt(auftrag)


def _show(bericht: "Bericht", auftrag: "Auftrag") -> None:
    """Old beside new, on standard error."""
    from servers.lieferanten.tarife.sheet import cells

    rows = [v for v in bericht.vergleiche if v.warnung or (v.alt and v.alt != v.neu)]
    for row in rows[:_SHOWN]:
        old, new = cells(row.alt or row.neu), cells(row.neu)
        if moves := [
            f"{title} {old[field][1][:40] or '–'} → {text[:40] or '–'}"
            for field, (title, text) in new.items()
            if old[field][1] != text
        ]:
            tell(f"{_name(row.neu)}: {'; '.join(moves)}")
        if row.warnung:
            tell(f"Warnung: {_name(row.neu)}: {row.warnung}", "yellow")
    if len(rows) > _SHOWN:
        tell(f"Und weitere. Neu oder geändert: {bericht.geaendert}, auffällig: {bericht.preise}.")
    for note in bericht.hinweise:
        tell(f"Hinweis: {note}", "yellow")
    unsure = (bericht.preise and not auftrag.preise) or (bericht.doppelt and not auftrag.kontingent)
    if bericht.gespeichert and unsure:
        tell("Entwürfe warnen davor, bis es korrigiert oder mit „rates confirm“ bestätigt ist.")


def _chosen(bestand: "Bestand", ids: list[str] | None, lieferant: str, search: str) -> "Auswahl":
    from servers.lieferanten.schema import Auswahl

    if not (ids or lieferant):
        raise InputError("Bitte nennen Sie IDs aus „rates list“ oder --lieferant.")
    auswahl = Auswahl(ids=tuple(ids or ()), lieferant=lieferant, suche=search)
    if bestand.listen.suchen(auswahl, limit=1).total < max(len({*auswahl.ids}), 1):
        raise InputError(
            "Nicht alle diese Tarife gibt es." if ids else "Dazu gibt es keine Tarife."
        )
    return auswahl


def _terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask(question: str) -> bool:
    tell(f"{question} [j/N]", "bold")
    return sys.stdin.readline().strip().casefold() in ("j", "ja", "y", "yes")


def _name(zeile: "Tarifzeile") -> str:
    return f"{zeile.bezeichnung}, {zeile.von:%d.%m.%Y} bis {zeile.bis:%d.%m.%Y}"


def _preis(zeile: "Tarifzeile") -> str:
    from orchestrator.trip.german import geld
    from servers.lieferanten.schema import PREISBASEN

    return f"{geld(zeile.preis, zeile.waehrung)} {PREISBASEN[zeile.einheit]}"


def _zeilen(count: int) -> str:
    from orchestrator.trip.german import anzahl

    return anzahl(count, "Zeile", "Zeilen")
