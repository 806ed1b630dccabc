"""Before the first round: the unread messages and the clerk's change go into the plan."""

import asyncio
from collections.abc import Sequence

from orchestrator.harness import Failure, Harness, McpServer
from orchestrator.harness.events import pick
from orchestrator.harness.trace import note
from orchestrator.intake import messages
from orchestrator.models.profiles import profile_of
from orchestrator.team.abfrage import abfragen
from orchestrator.team.auskunft import reasons
from orchestrator.team.events import Found, Planned, Read
from orchestrator.team.zuordnung import zuordnen
from orchestrator.trip.anfrage import Nachricht, Ziel
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.change import apply
from orchestrator.trip.entwurf import Auftrag
from orchestrator.trip.plan import Need, Plan, Wahl
from orchestrator.trip.reise import Reise
from servers.common.clock import today
from servers.lieferanten.schema import Angebot

_READ = {"ziel", "anreise", "abreise", "personen", "personen_bis", "einzelzimmer", "bus"}


async def planen(
    auftrag: Auftrag,
    case_id: str,
    betrieb: Betrieb,
    ziele: Sequence[Ziel],
    lieferanten: McpServer,
    harness: Harness,
) -> tuple[Plan, list[str]]:
    """The plan and notes for the clerk. A restarted run takes both from its trace."""
    if done := pick(harness.trace.events, Planned):
        return Plan.model_validate(done[0].plan), done[0].hinweise
    # In a thread, since the longest enquiries take most of a second.
    plan, asking = await asyncio.to_thread(_read, auftrag, ziele, harness)
    note(harness.trace, Read, plan.anfrage.model_dump(mode="json", include=_READ))

    katalog, notes = None, []
    if asking and not plan.anfrage.fehlend:
        await harness.trace.flush()  # for the page, since a supplier may take its time
        bedarf = Reise.of(plan, betrieb, case_id).bedarf(Need(id="", art="programm"), {})
        found = await abfragen("katalog", bedarf, betrieb.preise.kurse, lieferanten, harness)
        if isinstance(found, Failure):
            notes.append(
                f"Das Programm war nicht zu lesen; alle Anliegen sind offen. {found.reason}"
            )
        else:
            katalog = [*found.offen, *found.voll]
            if why := reasons(found.failures):
                notes.append(f"Ein Teil des Programms war nicht zu lesen. {why}")
    plan = await _requests(plan, auftrag.nachrichten, asking, katalog, harness)
    note(harness.trace, Planned, plan.model_dump(mode="json", exclude_defaults=True), notes)
    return plan, notes


async def _requests(
    plan: Plan,
    nachrichten: Sequence[Nachricht],
    asking: list[int],
    katalog: list[Angebot] | None,
    harness: Harness,
) -> Plan:
    """Code matches by words. What it leaves open, the model may match by meaning."""
    offen, declined = [], set()
    for index in asking:
        funde = await asyncio.to_thread(
            messages.requests_in, plan, nachrichten[index], index, katalog
        )
        change = messages.requests(plan, nachrichten[index], index, funde, waiting=katalog is None)
        plan = apply(plan, change)
        offen += [(index, fund) for fund in funde if not fund.angebot]
        declined |= {Wahl.of(f.angebot) for f in funde if f.angebot and f.haltung == "abgelehnt"}
    if offen and katalog and profile_of(harness.model).matches:  # for the page, in the meantime
        note(harness.trace, Found, plan.model_dump(mode="json", exclude_defaults=True))
    deutungen = await zuordnen(offen, nachrichten, plan.anfrage.ziel or "", katalog or (), harness)
    return apply(plan, messages.matched(plan, deutungen, declined)) if deutungen else plan


def _read(auftrag: Auftrag, ziele: Sequence[Ziel], harness: Harness) -> tuple[Plan, list[int]]:
    """The plan, and the messages whose requests are to be matched now."""
    plan, asking = auftrag.plan, []
    for index, nachricht in list(enumerate(auftrag.nachrichten))[plan.gelesen :]:
        plan = apply(plan, messages.facts(plan, nachricht, ziele, today(harness.clock)))
        asking += [index] * messages.asks(plan, nachricht, index)
    plan = apply(plan, auftrag.change)
    # Requests that waited for a catalogue add positions, so not while a text is being edited,
    # and never to what the customer has accepted.
    occasion = auftrag.change.erneut or plan.gelesen > auftrag.plan.gelesen
    if (occasion or auftrag.plan.anfrage.fehlend) and not auftrag.vereinbart:
        asking = sorted({*asking, *plan.unzugeordnet})
    return plan, asking
