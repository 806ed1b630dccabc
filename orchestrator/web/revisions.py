"""The forms that continue a case. Each one leads to a new run."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from orchestrator.desk import revisions, runs
from orchestrator.desk.aenderung import Aenderung, Korrektur, Zusage
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Repeated
from orchestrator.desk.records import Run
from orchestrator.documents.brief import brief
from orchestrator.trip.plan import Auszug
from orchestrator.web.case import case_page
from orchestrator.web.forms import Fields, Typed, checked
from orchestrator.web.inbox import read_message
from orchestrator.web.rendering import see
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError

router = APIRouter(prefix="/runs/{id}")
_PATIENCE = 1


async def _base(desk: AtDesk, _: Quoter, id: str) -> Run:
    return await runs.get(desk, id)


_Base = Annotated[Run, Depends(_base)]


@router.post("/revisions")
async def revise(
    request: Request, desk: AtDesk, user: Quoter, run: _Base, typed: Typed
) -> Response:
    async def change() -> Run:
        return await revisions.revise(desk, run.id, _aenderung(desk, run, typed), by=user.name)

    return await _continue(request, desk, run, change)


@router.post("/replies")
async def reply(request: Request, desk: AtDesk, user: Quoter, run: _Base, typed: Typed) -> Response:
    async def change() -> Run:
        nachricht = await read_message(request, desk, typed)
        return await revisions.reply(desk, run.id, nachricht, by=user.name)

    return await _continue(request, desk, run, change)


@router.post("/confirmations")
async def confirm(
    request: Request, desk: AtDesk, user: Quoter, run: _Base, typed: Typed
) -> Response:
    async def change() -> Run:
        amounts = {name: typed.amount(name) for name in ("preis", "ez_zuschlag")}
        rest = {"position": typed["position"], "option_bis": typed.day("option_bis")}
        zusage = checked(Zusage, {**amounts, **rest})
        return await revisions.record_zusage(desk, run.id, zusage, by=user.name)

    return await _continue(request, desk, run, change)


async def _continue(
    request: Request, desk: Desk, base: Run, change: Callable[[], Awaitable[Run]]
) -> Response:
    try:
        # Most revisions ask no model. Waiting for them spares the clerk a page that flashes by.
        with suppress(Repeated, TimeoutError):
            run = await change()
            async with asyncio.timeout(_PATIENCE):
                async for _ in runs.follow(desk, run.id):
                    pass
    except InputError as error:
        return await case_page(request, desk, base.case_id, error=error)
    return see(f"/cases/{base.case_id}")


def _aenderung(desk: Desk, run: Run, typed: Fields) -> Aenderung:
    """A form sends all its fields. Only those that differ from the draft are the clerk's word."""
    entwurf = run.entwurf
    if not entwurf:
        return Aenderung()
    prozent = typed.amount("marge")
    if prozent is not None and not 0 <= prozent <= 80:
        raise InputError("Marge: Möglich sind 0 bis 80 %.")
    sent: dict[str, object] = {
        "marge": None if prozent is None else prozent / 100,
        "freiplaetze": typed.whole("freiplaetze", 0, 100),
        **{name: typed.get(name) for name in ("anrede", "einleitung", "schluss")},
    }
    shown: dict[str, object] = {
        "marge": desk.betrieb.preise.marge if run.plan.marge is None else run.plan.marge,
        "freiplaetze": entwurf.preis and entwurf.preis.freiplaetze,
    }
    if entwurf.wortlaut:
        letter = brief(entwurf, desk.betrieb)
        shown |= dict(letter.wortlaut) | {"anrede": letter.anrede}
    changed = _differing(sent, shown)
    if korrektur := _differing(_anfrage(typed), dict(entwurf.anfrage)):
        changed["korrektur"] = checked(Korrektur, korrektur)
    if typed["wahl"]:
        changed["wahl"] = {typed["position"]: typed["wahl"]}
    if art := typed["ohne"]:
        rest = [each for each in run.plan.ohne if each != art]
        changed["ohne"] = rest if "remove" in typed else [*rest, art]
    if typed["auszug"]:
        auszug = checked(Auszug, {"text": typed["auszug"], "quelle": typed["quelle"]})
        others = [each for each in run.plan.auszuege if each.text != auszug.text]
        changed["auszuege"] = others if "remove" in typed else [*others, auszug]
    return checked(Aenderung, changed)


def _anfrage(typed: Fields) -> dict[str, object]:
    return {
        "ziel": typed["ziel"] or None,
        "anreise": typed.day("anreise"),
        "abreise": typed.day("abreise"),
        "personen": typed.whole("personen", 1, 1000),
        "einzelzimmer": typed.whole("einzelzimmer", 0, 1000),
        "bus": {"ja": True, "nein": False}.get(typed["bus"]),
        "buchung": typed["buchung"] or None,
    }


def _differing(sent: dict[str, object], shown: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in sent.items() if value not in (None, shown.get(name))}
