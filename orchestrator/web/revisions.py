"""The forms that change a case as a whole: its facts, price and letter, and a customer's reply."""

import re
from typing import get_args

from fastapi import APIRouter, Response

from orchestrator.desk import revisions
from orchestrator.desk.aenderung import Aenderung, Korrektur, Leerbar
from orchestrator.desk.records import Run
from orchestrator.trip.plan import Auszug
from orchestrator.web import shown
from orchestrator.web.forms import Fields, checked
from orchestrator.web.inbox import read_message
from orchestrator.web.saving import Submitted
from servers.common.errors import InputError

router = APIRouter(prefix="/runs/{id}")


@router.post("/revisions")
async def revise(form: Submitted) -> Response:
    changed = form.changed(shown.case_fields(form.run, form.desk.betrieb))
    return await form.revise(lambda: _aenderung(form.run, form.typed, changed))


@router.post("/replies")
async def reply(form: Submitted) -> Response:
    async def change() -> Run:
        nachricht = await read_message(form.request, form.desk, form.typed)
        return await revisions.reply(form.desk, form.run.id, nachricht, by=form.by)

    return await form.save(change)


def _aenderung(run: Run, typed: Fields, changed: Fields) -> Aenderung:
    prozent = changed.percent("marge")
    if prozent is not None and not 0 <= prozent <= 80:
        raise InputError("Marge: Möglich sind 0 bis 80 %.")
    fields: dict[str, object] = {
        "korrektur": _korrektur(typed, changed),
        "leeren": [name for name in get_args(Leerbar) if changed.get(name) == ""],
        "marge": None if prozent is None else prozent / 100,
        "freiplaetze": changed.whole("freiplaetze", 0, 100),
        "anrede": changed["anrede"] or None,
        "einleitung": changed.get("einleitung"),
        "schluss": changed.get("schluss"),
        "fassung": typed.whole("fassung", 1, 2**31 - 1),
    }
    if "wahl" in typed:
        fields["wahl"] = {typed["position"]: typed["wahl"]}
    if typed["weg"]:
        fields["weg"] = [typed["weg"]]
    if typed["uebernehmen"]:
        fields["uebernehmen"] = [typed["uebernehmen"]]
    if art := typed["ohne"]:
        rest = [each for each in run.plan.ohne if each != art]
        fields["ohne"] = rest if "remove" in typed else [*rest, art]
    if typed["auszug"]:
        auszug = checked(Auszug, {"text": typed["auszug"], "quelle": typed["quelle"]})
        others = [each for each in run.plan.auszuege if each.text != auszug.text]
        fields["auszuege"] = others if "remove" in typed else [*others, auszug]
        if nr := typed["anliegen"]:  # the passage is its answer
            fields["anliegen"] = {nr: {"gestrichen": "remove" not in typed}}
    return checked(Aenderung, fields)


def _korrektur(typed: Fields, changed: Fields) -> Korrektur | None:
    # A head count that comes alone is exact, so a range that is to stay must come with it.
    ranged = typed if "personen" in changed else changed
    values: dict[str, object] = {name: changed[name] or None for name in Korrektur.model_fields}
    values |= {name: changed.day(name) for name in ("anreise", "abreise")}
    values |= {name: changed.flag(name) for name in ("bus", "mehrbett", "barrierefrei")}
    values |= {name: changed.amount(name) for name in ("budget", "budget_gesamt")}
    values |= {
        "kopie": re.findall(r"[^\s,;]+", changed["kopie"]) or None,
        "personen": changed.whole("personen", 1, 1000),
        "personen_bis": ranged.whole("personen_bis", 1, 1000),
        "einzelzimmer": changed.whole("einzelzimmer", 0, 1000),
        "kinder": changed.ages("kinder"),
    }
    korrektur = checked(Korrektur, values)
    return None if korrektur == Korrektur() else korrektur
