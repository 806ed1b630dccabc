"""Setting a variant beside the trip, or taking it out."""

from datetime import timedelta
from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response

from orchestrator.desk import katalog, runs
from orchestrator.desk.aenderung import Aenderung, Alternativreise
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed, status_of
from orchestrator.desk.records import Run
from orchestrator.trip.german import angabe
from orchestrator.trip.plan import Variante, Wahl
from orchestrator.trip.reise import Reise
from orchestrator.web.forms import checked
from orchestrator.web.rendering import render
from orchestrator.web.saving import Submitted
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError
from servers.lieferanten.schema import Angebot, Art

router = APIRouter(prefix="/runs/{id}/variants/{name}")
_Name = Literal["B", "C"]
_CHOICE = "wahl-"


@router.get("")
async def variant(request: Request, desk: AtDesk, _: Quoter, id: str, name: _Name) -> Response:
    return await _form(request, desk, await runs.get(desk, id), name)


@router.post("")
async def store(form: Submitted, name: _Name) -> Response:
    def aenderung() -> Aenderung:
        days = {field: form.typed.day(field) for field in ("anreise", "abreise")}
        wahl = {
            field.removeprefix(_CHOICE): angebot
            for field, angebot in form.typed.items()
            if field.startswith(_CHOICE) and angebot
        }
        return Aenderung(varianten={name: checked(Alternativreise, {**days, "wahl": wahl})})

    return await form.revise(aenderung, partial(_form, form.request, form.desk, form.run, name))


@router.post("/remove")
async def remove(form: Submitted, name: _Name) -> Response:
    return await form.revise(lambda: Aenderung(varianten={name: None}))


async def _form(
    request: Request, desk: Desk, run: Run, name: str, error: InputError | None = None
) -> Response:
    if not run.entwurf or run.entwurf.anfrage.fehlend:
        raise Conflict("Varianten gibt es erst zu einem fertigen Angebot.")
    stored = run.plan.varianten.get(name, Variante())
    positionen = [each for each in run.entwurf.positionen if not each.getippt]
    found: dict[tuple[Art, str], list[Angebot]] = {}
    unread = None
    for kind in dict.fromkeys((each.art, each.bedarf.ziel) for each in positionen):
        try:
            found[kind] = await katalog.offers(desk, run.id, *kind, variante=name)
        except NotConfirmed as failure:
            found[kind], unread = [], failure
    choices = []
    for position in positionen:
        offers = found[position.art, position.bedarf.ziel]
        others = [each for each in offers if Wahl.of(each) != position.wahl]
        # What the variant has stays on the list, or saving the form would swap it unasked.
        others += filter(None, [stored.wahl.get(position.id)])
        if others:
            choices.append((_CHOICE + position.id, position, {Wahl.of(a).id: a for a in others}))
    values = {_CHOICE + id: Wahl.of(angebot).id for id, angebot in stored.wahl.items()}
    # A last day left empty moves with the first, which is what a clerk expects of the same length.
    nights = timedelta(Reise.of(run.plan).naechte)
    last = None if stored.anreise and stored.anreise + nights == stored.abreise else stored.abreise
    values |= {"anreise": angabe(stored.anreise), "abreise": angabe(last)}
    return render(
        request,
        "variant.html",
        status_of(error) if error else 200,
        run=run,
        name=name,
        values=values,
        choices=choices,
        unread=unread,
        error=error,
        at_form=True,
    )
