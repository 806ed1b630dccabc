"""What `preis_berechnen` is asked: code binds every amount, count and band."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from orchestrator.trip.angebote import je_person
from orchestrator.trip.plan import Need
from orchestrator.trip.reise import Gewaehlt, Reise
from servers.rechner.schema import Nebenleistung, Posten, Preisauftrag, Staffel

_SMALLER_BANDS = 2
_BANDS_IN_A_RANGE = 8


def preisauftrag(reise: Reise, gewaehlt: Gewaehlt, bisher: Decimal | None = None) -> Preisauftrag:
    """The headline is for the lower end of a range. `bisher` is an agreed sum."""
    preise, plan = reise.betrieb.preise, reise.plan
    freiplaetze = plan.freiplaetze
    if freiplaetze is None:
        freiplaetze = reise.personen // preise.freiplatz_ab if preise.freiplatz_ab else 0
    freiplaetze = min(freiplaetze, reise.personen - 1, 100)
    priced = [need for need in reise.needs if need.id in gewaehlt]
    included = [need for need in priced if not need.optional]
    for_all = [need for need in included if not reise.teilgruppe(need)]

    def singles(need: Need, personen: int) -> int:
        is_house = need.art == "unterkunft"
        return reise.zimmer(need, gewaehlt[need.id], personen).einzel if is_house else 0

    def apart(need: Need) -> Nebenleistung:
        personen = reise.teilgruppe(need) or reise.personen
        return Nebenleistung(
            position=need.id,
            posten=list(_posten(reise, need, gewaehlt)),
            personen=personen,
            einzelzimmer=singles(need, personen),
        )

    return Preisauftrag(
        posten=[posten for need in for_all for posten in _posten(reise, need, gewaehlt)],
        zahlende=reise.personen - freiplaetze,
        freiplaetze=freiplaetze,
        einzelzimmer=max((singles(need, reise.personen) for need in for_all), default=0),
        marge=preise.marge if plan.marge is None else plan.marge,
        rundung=preise.rundung,
        kurse=preise.kurse,
        staffeln=_staffeln(
            preise.staffeln, reise.personen - freiplaetze, reise.hoechstens - freiplaetze
        ),
        optionen=[apart(need) for need in priced if need.optional],
        teilgruppen=[apart(need) for need in included if need not in for_all],
        bisher=bisher,
    )


def _posten(reise: Reise, need: Need, gewaehlt: Gewaehlt) -> Iterator[Posten]:
    angebot, is_house = gewaehlt[need.id], need.art == "unterkunft"
    fahrer, fahrer_je = 0, []
    for bus in reise.busse(need) if is_house else ():
        if not (coach := gewaehlt.get(bus.id)):
            continue
        # Where it can, the rechner counts the drivers anew for each size in a band.
        if coach.max_personen and not (reise.teilgruppe(bus) or reise.teilgruppe(need)):
            fahrer_je.append(min(coach.max_personen, 1000))
        else:
            fahrer += reise.fahrer(bus, coach)
    for tarif in angebot.tarife:
        each = je_person(tarif)
        yield Posten(
            bezeichnung=angebot.bezeichnung,
            betrag=tarif.betrag,
            einheit=tarif.einheit,
            anzahl=tarif.anzahl,
            ez_zuschlag=(tarif.ez_zuschlag or None) if is_house else None,
            freiplatz_ab=angebot.freiplatz_ab if each else None,
            fahrer=min(fahrer, 20) if each else 0,
            fahrer_je=fahrer_je[:20] if each else [],
            max_personen=None if each else angebot.max_personen,
            waehrung=angebot.waehrung,
            drittland=angebot.drittland,
        )


def _staffeln(starts: tuple[int, ...], least: int, most: int) -> list[Staffel]:
    """Bands over the range, and for a group that shrinks. Nobody was asked about a larger one."""
    below = sorted({start for start in starts if start < least})[-_SMALLER_BANDS:]
    within = sorted({start for start in starts if least < start <= most})[: _BANDS_IN_A_RANGE - 1]
    edges = [*below, least, *within, most + 1]
    return [Staffel(von=von, bis=bis - 1) for von, bis in pairwise(edges)]
