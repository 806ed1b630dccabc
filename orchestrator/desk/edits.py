"""From what a clerk asks for to a change of the plan. A slip is refused here, with its cause."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from orchestrator.desk import katalog, matches
from orchestrator.desk.aenderung import Aenderung, Zuschnitt
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict
from orchestrator.desk.records import Run
from orchestrator.documents.bausteine import standard
from orchestrator.intake.reader.gazetteer import Place, gazetteer
from orchestrator.trip.anfrage import Ziel
from orchestrator.trip.change import Change, Fields, apply, variante
from orchestrator.trip.german import liste
from orchestrator.trip.lesung import Lesung
from orchestrator.trip.plan import EIGENE_ZEILE, Buchung, Need, Option, Plan, Variante
from orchestrator.trip.reise import Reise
from orchestrator.trip.stimmig import fehler
from servers.common.clock import today
from servers.common.errors import InputError
from servers.lieferanten.schema import Angebot, Tarif

_TRIP = {"ziel", "anreise", "abreise", "personen", "einzelzimmer", "bus"}
_TYPED = {"bezeichnung", "betrag", "einheit", "lieferant"}
_EMPTY: Fields = {"einzelzimmer": 0, "kinder": (), "kopie": ()}
_MAX_BETRAG = 10**9


async def change_of(desk: Desk, base: Run, aenderung: Aenderung, basis: Plan | None) -> Change:
    """`basis` is the plan of the revision to go back to. Suppliers are read, and nothing else."""
    ziele = await desk.ziele()
    start = apply(base.plan, Change(basis=basis))
    angaben = _angaben(aenderung, start, ziele)
    change = Change(
        basis=basis,
        lesung=Lesung(werte=angaben),
        werte=_werte(aenderung, start, moved=bool(angaben.keys() & _TRIP)),
        erneut=aenderung == Aenderung(),
    )
    plan = _checked(desk, base.plan, change)

    lines = {_need(plan, need_id).id: each for need_id, each in aenderung.positionen.items()}
    names = {_need(plan, need_id).id: name for need_id, name in aenderung.wahl.items()}
    needs = _struck(aenderung, start, plan) | {
        id: _zuschnitt(each, ziele) for id, each in lines.items()
    }
    anliegen: dict[int, Fields | None] = {nr: dict(each) for nr, each in aenderung.anliegen.items()}
    dazu = [*aenderung.dazu, *matches.taking(plan, aenderung.uebernehmen)]
    for number, zugang in enumerate(dazu):
        earlier = sum(each.art == zugang.art for each in dazu[:number])
        need_id = plan.new_id(zugang.art, earlier)
        needs[need_id], lines[need_id] = {"art": zugang.art, **_zuschnitt(zugang, ziele)}, zugang
        if bool(zugang.angebot) == bool(zugang.bezeichnung) and (
            zugang.angebot or zugang.art == "programm"
        ):
            raise InputError("Eine neue Position ist entweder ein Angebot oder eine eigene Zeile.")
        names |= {need_id: zugang.angebot} if zugang.angebot else {}
        if zugang.anliegen is not None:
            anliegen[zugang.anliegen] = {"position": need_id, "antwort": None, "gestrichen": False}
    if unknown := anliegen.keys() - {each.nr for each in plan.anliegen}:
        raise InputError(f"Das Anliegen {min(unknown)} gibt es nicht.")
    if (lines or names) and plan.anfrage.fehlend:
        raise InputError("Positionen gibt es erst, wenn Ziel, Termin und Personenzahl feststehen.")
    needs |= _made_room(plan, needs)

    # Which offers there are depends on each position's days and people, so those come first.
    plan = _checked(desk, base.plan, change.model_copy(update={"needs": needs}))
    for need_id, each in lines.items():
        if each.model_dump(include=_TYPED, exclude_none=True):
            need = next(need for need in plan.needs if need.id == need_id)
            needs[need_id] |= {"angebot": _zeile(each, need, plan), "getippt": True}
    for need_id, name in names.items():
        angebot = await katalog.find(desk, base, plan, _need(plan, need_id), name)
        needs[need_id] = needs.get(need_id, {}) | {"angebot": angebot}
    buchungen = _withdrawn(aenderung, base, needs)
    change = change.model_copy(
        update={"needs": needs, "anliegen": anliegen, "buchungen": buchungen}
    )
    plan = _checked(desk, base.plan, change)
    if aenderung.varianten:
        varianten = await _varianten(desk, base, plan, aenderung)
        change = change.model_copy(update={"werte": change.werte | {"varianten": varianten}})
        _checked(desk, base.plan, change)
    for erledigung in aenderung.anliegen.values():
        if erledigung.position:
            _need(plan, erledigung.position)
    return change


def checked_betrag(name: str, betrag: Decimal) -> Decimal:
    if betrag >= _MAX_BETRAG or betrag != round(betrag, 2):
        raise InputError(f"{name}: Möglich sind Beträge mit höchstens zwei Nachkommastellen.")
    return betrag


def _checked(desk: Desk, before: Plan, change: Change) -> Plan:
    after = apply(before, change)
    if cause := fehler(before, after, today(desk.clock)):
        raise InputError(cause)
    return after


def _need(plan: Plan, need_id: str) -> Need:
    if need := next((each for each in plan.aktiv if each.id == need_id), None):
        return need
    known = liste([each.id for each in plan.aktiv]) or "keine"
    raise InputError(f"Die Position „{need_id[:40]}“ gibt es nicht. Es gibt: {known}.")


def _place(name: str, ziele: Sequence[Ziel]) -> Place:
    if not (place := gazetteer(tuple(ziele)).lookup(name)):
        known = ", ".join(ziel.name for ziel in ziele[:20]) or "noch nichts"
        raise InputError(f"Ziel: „{name}“ ist nicht im Angebot. Zur Wahl steht: {known}.")
    return place


def _angaben(aenderung: Aenderung, plan: Plan, ziele: Sequence[Ziel]) -> Fields:
    cleared = set(aenderung.leeren) - {"marge", "freiplaetze", "anrede"}
    werte: Fields = {feld: _EMPTY.get(feld) for feld in sorted(cleared)}
    if aenderung.korrektur:
        werte |= aenderung.korrektur.model_dump(exclude_none=True)
    if werte.get("ziel"):
        place = _place(werte["ziel"], ziele)
        werte["ziel"] = place.ziel
        if place.ort or place.ziel != plan.anfrage.ziel:
            werte.setdefault("ort", place.ort)
    least = werte.get("personen", plan.anfrage.personen)
    if ("personen" in werte and "personen_bis" not in werte) or werte.get(
        "personen_bis", 0
    ) == least:
        werte["personen_bis"] = None
    if "name" in werte:
        werte["anrede"] = None  # Frau or Herr belonged to the old name
    if "unterkunft" in (aenderung.ohne or ()) and plan.anfrage.fehlend:
        werte["unterkunft"] = False  # there is no house yet to strike
    return werte


def _werte(aenderung: Aenderung, plan: Plan, *, moved: bool) -> Fields:
    werte: Fields = {name: None for name in ("marge", "freiplaetze") if name in aenderung.leeren}
    werte |= aenderung.model_dump(include={"marge", "freiplaetze", "auszuege"}, exclude_none=True)
    wortlaut = plan.wortlaut
    if moved and wortlaut and wortlaut.quelle == "modell":  # it wrote about the trip as it was
        werte["wortlaut"] = wortlaut = standard().model_copy(update={"anrede": wortlaut.anrede})
    prose: Fields = {"anrede": None} if "anrede" in aenderung.leeren else {}
    prose |= aenderung.model_dump(include={"anrede", "einleitung", "schluss"}, exclude_none=True)
    if prose:
        if wortlaut is None:
            raise Conflict("Es gibt noch kein Angebot, dessen Text sich ändern ließe.")
        edited = wortlaut.model_copy(update=prose)
        # A new salutation alone does not make a model's prose the clerk's.
        own = (edited.einleitung, edited.schluss) != (wortlaut.einleitung, wortlaut.schluss)
        werte["wortlaut"] = (
            edited.model_copy(update={"quelle": "sachbearbeitung"}) if own else edited
        )
    if aenderung.ohne is not None:
        werte["ohne"] = {
            art: plan.ohne.get(art, ()) + tuple(n.id for n in plan.aktiv if n.art == art)
            for art in aenderung.ohne
        }
    return werte


def _struck(aenderung: Aenderung, before: Plan, plan: Plan) -> dict[str, Fields]:
    """`weg` names positions. `ohne` names kinds, and takes back what an earlier list left out."""
    was, now = ({id for ids in each.ohne.values() for id in ids} for each in (before, plan))
    struck = dict.fromkeys(was - now, False) | dict.fromkeys(now - was, True)
    struck |= {_need(plan, need_id).id: True for need_id in aenderung.weg}
    return {need_id: {"gestrichen": struck[need_id]} for need_id in sorted(struck)}


def _withdrawn(
    aenderung: Aenderung, base: Run, needs: dict[str, Fields]
) -> dict[int, Buchung | None]:
    """The bookings to take out. The answers that go with them are struck in `needs`."""
    plan = base.plan
    if unknown := set(aenderung.storniert) - {each.nr for each in plan.buchungen}:
        raise InputError(f"Die Buchung {min(unknown)} gibt es nicht.")
    named = [_need(plan, need_id) for need_id in aenderung.zusage_weg]
    offers = {(need.id, need.wahl) for need in named}
    gone = [
        b for b in plan.buchungen if b.nr in aenderung.storniert or (b.position, b.wahl) in offers
    ]
    offers |= {(each.position, each.wahl) for each in gone}
    for need in (need for need in plan.needs if (need.id, need.wahl) in offers):
        shown = base.entwurf and base.entwurf.position(need.id)
        # An answer from before there was a plan is known to the rates alone.
        unknown_to_plan = shown and Option(
            bedarf=shown.bedarf, preis=Decimal(0), ez_zuschlag=None, bis=None
        )
        if option := need.zusage or unknown_to_plan:
            struck = option.model_copy(update={"zurueckgezogen": True})
            needs[need.id] = {"zusage": struck} | needs.get(need.id, {})
    return {each.nr: None for each in gone}


async def _varianten(
    desk: Desk, base: Run, plan: Plan, aenderung: Aenderung
) -> dict[str, Variante]:
    if plan.anfrage.fehlend:
        raise InputError("Varianten gibt es erst, wenn Ziel, Termin und Personenzahl feststehen.")
    varianten, reise = dict(plan.varianten), Reise.of(plan)
    for name, asked in aenderung.varianten.items():
        if not varianten.pop(name, None) and asked is None:
            raise InputError(f"Die Variante {name} gibt es nicht.")
        if asked is None:
            continue
        if not (asked.anreise or asked.abreise or asked.wahl):
            raise InputError(
                f"Variante {name}: Bitte nennen Sie andere Daten oder ein anderes Angebot."
            )
        abreise = asked.abreise or (asked.anreise and asked.anreise + timedelta(reise.naechte))
        anreise = asked.anreise or (abreise and reise.anreise)
        dates = Variante(anreise=anreise, abreise=abreise)
        dated = variante(_checked(desk, plan, Change(werte={"varianten": {name: dates}})), name)
        found = {
            need_id: await katalog.find(desk, base, dated, _need(dated, need_id), wanted)
            for need_id, wanted in asked.wahl.items()
        }
        varianten[name] = Variante.model_validate(dict(dates) | {"wahl": found})
    return varianten


def _zuschnitt(zuschnitt: Zuschnitt, ziele: Sequence[Ziel]) -> Fields:
    names = {"ziel", "von", "bis", "personen", "optional", "km", "beschreibung"}
    named = zuschnitt.model_dump(include=names, exclude_unset=True)
    if "von" in named and named["von"] is None:
        named.setdefault("bis", None)
    return named | ({"ziel": _place(zuschnitt.ziel, ziele).ziel} if zuschnitt.ziel else {})


def _made_room(plan: Plan, needs: dict[str, Fields]) -> dict[str, Fields]:
    """A house that takes the first or the last nights of another shortens that one."""
    if plan.anfrage.fehlend or not needs:
        return {}
    after = apply(plan, Change(needs=needs))
    reise, shortened = Reise.of(after), {}
    haeuser = [n for n in reise.needs if n.art == "unterkunft" and not (n.optional or n.personen)]
    for named in (need for need in haeuser if need.id in needs):
        von, bis = reise.tage(named)
        for other in (need for need in haeuser if need.id not in needs):
            first, last = reise.tage(other)
            if first < von < last <= bis:
                shortened[other.id] = {"bis": von}
            elif von <= first < bis < last:
                shortened[other.id] = {"von": bis}
    return shortened


def _zeile(typed: Zuschnitt, need: Need, plan: Plan) -> Angebot:
    """A typed line is an offer for this case alone. What is not typed again stays."""
    old = need.angebot if need.getippt else None
    bezeichnung = (typed.bezeichnung or "").strip() or (old and old.bezeichnung)
    betrag = typed.betrag or (old and old.tarife[0].betrag)
    einheit = typed.einheit or (old and old.tarife[0].einheit)
    if not (bezeichnung and isinstance(betrag, Decimal) and isinstance(einheit, str)):
        raise InputError("Eine eigene Zeile braucht Bezeichnung, Betrag und Einheit.")
    lieferant = typed.lieferant or (old.lieferant if old else EIGENE_ZEILE)
    same = old.tarife[0] if old and old.tarife[0].einheit == einheit else None
    # Another price is another offer, and so an amendment; another name is not.
    if old and same and same.betrag == betrag:
        return old.model_copy(update={"bezeichnung": bezeichnung, "lieferant": lieferant})
    betrag, zuschlag = checked_betrag("Betrag", betrag), same.ez_zuschlag if same else None
    von, bis = Reise.of(plan).tage(need)
    return Angebot(
        id=f"zeile-{hashlib.sha256(f'{betrag:.2f} {einheit}'.encode()).hexdigest()[:8]}",
        lieferant=lieferant,
        art=need.art,
        bezeichnung=bezeichnung,
        anreise=von,
        abreise=bis,
        status="auf_anfrage",
        stand=None,
        tarife=[Tarif(betrag=betrag, einheit=einheit, ez_zuschlag=zuschlag)],
    )
