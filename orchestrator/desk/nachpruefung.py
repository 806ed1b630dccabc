"""Reading one position's availability again, before a hold or an export."""

from dataclasses import dataclass

from orchestrator.desk.desk import Desk
from orchestrator.harness import Failure, Trace
from orchestrator.team.abfrage import abfragen
from orchestrator.trip.angebote import einheiten, konditionen
from orchestrator.trip.plan import Wahl
from servers.lieferanten.schema import Angebot, Bedarf


@dataclass(frozen=True)
class Changed:
    """The supplier answered, and the offer no longer stands as it was priced."""

    reason: str


async def nachpruefen(
    desk: Desk, trace: Trace, angebot: Angebot, bedarf: Bedarf
) -> Angebot | Changed | Failure:
    """The offer with a new timestamp, if it still stands."""
    kurse, lieferanten = desk.betrieb.preise.kurse, desk.servers.lieferanten
    # A harness of its own, since one harness counts its calls as one agent's history.
    found = await abfragen(
        "nachpruefung", bedarf, kurse, lieferanten, desk.harness(trace), [angebot.id]
    )
    now = found if isinstance(found, Failure) else found.find(Wahl.of(angebot))
    if isinstance(now, Failure):
        return now
    if now is None or now.status != "frei":
        return Changed("Das Angebot ist nicht mehr zu haben.")
    units = einheiten(now, bedarf.personen), einheiten(angebot, bedarf.personen)
    if konditionen(now) != konditionen(angebot) or units[0] != units[1]:
        return Changed("Der Lieferant hat den Preis geändert.")
    return angebot.model_copy(update={"stand": now.stand})
