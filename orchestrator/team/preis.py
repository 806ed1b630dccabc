"""2.6-01: a price is what `preis_berechnen` returns for amounts that code bound. There is no
other source, and no model passes or writes a figure."""

from collections.abc import Iterator

from orchestrator.harness import Fact, Failure, Json
from orchestrator.team.befund import Befund
from orchestrator.trip.wuensche import over_budget
from servers.common.errors import ErrorClass
from servers.rechner.schema import Nebenpreis, Preis, Preisauftrag

BERECHNET = {"status": "berechnet"}
"""All that a model sees of a price that rests on an offer which was not read now."""


def project_preis(result: Json, sent: Json, befund: Befund) -> Iterator[Fact | Failure]:
    preis = Preis.model_validate(result)
    if not _adds_up(preis, Preisauftrag.model_validate(sent)):
        yield Failure(ErrorClass.IMPLAUSIBLE, "Der Preis geht nicht auf.")
        return
    shown = {"pro_person": f"{preis.pro_person:.2f}"}
    wuensche = befund.reise.anfrage.wuensche
    if wuensche.budget or wuensche.budget_gesamt:
        shown["budget"] = "überschritten" if over_budget(preis, wuensche) else "eingehalten"
    yield Fact(BERECHNET if befund.veraltet else shown, value=preis)


def _adds_up(preis: Preis, asked: Preisauftrag) -> bool:
    def sound(price: Preis | Nebenpreis, personen: int, einzelzimmer: int) -> bool:
        total = personen * price.pro_person + einzelzimmer * price.ez_zuschlag
        return price.pro_person > 0 and price.ez_zuschlag >= 0 and price.gesamt == total

    given, wanted = [*preis.optionen, *preis.teilgruppen], [*asked.optionen, *asked.teilgruppen]
    children = sum(each.anzahl for each in preis.kinder)
    zahlplan = preis.zahlplan
    differenz = None if asked.bisher is None else preis.endbetrag - asked.bisher
    return (
        (
            sound(preis, asked.zahlende - children, asked.einzelzimmer)
            if asked.posten
            else preis.gesamt == 0
        )
        and [each.position for each in given] == [each.position for each in wanted]
        and all(sound(g, w.personen, w.einzelzimmer) for g, w in zip(given, wanted, strict=True))
        and all(0 <= each.gesamt == each.anzahl * each.pro_person for each in preis.kinder)
        and children <= len(asked.kinder)
        and preis.endbetrag - preis.gesamt
        == sum(each.gesamt for each in preis.teilgruppen)
        + sum(each.gesamt for each in preis.kinder)
        and (not zahlplan or zahlplan.anzahlung + zahlplan.rest == preis.endbetrag)
        and (preis.nachtrag and preis.nachtrag.differenz) == differenz
    )
