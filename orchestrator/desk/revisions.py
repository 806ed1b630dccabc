"""Continuing a case. A stored draft never changes, so every change is a new run."""

import asyncio
import secrets
from collections.abc import Sequence

import sqlalchemy as sa

from orchestrator.desk import runs, zusagen
from orchestrator.desk.aenderung import Aenderung, Zusage
from orchestrator.desk.approvals import expire_open, require_newest
from orchestrator.desk.desk import Desk
from orchestrator.desk.edits import change_of
from orchestrator.desk.errors import Conflict, Repeated
from orchestrator.desk.records import (
    Approval,
    Run,
    load_agreed,
    load_approvals,
    load_revision,
    load_run,
    load_summary,
)
from orchestrator.store import cases
from orchestrator.store.database import exclusive
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.change import Change, apply, kept
from orchestrator.trip.entwurf import Auftrag, Entwurf
from orchestrator.trip.plan import Plan, Wahl
from orchestrator.trip.status import REGELN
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
    "uebernehmen": "Vorschlag übernommen",
    "varianten": "Varianten",
    "zusage_weg": "Zusage zurückgenommen",
    "storniert": "Storniert",
    "marge": "Marge",
    "freiplaetze": "Freiplätze",
    "anrede": "Text",
    "einleitung": "Text",
    "schluss": "Text",
    "auszuege": "Reisebedingungen",
}


async def reply(desk: Desk, run_id: str, nachricht: Nachricht, *more: Nachricht, by: str) -> Run:
    """The customer has written again. A message that the case has already makes no new run."""
    base = await runs.get(desk, run_id)
    earlier, unread = base.auftrag.nachrichten, False
    new: tuple[Nachricht, ...] = ()
    for each in (nachricht, *more):
        known = _known((*earlier, *new), each)
        new += (each,) if known is None else ()
        unread |= known is None or known >= base.plan.gelesen
    if not unread:
        await desk.database.read(require_newest, base)
        return base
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
    if changed.keys() == {"wahl"} and _offers(apply(base.plan, change)) == _offers(base.plan):
        anlaesse = ["Wahl bestätigt"]
    return await _next(
        desk, base, change, ", ".join(dict.fromkeys(anlaesse)) or "Erneut geprüft", by
    )


async def record_zusage(desk: Desk, run_id: str, zusage: Zusage, *, by: str) -> Run:
    base = await runs.get(desk, run_id)
    change = await asyncio.to_thread(zusagen.change_of, desk, base, zusage)
    anlass = "Fest gebucht" if zusage.fest else "Zusage des Lieferanten"
    return await _next(desk, base, change, anlass, by)


def _offers(plan: Plan) -> list[Wahl | None]:
    return [need.wahl for need in plan.aktiv]


def _known(earlier: Sequence[Nachricht], new: Nachricht) -> int | None:
    """Where the case has this message. A customer may go back to an older reply in its words."""
    for index, each in enumerate(earlier):
        if each.message_id and new.message_id:
            same = each.message_id == new.message_id
        else:
            same = each.received == new.received or index in (0, len(earlier) - 1)
        if same and each.text.split() == new.text.split():
            return index
    return None


async def _next(
    desk: Desk, base: Run, change: Change, anlass: str, by: str, new: tuple[Nachricht, ...] = ()
) -> Run:
    return await runs.start(
        desk, await desk.database.write(add, desk, base, change, anlass, by, new)
    )


def add(
    connection: sa.Connection,
    desk: Desk,
    base: Run,
    change: Change,
    anlass: str,
    by: str,
    new: tuple[Nachricht, ...] = (),
) -> Run:
    """Store the case's next run. It starts from what is held, sent and agreed at this moment."""
    exclusive(connection, base.case_id)
    case, nachrichten = load_summary(connection, base.case_id), (*base.auftrag.nachrichten, *new)
    regeln = REGELN[case.status]
    if case.run_id != base.id:
        newest = load_run(connection, case.run_id)
        made = newest.revision, newest.created_by, newest.anlass, newest.auftrag.nachrichten
        theirs, ours = (
            c.model_dump_json(exclude={"basis"}) for c in (newest.auftrag.change, change)
        )
        if made == (base.revision + 1, by, anlass, nachrichten) and theirs == ours:
            raise Repeated("Mit dieser Änderung gibt es schon eine neuere Fassung.")
    require_newest(connection, base)
    agreed = load_agreed(connection, case.annahmen[-1]) if case.annahmen else None
    if agreed and change.werte.get("varianten"):
        raise Conflict("Zu einem angenommenen Angebot gibt es keine Varianten, nur Nachträge.")
    if agreed and change.basis:
        change = change.model_copy(update={"werte": change.werte | {"varianten": {}}})
    marked = _choices((agreed or base.entwurf) if regeln.behaelt else None)
    if change.basis:
        change = change.model_copy(update={"basis": kept(change.basis, {}, marked)})
    auftrag = Auftrag(
        nachrichten=nachrichten,
        holds=base.auftrag.holds and regeln.holds != "loesen",
        plan=kept(base.plan, _held(load_approvals(connection, case.id)), marked),
        change=change,
        vereinbart=agreed.bare() if agreed else None,
    )
    run_id = secrets.token_hex(8)
    if regeln.holds != "loesen":  # a declined case keeps its releases open
        expire_open(connection, desk, case.id, "Es gibt eine neuere Fassung.")
    cases.update(
        connection, case.id, run_id=run_id, run_status="queued", status=regeln.nach_aenderung
    )
    return runs.add_run(connection, desk, run_id, case.id, base.revision + 1, auftrag, anlass, by)


def _held(approvals: list[Approval]) -> dict[str, Wahl]:
    """A hold that may exist counts like one that does."""
    holds = (each for each in approvals if each.kind == "hold" and each.live)
    return {each.position: Wahl.of(each.angebot) for each in holds if each.status != "open"}


def _choices(entwurf: Entwurf | None) -> dict[str, Wahl]:
    return {each.id: each.wahl for each in (entwurf.positionen if entwurf else ()) if each.wahl}
