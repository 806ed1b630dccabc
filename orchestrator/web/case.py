"""A case: its newest run or an earlier one, and what can be done to the case as a whole."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from orchestrator.desk import cases, matches, orders, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.doubts import readings
from orchestrator.desk.errors import Conflict, NotFound, status_of
from orchestrator.desk.records import Case, Run
from orchestrator.documents import varianten
from orchestrator.documents.bestellung import Bestellung
from orchestrator.documents.pflichtangaben import missing
from orchestrator.trip.plan import Wahl
from orchestrator.trip.status import REGELN, CaseStatus
from orchestrator.web import notes, shown
from orchestrator.web.evidence import marked, questions_by_request
from orchestrator.web.forms import Typed
from orchestrator.web.live import run_seen
from orchestrator.web.progress import progress
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin, Approver, AtDesk, Quoter
from orchestrator.web.terms import terms_of
from servers.common.clock import today
from servers.common.errors import InputError

router = APIRouter()
_PATIENCE = 0.03


@router.get("/cases/{id}")
async def newest(
    request: Request, desk: AtDesk, _: Quoter, id: str, known: bool = False
) -> Response:
    return await case_page(request, desk, id, known=known)


@router.get("/runs/{id}")
async def revision(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    run = await runs.get(desk, id)
    return await case_page(request, desk, run.case_id, run)


@router.post("/runs/{id}/cancel")
async def cancel(desk: AtDesk, _: Quoter, id: str) -> Response:
    with suppress(Conflict):  # it has ended, and the page says how
        await runs.cancel(desk, id)
    return see(f"/cases/{(await runs.get(desk, id)).case_id}")


@router.post("/cases/{id}/status/{status}")
async def mark(
    request: Request, desk: AtDesk, user: Approver, typed: Typed, id: str, status: CaseStatus
) -> Response:
    try:
        variante, seen = typed["variante"] or None, typed["run"] or None
        await cases.mark(desk, id, status, by=user.name, variante=variante, seen=seen)
    except Conflict as error:
        return await case_page(request, desk, id, error=error)
    return see(f"/cases/{id}")


@router.post("/cases/{id}/delete")
async def delete(request: Request, desk: AtDesk, _: Admin, id: str) -> Response:
    try:
        with suppress(NotFound):  # a second click
            await cases.delete(desk, id)
    except Conflict as error:
        return await case_page(request, desk, id, error=error)
    return see("/")


async def case_page(
    request: Request,
    desk: Desk,
    case_id: str,
    run: Run | None = None,
    error: InputError | None = None,
    *,
    known: bool = False,
) -> Response:
    """With an `error`, the form that was sent is open and holds what was typed.

    `known` says that the reply just entered is one that the case has already.
    """
    case = await cases.get(desk, case_id)
    run = case.newest if run is None or run.id == case.run_id else run
    entwurf = run.entwurf
    fragen = entwurf.anfrage.fragen if entwurf else ()
    betrieb = entwurf.as_priced(desk.betrieb) if entwurf else desk.betrieb
    editable = run.id == case.run_id and not run.active
    events = (await runs.trace(desk, run.id))[1] if run.active else []
    # A form from an outdated page may be gone from this one, so its error cannot go there.
    current = editable and request.path_params["id"] == run.id
    return render(
        request,
        "case/page.html",
        status_of(error) if error else 200,
        case=case,
        run=run,
        entwurf=entwurf,
        editable=editable,
        messages=[
            (each, marked(each.text, number, entwurf))
            for number, each in enumerate(run.auftrag.nachrichten)
        ],
        letter=shown.letter(run, desk.betrieb),
        values=shown.case_fields(run, desk.betrieb),
        position_fields=shown.position_fields,
        option_fields=shown.option_fields,
        notes=await notes.standing(desk, case, entwurf) if entwurf else [],
        overview=varianten.uebersicht(entwurf) if entwurf else [],
        comparison=varianten.vergleich(entwurf, betrieb, today(desk.clock)) if entwurf else [],
        orders=await _orders(desk, case) if editable else [],
        days=shown.days(run.plan.anfrage),
        doubts=readings(entwurf.anfrage, run.auftrag.nachrichten) if entwurf else {},
        unconfirmed=matches.unconfirmed,
        suggestion=matches.suggestion,
        asked=questions_by_request(entwurf) if entwurf else {},
        passages=await _passages(request, fragen),
        adjusted={each.id: each for each in case.approvals},
        progress=progress(run, events, desk.clock()) if run.active else None,
        seen=run_seen(run.status, len(events)),
        missing=missing(desk.betrieb),
        wahl=Wahl.of,
        error=error,
        at_form=current and not isinstance(error, Conflict),
        known=known,
    )


async def _orders(desk: Desk, case: Case) -> list[Bestellung]:
    """Before the customer has answered, only a firm booking gives cause for a mail."""
    answered = REGELN[case.status].holds != "vorschlagen"
    if not (answered or case.newest.plan.buchungen):
        return []
    pending = await orders.pending(desk, case.id)
    return [each for each in pending if answered or each.anlass != "bestellung"]


async def _passages(request: Request, fragen: tuple[str, ...]) -> object:
    """A mapping, the reason why there is none, or None while the lookup is still going on."""
    try:
        async with asyncio.timeout(_PATIENCE):
            return await terms_of(request).passages(fragen) if fragen else {}
    except InputError as error:
        return str(error)
    except TimeoutError:
        return None
