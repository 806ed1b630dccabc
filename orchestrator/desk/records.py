"""Cases, runs and approvals as the use cases hand them out."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Generic, Literal, Self, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, Json
from pydantic_core import from_json

from orchestrator.desk.errors import NotFound
from orchestrator.store import approvals, cases, runs
from orchestrator.store.cases import Attention
from orchestrator.store.tables import PENDING
from orchestrator.team.run import AGENTS
from orchestrator.trip import format_1_0
from orchestrator.trip.angebote import deckt
from orchestrator.trip.change import apply
from orchestrator.trip.entwurf import Auftrag, Entwurf, Position
from orchestrator.trip.german import zeitpunkt
from orchestrator.trip.plan import ARTEN, Plan, Wahl
from orchestrator.trip.status import REGELN, CaseStatus, Folge, folge
from orchestrator.trip.vergleich import Vergleich
from servers.common.clock import BERLIN
from servers.lieferanten.schema import Angebot, Vorreservierung

RunStatus = Literal["queued", "running", "drafted", "needs_info", "failed", "cancelled"]
ApprovalKind = Literal["hold", "release", "adjust"]
ApprovalStatus = Literal[
    "open", "rejected", "expired", "sending", "held", "failed", "unknown", "released"
]
IN_FLIGHT: tuple[ApprovalStatus, ...] = ("sending", "unknown")
"""The call may have reached the supplier, and its outcome is not yet recorded."""
_NO_RUN = "Diesen Lauf gibt es nicht."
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
    """Permission for one call: a hold, or the release or adjustment of the hold `hold_id`."""

    case_id: str
    run_id: str
    position: str
    kind: ApprovalKind
    status: ApprovalStatus
    vorreservierung: Json[Vorreservierung] = Field(validation_alias="auftrag")
    """What is held, or is to be. An adjustment that is made rewrites it in its hold."""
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
    def schluessel(self) -> str:
        """The key by which the supplier knows the hold: the id of that hold's approval."""
        return self.hold_id or self.id

    @property
    def live(self) -> bool:
        return self.status in PENDING or self.stands

    @property
    def stands(self) -> bool:
        """Whether this is a hold that the supplier has."""
        return self.kind == "hold" and self.status == "held"

    def covers(self, position: Position | None) -> bool:
        """Whether this is the very offer for the very days, and for enough people."""
        return bool(
            position
            and (position.id, position.wahl) == (self.position, Wahl.of(self.angebot))
            and deckt(self.vorreservierung.bedarf, position.bedarf)
        )

    def folge(self, status: CaseStatus, entwurf: Entwurf | None) -> Folge:
        return folge(status, entwurf, self.position, self.angebot, self.vorreservierung.bedarf)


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
    vergleich: Json[Vergleich] | None
    """What it changed against the draft before it."""

    @property
    def active(self) -> bool:
        return self.status in runs.ACTIVE


class Run(RunSummary):
    auftrag: Auftrag
    entwurf: Entwurf | None
    rounds: dict[str, int] = dict.fromkeys(AGENTS, 0)
    approvals: list[Approval]
    """Those of the whole case, oldest first, since a hold outlives its run."""

    @property
    def plan(self) -> Plan:
        """What the next revision starts from. A run without a draft loses no change."""
        return self.entwurf.plan if self.entwurf else apply(self.auftrag.plan, self.auftrag.change)

    @property
    def empfaenger(self) -> str | None:
        """The address that the clerk has set, or else that of the last message with one."""
        senders = (each.absender for each in reversed(self.auftrag.nachrichten))
        return self.plan.anfrage.empfaenger or next(filter(None, senders), None)

    @property
    def kopie(self) -> tuple[str, ...]:
        """Those whom the clerk has set, or else those whom that last message had in copy."""
        theirs = (each.kopie for each in reversed(self.auftrag.nachrichten) if each.absender)
        own, to = self.plan.anfrage.kopie, (self.empfaenger or "").lower()
        return tuple(a for a in (next(theirs, ()) if own is None else own) if a.lower() != to)

    def hold(self, position: Position) -> Approval | None:
        return next((a for a in self.approvals if a.stands and a.covers(position)), None)


class Annahme(BaseModel):
    """The customer has accepted this run's draft: the offer, or later an amendment."""

    run_id: str
    variante: str | None = None
    at: datetime | None = None
    """Release 1.0 did not keep it."""


class CaseSummary(_Record):
    created_at: datetime
    status: CaseStatus
    run_id: str
    """The newest run."""
    run_status: RunStatus
    annahmen: Json[list[Annahme]]
    """Oldest first. Empty unless the case is accepted."""
    kunde: str
    reise: str
    attention: list[Attention] = []

    @property
    def accepted_run_id(self) -> str | None:
        return self.annahmen[-1].run_id if self.annahmen else None

    @property
    def nummer(self) -> str:
        """The offer's number, as it is read out on the phone."""
        return f"{self.created_at.astimezone(BERLIN).year}-{self.nr:04}"

    def zeichen(self, run: RunSummary) -> str:
        """The number with the revision, as a document prints it."""
        return f"{self.nummer}/{run.revision}"


class Case(CaseSummary):
    runs: list[RunSummary]
    """Newest first."""
    approvals: list[Approval]
    newest: Run

    @property
    def nachtrag_offen(self) -> bool:
        """Whether the newest draft amends the accepted one, and is not yet accepted itself."""
        entwurf = self.newest.entwurf
        amends = entwurf is not None and entwurf.nachtrag is not None
        return amends and self.accepted_run_id not in (None, self.run_id)

    @property
    def to_confirm(self) -> list[str]:
        """What the clerk must still settle with suppliers."""
        entwurf, tasks = self.newest.entwurf, []
        unfit = {
            hold.position: hold
            for hold in self.approvals
            if hold.stands and hold.folge(self.status, entwurf) not in ("passt", "genuegt")
        }
        for position in entwurf.positionen if entwurf and REGELN[self.status].vereinbart else ():
            what = f"{ARTEN[position.art]}: „{position.bezeichnung}“ ({position.lieferant or '?'})"
            hold, other = self.newest.hold(position), unfit.get(position.id)
            if position.gebucht:
                continue
            if hold and hold.until:
                tasks.append(f"{what} bis {zeitpunkt(hold.until)} fest buchen.")
            elif not (
                hold or position.optional or (other and Wahl.of(other.angebot) == position.wahl)
            ):
                tasks.append(f"{what} ist nicht vorreserviert und muss noch gebucht werden.")
        for hold in unfit.values():
            verb = "lösen" if hold.folge(self.status, entwurf) == "loesen" else "anpassen"
            what = f"„{hold.angebot.bezeichnung}“ ({hold.angebot.lieferant})"
            tasks.append(f"{what}: die Vorreservierung {verb}, sie passt nicht mehr.")
        for buchung in self.newest.plan.buchungen:
            wanted = folge(self.status, entwurf, buchung.position, buchung.angebot, buchung.bedarf)
            if wanted != "passt":
                verb = "stornieren" if wanted == "loesen" else "ändern"
                what = f"„{buchung.angebot.bezeichnung}“ ({buchung.angebot.lieferant})"
                tasks.append(f"{what}: die feste Buchung {buchung.referenz} {verb}.")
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
        raise NotFound(_NO_RUN)
    rounds = dict.fromkeys(AGENTS, 0) | runs.rounds(connection, run_id)
    documents = {"auftrag": load_auftrag(connection, row), "entwurf": _entwurf(row)}
    approvals = load_approvals(connection, row["case_id"])
    return Run.of(row, **documents, rounds=rounds, approvals=approvals)


def load_pulse(connection: sa.Connection, run_id: str) -> tuple[str, int]:
    if not (found := runs.pulse(connection, _sane(run_id))):
        raise NotFound(_NO_RUN)
    return found


def load_revision(connection: sa.Connection, case_id: str, number: int) -> Run | None:
    row = runs.revision(connection, case_id, number)
    return load_run(connection, row["id"]) if row else None


def load_agreed(connection: sa.Connection, annahme: Annahme) -> Entwurf | None:
    entwurf = load_run(connection, annahme.run_id).entwurf
    return entwurf.variante(annahme.variante) if entwurf else None


def load_auftrag(connection: sa.Connection, run: runs.Row) -> Auftrag:
    if format_1_0.is_old(stored := from_json(run["auftrag"])):
        return format_1_0.old_auftrag(stored, load_last_draft(connection, run))
    return Auftrag.model_validate(stored)


def load_last_draft(connection: sa.Connection, run: runs.Row) -> Entwurf | None:
    """The draft that this run revises."""
    row = runs.last_draft(connection, run["case_id"], run["revision"])
    return _entwurf(row) if row else None


def load_summary(connection: sa.Connection, case_id: str) -> CaseSummary:
    return CaseSummary.of(_case(connection, case_id))


def load_case(connection: sa.Connection, case_id: str) -> Case:
    row = _case(connection, case_id)
    history = [RunSummary.of(each) for each in runs.page(connection, limit=None, case_id=case_id)]
    newest = load_run(connection, row["run_id"])
    return Case.of(row, runs=history, approvals=newest.approvals, newest=newest)


def load_approval(connection: sa.Connection, approval_id: str) -> Approval:
    if not (row := approvals.get(connection, _sane(approval_id))):
        raise NotFound("Diese Freigabe gibt es nicht.")
    return Approval.of(row)


def load_approvals(connection: sa.Connection, case_id: str) -> list[Approval]:
    return [Approval.of(row) for row in approvals.of_case(connection, case_id)]


def _case(connection: sa.Connection, case_id: str) -> runs.Row:
    if not (row := cases.get(connection, _sane(case_id))):
        raise NotFound("Diesen Vorgang gibt es nicht.")
    return row


def _entwurf(run: runs.Row) -> Entwurf | None:
    if not run["entwurf"]:
        return None
    if format_1_0.is_old(stored := from_json(run["entwurf"])):
        return format_1_0.old_entwurf(from_json(run["auftrag"]), stored)
    return Entwurf.model_validate(stored)


def _sane(given: str) -> str:
    """Ids are hexadecimal. PostgreSQL would choke on some of what people paste."""
    return given if given.isascii() and given.isalnum() else ""
