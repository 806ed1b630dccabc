"""The form on which the customer answers an offer or an amendment."""

from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.documents import varianten
from orchestrator.documents.brief import Row
from orchestrator.documents.umfang import aufpreis
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import geld, gruppengroesse, zeitraum
from orchestrator.trip.reise import Reise


@dataclass(frozen=True)
class Antwort:
    wahl: list[tuple[str, str, str]]
    """What can be accepted: its name, what it is, and what about it is not settled."""
    optionen: list[tuple[str, str, str]]
    zahlen: list[Row]
    """What to fill in, with the number that the price is for."""
    erklaerung: str
    erfragt: list[str]
    """What we do not know of the customer yet."""


def antwort(entwurf: Entwurf, zeichen: str) -> Antwort | None:
    """Nobody can sign for a trip that has no price."""
    wahl = list(_wahl(entwurf, zeichen))
    if not wahl:
        return None
    optionen = [
        (
            each.bezeichnung,
            "Preis je nach Variante" if entwurf.varianten else aufpreis(each, entwurf),
            "",
        )
        for each in entwurf.optionen
    ]
    if entwurf.nachtrag is not None:
        return Antwort(wahl, optionen, [], "Im Übrigen bleibt es bei unserer Vereinbarung.", [])
    erklaerung = (
        f"Wir buchen zu den Bedingungen des Angebots {zeichen}. Weichen unsere Zahlen davon ab, "
        "bitten wir um einen neuen Preis. Der Vertrag kommt mit der Reisebestätigung zustande."
    )
    kunde = {"Ihr Name": entwurf.anfrage.name, "Ihre Anschrift": entwurf.anfrage.anschrift}
    erfragt = [label for label, known in kunde.items() if not known]
    return Antwort(wahl, optionen, list(_zahlen(entwurf)), erklaerung, erfragt)


def _wahl(entwurf: Entwurf, zeichen: str) -> Iterator[tuple[str, str, str]]:
    if entwurf.varianten:
        for each in varianten.uebersicht(entwurf):
            if each.preis:
                yield each.name, f"{each.reise} · {each.preisart}: {each.preis}", each.offen
    elif preis := entwurf.preis:
        what = "das Angebot" if entwurf.nachtrag is None else "den Nachtrag"
        summe = f"{'Gesamt' if entwurf.vollstaendig else 'Teilpreis'} {geld(preis.endbetrag)}"
        reise = Reise.of(entwurf.plan)
        summe += f" bei {reise.personen} Personen" * (reise.hoechstens > reise.personen)
        parts = (zeitraum(reise.anreise, reise.abreise), *(entwurf.nachtrag or ()), summe)
        yield f"Wir nehmen {what} {zeichen} an", " · ".join(parts), varianten.offen(entwurf)


def _zahlen(entwurf: Entwurf) -> Iterator[Row]:
    anfrage = entwurf.anfrage
    yield "Personen insgesamt", gruppengroesse(anfrage.personen or 0, anfrage.personen_bis)
    if anfrage.kinder or (entwurf.preis and entwurf.preis.kinder):
        yield "Alter der Kinder", ", ".join(map(str, sorted(anfrage.kinder)))
    positionen = (p for each in (entwurf, *entwurf.varianten.values()) for p in each.enthalten)
    plaene = [each.zimmer for each in positionen if each.zimmer]
    if not plaene:
        return
    known = plaene[0] if len(set(plaene)) == 1 else None
    if any(each.mehrbett for each in plaene):
        yield "Personen im Mehrbettzimmer", str(known.mehrbett) if known else ""
    if any(each.doppel for each in plaene):
        yield "Doppelzimmer", str(known.doppel) if known else ""
    yield "Einzelzimmer", str(known.einzel) if known else ""
