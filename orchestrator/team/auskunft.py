"""What the suppliers said about one need, sorted into what can be used and what cannot."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from orchestrator.harness import Failure, Limits
from orchestrator.harness.guards.freshness import doubt
from orchestrator.trip.angebote import einkauf, implausible, vet_angebot
from orchestrator.trip.plan import Need, Wahl
from orchestrator.trip.reise import Reise
from servers.common.errors import ErrorClass
from servers.lieferanten.schema import Angebot, Antwort, Bedarf, Suche, Verfuegbarkeit

_STOERUNGEN = {
    "nicht_erreichbar": "ist nicht erreichbar",
    "zeit": "hat nicht rechtzeitig geantwortet",
    "abgelehnt": "hat die Abfrage abgelehnt",
    "unlesbar": "hat unlesbar geantwortet",
    "zu_gross": "hat zu lang geantwortet",
}


@dataclass(frozen=True)
class Mangel:
    lieferant: str
    angebot: str | None
    """None if the supplier gave no usable answer at all."""
    failure: Failure


@dataclass(frozen=True)
class Auskunft:
    offen: list[Angebot] = field(default_factory=list)
    """Fresh, plausible and vetted, cheapest first."""
    voll: list[Angebot] = field(default_factory=list)
    maengel: list[Mangel] = field(default_factory=list)

    @property
    def failures(self) -> list[Failure]:
        return [mangel.failure for mangel in self.maengel]

    def find(self, wahl: Wahl) -> Angebot | Failure | None:
        """The offer, or why it could not be read. None if its supplier no longer lists it."""
        listed = [each for each in (*self.offen, *self.voll) if each.lieferant == wahl.lieferant]
        if found := next((each for each in listed if each.id == wahl.angebot), None):
            return found
        own = [each for each in self.maengel if each.lieferant == wahl.lieferant]
        # A supplier none of whose offers can be believed is not believed in what it leaves out.
        return next((m.failure for m in own if m.angebot == wahl.angebot or not listed), None)


def auskunft(
    antwort: Antwort, bedarf: Bedarf, kurse: Mapping[str, Decimal], now: datetime, limits: Limits
) -> Auskunft:
    found = Auskunft()
    for each in antwort.stoerungen:
        answered = each.http_status and f"antwortet mit dem Fehler {each.http_status}"
        failure = Failure(each.fehler, f"„{each.lieferant}“ {answered or _STOERUNGEN[each.grund]}.")
        found.maengel.append(Mangel(each.lieferant, None, failure))
    for angebot in antwort.angebote:
        flaw = doubt(angebot.stand, now, limits)
        if why := implausible(angebot, bedarf, kurse):
            flaw = Failure(ErrorClass.IMPLAUSIBLE, f"„{angebot.lieferant}“ meldet {why}.")
        if flaw:
            found.maengel.append(Mangel(angebot.lieferant, angebot.id, flaw))
        else:
            usable = found.voll if angebot.status == "ausgebucht" else found.offen
            usable.append(vet_angebot(angebot))
    found.offen.sort(key=lambda angebot: einkauf(angebot, bedarf, kurse))
    return found


def by_need(
    reise: Reise, suche: Suche, antwort: Verfuegbarkeit, now: datetime, limits: Limits
) -> Iterator[tuple[list[Need], Auskunft]]:
    """Each part of the lookup for a kind, with the needs that it answers."""
    answers, asked = (antwort, *antwort.weitere), (suche, *suche.weitere)
    for needs, each, bedarf in zip(reise.gruppen(suche.art), answers, asked, strict=False):
        yield needs, auskunft(each, bedarf, reise.betrieb.preise.kurse, now, limits)


def reasons(failures: Iterable[Failure]) -> str:
    """For the clerk, each reason once."""
    return " ".join(dict.fromkeys(failure.reason for failure in failures))
