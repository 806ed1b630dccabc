"""What a letter tells the customer beside its services and figures."""

from collections.abc import Iterator

from orchestrator.trip.angebote import bietet
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import datum, liste
from orchestrator.trip.reise import Reise
from orchestrator.trip.wuensche import DOPPELZIMMER, over_budget


def alle(reise: Reise, entwurf: Entwurf) -> list[str]:
    """For the text. The PDF has a place for each kind."""
    return [
        *vorbehalte(entwurf),
        *unerfuellt(entwurf),
        *offenes(entwurf),
        *_luecken(reise, entwurf),
        *zum_angebot(reise, entwurf),
    ]


def vorbehalte(entwurf: Entwurf, *, kurz: bool = False) -> Iterator[str]:
    def mit(status: str) -> list[str]:
        return list(dict.fromkeys(p.name for p in entwurf.positionen if p.status == status))

    if offen := mit("unconfirmed"):
        promise = "" if kurz else " Wir fragen nach und melden uns bei Ihnen."
        yield f"Noch nicht bestätigt: {liste(offen)}.{promise}"
    if voll := mit("sold_out"):
        yield f"Für Ihren Termin und Ihre Gruppengröße ausgebucht: {liste(voll)}."


def unerfuellt(entwurf: Entwurf) -> Iterator[str]:
    """The letter never denies what one of its own positions includes."""
    included = entwurf.enthalten
    nowhere: dict[str, None] = {}
    for position in included:
        peers = [each for each in included if each.art == position.art]
        others = [each.angebot for each in included if each.art != position.art and each.angebot]
        unmet = [
            wunsch
            for wunsch in position.unerfuellt
            if wunsch != DOPPELZIMMER and not any(bietet(each, wunsch) for each in others)
        ]
        nowhere |= dict.fromkeys(w for w in unmet if all(w in each.unerfuellt for each in peers))
        if here := [wunsch for wunsch in unmet if wunsch not in nowhere]:
            yield f"Bei „{position.bezeichnung}“ nicht enthalten: {liste(here)}."
    if nowhere:
        yield f"Von Ihren Wünschen ist in diesem Angebot nicht enthalten: {liste(list(nowhere))}."


def offenes(entwurf: Entwurf) -> Iterator[str]:
    if entwurf.ungeprueft:
        yield "Ihre weiteren Wünsche sind noch nicht bestätigt. Wir melden uns dazu bei Ihnen."
    elif entwurf.offene_anliegen:
        yield "Auf alles Weitere aus Ihrer Nachricht kommen wir gesondert zurück."


def zum_angebot(reise: Reise, entwurf: Entwurf) -> Iterator[str]:
    """What holds only until the customer accepts."""
    wuensche = reise.anfrage.wuensche
    if entwurf.preis and over_budget(entwurf.preis, wuensche):
        yield "Der Preis liegt über Ihrem Budget. Gern suchen wir mit Ihnen nach Einsparungen."
    if any(each.zimmer and each.zimmer.ungerade for each in entwurf.positionen):
        yield "Da in den Doppelzimmern eine Person übrig bleibt, erhält sie ein Einzelzimmer."
    busse = [each for each in entwurf.positionen if each.art == "bus"]
    if busse and not wuensche.abholort:
        ort = busse[0].bedarf.abholort
        yield f"Als Abholort haben wir {ort} angenommen. Ein anderer ist möglich."
    yield "Dieses Angebot ist freibleibend."


def _luecken(reise: Reise, entwurf: Entwurf) -> Iterator[str]:
    if naechte := [datum(day) for day in reise.naechte_ohne_haus]:
        yield f"Keine Unterkunft ist enthalten für die Nacht ab dem {liste(naechte)}."
    if reise.anfrage.bus is None and all(each.art != "bus" for each in entwurf.positionen):
        yield "An- und Abreise sind nicht enthalten. Gern bieten wir Ihnen einen Bus dazu an."
