"""What a confirmation says beyond the offer (Art. 250 § 6 Abs. 2 EGBGB)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from orchestrator.documents import preisblock
from orchestrator.documents.brief import Row
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import datum, liste

_EIGENE = {
    "absicherer": "Insolvenzschutz",
    "kontakt": "Kontakt unterwegs",
    "minderjaehrige": "Minderjährige",
    "beschwerden": "Beschwerden",
    "streitbeilegung": "Streitbeilegung",
}
_GESETZLICHE = [
    (
        "Unsere Verantwortung",
        "Wir stehen dafür ein, dass alle Reiseleistungen dieses Vertrags ordnungsgemäß erbracht "
        "werden (§ 651i BGB). Geraten Sie unterwegs in Schwierigkeiten, sind wir verpflichtet, "
        "Ihnen beizustehen (§ 651q BGB).",
    ),
    (
        "Mängel",
        "Zeigen Sie uns einen Reisemangel bitte unverzüglich an, damit wir abhelfen können. "
        "Diese Anzeige obliegt Ihnen.",
    ),
    (
        "Ersatzperson",
        "Sie können den Vertrag auf eine andere Person übertragen (§ 651e BGB). Ihre Erklärung, "
        "etwa per E-Mail, ist jedenfalls rechtzeitig, wenn sie uns sieben Tage vor Reisebeginn "
        "erreicht.",
    ),
]


@dataclass(frozen=True)
class Schritt:
    """One acceptance: of the offer, or of an amendment."""

    zeichen: str
    am: date | None
    variante: str | None
    entwurf: Entwurf


def angaben(entwurf: Entwurf, betrieb: Betrieb) -> list[Row]:
    own = ((name, text) for name, text in _eigene(entwurf, betrieb) if text)
    return [*_GESETZLICHE, *own]


def notes(entwurf: Entwurf, betrieb: Betrieb) -> Iterator[str]:
    """For the clerk."""
    if names := [each.name for each in entwurf.enthalten if not _is_firm(each)]:
        yield f"Noch nicht fest gebucht: {liste(names[:10])}{' und weitere' * (len(names) > 10)}."
    if names := [name for name, text in _eigene(entwurf, betrieb) if not text]:
        yield f"Es fehlen Angaben unter [bestaetigung] (nordlicht.toml): {'; '.join(names)}."
    if not (entwurf.preis and entwurf.vollstaendig):
        yield "Der vereinbarte Preis deckt nicht alle Leistungen. Das klärt ein Nachtrag."
    if entwurf.anfrage.personen_bis:
        yield "Die Personenzahl ist noch eine Spanne. Preis und Zahlungen gelten für die kleinste."
    yield "Bitte fügen Sie den Sicherungsschein bei (Art. 252 Abs. 2 EGBGB)."


def verlauf(schritte: Sequence[Schritt]) -> Iterator[Row]:
    for n, each in enumerate(schritte):
        titel = f"{'Nachtrag' if n else 'Angebot'} {each.zeichen}"
        am = f"Angenommen am {datum(each.am)}" if each.am else "Angenommen"
        lines = [am + f", Variante {each.variante}" * bool(each.variante)]
        if n:
            sums = (f"{label} {amount}" for label, amount in preisblock.nachtrag(each.entwurf))
            lines += [*(each.entwurf.nachtrag or ()), " · ".join(sums)]
        yield titel, "\n".join(filter(None, lines))


def _is_firm(position: Position) -> bool:
    return bool(position.gebucht or (position.reserviert and not position.reserviert_bis))


def _eigene(entwurf: Entwurf, betrieb: Betrieb) -> Iterator[Row]:
    """The item on minors applies only where we put them up."""
    housed = any(each.art == "unterkunft" for each in entwurf.positionen)
    for field, name in _EIGENE.items():
        if housed or field != "minderjaehrige":
            yield name, getattr(betrieb.bestaetigung, field).strip()
