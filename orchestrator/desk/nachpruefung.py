"""Reading one position's availability again, before a hold or an export."""

from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.harness import Agent, Fact, Failure, Harness, Json, McpServer, Tool, ToolCall
from orchestrator.harness.freshness import doubt
from orchestrator.team.angebote import describe
from orchestrator.team.befund import LESEN
from orchestrator.trip.angebote import implausible
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Wahl
from servers.common.errors import ErrorClass
from servers.lieferanten.schema import Angebot, Bedarf, Verfuegbarkeit


@dataclass(frozen=True)
class Changed:
    """The supplier answered, and the offer no longer stands as it was priced."""

    reason: str


async def nachpruefen(
    angebot: Angebot,
    bedarf: Bedarf,
    betrieb: Betrieb,
    lieferanten: McpServer,
    harness: Harness,
    *,
    anyway: bool = False,
) -> Angebot | Changed | Failure:
    """The offer itself while it is fresh, or else with a new timestamp if it still stands."""
    if not anyway and not doubt(angebot.stand, harness.clock(), harness.limits):
        return angebot

    def project(result: Json, *_: object) -> Iterator[Fact | Failure]:
        antwort = Verfuegbarkeit.model_validate(result)
        gestoert = [each for each in antwort.stoerungen if each.lieferant == angebot.lieferant]
        found = next((a for a in antwort.angebote if Wahl.of(a) == Wahl.of(angebot)), None)
        if gestoert:
            yield describe(gestoert[0])
        elif found is None:
            yield Fact({"status": "kein Angebot"}, antwort.stand)
        elif why := implausible(found, bedarf, betrieb.preise.kurse):
            yield Failure(ErrorClass.IMPLAUSIBLE, f"„{found.lieferant}“ meldet {why}.")
        else:
            yield Fact({"status": found.status}, found.stand, found)

    tool = Tool(LESEN, "", {"type": "object"}, lieferanten, project=project, perishable=True)
    lookup = ToolCall(LESEN, bedarf.model_dump(mode="json"))
    call = (await harness.call(Agent("nachpruefung", "", [tool]), [lookup], "code")).calls[-1]
    if not call.facts:
        return call.failure or call.withheld[0]
    now: Angebot | None = call.facts[0].value
    if now is None or now.status != "frei":
        return Changed("Das Angebot ist nicht mehr zu haben.")
    if _price(now) != _price(angebot):
        return Changed("Der Lieferant hat den Preis geändert.")
    return angebot.model_copy(update={"stand": now.stand})


def _price(angebot: Angebot) -> object:
    return angebot.tarife, angebot.waehrung, angebot.freiplatz_ab
