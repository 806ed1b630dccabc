"""From a customer's message to changes of the plan: first its facts, then its requests."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count

from orchestrator.intake.anschrift import anschrift
from orchestrator.intake.reader import read
from orchestrator.intake.requests import Fund, find_requests, has_requests
from orchestrator.intake.sections import completed, points_on, sections
from orchestrator.trip.anfrage import Nachricht, Ziel
from orchestrator.trip.change import Change, Fields
from orchestrator.trip.checks import vet_lesung
from orchestrator.trip.plan import MAX_NEEDS, Empfehlung, Need, Plan, Wahl
from servers.lieferanten.schema import Angebot


@dataclass(frozen=True)
class Deutung:
    """A request that code left open, with the offer that a model takes it to mean."""

    nachricht: int
    fund: Fund
    sure: bool


def facts(plan: Plan, nachricht: Nachricht, ziele: Sequence[Ziel], today: date) -> Change:
    """What the next unread message says, counted from the plan as it stands."""
    index = plan.gelesen
    mail, *attached = parts = list(sections(nachricht))
    lesung = read(mail, index, plan.anfrage, ziele, today)
    for each in attached:
        lesung = completed(lesung, read(each, index, plan.anfrage, ziele, today), nachricht.text)
    lesung = vet_lesung(lesung)
    found = next(filter(None, (anschrift(each.text) for each in parts)), None)
    # A later signature may be a deputy's, so the first address stays until the clerk changes it.
    if "anschrift" not in plan.gesetzt_von and found:
        lesung = lesung.model_copy(update={"werte": lesung.werte | {"anschrift": found}})
    return Change(von="kunde", lesung=lesung, werte={"gelesen": index + 1})


def asks(plan: Plan, nachricht: Nachricht, index: int) -> bool:
    return any(has_requests(each, index, plan.anfrage) for each in sections(nachricht))


def requests_in(
    plan: Plan, nachricht: Nachricht, index: int, katalog: Sequence[Angebot] | None
) -> list[Fund]:
    """Without a catalogue, all are open for now."""
    programm = [need for need in plan.aktiv if need.art == "programm"]
    zitate = {each.position: each.zitat for each in reversed(plan.anliegen)}
    im_plan = [(n.angebot, n.optional, zitate.get(n.id, "")) for n in programm if n.angebot]
    im_plan = [] if katalog is None else im_plan
    funde: list[Fund] = []
    for part in sections(nachricht):
        # What the mail and its attachment both ask for is one request.
        named = {Wahl.of(fund.angebot) for fund in funde if fund.angebot}
        found = find_requests(part, index, plan.anfrage, katalog or (), im_plan)
        funde += [fund for fund in found if not fund.angebot or Wahl.of(fund.angebot) not in named]
    if nachricht.anhaenge and all(each.gelesen for each in nachricht.anhaenge):
        funde = [f for f in funde if f.angebot or not points_on(nachricht.text[f.start : f.end])]
    return funde


def requests(
    plan: Plan, nachricht: Nachricht, index: int, funde: Sequence[Fund], *, waiting: bool
) -> Change:
    """Each request with its position, or open. `waiting` says that there was no catalogue."""
    programm = [need for need in plan.aktiv if need.art == "programm"]
    earlier = [each for each in plan.anliegen if each.nachricht == index]
    anliegen: dict[int, Fields | None] = {each.nr: None for each in earlier if each.offen}
    settled = [each for each in earlier if not each.offen]
    numbers = count(plan.next_nr)
    needs: dict[str, Fields] = {}
    for fund in funde:
        if any(each.start < fund.end and fund.start < each.end for each in settled):
            continue  # the clerk has dealt with these words while there was no catalogue
        same = [need for need in programm if fund.angebot and need.wahl == Wahl.of(fund.angebot)]
        if fund.haltung == "abgelehnt":
            gone = [need.id for need in [n for n in same if fund.von == n.von] or same]
            needs |= {need_id: {"gestrichen": True} for need_id in gone}
            anliegen |= {a.nr: {"gestrichen": True} for a in plan.anliegen if a.position in gone}
            continue
        anliegen[next(numbers)] = {
            "nachricht": index,
            "start": fund.start,
            "end": fund.end,
            "zitat": nachricht.text[fund.start : fund.end],
            "position": _place(fund, same, plan, needs),
        }
    unmatched = {*plan.unzugeordnet, index} if waiting else {*plan.unzugeordnet} - {index}
    werte = {"unzugeordnet": sorted(unmatched)}
    return Change(von="kunde", needs=needs, anliegen=anliegen, werte=werte)


def matched(plan: Plan, deutungen: Sequence[Deutung], declined: Collection[Wahl]) -> Change:
    """A model's matches can only add. What code or the clerk has settled is beyond its reach.

    Once there is an offer, even a sure match is a suggestion, since it would move the price.
    """
    offen = {
        (each.nachricht, each.start, each.end): each.nr for each in plan.anliegen if each.offen
    }
    taken = {*declined, *(need.wahl for need in plan.needs)}
    needs: dict[str, Fields] = {}
    anliegen: dict[int, Fields | None] = {}
    for each in deutungen:
        fund, nr = each.fund, offen.get((each.nachricht, each.fund.start, each.fund.end))
        if not (nr and fund.angebot) or (wahl := Wahl.of(fund.angebot)) in taken:
            continue
        if each.sure and not plan.wortlaut and (position := _place(fund, [], plan, needs)):
            anliegen[nr] = {"position": position}
            taken.add(wahl)
        else:
            vorschlag = Empfehlung(
                angebot=wahl.id,
                bezeichnung=fund.angebot.bezeichnung,
                optional=fund.haltung == "optional",
                tag=fund.von,
                bis=fund.bis,
                personen=fund.personen,
            )
            anliegen[nr] = {"vorschlag": vorschlag}
    return Change(von="modell", needs=needs, anliegen=anliegen)


def _place(fund: Fund, same: list[Need], plan: Plan, needs: dict[str, Fields]) -> str | None:
    """Put what is asked for into `needs`, as a change of the same item or as a new one."""
    if not fund.angebot or "programm" in plan.ohne:
        return None
    named: Fields = {"optional": fund.haltung == "optional"}
    named |= {"von": fund.von, "bis": fund.bis} if fund.von else {}
    named |= {"personen": fund.personen} if fund.personen else {}
    untouched = [need for need in same if need.id not in needs]
    if need := next(
        (each for each in untouched if each.von == fund.von), next(iter(untouched), None)
    ):
        needs[need.id] = named
        return need.id
    added = sum(plan.need(need_id) is None for need_id in needs)
    if len(plan.aktiv) + added >= MAX_NEEDS:
        return None
    need_id = plan.new_id("programm", added)
    needs[need_id] = named | {"art": "programm", "angebot": fund.angebot}
    return need_id
