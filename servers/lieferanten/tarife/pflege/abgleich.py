"""New seasons beside the stored ones: what would change, and what is in doubt."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from heapq import nsmallest

import sqlalchemy as sa

from servers.lieferanten.schema import Auftrag, Bericht, Vergleich
from servers.lieferanten.tarife import belegung, saisons
from servers.lieferanten.tarife.pflege import namen
from servers.lieferanten.tarife.pflege.zweifel import doubt
from servers.lieferanten.tarife.saisons import Saison

_SHOWN = 200
_NOTES = 10


def abgleichen(
    connection: sa.Connection,
    lieferant: str,
    new: Mapping[str, list[Saison]],
    auftrag: Auftrag,
    kurse: Mapping[str, Decimal],
    now: datetime,
    *,
    ersetzt: Saison | None = None,
) -> Bericht:
    """Let each season replace its offer's rates on its own days, and `ersetzt` on all of its."""
    stored = saisons.read(connection, lieferant, new)
    twins = namen.twins(connection, lieferant, _first_allotments(new, stored), now)
    holds = belegung.held(connection, now, lieferant)
    seen: list[tuple[Saison, Saison | None, bool]] = []
    fresh: list[Saison] = []
    outdated: list[Saison] = []
    notes = []
    for angebot, batch in new.items():
        olds = stored.get(angebot, [])
        for saison in batch:
            warnung, bisher = doubt(saison, olds, kurse)
            doppelt = twins.get(angebot, "") if saison.kontingent else ""
            if warnung or doppelt:
                saison = saison._replace(warnung=warnung, bisher=bisher, doppelt=doppelt)
            old = next((old for old in olds if old.overlaps(saison)), ersetzt)
            seen.append((saison, old, not (old and old.states(saison))))
            if (confirmed := _confirmed(saison, auftrag)) != old:
                fresh.append(confirmed)
            if (lieferant, angebot) in holds and (
                over := belegung.overdrawn(saison, belegung.peak(holds[lieferant, angebot], saison))
            ):
                notes.append(f"{saison.name}: {over} Die Vorreservierungen bleiben bestehen.")
    by_offer = defaultdict(list)
    for saison in fresh if stored else ():
        by_offer[saison.angebot].append(saison)
    for angebot, batch in by_offer.items():
        for old in stored.get(angebot, ()):
            if (rest := [] if old == ersetzt else saisons.uncovered(old, batch)) != [old]:
                outdated.append(old)
                fresh += rest
    preise = sum(bool(saison.warnung) for saison, _, _ in seen)
    store = auftrag.speichern == "immer" or (
        auftrag.speichern == "bestaetigt" and (auftrag.preise or not preise)
    )
    if store and fresh:
        saisons.replace(connection, lieferant, outdated, fresh)
    foreign = sorted({saison.waehrung for saison, _, _ in seen} - {"EUR", *kurse})
    first = nsmallest(_SHOWN, seen, key=lambda row: (not row[0].zweifel, not row[2]))
    return Bericht(
        lieferant=lieferant,
        gespeichert=store,
        gelesen=len(seen),
        geaendert=sum(changed for _, _, changed in seen),
        preise=preise,
        doppelt=Counter(twins.values()),
        vergleiche=[
            Vergleich(
                id=saison.id,
                neu=saison.zeile,
                alt=old.zeile if old else None,
                warnung=saison.zweifel or None,
            )
            for saison, old, _ in first
        ],
        hinweise=[*few(notes), *map(_ohne_kurs, foreign)],
    )


def few(notes: list[str]) -> list[str]:
    more = len(notes) - _NOTES
    return [*notes[:_NOTES], f"Dasselbe gilt für {more} weitere."] if more > 1 else notes


def _ohne_kurs(waehrung: str) -> str:
    return (
        f"Für {waehrung} ist kein Kurs hinterlegt. Tarife in dieser Währung werden erst "
        "angeboten, wenn er in nordlicht.toml unter [preise.kurse] steht."
    )


def _first_allotments(
    new: Mapping[str, list[Saison]], stored: Mapping[str, list[Saison]]
) -> list[Saison]:
    """One season of each offer that has had no allotment with this supplier, and gets one."""
    return [
        batch[0]
        for angebot, batch in new.items()
        if any(s.kontingent for s in batch) and not any(s.frei for s in stored.get(angebot, ()))
    ]


def _confirmed(saison: Saison, auftrag: Auftrag) -> Saison:
    if saison.warnung and auftrag.preise:
        saison = saison._replace(warnung="", bisher=None)
    return saison._replace(doppelt="") if saison.doppelt and auftrag.kontingent else saison
