"""Which of a draft's notes are still true. A draft never changes, but holds and rates do."""

from orchestrator.desk import rates
from orchestrator.desk.desk import Desk
from orchestrator.desk.records import IN_FLIGHT, Approval, Case
from orchestrator.trip.entwurf import Entwurf
from servers.lieferanten.schema import Auswahl

_MENDED = "Der Tarif ist inzwischen bestätigt oder berichtigt. „Erneut prüfen“ übernimmt das."
_SEASONS = 200


async def standing(desk: Desk, case: Case, entwurf: Entwurf) -> list[str]:
    holds = [each for each in case.approvals if each.kind == "hold"]

    def true(note: str) -> bool:
        about = [each for each in holds if _is_about(note, each)]
        return not about or any(_needs_a_word(case, entwurf, each) for each in about)

    # The draft may still have the odd price, so the note gives way to another and not to silence.
    mended = {
        f"„{each.bezeichnung}“: {each.warnung}": f"„{each.bezeichnung}“: {_MENDED}"
        for each in (position.angebot for position in entwurf.positionen)
        if each and each.eigen and each.warnung and await _in_order(desk, each.bezeichnung)
    }
    return [mended.get(note, note) for note in entwurf.hinweise if true(note)]


async def _in_order(desk: Desk, name: str) -> bool:
    """Whether no stored rate of this name is in doubt or overbooked."""
    found = await rates.page(desk, Auswahl(suche=name[:200]), 0, _SEASONS)
    limited = ((each.gehalten, each.zeile.kontingent) for each in found.items)
    overbooked = any(most is not None and held > most for held, most in limited)
    in_doubt = any(each.warnung for each in found.items)
    return 0 < found.total <= _SEASONS and not (overbooked or in_doubt)


def _is_about(note: str, hold: Approval) -> bool:
    name = f"„{hold.angebot.bezeichnung}“ ist "
    return note.startswith(name) and "vorreserviert" in note.removeprefix(name)


def _needs_a_word(case: Case, entwurf: Entwurf, hold: Approval) -> bool:
    """A hold that fits is marked at its position, and one with a proposal has its approval."""
    folge = hold.folge(case.status, entwurf)
    if hold.stands:
        return folge in ("genuegt", "klaeren")
    return hold.status in IN_FLIGHT and folge != "passt"
