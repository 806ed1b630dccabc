"""The figures of a letter. Each is one that `preis_berechnen` returned; none is worked out here."""

from collections.abc import Iterator

from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import geld, gruppengroesse, liste, personenzahl
from servers.rechner.schema import Nebenpreis, Preis


def preise(entwurf: Entwurf) -> Iterator[tuple[str, str]]:
    if not (preis := entwurf.preis):
        return
    if preis.gesamt:
        yield from _pro_person(entwurf, preis)
        titel = "Für alle zusammen" if preis.teilgruppen else "Gesamt"
        yield titel, _summe(preis, preis.zahlende)
    for each in preis.teilgruppen:
        position = entwurf.position(each.position)
        name = position.bezeichnung if position else ""
        yield f"{name}, für {personenzahl(each.personen)}", _summe(each, each.personen)
    if preis.teilgruppen:
        yield "Gesamt", geld(preis.endbetrag)


def hinweis(entwurf: Entwurf) -> str:
    included = [each for each in entwurf.positionen if not each.optional]
    if not included:
        return "Sobald wir wissen, welche Leistungen Sie wünschen, nennen wir Ihnen einen Preis."
    if not entwurf.preis:
        return "Einen Preis können wir Ihnen noch nicht nennen."
    fehlt = [position.name for position in included if not position.angebot]
    return f"In diesem Teilpreis nicht enthalten: {liste(fehlt)}." if fehlt else ""


def option(position: Position, entwurf: Entwurf) -> Iterator[str]:
    """An option's own price. A rate for the whole group is shared, so it says among how many."""
    for each in entwurf.preis.optionen if entwurf.preis else ():
        if each.position == position.id:
            yield f"{geld(each.pro_person)} pro Person bei {each.personen} Teilnehmenden"
            if each.ez_zuschlag:
                yield f"Einzelzimmerzuschlag {geld(each.ez_zuschlag)}"


def nachtrag(entwurf: Entwurf) -> list[tuple[str, str]]:
    if not ((preis := entwurf.preis) and preis.nachtrag):
        return []
    differenz = preis.nachtrag.differenz
    return [
        ("Bisher vereinbart", geld(preis.nachtrag.bisher)),
        ("Neu", geld(preis.endbetrag)),
        ("Minderpreis" if differenz < 0 else "Mehrpreis", geld(abs(differenz))),
    ]


def spanne(entwurf: Entwurf) -> list[tuple[str, str]]:
    if not ((preis := entwurf.preis) and preis.gesamt and entwurf.anfrage.personen_bis):
        return []
    return [
        (f"{gruppengroesse(each.von, each.bis)} Zahlende", geld(each.pro_person))
        for each in preis.staffeln
        if each.von >= preis.zahlende
    ]


def _pro_person(entwurf: Entwurf, preis: Preis) -> Iterator[tuple[str, str]]:
    haeuser = [
        (each, each.zimmer)
        for each in entwurf.positionen
        if each.zimmer and each.angebot and not (each.optional or each.teilgruppe)
    ]
    rooms = {"Mehrbettzimmer" if zimmer.mehrbett else "Doppelzimmer" for _, zimmer in haeuser}
    titel = f"Pro Person im {rooms.pop()}" if len(rooms) == 1 else "Pro Person"
    if entwurf.anfrage.personen_bis:
        titel += f", bei {entwurf.anfrage.personen} Personen"
    yield titel, geld(preis.pro_person)
    if haeuser:
        unknown = [haus.bezeichnung for haus, _ in haeuser if haus.ez_offen]
        zuschlag = "auf Anfrage, im Preis nicht enthalten" if unknown else "entfällt"
        if preis.ez_zuschlag:
            zuschlag = geld(preis.ez_zuschlag) + f", für {liste(unknown)} auf Anfrage" * bool(
                unknown
            )
        yield "Einzelzimmerzuschlag", zuschlag


def _summe(preis: Preis | Nebenpreis, zahlende: int) -> str:
    rechnung = f"{zahlende} × {geld(preis.pro_person)}"
    if preis.einzelzimmer and preis.ez_zuschlag:
        rechnung += f" + {preis.einzelzimmer} × {geld(preis.ez_zuschlag)}"
    return f"{geld(preis.gesamt)} ({rechnung})"
