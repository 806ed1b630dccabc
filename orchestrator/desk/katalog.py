"""The offers among which a clerk can add or swap a position. They are read when asked for."""

from orchestrator.desk import runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed, NotFound
from orchestrator.desk.records import Run
from orchestrator.harness import Failure, Trace
from orchestrator.team.abfrage import abfragen
from orchestrator.team.auskunft import Auskunft, reasons
from orchestrator.trip import change
from orchestrator.trip.plan import ARTEN, Need, Plan, Wahl
from orchestrator.trip.reise import Reise
from servers.common.cells import fold
from servers.common.errors import InputError
from servers.lieferanten.schema import Angebot, Art


async def offers(
    desk: Desk, run_id: str, art: Art, ziel: str | None = None, *, variante: str | None = None
) -> list[Angebot]:
    """What can be had for the whole group during the trip or this variant, cheapest first."""
    run = await runs.get(desk, run_id)
    if run.plan.anfrage.fehlend:
        raise Conflict("Angebote gibt es erst, wenn Ziel, Termin und Personenzahl feststehen.")
    known = {fold(each.name): each.name for each in await desk.ziele()}
    if ziel and fold(ziel) not in known:
        raise NotFound("Dieses Ziel ist nicht im Angebot.")
    need = Need(id="", art=art, ziel=known[fold(ziel)] if ziel else None)
    plan = change.variante(run.plan, variante) if variante in run.plan.varianten else run.plan
    return (await _read(desk, run, plan, need)).offen


async def find(desk: Desk, base: Run, plan: Plan, need: Need, name: str) -> Angebot | None:
    """The offer of this id or name: among those that the draft shows, or else at the suppliers."""
    if not name:
        if need.art == "programm":
            raise InputError("Einen Programmpunkt wählt der Code nicht. Bitte nennen Sie ihn.")
        return None
    shown = base.entwurf and base.entwurf.position(need.id)
    if shown and shown.bedarf.ziel == (need.ziel or plan.anfrage.ziel):
        own = [shown.angebot] if shown.angebot and not shown.getippt else []
        if angebot := _named([*own, *shown.alternativen], name):
            return angebot
    found = await _read(desk, base, plan, need, name)
    if angebot := _named(found.offen, name):
        return angebot
    if voll := _named(found.voll, name):
        raise InputError(f"„{voll.bezeichnung}“ ist für diese Tage und diese Gruppe ausgebucht.")
    known = ", ".join(f"„{each.bezeichnung}“" for each in found.offen[:20]) or "nichts"
    unread = reasons(found.failures)
    cause = f"{ARTEN[need.art]}: Dieses Angebot gibt es nicht. Zur Wahl steht: {known}. {unread}"
    raise InputError(cause.strip())


def _named(angebote: list[Angebot], name: str) -> Angebot | None:
    by_id = (each for each in angebote if name.casefold() in (Wahl.of(each).id.casefold(), each.id))
    by_name = (each for each in angebote if each.bezeichnung.casefold() == name.strip().casefold())
    return next(by_id, None) or next(by_name, None)


async def _read(desk: Desk, run: Run, plan: Plan, need: Need, name: str = "") -> Auskunft:
    chosen = {each.id: each.angebot for each in plan.aktiv if each.angebot}
    bedarf = Reise.of(plan, desk.betrieb, run.case_id).bedarf(need, chosen)
    # The trace is not stored: looking changes nothing, and neither does a refused revision.
    harness = desk.harness(Trace(clock=desk.clock))
    named = [name.rpartition("/")[2][:200]] if name.isprintable() and name.strip("/ ") else []
    kurse, lieferanten = desk.betrieb.preise.kurse, desk.servers.lieferanten
    found = await abfragen("katalog", bedarf, kurse, lieferanten, harness, [*filter(None, named)])
    if isinstance(found, Failure):
        raise NotConfirmed(f"Die Angebote ließen sich nicht lesen. {found.reason}")
    return found
