"""Building the trip: picking offers, and adding or changing a position."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from orchestrator.desk import katalog, runs
from orchestrator.desk.aenderung import Aenderung, Zugang, Zuschnitt
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed, NotFound, status_of
from orchestrator.desk.records import Run
from orchestrator.trip.plan import Need, Wahl
from orchestrator.web import shown
from orchestrator.web.forms import Fields, checked
from orchestrator.web.labels import FIELDS
from orchestrator.web.rendering import render
from orchestrator.web.saving import Submitted
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError
from servers.lieferanten.schema import Art

router = APIRouter(prefix="/runs/{id}")


class _Pick(BaseModel):
    """What the clerk is looking for. The picker's forms carry it in their address."""

    art: Art = "programm"
    ziel: str = ""
    zeile: bool = False
    """A typed line, for which no supplier is read."""
    anliegen: int | None = None
    position: str = ""
    """The one to be swapped."""


_Picked = Annotated[_Pick, Query()]


@router.get("/offers")
async def offers(request: Request, desk: AtDesk, _: Quoter, id: str, pick: _Picked) -> Response:
    return await _picker(request, desk, await runs.get(desk, id), pick)


@router.post("/offers")
async def take(form: Submitted, pick: _Picked) -> Response:
    typed = form.typed

    def aenderung() -> Aenderung:
        fields = _zuschnitt(typed)
        # Naming the trip's own destination would pin the position there.
        fields["ziel"] = pick.ziel if pick.ziel not in ("", form.run.plan.anfrage.ziel) else None
        if pick.position:
            swap = {"wahl": {pick.position: typed["angebot"]}}
            if fields["ziel"] != _need(form.run, pick.position).ziel:
                return checked(Aenderung, swap | {"positionen": {pick.position: fields}})
            return checked(Aenderung, swap)
        fields |= {"art": typed["art"] or pick.art, "angebot": typed["angebot"] or None}
        return Aenderung(dazu=(checked(Zugang, fields | {"anliegen": pick.anliegen}),))

    return await form.revise(aenderung, partial(_picker, form.request, form.desk, form.run, pick))


@router.post("/positions/{position}")
async def edit(form: Submitted, position: str) -> Response:
    changed = form.changed(shown.position_fields(_need(form.run, position)))

    def aenderung() -> Aenderung:
        # The days go as a pair, since a first day that is cleared alone clears the last too.
        days = {name: form.typed[name] for name in ("von", "bis")}
        fields = _zuschnitt(Fields(changed | days) if changed.keys() & days else changed)
        return Aenderung(positionen={position: checked(Zuschnitt, fields)} if fields else {})

    return await form.revise(aenderung)


def _need(run: Run, position: str) -> Need:
    if not (need := run.plan.need(position)):
        raise NotFound("Diese Position gibt es in diesem Lauf nicht.")
    return need


def _zuschnitt(typed: Fields) -> dict[str, object]:
    """Just the fields that were sent: one that is left out stays as it is."""
    for name in ("bezeichnung", "betrag"):
        if typed.get(name) == "":
            raise InputError(f"{FIELDS[name]}: Die Angabe fehlt.")
    values: dict[str, object] = {
        "von": typed.day("von"),
        "bis": typed.day("bis"),
        "personen": typed.whole("personen", 1, 1000),
        "optional": bool(typed.flag("optional")),
        "betrag": typed.amount("betrag"),
        "km": typed.whole("km", 1, 100_000),
    }
    texts = ("bezeichnung", "einheit", "lieferant", "beschreibung")
    values |= {name: typed[name] or None for name in texts}
    return {name: value for name, value in values.items() if name in typed}


async def _picker(
    request: Request, desk: Desk, run: Run, pick: _Pick, error: InputError | None = None
) -> Response:
    if run.plan.anfrage.fehlend:
        raise Conflict("Positionen gibt es erst, wenn Ziel, Termin und Personenzahl feststehen.")
    found, unread = [], None
    try:
        if not pick.zeile:
            found = await katalog.offers(desk, run.id, pick.art, pick.ziel or None)
    except NotConfirmed as failure:
        unread = failure
    return render(
        request,
        "offers.html",
        status_of(error) if error else 200,
        run=run,
        pick=pick,
        offers=found,
        unread=unread,
        ziele=sorted(each.name for each in await desk.ziele()),
        days=shown.days(run.plan.anfrage),
        wahl=Wahl.of,
        error=error,
        at_form=True,
    )
