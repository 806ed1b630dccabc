"""What the case's forms show. A form that comes back is compared with the very same texts."""

from collections import Counter
from datetime import date, timedelta

from orchestrator.desk.aenderung import Korrektur
from orchestrator.desk.records import Run
from orchestrator.documents.brief import Brief, brief
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.german import angabe
from orchestrator.trip.plan import Need, Option
from servers.common.clock import BERLIN


def letter(run: Run, betrieb: Betrieb) -> Brief | None:
    entwurf = run.entwurf
    if not entwurf or entwurf.anfrage.fehlend:
        return None
    return brief(entwurf, entwurf.as_priced(betrieb))


def case_fields(run: Run, betrieb: Betrieb) -> dict[str, str]:
    if not (entwurf := run.entwurf):
        return {}
    stated = dict(entwurf.anfrage) | dict(entwurf.anfrage.wuensche)
    marge = entwurf.as_priced(betrieb).preise.marge if run.plan.marge is None else run.plan.marge
    values = {name: stated.get(name) for name in Korrektur.model_fields} | {
        "empfaenger": run.empfaenger,
        "kopie": ", ".join(run.kopie),
        "kinder": _ages(entwurf.anfrage.kinder),
        "marge": marge * 100,
        "freiplaetze": entwurf.preis and entwurf.preis.freiplaetze,
    }
    if written := letter(run, betrieb):
        values |= written.wortlaut.model_dump(include={"einleitung", "schluss"})
        values["anrede"] = written.anrede
    return {name: angabe(value) for name, value in values.items()}


def position_fields(need: Need) -> dict[str, str]:
    values = need.model_dump(include={"von", "bis", "personen", "optional", "km"})
    values["beschreibung"] = need.beschreibung or (need.angebot and need.angebot.beschreibung)
    if need.art == "programm" and need.bis == need.von:
        values["bis"] = None
    if need.getippt and need.angebot:
        values |= need.angebot.model_dump(include={"bezeichnung", "lieferant"})
        values |= {name: getattr(need.angebot.tarife[0], name) for name in ("betrag", "einheit")}
    return {name: angabe(value) for name, value in values.items()}


def option_fields(option: Option | None) -> dict[str, str]:
    if not (option and option.bis):
        return {}
    values = option.model_dump(include={"preis", "ez_zuschlag"})
    values["option_bis"] = option.bis.astimezone(BERLIN).date()
    return {name: angabe(value) for name, value in values.items()}


def _ages(kinder: tuple[int, ...]) -> str:
    counted = sorted(Counter(kinder).items())
    return ", ".join(f"{count} × {age}" if count > 1 else str(age) for age, count in counted)


def days(anfrage: Anfrage) -> list[date]:
    first, last = anfrage.anreise, anfrage.abreise
    return [first + timedelta(n) for n in range((last - first).days + 1)] if first and last else []
