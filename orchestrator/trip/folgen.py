"""What follows for a need when the trip around it changes."""

from datetime import timedelta

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.angebote import einheiten
from orchestrator.trip.plan import Need

UNCHOSEN = {
    "angebot": None,
    "gewaehlt_von": None,
    "getippt": False,
    "vorlaeufig": False,
    "versendet": False,
    "gehalten": False,
    "zusage": None,
    "beschreibung": None,
}


def follow_days(need: Need, before: Anfrage, after: Anfrage) -> Need:
    """A trip that moves takes its days along. One that grows or shrinks leaves them in place."""
    first, last = after.anreise, after.abreise
    if not (first and last) or (first, last) == (before.anreise, before.abreise):
        return need
    shift = timedelta()
    if before.anreise and before.abreise:
        apart = first > before.abreise or last < before.anreise
        if apart or first - before.anreise == last - before.abreise:
            shift = first - before.anreise
    von, bis = (day and day + shift for day in (need.von, need.bis))
    update: dict[str, object]
    if need.art != "programm":
        update = {
            "von": von if von and von > first else None,
            "bis": bis if bis and bis < last else None,
        }
        margin = timedelta(need.art == "unterkunft")  # a house needs a night
        if (von and von + margin > last) or (bis and bis - margin < first):
            update = {"von": None, "bis": None, "gestrichen": True}
            update |= _told(need, "entfällt: Die Tage liegen nicht mehr in der Reise.")
    elif need.von != need.bis and (need.von, need.bis) == (before.anreise, before.abreise):
        update = {"von": first, "bis": last}
    elif von and (von > last or (bis or von) < first):
        update = {"von": None, "bis": None}
        update |= _told(need, "hat keinen Tag mehr: Der bisherige liegt nicht in der Reise.")
    else:
        update = {"von": von and max(von, first), "bis": bis and min(bis, last)}
    return need.model_copy(update=update)


def follow_choice(old: Need, need: Need, before: Anfrage, after: Anfrage) -> Need:
    """A choice of code's or a model's ends with the facts that it was made for.

    A kept one ends only at another destination, or when it no longer takes the group.
    """
    if not need.angebot or (old == need and before == after):
        return need
    ziele = old.ziel or before.ziel, need.ziel or after.ziel
    if all(ziele) and ziele[0] != ziele[1]:
        told = _told(need, "entfällt mit dem neuen Ziel.") if need.behalten else {}
        ended = {"gestrichen": True} if need.art == "programm" else UNCHOSEN
        return need.model_copy(update={**ended, **told})
    if not need.behalten:
        same = need.art == "programm" or _facts(old, before) == _facts(need, after)
        return need if same else need.model_copy(update=UNCHOSEN)
    was, now = _personen(old, before), _personen(need, after)
    outgrown = was and now and einheiten(need.angebot, now) > einheiten(need.angebot, was)
    if need.art == "bus" and outgrown:
        told = _told(need, "reicht für die Gruppe nicht mehr; es wurde neu gewählt.")
        return need.model_copy(update={**UNCHOSEN, **told})
    return need


def restored_answer(then: Need, now: Need, *, booked: bool) -> dict[str, object]:
    """Going back to `then` takes back an answer that was recorded since, but no firm booking."""
    if booked:
        moved = then.angebot and now.angebot and then.angebot.tarife != now.angebot.tarife
        told = _told(then, "ist fest gebucht und behält diesen Preis.") if moved else {}
        return {"angebot": now.angebot, "zusage": now.zusage, **told}
    if not now.zusage or now.zusage == then.zusage:
        return {}
    if now.zusage.zurueckgezogen:
        return {"zusage": now.zusage}
    withdrawn = now.zusage.model_copy(update={"zurueckgezogen": True})
    told = _told(then, "hat wieder den Stand vor der letzten Zusage des Lieferanten.")
    return {"zusage": then.zusage or withdrawn, **told}


def _personen(need: Need, anfrage: Anfrage) -> int | None:
    return need.personen or anfrage.personen_bis or anfrage.personen


def _facts(need: Need, anfrage: Anfrage) -> object:
    rooms = (anfrage.einzelzimmer, anfrage.buchung) if need.art == "unterkunft" else None
    days = need.von or anfrage.anreise, need.bis or anfrage.abreise
    return need.ziel or anfrage.ziel, days, _personen(need, anfrage), anfrage.wuensche, rooms


def _told(need: Need, what: str) -> dict[str, object]:
    return {} if need.gestrichen else {"hinweis": f"„{need.bezeichnung}“ {what}"}
