"""The dates of an offer: how long it is valid, and when the deposit and the balance are due."""

from datetime import date, timedelta
from decimal import Decimal

from orchestrator.trip.betrieb import Betrieb
from servers.common.wire import Amount, Wire

_USUAL_DEPOSIT = Decimal("0.2")


class Fristen(Wire):
    gueltig_bis: date
    anzahlung: Amount | None = None
    """The deposit as a share of the sum due. None if there is none."""
    anzahlung_bis: date | None = None
    zahlung_bis: date | None = None
    """For the balance, or the whole sum. None if the operator's own sentence is all there is."""


def fristen(betrieb: Betrieb, anreise: date, today: date, agreed: Fristen | None) -> Fristen:
    """An agreed deposit and its date stay. The balance follows the start of the trip."""
    terms, eve = betrieb.bedingungen, max(anreise - timedelta(1), today)
    gueltig_bis = min(today + timedelta(terms.gueltigkeit), eve)
    anteil = terms.anzahlung
    if anteil is None and terms.zahlung.strip():  # figures of ours might contradict that sentence
        return Fristen(gueltig_bis=gueltig_bis)
    anteil = _USUAL_DEPOSIT if anteil is None else anteil
    first = min(gueltig_bis + timedelta(terms.anzahlungsfrist), eve)
    last = max(anreise - timedelta(terms.restzahlungsfrist), first)
    if agreed and agreed.zahlung_bis:
        last = max(anreise - timedelta(terms.restzahlungsfrist), min(agreed.zahlung_bis, first))
        return agreed.model_copy(update={"gueltig_bis": gueltig_bis, "zahlung_bis": last})
    if not anteil or last == first:  # so close to the start, it is one payment
        return Fristen(gueltig_bis=gueltig_bis, zahlung_bis=last)
    return Fristen(gueltig_bis=gueltig_bis, anzahlung=anteil, anzahlung_bis=first, zahlung_bis=last)
