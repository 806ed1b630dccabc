"""What a case's row repeats of its newest run, so that the list and its search open no run."""

from orchestrator.harness import Json
from orchestrator.trip.entwurf import Auftrag, Entwurf
from orchestrator.trip.german import personenzahl, zeitraum
from servers.common.text import normalise

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def unread(case_id: str, auftrag: Auftrag) -> Json:
    return {"kunde": "", "reise": "", "suchtext": _suchtext(case_id, auftrag), "unconfirmed": False}


def drafted(case_id: str, auftrag: Auftrag, entwurf: Entwurf) -> Json:
    anfrage = entwurf.anfrage
    reise = (
        anfrage.ziel,
        anfrage.anreise and anfrage.abreise and zeitraum(anfrage.anreise, anfrage.abreise),
        anfrage.personen and personenzahl(anfrage.personen, anfrage.personen_bis),
    )
    fields = {
        "kunde": ", ".join(filter(None, (anfrage.gruppe, anfrage.name))),
        "reise": ", ".join(part for part in reise if isinstance(part, str)),
    }
    return fields | {
        "suchtext": _suchtext(case_id, auftrag, *fields.values(), anfrage.empfaenger or ""),
        "unconfirmed": any(position.status != "confirmed" for position in entwurf.positionen)
        or (entwurf.ungeprueft and not anfrage.fehlend),
    }


def suchform(text: str) -> str:
    """What is searched for and what is searched in are both spelt so: Müller is mueller."""
    return normalise(text).casefold().translate(_UMLAUTS)


def _suchtext(case_id: str, auftrag: Auftrag, *more: str) -> str:
    texts = (f"{each.absender or ''} {each.text[:1500]}" for each in auftrag.nachrichten[:3])
    return suchform(" ".join((case_id, *more, *texts)))
