"""Which of a draft's notes are still true. It is stored as it was, while its holds move on."""

from orchestrator.desk.records import Approval, Case
from orchestrator.trip.entwurf import Entwurf


def standing(case: Case, entwurf: Entwurf) -> list[str]:
    holds = [each for each in case.approvals if each.kind == "hold"]

    def true(note: str) -> bool:
        about = [each for each in holds if _is_about(note, each)]
        return not about or any(_needs_a_word(case, entwurf, each) for each in about)

    return [note for note in entwurf.hinweise if true(note)]


def _is_about(note: str, hold: Approval) -> bool:
    name = f"„{hold.angebot.bezeichnung}“ ist "
    return note.startswith(name) and "vorreserviert" in note.removeprefix(name)


def _needs_a_word(case: Case, entwurf: Entwurf, hold: Approval) -> bool:
    """A hold that fits is marked at its position, and one with a proposal has its approval."""
    folge = hold.folge(case.status, entwurf)
    if hold.stands:
        return folge in ("genuegt", "klaeren")
    return hold.status in ("sending", "unknown") and folge != "passt"
