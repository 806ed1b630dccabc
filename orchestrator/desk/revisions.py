"""Continuing a case. A stored draft never changes, so every change is a new run."""

import asyncio
import secrets
from datetime import datetime, time

import sqlalchemy as sa

from orchestrator.desk import runs
from orchestrator.desk.aenderung import Aenderung, Zusage
from orchestrator.desk.approvals import expire_open, require_newest
from orchestrator.desk.desk import Desk
from orchestrator.desk.edits import change_of, checked_betrag
from orchestrator.desk.errors import Conflict, Repeated
from orchestrator.desk.records import Case, Run, load_case, load_revision, load_run
from orchestrator.store import cases
from orchestrator.store.database import exclusive
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.change import Change, Fields, kept
from orchestrator.trip.entwurf import Auftrag, Entwurf
from orchestrator.trip.plan import Option, Wahl
from orchestrator.trip.status import REGELN
from servers.common.clock import BERLIN, today
from servers.common.errors import InputError

_MAX_MESSAGES = 20
_ANLAESSE = {
    "korrektur": "Korrektur",
    "leeren": "Korrektur",
    "wahl": "Anderes Angebot",
    "dazu": "Leistungen",
    "weg": "Leistungen",
    "positionen": "Leistungen",
    "ohne": "Leistungen",
    "anliegen": "Anliegen",
    "marge": "Marge",
    "freiplaetze": "Freiplätze",
    "anrede": "Text",
    "einleitung": "Text",
    "schluss": "Text",
    "auszuege": "Reisebedingungen",
}


async def reply(desk: Desk, run_id: str, nachricht: Nachricht, *, by: str) -> Run:
    """The customer has written again. A message that the case has already makes no new run."""
    base = await runs.get(desk, run_id)
    earlier = base.auftrag.nachrichten
    if any(_same(each, nachricht) for each in earlier[: base.plan.gelesen]):
        await desk.database.read(require_newest, base)
        return base
    new = () if any(_same(each, nachricht) for each in earlier) else (nachricht,)
    if len(earlier) + len(new) > _MAX_MESSAGES:
        raise Conflict(f"Ein Vorgang fasst höchstens {_MAX_MESSAGES} Nachrichten.")
    return await _next(desk, base, Change(), "Antwort", by, new)


async def revise(desk: Desk, run_id: str, aenderung: Aenderung, *, by: str) -> Run:
    base = await runs.get(desk, run_id)
    changed, basis = aenderung.model_dump(exclude_defaults=True), None
    anlaesse = [_ANLAESSE[name] for name in changed if name in _ANLAESSE]
    if aenderung.fassung:
        earlier = await desk.database.read(load_revision, base.case_id, aenderung.fassung)
        if not (earlier and earlier.entwurf):
            raise InputError(f"Eine fertige Fassung {aenderung.fassung} gibt es nicht.")
        basis = earlier.entwurf.plan
        anlaesse.insert(0, f"Zurück zu Fassung {aenderung.fassung}")
    change = await change_of(desk, base, aenderung, basis)
    return await _next(
        desk, base, change, ", ".join(dict.fromkeys(anlaesse)) or "Erneut geprüft", by
    )


async def record_zusage(desk: Desk, run_id: str, zusage: Zusage, *, by: str) -> Run:
    """The supplier's answer goes into the plan, so it counts only if its run is the one made."""
    base = await runs.get(desk, run_id)
    position = base.entwurf and base.entwurf.position(zusage.position)
    if not (position and (angebot := position.angebot)):
        raise Conflict("Für diese Position gibt es kein Angebot, das ein Lieferant zusagen könnte.")
    if zusage.option_bis < today(desk.clock):
        raise InputError("Das Optionsdatum liegt in der Vergangenheit.")
    option = Option(
        bedarf=position.bedarf,
        preis=checked_betrag("Preis", zusage.preis),
        ez_zuschlag=zusage.ez_zuschlag and checked_betrag("EZ-Zuschlag", zusage.ez_zuschlag),
        bis=datetime.combine(zusage.option_bis, time(23, 59), BERLIN),
    )
    if position.getippt:
        rates = {"betrag": option.preis, "ez_zuschlag": option.ez_zuschlag}
        angebot = angebot.model_copy(
            update={"tarife": [angebot.tarife[0].model_copy(update=rates)]}
        )
    elif angebot.lieferant not in await asyncio.to_thread(desk.bestand.lieferanten):
        raise InputError("Dieses Angebot steht für diese Reise in keiner Preisliste.")
    # Naming the offer makes it the clerk's choice: it is the one that the supplier answered for.
    named: Fields = {"angebot": angebot, "zusage": option}
    return await _next(desk, base, Change(needs={position.id: named}), "Zusage des Lieferanten", by)


def _same(known: Nachricht, new: Nachricht) -> bool:
    if known.message_id and new.message_id and known.message_id != new.message_id:
        return False
    return known.text.split() == new.text.split()


async def _next(
    desk: Desk, base: Run, change: Change, anlass: str, by: str, new: tuple[Nachricht, ...] = ()
) -> Run:
    nachrichten = (*base.auftrag.nachrichten, *new)

    def create(connection: sa.Connection) -> Run:
        exclusive(connection, base.case_id)
        case = load_case(connection, base.case_id)
        newest, regeln = case.newest, REGELN[case.status]
        same = (newest.auftrag.nachrichten, newest.anlass) == (nachrichten, anlass)
        same &= newest.auftrag.change.model_dump_json() == change.model_dump_json()
        if same and (newest.revision, newest.created_by) == (base.revision + 1, by):
            raise Repeated("Mit dieser Änderung gibt es schon eine neuere Fassung.")
        require_newest(connection, base)
        agreed = case.accepted_run_id and load_run(connection, case.accepted_run_id).entwurf
        marked = (agreed or base.entwurf) if regeln.behaelt else None
        auftrag = Auftrag(
            nachrichten=nachrichten,
            holds=base.auftrag.holds and regeln.holds != "loesen",
            plan=kept(base.plan, _held(case), _choices(marked)),
            change=change,
            vereinbart=_bare(agreed) if agreed else None,
        )
        run_id = secrets.token_hex(8)
        if regeln.holds != "loesen":  # a declined case keeps its releases open
            expire_open(connection, desk, case.id, "Es gibt eine neuere Fassung.")
        state = {"run_id": run_id, "run_status": "queued", "status": regeln.nach_aenderung}
        cases.update(connection, case.id, **state)
        return runs.add_run(
            connection, desk, run_id, case.id, base.revision + 1, auftrag, anlass, by
        )

    return await runs.start(desk, await desk.database.write(create))


def _held(case: Case) -> dict[str, Wahl]:
    """A hold that may exist counts like one that does."""
    holds = (each for each in case.approvals if each.kind == "hold" and each.live)
    return {each.position: Wahl.of(each.angebot) for each in holds if each.status != "open"}


def _choices(entwurf: Entwurf | None) -> dict[str, Wahl]:
    return {each.id: each.wahl for each in (entwurf.positionen if entwurf else ()) if each.wahl}


def _bare(entwurf: Entwurf) -> Entwurf:
    """Without its bulk, since every later run stores it."""
    positionen = tuple(each.model_copy(update={"alternativen": ()}) for each in entwurf.positionen)
    return entwurf.model_copy(update={"positionen": positionen, "text": "", "hinweise": ()})
