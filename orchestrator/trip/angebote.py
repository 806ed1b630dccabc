"""Judging one offer: whether it can be right, what of it may be shown, what it costs."""

from collections.abc import Mapping
from decimal import Decimal

from orchestrator.trip.checks import vetted
from orchestrator.trip.entwurf import ARTEN
from servers.lieferanten.schema import Angebot, Bedarf


def implausible(angebot: Angebot, bedarf: Bedarf, kurse: Mapping[str, Decimal]) -> str | None:
    """Why an offer cannot be right. Its timestamp is the harness's to judge."""
    if angebot.art != bedarf.art:
        return "eine andere Leistung als angefragt"
    if (angebot.anreise, angebot.abreise) != (bedarf.anreise, bedarf.abreise):
        return "andere Daten als angefragt"
    if any(tarif.betrag <= 0 or (tarif.ez_zuschlag or 0) < 0 for tarif in angebot.tarife):
        return "einen Preis von null oder darunter"
    if angebot.status == "ausgebucht":
        return None
    if not 0 < len(angebot.tarife) <= 61:
        return "keinen brauchbaren Preis"
    if angebot.waehrung != "EUR" and angebot.waehrung not in kurse:
        return "eine Währung, für die kein Kurs hinterlegt ist"
    return None


def vet_angebot(angebot: Angebot) -> Angebot:
    """The offer without its free text, and without names that say more than a name."""
    merkmale = [name for name in map(vetted, angebot.merkmale[:8]) if name and len(name) <= 40]
    return angebot.model_copy(
        update={
            "bezeichnung": vetted(angebot.bezeichnung) or ARTEN[angebot.art],
            "ort": vetted(angebot.ort) or "",
            "merkmale": merkmale,
            "beschreibung": "",
        }
    )


def einkauf(angebot: Angebot, bedarf: Bedarf, kurse: Mapping[str, Decimal]) -> Decimal:
    """Roughly what an offer costs us, to put offers in order. No price is ever built on it."""
    total = Decimal(0)
    for tarif in angebot.tarife:
        heads = bedarf.personen if tarif.einheit.startswith("pro_person") else 1
        singles = (tarif.ez_zuschlag or 0) * bedarf.einzelzimmer
        total += (tarif.betrag * heads + singles) * tarif.anzahl
    return total * kurse.get(angebot.waehrung, 1)
