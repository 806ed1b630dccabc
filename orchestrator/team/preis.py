"""2.6-01: a price is what `preis_berechnen` returns for amounts that code bound. There is no
other source, and no model passes or writes a figure."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from orchestrator.harness import Fact, Failure, Json
from orchestrator.trip.entwurf import Auftrag
from orchestrator.trip.reise import Reise
from orchestrator.trip.wuensche import over_budget
from servers.common.errors import ErrorClass
from servers.lieferanten.schema import Angebot, Art
from servers.rechner.schema import Posten, Preis, Preisauftrag, Staffel

_SMALLER_BANDS = 2


def preisauftrag(reise: Reise, auftrag: Auftrag, angebote: Mapping[Art, Angebot]) -> Preisauftrag:
    preise = reise.betrieb.preise
    freiplaetze = auftrag.freiplaetze
    if freiplaetze is None:
        freiplaetze = reise.personen // preise.freiplatz_ab if preise.freiplatz_ab else 0
    freiplaetze = min(freiplaetze, reise.personen - 1, 100)
    zahlende = reise.personen - freiplaetze
    haus = angebote.get("unterkunft")
    einzelzimmer = reise.zimmerplan(haus).einzel if haus else 0
    posten = [
        Posten(
            bezeichnung=angebot.bezeichnung,
            betrag=tarif.betrag,
            einheit=tarif.einheit,
            anzahl=tarif.anzahl,
            ez_zuschlag=(tarif.ez_zuschlag or None) if angebot is haus else None,
            freiplatz_ab=angebot.freiplatz_ab if tarif.einheit.startswith("pro_person") else None,
            fahrer=reise.fahrer
            if angebot is haus and "bus" in angebote and tarif.einheit.startswith("pro_person")
            else 0,
            waehrung=angebot.waehrung,
            drittland=angebot.drittland,
        )
        for angebot in angebote.values()
        for tarif in angebot.tarife
    ]
    return Preisauftrag(
        posten=posten,
        zahlende=zahlende,
        freiplaetze=freiplaetze,
        einzelzimmer=einzelzimmer,
        marge=preise.marge if auftrag.marge is None else auftrag.marge,
        rundung=preise.rundung,
        kurse=preise.kurse,
        staffeln=_staffeln(preise.staffeln, zahlende),
    )


def project_preis(result: Json, sent: Json, reise: Reise) -> Iterator[Fact | Failure]:
    preis = Preis.model_validate(result)
    total = sent["zahlende"] * preis.pro_person + sent["einzelzimmer"] * preis.ez_zuschlag
    if preis.pro_person <= 0 or preis.ez_zuschlag < 0 or preis.gesamt != total:
        yield Failure(ErrorClass.IMPLAUSIBLE, "Der Preis geht nicht auf.")
        return
    shown = {"pro_person": f"{preis.pro_person:.2f}"}
    wuensche = reise.anfrage.wuensche
    if wuensche.budget or wuensche.budget_gesamt:
        shown["budget"] = "überschritten" if over_budget(preis, wuensche) else "eingehalten"
    yield Fact(shown, value=preis)


def _staffeln(starts: tuple[int, ...], zahlende: int) -> list[Staffel]:
    """Bands for a group that shrinks. Nobody was asked about a larger one, so it gets none."""
    edges = [*sorted({start for start in starts if start < zahlende})[-_SMALLER_BANDS:], zahlende]
    smaller = [Staffel(von=von, bis=bis - 1) for von, bis in pairwise(edges)]
    return [*smaller, Staffel(von=zahlende, bis=zahlende)]
