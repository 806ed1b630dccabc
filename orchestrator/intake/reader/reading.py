"""Reads one message, field by field."""

from collections.abc import Sequence
from datetime import date

from orchestrator.intake.reader import replies
from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.changed_bus import changed_bus
from orchestrator.intake.reader.changed_counts import changed_einzelzimmer, changed_personen
from orchestrator.intake.reader.changed_dates import changed_termin
from orchestrator.intake.reader.changed_destination import changed_ziel
from orchestrator.intake.reader.checks import checked
from orchestrator.intake.reader.counts import read_personen
from orchestrator.intake.reader.dates import SOON, Termin, read_termin
from orchestrator.intake.reader.destination import HOUSE, read_ort, read_ziel
from orchestrator.intake.reader.finding import Findings, Found, Missing
from orchestrator.intake.reader.gazetteer import Gazetteer, gazetteer
from orchestrator.intake.reader.layout import split
from orchestrator.intake.reader.lodging import read_unterkunft
from orchestrator.intake.reader.outcome import as_lesung
from orchestrator.intake.reader.people import people
from orchestrator.intake.reader.pickup import home_town, read_abholort
from orchestrator.intake.reader.rooms import ALL, read_einzelzimmer
from orchestrator.intake.reader.sender import person, read_fragen, read_sender
from orchestrator.intake.reader.sentences import Part
from orchestrator.intake.reader.wishes import read_buchung, read_budget, read_wishes
from orchestrator.trip.anfrage import Anfrage, Nachricht, Vorgemerkt, Ziel
from orchestrator.trip.lesung import Lesung, merged


def read(
    nachricht: Nachricht, index: int, bisher: Anfrage, ziele: Sequence[Ziel], today: date
) -> Lesung:
    """What message number `index` changes in the Anfrage as it stands. 0 is the enquiry.

    In a reply, a field that is set moves only as `replies` allows. Any other is read afresh.
    """
    known, reply = gazetteer(ziele), index > 0
    quoted, own = split(nachricht.text, nachricht.received, known.words)
    if reply:
        # What a reply quotes, or has as its subject, is in the case already or is our own text.
        quoted, own = [], [sentence for sentence in own if sentence.label != "betreff"]
    findings: Findings = {}
    for part in filter(None, (quoted, own)):
        so_far = merged(bisher, as_lesung(findings, index, bisher))
        dates, kept = _dates(part, so_far, reply)
        said = _destination(part, so_far, reply, known) | dates | _group(part, so_far, reply, kept)
        said |= _wishes(part, so_far, reply)
        if said["termin"]:
            findings |= {"anreise": None, "abreise": None}
        findings |= {name: finding for name, finding in said.items() if finding}
    findings |= _sender(own or quoted, nachricht, bisher, findings)
    fragen = tuple(" ".join(hit.written.split()) for hit in read_fragen(own or quoted))
    lesung = as_lesung(checked(findings, bisher, today), index, bisher)
    return lesung.model_copy(update={"fragen": fragen})


def _destination(part: Part, bisher: Anfrage, reply: bool, known: Gazetteer) -> Findings:
    old = bisher.ziel
    if reply and old:
        found: Found[str] | Missing | None = changed_ziel(part, old, known)
    else:
        found = read_ziel(replies.answers(part) if reply else part, known)
    if isinstance(found, Found) and found.value != old:
        return {"ziel": found, "ort": read_ort(part, known, found.value) or Found(None)}
    about_the_house = [s for s in replies.requests(part) if HOUSE.search(s.text)]
    return {"ziel": found, "ort": read_ort(about_the_house, known, old) if old else None}


def _dates(part: Part, bisher: Anfrage, reply: bool) -> tuple[Findings, Vorgemerkt]:
    first, last, kept = bisher.anreise, bisher.abreise, bisher.vorgemerkt
    nights = None if kept.naechte is None else Found(kept.naechte)
    if first and last:
        restated = None if reply else read_termin(part, Termin()).period
        return {"termin": restated or changed_termin(part, (first, last))}, kept
    if reply and not (part := replies.answers(part)):
        return {"termin": None}, kept
    anreise, abreise = (Found(day) if day else None for day in (first, last))
    termin = read_termin(part, Termin(None, anreise, abreise, nights, kept.termine))
    soon = min(first or date.min, part[0].received + SOON)
    if reply and isinstance(termin.period, Found) and termin.period.value[0] < soon:
        return {"termin": None}, kept  # the writer is away then
    naechte = termin.naechte.value if termin.naechte else None
    kept = kept.model_copy(update={"naechte": naechte, "termine": termin.choices})
    return {"termin": termin.period, "anreise": termin.anreise, "abreise": termin.abreise}, kept


def _group(part: Part, bisher: Anfrage, reply: bool, kept: Vorgemerkt) -> Findings:
    mentions, least = list(people(part)), bisher.personen
    moved = least and changed_personen(part, mentions, (least, bisher.personen_bis or least))
    settled = (reply and least) or (moved and not moved.rivals)
    # In a reply, „12 Fotos“ is not what our question asked for.
    likely = [m for m in mentions if not (reply and m.guess and m.noun and not m.stated)]
    count = (moved or None) if settled else read_personen(part, likely)
    personen = count.value[0] if isinstance(count, Found) else least
    if reply and (bisher.einzelzimmer or not bisher.fehlend):
        rooms = changed_einzelzimmer(part, mentions, bisher.einzelzimmer, personen)
    else:
        in_doubt = isinstance(count, Found) and bool(count.rivals)
        rooms = read_einzelzimmer(part, mentions, personen, in_doubt)
    if rooms := rooms or (Found(ALL) if kept.alle_einzeln else None):
        kept = kept.model_copy(update={"alle_einzeln": rooms.value == ALL and not personen})
        rooms = _counted(rooms, personen or 0)
    return {"personen": count, "einzelzimmer": rooms, "vorgemerkt": Found(kept)}


def _counted(rooms: Found[int], personen: int) -> Found[int]:
    value = personen if rooms.value == ALL else rooms.value
    return Found(value, rooms.hits, tuple(_counted(rival, personen) for rival in rooms.rivals))


def _wishes(part: Part, bisher: Anfrage, reply: bool) -> Findings:
    asked, ours = (replies.requests(part), replies.answers(part)) if reply else (part, part)
    wishes = read_wishes(asked) | read_budget(asked)
    wishes = {f: wish for f, wish in wishes.items() if not reply or replies.is_wish(f, wish)}
    if wishes.keys() & {"budget", "budget_gesamt"}:
        wishes = {"budget": Found(None), "budget_gesamt": Found(None), **wishes}
    return {
        **wishes,
        "bus": changed_bus(part, bisher.bus) if reply else read_bus(part),
        "unterkunft": read_unterkunft(replies.statements(ours), bisher.unterkunft),
        "abholort": read_abholort([s for s in asked if not reply or replies.COACH.search(s.text)]),
        "buchung": None if bisher.buchung else read_buchung(asked),
    }


def _sender(part: Part, nachricht: Nachricht, bisher: Anfrage, findings: Findings) -> Findings:
    """The first message has the fullest signature; a reply is often signed „Gesine“."""
    sender: Findings = {**read_sender(part)}
    if "name" not in sender and (name := person(nachricht.anzeigename or "")):
        sender["name"] = Found(name)
    if bisher.name:
        sender.pop("anrede", None)
    sender = {feld: found for feld, found in sender.items() if not getattr(bisher, feld)}
    bus = findings.get("bus")
    newly = isinstance(bus, Found) and bus.value and not bisher.bus
    if newly and not (findings.get("abholort") or bisher.wuensche.abholort):
        sender["abholort"] = home_town(part)
    return sender
