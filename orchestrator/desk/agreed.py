"""What stands agreed in an accepted case, for its confirmation."""

import sqlalchemy as sa

from orchestrator.desk.errors import Conflict
from orchestrator.desk.records import Case, Run, load_run
from orchestrator.documents.bestaetigung import Schritt
from orchestrator.trip.angebote import deckt
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.plan import Plan
from servers.common.clock import BERLIN

_OUTDATED = (
    "Die neueste Fassung ist nicht angenommen. "
    "Die Bestätigung zeigt den zuletzt vereinbarten Stand."
)


def load(connection: sa.Connection, case: Case) -> tuple[Run, Entwurf, list[Schritt], list[str]]:
    """The run to show, its draft, each acceptance, and notes for the clerk."""
    runs = [load_run(connection, each.run_id) for each in case.annahmen]
    schritte = [
        Schritt(
            zeichen=case.zeichen(run),
            am=each.at.astimezone(BERLIN).date() if each.at else None,
            variante=each.variante if run.entwurf.varianten else None,
            entwurf=run.entwurf.variante(each.variante),
        )
        for each, run in zip(case.annahmen, runs, strict=True)
        if run.entwurf
    ]
    if not schritte:
        raise Conflict("Eine Reisebestätigung gibt es erst, wenn das Angebot angenommen ist.")
    newest = case.newest
    if newest.id == case.accepted_run_id:
        return newest, schritte[-1].entwurf, schritte, []
    if newest.entwurf and not (newest.entwurf.anfrage.fehlend or case.nachtrag_offen):
        return newest, newest.entwurf, schritte, []
    return runs[-1], _since(schritte[-1].entwurf, newest.plan), schritte, [_OUTDATED]


def _since(entwurf: Entwurf, now: Plan) -> Entwurf:
    """Bookings and the customer's address need no acceptance, so they are today's."""
    kunde = now.anfrage.model_dump(include={"name", "anrede", "gruppe", "anschrift"})
    anfrage = entwurf.anfrage.model_copy(update=kunde)
    plan = entwurf.plan.model_copy(update={"anfrage": anfrage, "buchungen": now.buchungen})
    positionen = tuple(_booked(each, now) for each in entwurf.positionen)
    return entwurf.model_copy(update={"plan": plan, "positionen": positionen})


def _booked(position: Position, now: Plan) -> Position:
    for each in now.buchungen:
        same = (each.position, each.wahl) == (position.id, position.wahl)
        if same and deckt(each.bedarf, position.bedarf):
            firm = {"gebucht": each.referenz, "status": "confirmed", "grund": None}
            return position.model_copy(update=firm)
    if not position.gebucht:
        return position
    gone = {"status": "unconfirmed", "grund": "Die feste Buchung gilt so nicht mehr."}
    return position.model_copy(update={"gebucht": None, **gone})
