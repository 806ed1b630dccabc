"""One list of what is due, across cases.

Each draft leaves its dates in its case's row, so that the list opens no run. Which of them count
goes by the case's state at the time of asking.
"""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from orchestrator.desk.desk import Desk
from orchestrator.desk.records import Approval, CaseSummary, load_run
from orchestrator.documents.pflichtangaben import absagetag
from orchestrator.store import approvals, cases
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.reise import Reise
from orchestrator.trip.status import CaseStatus
from servers.common.clock import BERLIN, today

Art = Literal["option", "vorreservierung", "angebot", "buchen", "absage"]
_WHILE: dict[Art, tuple[CaseStatus, ...]] = {
    "option": ("open", "sent", "accepted"),
    "angebot": ("sent",),
    "buchen": ("accepted",),
    "absage": ("accepted",),
}
_OVERDUE = timedelta(days=7)
"""What has lapsed stays on the list for so long."""
_HOLDS = 10_000


class Termin(BaseModel):
    art: Art
    tag: date
    text: str
    position: str | None = None


class Due(Termin):
    case_id: str
    nummer: str
    kunde: str
    reise: str


_TERMINE = TypeAdapter(list[Termin])


def columns(case: CaseSummary, entwurf: Entwurf, desk: Desk) -> dict[str, object]:
    """What a draft leaves in its case's row. A question back leaves the last offer's dates."""
    if entwurf.anfrage.fehlend:
        return {}
    # The last day to cancel is the one that was agreed, however late the case is revised.
    day = _day(next((each.at for each in case.annahmen if each.at), desk.clock()))
    termine = list(_termine(entwurf, desk.betrieb, day))
    # Open cases are many, and have something due only if a supplier gave an option.
    options = [each.tag for each in termine if each.art == "option"]
    return {
        "termine": _TERMINE.dump_json(termine).decode(),
        "letzter_termin": max((each.tag for each in termine), default=day),
        "letzte_option": max(options, default=None),
    }


async def due(desk: Desk, limit: int = 500) -> list[Due]:
    """The earliest first. A position that is not booked is due on its own first day."""
    found = await desk.database.read(lambda connection: list(_due(connection, desk)))
    return sorted(found, key=lambda each: (each.tag, each.nummer))[:limit]


def _due(connection: sa.Connection, desk: Desk) -> Iterator[Due]:
    day = today(desk.clock)
    holds: dict[str, dict[str, Approval]] = {}
    for hold in map(Approval.of, approvals.holds(connection, _HOLDS)):
        holds.setdefault(hold.case_id, {})[hold.position] = hold
    for row in cases.with_dates(connection, day - _OVERDUE):
        case, held = CaseSummary.of(row), holds.get(row["id"], {})
        if row["termine"]:
            termine = _TERMINE.validate_json(row["termine"])
        else:  # last drafted by release 1.0
            entwurf = load_run(connection, case.run_id).entwurf
            offer = entwurf and not entwurf.anfrage.fehlend
            termine = list(_termine(entwurf, desk.betrieb, day)) if entwurf and offer else []
        termine = [each for each in termine if _counts(each, case, held.get(each.position or ""))]
        termine += [
            Termin(
                art="vorreservierung",
                tag=_day(hold.until),
                text=f"Die Vorreservierung für „{hold.angebot.bezeichnung}“ läuft ab.",
                position=hold.position,
            )
            for hold in held.values()
            if hold.until
        ]
        names = {
            "case_id": case.id,
            "nummer": case.nummer,
            "kunde": case.kunde,
            "reise": case.reise,
        }
        yield from (Due(**dict(t), **names) for t in termine if t.tag >= day - _OVERDUE)


def _counts(termin: Termin, case: CaseSummary, hold: Approval | None) -> bool:
    ours_for_good = hold is not None and hold.until is None
    return case.status in _WHILE[termin.art] and not (termin.art == "buchen" and ours_for_good)


def _termine(entwurf: Entwurf, betrieb: Betrieb, day: date) -> Iterator[Termin]:
    if entwurf.fristen:
        yield Termin(art="angebot", tag=entwurf.fristen.gueltig_bis, text="Das Angebot läuft ab.")
    if entwurf.preis and (last := absagetag(Reise.of(entwurf.plan, betrieb), day)):
        yield Termin(
            art="absage", tag=last, text="Letzter Tag, um wegen zu kleiner Gruppe abzusagen."
        )
    for position in (each for each in entwurf.positionen if not each.gebucht):
        need = entwurf.plan.need(position.id)
        name = f"„{position.bezeichnung}“ ({position.lieferant or 'ohne Lieferant'})"
        if need and need.zusage and need.zusage.bis and not need.zusage.zurueckgezogen:
            text = f"Die Option für {name} läuft ab."
            yield Termin(art="option", tag=_day(need.zusage.bis), text=text, position=position.id)
        if not position.optional:
            text = f"{name} ist noch nicht fest gebucht."
            yield Termin(art="buchen", tag=position.bedarf.anreise, text=text, position=position.id)


def _day(moment: datetime) -> date:
    return moment.astimezone(BERLIN).date()
