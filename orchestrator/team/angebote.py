"""What a model sees of the suppliers' answers, and in which order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal

from orchestrator.harness import Fact, Failure
from orchestrator.trip.angebote import einkauf, implausible, vet_angebot
from servers.common.errors import ErrorClass
from servers.lieferanten.schema import Angebot, Bedarf, Stoerung, Verfuegbarkeit

_STOERUNGEN = {
    "nicht_erreichbar": "ist nicht erreichbar",
    "zeit": "hat nicht rechtzeitig geantwortet",
    "abgelehnt": "hat die Abfrage abgelehnt",
    "unlesbar": "hat unlesbar geantwortet",
    "zu_gross": "hat zu lang geantwortet",
}


def describe(stoerung: Stoerung) -> Failure:
    return Failure(stoerung.fehler, f"„{stoerung.lieferant}“ {_STOERUNGEN[stoerung.grund]}.")


def project_angebote(
    antwort: Verfuegbarkeit,
    bedarf: Bedarf,
    kurse: Mapping[str, Decimal],
    *,
    fehlt: Callable[[Angebot], dict[str, int]],
    bevorzugt: Callable[[Angebot], bool],
    first_id: int,
    capable: bool,
) -> Iterator[Fact | Failure]:
    """Offers come best fit first, then cheapest first. The model sees a rank, never our cost.

    A small model sees less of them, since each token that it reads costs time.
    """
    yield from map(describe, antwort.stoerungen)
    plausible = []
    for angebot in antwort.angebote:
        if why := implausible(angebot, bedarf, kurse):
            yield Failure(ErrorClass.IMPLAUSIBLE, f"„{angebot.lieferant}“ meldet {why}.")
        else:
            plausible.append(vet_angebot(angebot))
    offen = [angebot for angebot in plausible if angebot.status != "ausgebucht"]
    offen.sort(key=lambda angebot: einkauf(angebot, bedarf, kurse))
    ranked = sorted(
        enumerate(offen, start=1),
        key=lambda r: (not bevorzugt(r[1]), sum(fehlt(r[1]).values()), r[1].status != "frei"),
    )
    shown: Counter[str] = Counter()
    for preisrang, angebot in ranked:
        # The cheapest is always among them, for a budget's sake.
        if shown[angebot.lieferant] < (5 if capable else 2) or preisrang == 1:
            fields = {
                "id": f"{bedarf.art[0].upper()}{first_id + shown.total()}",
                "bezeichnung": angebot.bezeichnung,
                "ort": angebot.art == "unterkunft" and angebot.ort,
                "merkmale": capable and angebot.merkmale,
                "status": angebot.status == "auf_anfrage" and "nicht bestätigt",
                "preisrang": preisrang,
                "fehlt": list(fehlt(angebot)),
            }
            shown[angebot.lieferant] += 1
            yield Fact({k: v for k, v in fields.items() if v}, angebot.stand, angebot)
    # A supplier with nothing to show is sold out, which is an answer.
    for angebot in {a.lieferant: a for a in plausible if a.lieferant not in shown}.values():
        yield Fact({"art": bedarf.art, "status": "ausgebucht"}, angebot.stand, angebot)
    if not antwort.angebote and not antwort.stoerungen:
        yield Fact({"art": bedarf.art, "status": "kein Angebot"}, antwort.stand)
