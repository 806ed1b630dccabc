"""Judging the reader and a model on labelled enquiries, against the lab's stock."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from pydantic import BaseModel, ValidationError

from orchestrator.desk import runs, views
from orchestrator.desk.desk import Desk
from orchestrator.desk.execution import execute
from orchestrator.harness import Json
from orchestrator.intake.mail import nachricht
from orchestrator.trip.angebote import einkauf
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.wuensche import over_budget, unerfuellt
from servers.common.errors import InputError
from servers.common.text import decode
from servers.common.wire import explain

MAX_BYTES = 20_000_000
_VITAL = ("ziel", "anreise", "abreise", "personen")


class Labelled(BaseModel):
    text: str
    erwartet: views.Anfrage
    received: date | None = None


@dataclass(frozen=True)
class Trial:
    """One run of one enquiry. A verdict is None where the question does not arise."""

    fields: dict[str, bool]
    verdicts: dict[str, bool | None]
    wrong_draft: bool
    effort: dict[str, float] | None

    @property
    def passed(self) -> bool:
        return False not in self.verdicts.values()


def read_labelled(data: bytes) -> list[Labelled]:
    if len(data) > MAX_BYTES:
        raise InputError("Die Datei ist größer als 20 MB.")
    found = []
    for number, line in enumerate(decode(data).split("\n"), start=1):
        try:
            if line.strip():
                found.append(Labelled.model_validate_json(line))
                nachricht(found[-1].text, date.min)
        except ValidationError as error:
            raise InputError(f"Zeile {number}: {explain(error)}") from None
        except InputError as error:
            raise InputError(f"Zeile {number}: {error}") from None
    if not found:
        raise InputError("Die Datei enthält keine Anfrage.")
    return found


async def try_once(desk: Desk, labelled: Labelled, received: date) -> Trial:
    start = time.monotonic()
    run = await runs.submit(desk, nachricht(labelled.text, received), by="eval")
    await execute(desk, run.id)
    run, events = await runs.trace(desk, run.id)
    if not (entwurf := run.entwurf):
        raise RuntimeError(f"run {run.id} failed")
    fields = {name: getattr(entwurf.anfrage, name) == value for name, value in labelled.erwartet}
    verdicts: dict[str, bool | None] = {"reading": all(fields.values())}
    if entwurf.anfrage.fehlend:
        return Trial(fields, verdicts, False, None)
    effort = {
        "rounds": sum(run.rounds.values()),
        "input_tokens": sum(event.get("input_tokens", 0) for event in events),
        "output_tokens": sum(event.get("output_tokens", 0) for event in events),
        "seconds": time.monotonic() - start,
    }
    wrong = not all(fields[name] for name in _VITAL)
    return Trial(fields, verdicts | _judge(entwurf, events), wrong, effort)


def report(cases: Sequence[Sequence[Trial]]) -> Json:
    """Each share is `[count, out of]`. `cases` holds the repeats of each enquiry."""
    trials = [trial for repeats in cases for trial in repeats]
    efforts = [trial.effort for trial in trials if trial.effort]
    names = ("reading", "priced", "wishes", "thrift", "wording")
    return {
        "fields": {name: _share(t.fields[name] for t in trials) for name in trials[0].fields},
        **{name: _share(trial.verdicts.get(name) for trial in trials) for name in names},
        "wrong_draft": _share(trial.wrong_draft for trial in trials),
        "always_passed": _share(all(trial.passed for trial in repeats) for repeats in cases),
        "per_draft": {name: fmean(e[name] for e in efforts) for name in next(iter(efforts), ())},
    }


def _judge(entwurf: Entwurf, events: list[Json]) -> dict[str, bool | None]:
    asked = {e["arguments"].get("art") for e in events if e["kind"] == "call" and e["sent"]}
    skipped = any(position.art not in asked for position in entwurf.positionen)
    own = entwurf.gewaehlt_von in ("model", "forced") and not skipped
    wuensche = entwurf.anfrage.wuensche
    within = entwurf.preis and not over_budget(entwurf.preis, wuensche)
    saved = bool((wuensche.budget or wuensche.budget_gesamt) and within)
    ranks = [_ranks(p, entwurf) for p in entwurf.positionen if p.angebot]
    wished = [each for each in ranks if len({unmet for unmet, _ in each}) > 1]
    return {
        "priced": own if ranks or skipped else None,
        # Giving up a wish to keep the budget meets the wishes too.
        "wishes": own and (saved or all(r[0][0] == min(r)[0] for r in wished)) if wished else None,
        "thrift": all(r[0] == min(o for o in r if o[0] == r[0][0]) for r in ranks) if own else None,
        "wording": bool(entwurf.wortlaut and entwurf.wortlaut.quelle != "standard"),
    }


def _ranks(position: Position, entwurf: Entwurf) -> list[tuple[int, float]]:
    """The weight of unmet wishes and the cost, for the chosen offer and then each alternative."""
    wuensche = entwurf.anfrage.wuensche
    return [
        (
            sum(unerfuellt(position.art, angebot, wuensche, None).values()),
            float(einkauf(angebot, position.bedarf, {})),
        )
        for angebot in (position.angebot, *position.alternativen)
        if angebot
    ]


def _share(verdicts: Iterable[bool | None]) -> tuple[int, int]:
    given = [verdict for verdict in verdicts if verdict is not None]
    return sum(given), len(given)
