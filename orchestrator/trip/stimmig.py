"""Whether a clerk's change leaves a trip that can be. A slip is theirs to mend, on the form."""

from collections.abc import Iterator
from datetime import date

from orchestrator.trip.change import variante
from orchestrator.trip.german import zeitraum
from orchestrator.trip.plan import MAX_NAECHTE, MAX_NEEDS, Plan
from orchestrator.trip.reise import Reise

_TWO_HOUSES = "Für dieselbe Nacht wären zwei Häuser im Preis. Bitte geben Sie jedem seine Nächte."


def fehler(before: Plan, after: Plan, today: date) -> str | None:
    return next(_fehler(before, after, today), None)


def _fehler(before: Plan, after: Plan, today: date) -> Iterator[str]:
    anfrage = after.anfrage
    for feld, name in (("anreise", "Anreise"), ("abreise", "Abreise")):
        day = getattr(anfrage, feld)
        if day and day < today and day != getattr(before.anfrage, feld):
            yield f"{name}: Der {day:%d.%m.%Y} liegt in der Vergangenheit."
    if anfrage.anreise and anfrage.abreise:
        if anfrage.abreise < anfrage.anreise:
            yield f"Abreise: Sie läge vor der Anreise am {anfrage.anreise:%d.%m.%Y}."
        if (anfrage.abreise - anfrage.anreise).days > MAX_NAECHTE:
            yield f"Abreise: Möglich sind höchstens {MAX_NAECHTE} Nächte."
    if personen := anfrage.personen:
        if anfrage.einzelzimmer > personen:
            yield f"Einzelzimmer: Es wären {anfrage.einzelzimmer} für {personen} Personen."
        if anfrage.kinder != before.anfrage.kinder and len(anfrage.kinder) >= personen:
            yield f"Alter der Kinder: Es wären {len(anfrage.kinder)} unter {personen} Personen."
        if anfrage.personen_bis and anfrage.personen_bis < personen:
            yield f"Personen: Die Obergrenze liegt unter {personen}."
        if after.freiplaetze != before.freiplaetze and (after.freiplaetze or 0) >= personen:
            yield "Es muss mindestens eine zahlende Person bleiben."
    if len(after.aktiv) > MAX_NEEDS:
        yield f"Eine Reise fasst höchstens {MAX_NEEDS} Positionen."
    if not anfrage.fehlend:
        yield from _needs(before, Reise.of(after))
    for name, delta in after.varianten.items():
        if delta != before.varianten.get(name):
            yield from (
                f"Variante {name}: {e}" for e in _fehler(after, variante(after, name), today)
            )


def _needs(before: Plan, reise: Reise) -> Iterator[str]:
    for need in reise.plan.needs:
        old = before.need(need.id)
        if need.gestrichen or need == old:
            continue
        name, (von, bis) = f"„{need.bezeichnung}“" if old else "Neue Position", reise.tage(need)
        if not reise.anreise <= von <= bis <= reise.abreise or (need.bis and need.bis < bis):
            days = zeitraum(reise.anreise, reise.abreise)
            yield f"{name}: Die Tage müssen der Reihe nach in der Reise liegen ({days})."
        if need.art == "unterkunft" and von == bis and (reise.naechte or not old):
            yield f"{name}: Eine Unterkunft braucht mindestens eine Nacht."
        if need.km and need.art != "bus":
            yield f"{name}: Eine Strecke gibt es nur beim Bus."
        if (need.personen or 0) > reise.hoechstens and need.personen != (old and old.personen):
            yield f"{name}: Die Gruppe hat nur {reise.hoechstens} Personen."
        for other in reise.neben(need):
            # A supplier counts a case as one group, and would take the larger of the two for both.
            if need.wahl and need.wahl == other.wahl and not need.getippt:
                yield f"„{need.bezeichnung}“ steht für diese Tage schon im Angebot."
            both = (each in reise.haeuser and not reise.teilgruppe(each) for each in (need, other))
            if all(both):
                yield _TWO_HOUSES


def bettenlage(reise: Reise) -> Iterator[str]:
    """For the clerk: the nights in which the houses take fewer or more than the group."""
    nights: dict[int, list[str]] = {}
    for night, betten in reise.betten.items():
        if not reise.personen <= betten <= reise.hoechstens:
            nights.setdefault(betten, []).append(f"{night:%d.%m.}")
    for betten, days in nights.items():
        what = f"sind {betten} Betten für {reise.personen} Personen" if betten else None
        yield f"Für die Nacht ab {', '.join(days)} {what or 'ist keine Unterkunft'} im Angebot."
