"""What `preis_berechnen` is asked: code binds every amount, count and band."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from orchestrator.trip.angebote import einheiten, je_person
from orchestrator.trip.plan import Need
from orchestrator.trip.reise import Gewaehlt, Reise
from servers.lieferanten.schema import Angebot
from servers.rechner.schema import Abgabe, Nebenleistung, Posten, Preisauftrag, Staffel

_SMALLER_BANDS = 2
_BANDS_IN_A_RANGE = 7


def preisauftrag(reise: Reise, gewaehlt: Gewaehlt, **sums: Decimal | None) -> Preisauftrag:
    """The headline is for the lower end of a range. `sums` are the deposit and what was agreed."""
    preise, plan = reise.betrieb.preise, reise.plan
    freiplaetze = plan.freiplaetze
    if freiplaetze is None:
        freiplaetze = reise.personen // preise.freiplatz_ab if preise.freiplatz_ab else 0
    freiplaetze = min(freiplaetze, reise.personen - 1, 100)
    priced = [need for need in reise.needs if need.id in gewaehlt and gewaehlt[need.id].tarife]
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
        staffeln=_staffeln(reise, [gewaehlt[need.id] for need in for_all], freiplaetze),
        optionen=[apart(need) for need in priced if need.optional],
        teilgruppen=[apart(need) for need in included if need not in for_all],
        kinder=sorted(reise.anfrage.kinder)[: reise.personen - freiplaetze],
        vor_ort=[each for need in included for each in _kurtaxe(reise, need, gewaehlt[need.id])],
    ).model_copy(update=sums)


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
            kinderpreis=None if angebot.kind_bis is None else tarif.kinderpreis,
            kind_bis=angebot.kind_bis or 0,
            waehrung=angebot.waehrung,
            drittland=angebot.drittland,
        )


def _kurtaxe(reise: Reise, need: Need, angebot: Angebot) -> Iterator[Abgabe]:
    von, bis = reise.tage(need)
    if need.art == "unterkunft" and angebot.kurtaxe and angebot.kurtaxe > 0:
        naechte, waehrung = (bis - von).days, angebot.waehrung
        yield Abgabe(position=need.id, betrag=angebot.kurtaxe, naechte=naechte, waehrung=waehrung)


def _staffeln(reise: Reise, for_all: list[Angebot], freiplaetze: int) -> list[Staffel]:
    """In payers: two bands below the group, those over its range, and one for the empty seats."""
    least, most = reise.personen - freiplaetze, reise.hoechstens - freiplaetze
    starts = set(reise.betrieb.preise.staffeln)
    below = sorted(start for start in starts if start < least)[-_SMALLER_BANDS:]
    # Another coach or guide starts a band, so that the sizes below it do not pay for that one.
    starts |= {
        size - freiplaetze
        for size in range(reise.personen + 1, reise.hoechstens + 1)
        if any(einheiten(each, size) > einheiten(each, size - 1) for each in for_all)
    }
    within = sorted(start for start in starts if least < start <= most)[: _BANDS_IN_A_RANGE - 1]
    seats = [
        each.max_personen * einheiten(each, reise.hoechstens) - freiplaetze
        for each in for_all
        if each.art == "bus" and each.max_personen
    ]
    above = [min(*seats, 1000) + 1] if seats and min(*seats, 1000) > most else []
    edges = [*below, least, *within, most + 1, *above]
    return [Staffel(von=von, bis=bis - 1) for von, bis in pairwise(edges)]
