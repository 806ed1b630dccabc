"""The life of a case: its states, and what each allows. Every front end goes by this table."""

from dataclasses import dataclass
from typing import Literal

from orchestrator.trip.angebote import deckt
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.plan import Wahl
from servers.lieferanten.schema import Angebot, Bedarf

CaseStatus = Literal["open", "sent", "accepted", "declined"]
Folge = Literal["passt", "genuegt", "anpassen", "klaeren", "loesen"]


@dataclass(frozen=True)
class Regeln:
    nach_aenderung: CaseStatus
    """The state after a revision or a reply."""
    behaelt: bool = False
    """The choices in the marked draft are kept from now on."""
    vereinbart: bool = False
    """It takes a finished offer. Its price stands, and a change of the trip is an amendment."""
    holds: Literal["vorschlagen", "fest", "loesen"] = "vorschlagen"
    """They may be proposed; they may, and no longer expire; or their releases are proposed."""


REGELN: dict[CaseStatus, Regeln] = {
    "open": Regeln("open"),
    "sent": Regeln("open", behaelt=True),
    "accepted": Regeln("accepted", behaelt=True, vereinbart=True, holds="fest"),
    "declined": Regeln("declined", holds="loesen"),
}


def folge(
    status: CaseStatus, entwurf: Entwurf | None, need_id: str, angebot: Angebot, bedarf: Bedarf
) -> Folge:
    """What is to become of a hold on this offer, now that the case stands like this."""
    if REGELN[status].holds == "loesen":
        return "loesen"
    if not entwurf or entwurf.anfrage.fehlend:
        return "passt"  # an open question is no reason to let go
    position = entwurf.position(need_id)
    if not position or position.wahl not in (None, Wahl.of(angebot)):
        return "loesen"
    if position.bedarf == bedarf:
        return "passt"
    if position.bedarf.ziel != bedarf.ziel:
        return "loesen"
    if _anpassbar(position):
        return "anpassen"
    return "genuegt" if deckt(bedarf, position.bedarf) else "klaeren"


def _anpassbar(position: Position) -> bool:
    angebot = position.angebot
    return bool(angebot and angebot.anpassbar and angebot.status == "frei")
