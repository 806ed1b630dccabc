"""The JSON that the API and `--json` give out. It is public: add fields, and rename none."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from orchestrator.desk import records
from orchestrator.trip.anfrage import Wuensche
from orchestrator.trip.entwurf import Entwurf, Vorschlag, Wahl, Wortlaut
from orchestrator.trip.entwurf import Position as StoredPosition
from servers.lieferanten.schema import Art, Bedarf, Tarif
from servers.rechner import schema as rechner


class _View(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Anfrage(_View):
    ziel: str | None = None
    anreise: date | None = None
    abreise: date | None = None
    personen: int | None = None
    einzelzimmer: int = 0
    bus: bool | None = None


class Alternative(_View):
    id: str
    bezeichnung: str
    ort: str
    merkmale: list[str]


class Position(_View):
    id: Art
    art: Art
    lieferant: str | None
    """Null if no supplier could be asked."""
    bezeichnung: str
    status: Literal["confirmed", "sold_out", "unconfirmed"]
    stand: datetime | None
    grund: str | None
    """Why it is unconfirmed."""
    unerfuellt: list[str]
    """The customer's wishes that it does not meet."""
    alternativen: list[Alternative]


class Preis(_View):
    pro_person: str
    ez_zuschlag: str
    gesamt: str
    """zahlende × pro_person + einzelzimmer × ez_zuschlag."""
    vollstaendig: bool
    zahlende: int
    einzelzimmer: int


class Approval(_View):
    id: str
    position: Art
    status: records.ApprovalStatus
    kind: Literal["hold", "release"]
    case_id: str
    run_id: str
    hold_id: str | None
    """For a release, the hold that it ends."""
    lieferant: str
    bezeichnung: str
    bedarf: Bedarf
    tarife: list[Tarif]
    waehrung: str
    until: datetime | None
    reference: str | None
    reason: str | None
    created_at: datetime
    created_by: str
    decided_at: datetime | None
    decided_by: str | None


class RunSummary(_View):
    id: str
    status: records.RunStatus
    case_id: str
    revision: int
    created_at: datetime
    created_by: str
    model: str | None
    error: str | None


class Run(RunSummary):
    anfrage: Anfrage = Field(default_factory=Anfrage)
    wuensche: Wuensche | None = None
    positionen: list[Position] = []
    preis: Preis | None = None
    kalkulation: rechner.Preis | None = None
    """Cost, tax, margin and bands. For the clerk only."""
    gewaehlt_von: str | None = None
    """Who chose the priced offers: model, forced (the model, with the tool fixed), code, clerk."""
    entwurf: str | None = None
    wortlaut: Wortlaut | None = None
    hinweise: list[str] = []
    einwaende: list[str] = []
    vorschlaege: list[Vorschlag] = []
    rounds: dict[str, int]
    approvals: list[Approval]
    """Those of the whole case."""


class CaseSummary(_View):
    id: str
    status: records.CaseStatus
    created_at: datetime
    run_id: str
    """The newest run."""
    kunde: str
    reise: str


class Case(CaseSummary):
    runs: list[RunSummary]
    approvals: list[Approval]
    to_confirm: list[str]
    """Once accepted: what is still to be booked with suppliers."""


def approval(record: records.Approval) -> Approval:
    angebot = record.angebot.model_dump(include={"lieferant", "bezeichnung", "tarife", "waehrung"})
    return Approval.model_validate(
        {**dict(record), **angebot, "bedarf": record.vorreservierung.bedarf}
    )


def run(record: records.Run) -> Run:
    fields = dict(RunSummary.model_validate(record))
    if entwurf := record.entwurf:
        fields |= dict(entwurf) | {
            "wuensche": entwurf.anfrage.wuensche,
            "positionen": [_position(position) for position in entwurf.positionen],
            "preis": _preis(entwurf),
            "kalkulation": entwurf.preis,
            "entwurf": entwurf.text,
        }
    approvals = [approval(each) for each in record.approvals]
    return Run.model_validate({**fields, "rounds": record.rounds, "approvals": approvals})


def case(record: records.Case) -> Case:
    approvals = [approval(each) for each in record.approvals]
    return Case.model_validate(
        {**dict(record), "approvals": approvals, "to_confirm": record.to_confirm}
    )


def _position(position: StoredPosition) -> Position:
    more = {
        "id": position.art,
        "art": position.art,
        "bezeichnung": position.bezeichnung,
        "stand": position.angebot and position.angebot.stand,
        "alternativen": [dict(each) | {"id": Wahl.of(each).id} for each in position.alternativen],
    }
    return Position.model_validate(dict(position) | more)


def _preis(entwurf: Entwurf) -> Preis | None:
    if not entwurf.preis:
        return None
    fields = {name: f"{v:.2f}" if isinstance(v, Decimal) else v for name, v in entwurf.preis}
    return Preis.model_validate(fields | {"vollstaendig": entwurf.vollstaendig})
