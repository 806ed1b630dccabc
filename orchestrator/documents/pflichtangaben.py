"""What an offer for a package tour must say (Art. 250 §§ 2 and 3 EGBGB, § 651h(4) BGB)."""

from contextlib import suppress
from datetime import date, timedelta

from orchestrator.documents.brief import Row
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.german import anzahl, tag
from orchestrator.trip.reise import Reise
from servers.rechner.schema import Preis

FORMBLATT = "Formblatt nach Anlage 11 EGBGB"
_MAX_FORMBLATT = 10 * 2**20
_FIRMA = {"anschrift": "Anschrift", "telefon": "Telefonnummer", "email": "E-Mail-Adresse"}
_BEDINGUNGEN = {
    "route": "Reiseroute",
    "reisezeiten": "Reisezeiten",
    "sprache": "Sprache",
    "mobilitaet": "Eingeschränkte Mobilität",
    "mehrkosten": "Steuern und Mehrkosten",
    "zahlung": "Zahlung",
    "einreise": "Pass, Visum, Gesundheit",
    "ruecktritt": "Rücktritt",
    "versicherung": "Versicherung",
}


def missing(betrieb: Betrieb) -> list[str]:
    """The names of the items that are not configured, or not readable.

    Without a sentence on payment, an offer has the schedule in its place.
    """
    parts = ((betrieb.firma, _FIRMA), (betrieb.bedingungen, _BEDINGUNGEN))
    empty = [
        name
        for part, names in parts
        for field, name in names.items()
        if not getattr(part, field).strip() and field != "zahlung"
    ]
    return empty if formblatt(betrieb) else [*empty, FORMBLATT]


def formblatt(betrieb: Betrieb) -> tuple[str, bytes] | None:
    """The form's suffix and content, if it can be attached."""
    path = betrieb.bedingungen.formblatt
    with suppress(OSError):
        if path and path.is_file() and 0 < path.stat().st_size <= _MAX_FORMBLATT:
            return path.suffix.lower(), path.read_bytes()
    return None


def absagetag(reise: Reise, today: date) -> date | None:
    """The last day on which we may cancel for too small a group. None if it is too late.

    That is the operator's own deadline, or the law's once the operator's has come.
    """
    tage = reise.naechte + 1
    # A day trip has 48 hours, and the second day before it ends too late for those.
    gesetzlich = 20 if tage > 6 else 7 if tage >= 2 else 3
    fristen = (max(reise.betrieb.bedingungen.absagefrist, gesetzlich), gesetzlich)
    vorlauf = (reise.anreise - today).days
    return next((reise.anreise - timedelta(frist) for frist in fristen if frist < vorlauf), None)


def angaben(reise: Reise, preis: Preis | None, today: date) -> list[Row]:
    """The items beyond the letter's own facts. One that is not configured is left out."""
    firma, bedingungen = reise.betrieb.firma, reise.betrieb.bedingungen
    kontakt = (firma.name, firma.anschrift, firma.telefon and f"Tel. {firma.telefon}", firma.email)
    rows = [
        ("Mindestteilnehmerzahl", _mindestzahl(reise, preis, today) if preis else ""),
        *((name, getattr(bedingungen, field).strip()) for field, name in _BEDINGUNGEN.items()),
        ("Reiseveranstalter", "\n".join(filter(None, kontakt))),
    ]
    return [(name, text) for name, text in rows if text]


def kleinste(preis: Preis) -> int:
    """The minimum group size, in payers."""
    return min((staffel.von for staffel in preis.staffeln), default=preis.zahlende)


def _mindestzahl(reise: Reise, preis: Preis, today: date) -> str:
    zahl = anzahl(kleinste(preis), "zahlende Person", "zahlende Personen")
    if not (bis := absagetag(reise, today)):
        return f"{zahl}. Da die Reise bald beginnt, behalten wir uns keine Absage deswegen vor."
    return (
        f"{zahl}. Wird diese Zahl nicht erreicht, können wir die Reise absagen. "
        f"Die Absage muss Ihnen spätestens am {tag(bis)}, zugehen."
    )
