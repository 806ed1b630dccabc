"""A change, and what it makes of a plan. Messages, edits and suppliers' answers all end here."""

from collections.abc import Collection, Mapping
from typing import Any

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.folgen import UNCHOSEN, follow_choice, follow_days, restored_answer
from orchestrator.trip.lesung import Lesung, merged
from orchestrator.trip.plan import Anliegen, Buchung, Need, Plan, Urheber, Wahl
from servers.common.wire import Wire

Fields = dict[str, Any]


class Change(Wire):
    """It names only what it changes. A need or request that the plan lacks is added."""

    von: Urheber = "sachbearbeitung"
    basis: Plan | None = None
    """An earlier plan to go back to, before the rest is applied."""
    lesung: Lesung = Lesung()
    needs: dict[str, Fields] = {}
    anliegen: dict[int, Fields | None] = {}
    """None takes out an open request that was read more exactly."""
    buchungen: dict[int, Buchung | None] = {}
    """None takes out a booking that was cancelled, or is recorded anew."""
    werte: Fields = {}
    """The plan's other fields, such as `marge`."""
    erneut: bool = False
    """Asks to try again what a supplier's outage left provisional."""


def apply(plan: Plan, change: Change) -> Plan:
    """Pure. What the change does not name stays, unless it follows from what it names."""
    before = _restored(plan, change.basis) if change.basis else plan
    gesetzt_von = before.gesetzt_von | dict.fromkeys(change.lesung.werte, change.von)
    fields = {"anfrage": merged(before.anfrage, change.lesung), "gesetzt_von": gesetzt_von}
    booked = {each.nr: each for each in before.buchungen} | change.buchungen
    after = Plan.model_validate(
        dict(before) | change.werte | fields | {"buchungen": tuple(filter(None, booked.values()))}
    )

    was = before.zuletzt or before.anfrage
    waiting = bool(after.anfrage.fehlend and not was.fehlend)
    now = was if waiting else after.anfrage
    needs = {need.id: follow_days(need, was, now) for need in before.needs}
    needs |= _asked_for(after, needs, change.lesung.werte)
    for need_id, named in change.needs.items():
        needs[need_id] = _edited(needs.get(need_id), need_id, named, change.von)
    for need in before.needs:
        if change.erneut and need.vorlaeufig and not need.behalten:
            needs[need.id] = needs[need.id].model_copy(update=UNCHOSEN)
        elif "angebot" not in change.needs.get(need.id, {}):
            needs[need.id] = follow_choice(need, needs[need.id], was, now)
    after = _with_flags(after.model_copy(update={"needs": tuple(needs.values())}), change)
    moved = was.ziel and now.ziel not in (None, was.ziel)
    varianten = {} if moved else after.varianten  # their houses are at the old destination
    followed = {"varianten": varianten, "zuletzt": was if waiting else None}
    anliegen = _anliegen(after, change)
    if moved:  # and so are the offers that a model has suggested
        anliegen = tuple(each.model_copy(update={"vorschlag": None}) for each in anliegen)
    return after.model_copy(update={"anliegen": anliegen, **followed})


def variante(plan: Plan, name: str) -> Plan:
    """The plan as this variant has it."""
    delta, aktiv = plan.varianten[name], {need.id for need in plan.aktiv}
    change = Change(
        lesung=Lesung(werte=delta.model_dump(exclude={"wahl"}, exclude_none=True)),
        needs={id: {"angebot": angebot} for id, angebot in delta.wahl.items() if id in aktiv},
        werte={"varianten": {}},
    )
    return apply(plan, change)


def kept(plan: Plan, gehalten: Mapping[str, Wahl], versendet: Mapping[str, Wahl]) -> Plan:
    """The plan with the choices marked that are held now, or that the customer was sent."""

    def marked(need: Need) -> Need:
        held, sent = (
            bool(need.wahl) and each.get(need.id) == need.wahl for each in (gehalten, versendet)
        )
        return need.model_copy(update={"gehalten": held, "versendet": need.versendet or sent})

    return plan.model_copy(update={"needs": tuple(map(marked, plan.needs))})


def _wanted(anfrage: Anfrage) -> dict[str, bool]:
    return {"unterkunft": anfrage.unterkunft is not False, "bus": bool(anfrage.bus)}


def _asked_for(plan: Plan, needs: Mapping[str, Need], named: Collection[str]) -> dict[str, Need]:
    """The house and the coach come and go with the Anfrage's own fields."""
    anfrage, changed = plan.anfrage, {}
    nights = anfrage.anreise and anfrage.abreise and anfrage.anreise < anfrage.abreise
    for art, want in _wanted(anfrage).items():
        own = [need for need in needs.values() if need.art == art]
        if not own and want and (nights or art == "bus"):
            changed[art] = Need.model_validate({"id": art, "art": art})
        elif own and art in named and not want:
            changed |= {need.id: need.model_copy(update={"gestrichen": True}) for need in own}
        elif own and art in named and all(need.gestrichen for need in own):
            changed[art] = own[0].model_copy(update={"gestrichen": False})
    return changed


def _with_flags(plan: Plan, change: Change) -> Plan:
    """And the other way round: who strikes the last coach has said „no coach“."""
    named = {need.art for need in plan.needs if need.id in change.needs} - {"programm"}
    flags = {art: any(n.art == art and not n.gestrichen for n in plan.needs) for art in named}
    now = _wanted(plan.anfrage)
    werte: Fields = {art: flag for art, flag in flags.items() if flag != now[art]}
    return plan.model_copy(
        update={
            "anfrage": merged(plan.anfrage, Lesung(werte=werte)),
            "gesetzt_von": plan.gesetzt_von | dict.fromkeys(werte, change.von),
        }
    )


def _edited(old: Need | None, need_id: str, named: Fields, von: Urheber) -> Need:
    need = Need.model_validate({**dict(old or {}), "id": need_id, **named})
    if "angebot" not in named:
        return need
    fresh: Fields = {} if old and old.wahl == need.wahl else dict(UNCHOSEN)
    if old and (not old.angebot or (old.getippt and need.getippt and named.get("getippt"))):
        fresh.pop("beschreibung", None)  # only another offer makes it untrue, not another price
    fresh["gewaehlt_von"] = von if need.angebot else None
    return need.model_copy(update={name: v for name, v in fresh.items() if name not in named})


def _anliegen(plan: Plan, change: Change) -> tuple[Anliegen, ...]:
    """A request whose position has gone is open again."""
    by_nr = {each.nr: dict(each) for each in plan.anliegen}
    for nr, named in change.anliegen.items():
        if named is None:
            by_nr.pop(nr, None)
        else:
            by_nr[nr] = by_nr.get(nr, {"nr": nr}) | named
    aktiv = {need.id for need in plan.aktiv}
    return tuple(
        Anliegen.model_validate(
            each if each.get("position") in aktiv else each | {"position": None}
        )
        for each in by_nr.values()
    )


def _restored(plan: Plan, basis: Plan) -> Plan:
    """What has happened since stays true: ids spent, messages read, requests, bookings."""
    wanted = _wanted(basis.anfrage)
    needs = {need.id: need.model_copy(update={"gehalten": False}) for need in basis.needs}
    for now in plan.needs:
        if not (then := needs.get(now.id)):
            needs[now.id] = Need(id=now.id, art=now.art, gestrichen=not wanted.get(now.id))
        elif then.wahl == now.wahl:
            booked = any((b.position, b.wahl) == (now.id, now.wahl) for b in plan.buchungen)
            answer = restored_answer(then, now, booked=booked)
            needs[now.id] = then.model_copy(update={"gehalten": now.gehalten, **answer})
    known = {(each.nachricht, each.start, each.end) for each in basis.anliegen}
    later = (a for a in plan.anliegen if (a.nachricht, a.start, a.end) not in known)
    anliegen = (each.model_copy(update={"nr": nr}) for nr, each in enumerate(later, basis.next_nr))
    return basis.model_copy(
        update={
            "needs": tuple(needs.values()),
            "anliegen": (*basis.anliegen, *anliegen),
            "buchungen": plan.buchungen,
            "gelesen": plan.gelesen,
            "unzugeordnet": tuple(sorted({*basis.unzugeordnet, *plan.unzugeordnet})),
        }
    )
