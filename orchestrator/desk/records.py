"""Cases, runs and approvals as the use cases hand them out."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Generic, Literal, Self, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, Json

from orchestrator.desk.errors import NotFound
from orchestrator.store import approvals, cases, runs
from orchestrator.store.cases import Attention
from orchestrator.store.tables import LIVE
from orchestrator.team.run import AGENTS
from orchestrator.trip.entwurf import ARTEN, Auftrag, Entwurf, Position, Wahl
from orchestrator.trip.german import zeitpunkt
from servers.lieferanten.schema import Angebot, Art, Vorreservierung

RunStatus = Literal["queued", "running", "drafted", "needs_info", "failed", "cancelled"]
CaseStatus = Literal["open", "sent", "accepted", "declined"]
ApprovalStatus = Literal[
    "open", "rejected", "expired", "sending", "held", "failed", "unknown", "released"
]
_Item = TypeVar("_Item")
_Numbered = TypeVar("_Numbered", bound="_Record")


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    nr: int
    id: str

    @classmethod
    def of(cls, row: Mapping[Any, Any], **more: object) -> Self:
        return cls.model_validate({**row, **more})


class Approval(_Record):
    """Permission for one call: a hold, or the release of the hold named by `hold_id`."""

    case_id: str
    run_id: str
    position: Art
    kind: Literal["hold", "release"]
    status: ApprovalStatus
    vorreservierung: Json[Vorreservierung] = Field(validation_alias="auftrag")
    """The final arguments of the hold."""
    angebot: Json[Angebot]
    hold_id: str | None
    created_at: datetime
    created_by: str
    decided_at: datetime | None
    decided_by: str | None
    deadline: datetime | None
    checked_at: datetime | None
    until: datetime | None
    """As asked for; once held, as the supplier granted it. None if it does not expire."""
    reference: str | None
    reason: str | None

    @property
    def live(self) -> bool:
        return self.status in LIVE

    def covers(self, position: Position | None) -> bool:
        """Whether this is the very offer, for the very dates and head count."""
        return bool(
            position
            and position.angebot
            and Wahl.of(position.angebot) == Wahl.of(self.angebot)
            and position.bedarf == self.vorreservierung.bedarf
        )


class RunSummary(_Record):
    case_id: str
    revision: int
    status: RunStatus
    anlass: str
    """What brought this run about, for the clerk."""
    created_at: datetime
    created_by: str
    model: str | None
    error: str | None

    @property
    def active(self) -> bool:
        return self.status in runs.ACTIVE


class Run(RunSummary):
    auftrag: Json[Auftrag]
    entwurf: Json[Entwurf] | None
    rounds: dict[str, int]
    approvals: list[Approval]
    """Those of the whole case, oldest first, since a hold outlives its run."""

    def hold(self, position: Position) -> Approval | None:
        return next((a for a in self.approvals if a.status == "held" and a.covers(position)), None)


class CaseSummary(_Record):
    created_at: datetime
    status: CaseStatus
    run_id: str
    """The newest run."""
    run_status: RunStatus
    kunde: str
    reise: str
    attention: list[Attention] = []


class Case(CaseSummary):
    runs: list[RunSummary]
    """Newest first."""
    approvals: list[Approval]
    newest: Run

    @property
    def to_confirm(self) -> list[str]:
        """What the clerk must still settle with suppliers, once the customer has accepted."""
        entwurf, tasks = self.newest.entwurf, []
        for position in entwurf.positionen if entwurf and self.status == "accepted" else ():
            what = f"{ARTEN[position.art]}: „{position.bezeichnung}“ ({position.lieferant or '?'})"
            if not (hold := self.newest.hold(position)):
                tasks.append(f"{what} ist nicht vorreserviert und muss noch gebucht werden.")
            elif hold.until:
                tasks.append(f"{what} bis {zeitpunkt(hold.until)} fest buchen.")
        return tasks


class Page(BaseModel, Generic[_Item]):
    items: list[_Item]
    next: int | None
    """Pass this as `before` for the next page. Null on the last one."""


def paged(items: list[_Numbered], limit: int) -> Page[_Numbered]:
    """A page from a query for one row more than `limit`."""
    return Page(items=items[:limit], next=items[limit - 1].nr if len(items) > limit else None)


def load_run(connection: sa.Connection, run_id: str) -> Run:
    if not (row := runs.get(connection, _sane(run_id))):
        raise NotFound("Diesen Lauf gibt es nicht.")
    rounds = dict.fromkeys(AGENTS, 0) | runs.rounds(connection, run_id)
    return Run.of(row, rounds=rounds, approvals=load_approvals(connection, row["case_id"]))


def load_case(connection: sa.Connection, case_id: str) -> Case:
    if not (row := cases.get(connection, _sane(case_id))):
        raise NotFound("Diesen Vorgang gibt es nicht.")
    history = [RunSummary.of(each) for each in runs.page(connection, limit=None, case_id=case_id)]
    newest = load_run(connection, row["run_id"])
    return Case.of(row, runs=history, approvals=newest.approvals, newest=newest)


def load_approval(connection: sa.Connection, approval_id: str) -> Approval:
    if not (row := approvals.get(connection, _sane(approval_id))):
        raise NotFound("Diese Freigabe gibt es nicht.")
    return Approval.of(row)


def load_approvals(connection: sa.Connection, case_id: str) -> list[Approval]:
    return [Approval.of(row) for row in approvals.of_case(connection, case_id)]


def _sane(given: str) -> str:
    """Ids are hexadecimal. PostgreSQL would choke on some of what people paste."""
    return given if given.isascii() and given.isalnum() else ""
