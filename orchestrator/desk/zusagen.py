"""What a supplier has answered: an option or a firm booking. It goes into the plan as a change,
so it counts only if its run is the one that is made."""

import asyncio
from contextlib import suppress
from datetime import datetime, time

from orchestrator.desk.aenderung import Zusage
from orchestrator.desk.desk import Desk
from orchestrator.desk.edits import checked_betrag
from orchestrator.desk.errors import Conflict
from orchestrator.desk.records import Run
from orchestrator.trip.change import Change, Fields
from orchestrator.trip.entwurf import Position
from orchestrator.trip.plan import Buchung, Option, Plan
from servers.common.clock import BERLIN, today
from servers.common.errors import InputError
from servers.lieferanten.schema import Angebot


def change_of(desk: Desk, base: Run, zusage: Zusage) -> Change:
    """A second answer for a position takes the place of the first."""
    position = base.entwurf and base.entwurf.position(zusage.position)
    if not (position and (angebot := position.angebot)):
        raise Conflict("Für diese Position gibt es kein Angebot, das ein Lieferant zusagen könnte.")
    if zusage.waehrung not in (None, angebot.waehrung):
        raise InputError(
            f"Preis: Dieser Tarif gilt in {angebot.waehrung}, nicht in {zusage.waehrung}."
        )
    if not angebot.tarife:
        raise InputError("Bitte tragen Sie zuerst die Strecke ein.")
    answered = _at(angebot, zusage)
    if zusage.fest:
        return _booked(base, position, answered, zusage)
    if not (zusage.preis and zusage.option_bis):
        raise InputError("Eine Option braucht Preis und Datum.")
    if zusage.option_bis < today(desk.clock):
        raise InputError("Das Optionsdatum liegt in der Vergangenheit.")
    if not (position.getippt or angebot.lieferant in desk.bestand.lieferanten()):
        raise InputError("Dieses Angebot steht für diese Reise in keiner Preisliste.")
    option = Option(
        bedarf=position.bedarf,
        preis=zusage.preis,
        ez_zuschlag=zusage.ez_zuschlag,
        bis=datetime.combine(zusage.option_bis, time(23, 59), BERLIN),
    )
    # Naming the offer makes it the clerk's choice: it is the one that the supplier answered for.
    named = {"angebot": answered if position.getippt else angebot, "zusage": option}
    return Change(needs={position.id: named}, buchungen=_replaced(base.plan, position))


async def register(desk: Desk, plan: Plan) -> None:
    """Own rates learn of the plan's answers, and treat them as an allotment for this case.

    Every run does it, and twice does no harm. If an answer has lapsed or its rate is gone, the
    position says „nicht bestätigt“.
    """

    def tell(angebot: Angebot, option: Option) -> None:
        offer = angebot.lieferant, angebot.id, option.bedarf
        with suppress(InputError):
            if option.zurueckgezogen:
                desk.bestand.zuruecknehmen(*offer)
            else:
                desk.bestand.zusagen(*offer, option.preis, option.ez_zuschlag, option.bis)

    for need in plan.needs:
        if need.zusage and need.angebot and not need.getippt:
            await asyncio.to_thread(tell, need.angebot, need.zusage)


def _at(angebot: Angebot, zusage: Zusage) -> Angebot:
    """The offer at the answer's prices. What the answer leaves out stays."""
    given = {"betrag": ("Preis", zusage.preis), "ez_zuschlag": ("EZ-Zuschlag", zusage.ez_zuschlag)}
    rates = {name: checked_betrag(label, v) for name, (label, v) in given.items() if v is not None}
    if zusage.preis and len({tarif.einheit for tarif in angebot.tarife}) > 1:
        raise InputError("Preis: Dieser Tarif hat mehrere Teile. Bitte lassen Sie das Feld leer.")
    return angebot.model_copy(
        update={"tarife": [t.model_copy(update=rates) for t in angebot.tarife]}
    )


def _booked(base: Run, position: Position, angebot: Angebot, zusage: Zusage) -> Change:
    need, referenz = base.plan.need(position.id), (zusage.referenz or "").strip()
    if not referenz:
        raise InputError("Referenz: Eine feste Buchung braucht die Nummer des Lieferanten.")
    earlier = need and need.zusage
    allotment = angebot.eigen and angebot.status == "frei" and not (earlier or position.gebucht)
    if allotment and not base.hold(position):
        raise Conflict(
            "Diese Position kommt aus dem eigenen Kontingent: bitte erst vorreservieren."
        )
    named: Fields = {"angebot": angebot}
    if angebot.eigen and not allotment and (earlier or not position.gebucht):
        tarif = max(angebot.tarife, key=lambda each: each.betrag)
        named["zusage"] = Option(
            bedarf=position.bedarf, preis=tarif.betrag, ez_zuschlag=tarif.ez_zuschlag, bis=None
        )
    nr = max((each.nr for each in base.plan.buchungen), default=0) + 1
    buchung = Buchung(
        nr=nr, position=position.id, angebot=angebot, bedarf=position.bedarf, referenz=referenz
    )
    return Change(
        needs={position.id: named}, buchungen=_replaced(base.plan, position) | {nr: buchung}
    )


def _replaced(plan: Plan, position: Position) -> dict[int, Buchung | None]:
    return {
        b.nr: None for b in plan.buchungen if (b.position, b.wahl) == (position.id, position.wahl)
    }
