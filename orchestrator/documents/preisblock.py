"""The figures of a letter. Each is one that `preis_berechnen` returned; none is worked out here."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import anzahl, datum, geld, gruppengroesse, liste, personenzahl
from servers.rechner.schema import Kinderpreis, Nebenpreis, Preis


def einzelpreise(entwurf: Entwurf) -> Iterator[tuple[str, str]]:
    """The rows of `preise` that are for one person. The sums follow them."""
    if (preis := entwurf.preis) and preis.pro_person:
        yield from _pro_person(entwurf, preis)
        yield from ((f"Kind {_alter(k)}", geld(k.pro_person)) for k in preis.kinder if not k.anzahl)


def preise(entwurf: Entwurf) -> Iterator[tuple[str, str]]:
    if not (preis := entwurf.preis):
        return
    apart = preis.endbetrag != preis.gesamt
    yield from einzelpreise(entwurf)
    if preis.pro_person:
        adults = any(each.anzahl for each in preis.kinder)
        titel = "Erwachsene" if adults else "Für alle zusammen" if apart else "Gesamt"
        yield titel, _summe(preis, preis.zahlende)
    for kind in (each for each in preis.kinder if each.anzahl):
        yield (
            f"Kinder {_alter(kind)}",
            f"{geld(kind.gesamt)} ({kind.anzahl} × {geld(kind.pro_person)})",
        )
    for each in preis.teilgruppen:
        position = entwurf.position(each.position)
        name = position.bezeichnung if position else ""
        yield f"{name}, für {personenzahl(each.personen)}", _summe(each, each.personen)
    if apart or any(each.anzahl for each in preis.kinder):
        yield "Gesamt", geld(preis.endbetrag)


def hinweis(entwurf: Entwurf) -> str:
    included = entwurf.enthalten
    if not included:
        return "Sobald wir wissen, welche Leistungen Sie wünschen, nennen wir Ihnen einen Preis."
    if not entwurf.preis:
        return "Einen Preis können wir Ihnen noch nicht nennen."
    fehlt = [position.name for position in included if not position.im_preis]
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
    if not ((preis := entwurf.preis) and preis.gesamt and (most := entwurf.anfrage.personen_bis)):
        return []
    return [
        (f"{gruppengroesse(each.von, each.bis)} Zahlende", geld(each.pro_person))
        for each in preis.staffeln
        if preis.freiplaetze + each.von in range(entwurf.anfrage.personen or 0, most + 1)
    ]


def staffeln(entwurf: Entwurf) -> list[tuple[str, str, bool]]:
    """Every band, and whether it goes beyond the size that suppliers were asked about."""
    preis, anfrage = entwurf.preis, entwurf.anfrage
    if not (preis and preis.gesamt and len(preis.staffeln) > 1):
        return []
    asked = (anfrage.personen_bis or anfrage.personen or 0) - preis.freiplaetze
    return [
        (gruppengroesse(s.von, s.bis), geld(s.pro_person), s.bis > asked) for s in preis.staffeln
    ]


def steigt(entwurf: Entwurf) -> bool:
    """Whether a larger group pays more a head than a smaller one, which wants explaining."""
    bands = entwurf.preis.staffeln if entwurf.preis else ()
    return any(smaller.pro_person < larger.pro_person for smaller, larger in pairwise(bands))


def zahlungen(
    entwurf: Entwurf, accepted: date = date.min, amended: date = date.min
) -> list[tuple[str, str, str]]:
    """What is due by when. Nothing falls due before the day on which it was agreed."""
    preis, fristen = entwurf.preis, entwurf.fristen
    if not (preis and fristen and fristen.zahlung_bis):
        return []

    def bis(day: date) -> str:
        return f"bis {datum(day)}"

    last = bis(max(fristen.zahlung_bis, accepted, amended))
    if not fristen.anzahlung_bis:
        return [("Reisepreis", last, geld(preis.endbetrag))]
    if not (plan := preis.zahlplan):  # a price that was agreed without a schedule
        return []
    label = "Anzahlung" if entwurf.nachtrag is None else "Anzahlung, wie vereinbart"
    first = (label, bis(max(fristen.anzahlung_bis, accepted)), geld(plan.anzahlung))
    if plan.rest < 0:
        return [first, ("Erstattung an Sie", "aus der Anzahlung", geld(abs(plan.rest)))]
    return [first, ("Restzahlung", last, geld(plan.rest))]


def vor_ort(entwurf: Entwurf) -> Iterator[str]:
    for each in entwurf.preis.vor_ort if entwurf.preis else ():
        haus = entwurf.position(each.position)
        ort = haus and ((haus.angebot and haus.angebot.ort) or haus.bedarf.ziel)
        nacht, alle = geld(each.betrag, each.waehrung), geld(each.pro_person, each.waehrung)
        yield f"Kurtaxe in {ort}: {nacht} pro Person und Nacht, zusammen {alle} pro Person"


def _alter(kind: Kinderpreis) -> str:
    if kind.von == kind.bis:
        return f"im Alter von {anzahl(kind.bis, 'Jahr', 'Jahren')}"
    return f"von {kind.von} bis {kind.bis} Jahren" if kind.von else f"bis {kind.bis} Jahre"


def _pro_person(entwurf: Entwurf, preis: Preis) -> Iterator[tuple[str, str]]:
    haeuser = [
        (each, each.zimmer)
        for each in entwurf.enthalten
        if each.zimmer and each.angebot and not each.teilgruppe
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
            others = f", für {liste(unknown)} auf Anfrage" if unknown else ""
            zuschlag = geld(preis.ez_zuschlag) + others
        yield "Einzelzimmerzuschlag", zuschlag


def _summe(preis: Preis | Nebenpreis, zahlende: int) -> str:
    rechnung = f"{zahlende} × {geld(preis.pro_person)}"
    if preis.einzelzimmer and preis.ez_zuschlag:
        rechnung += f" + {preis.einzelzimmer} × {geld(preis.ez_zuschlag)}"
    return f"{geld(preis.gesamt)} ({rechnung})"
