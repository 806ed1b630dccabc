"""Reads one message, field by field, and turns the findings into a consistent `Lesung`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from orchestrator.intake.reader import changes
from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.counts import read_personen
from orchestrator.intake.reader.dates import Termin, read_termin
from orchestrator.intake.reader.destination import read_ort, read_ziel
from orchestrator.intake.reader.finding import Found, Missing, against
from orchestrator.intake.reader.gazetteer import Gazetteer, gazetteer
from orchestrator.intake.reader.layout import split
from orchestrator.intake.reader.lodging import read_unterkunft
from orchestrator.intake.reader.people import people
from orchestrator.intake.reader.pickup import home_town, read_abholort
from orchestrator.intake.reader.rooms import ALL, read_einzelzimmer
from orchestrator.intake.reader.sender import person, read_fragen, read_sender
from orchestrator.intake.reader.sentences import Hit, Part
from orchestrator.intake.reader.wishes import read_buchung, read_budget, read_wishes
from orchestrator.trip.anfrage import Anfrage, Beleg, Kandidat, Nachricht, Ziel
from orchestrator.trip.lesung import Lesung, merged

MAX_NAECHTE = 60
MAX_PERSONEN = 1000
_MAX_BELEGE = 12  # for each field
_MAX_KANDIDATEN = 4
_MAX_ZITAT = 200  # characters

_Findings = dict[str, Found[Any] | Missing | None]
"""By the name of the field. `termin` stands for both days, and `personen` for both ends."""

_WERTE: dict[str, Callable[[Any], dict[str, Any]]] = {
    "termin": lambda days: {"anreise": days[0], "abreise": days[1]},
    "personen": lambda n: {"personen": n[0], "personen_bis": n[1] if n[1] != n[0] else None},
}


def read(
    nachricht: Nachricht, index: int, bisher: Anfrage, ziele: Sequence[Ziel], today: date
) -> Lesung:
    """What message number `index` changes in the Anfrage as it stands. 0 is the enquiry."""
    known = gazetteer(ziele)
    quoted, own = split(nachricht.text, nachricht.received)
    if index:
        # What a reply quotes, or has as its subject, is in the case already or is our own text.
        quoted, own = [], [sentence for sentence in own if sentence.label != "betreff"]
    findings: _Findings = {}
    for part in filter(None, (quoted, own)):
        so_far = merged(bisher, _lesung(findings, index, bisher))
        said = _trip(part, so_far, known, bool(index)) | _wishes(part, so_far, bool(index))
        findings |= {feld: finding for feld, finding in said.items() if finding}
    findings |= _sender(own or quoted, nachricht, bisher, findings)
    findings |= _checked(findings, bisher, today)
    fragen = tuple(" ".join(hit.written.split()) for hit in read_fragen(own or quoted))
    return _lesung(findings, index, bisher).model_copy(update={"fragen": fragen})


def _trip(part: Part, bisher: Anfrage, known: Gazetteer, reply: bool) -> _Findings:
    """In a reply, a field that is set moves only by `changes`. Any other is read afresh."""
    found: _Findings = {}
    mentions, kept = list(people(part)), bisher.vorgemerkt
    if reply and bisher.ziel:
        found["ziel"] = changes.of_ziel(part, bisher.ziel, known)
    else:
        found["ziel"] = read_ziel(part, known)
    ziel = found["ziel"].value if isinstance(found["ziel"], Found) else bisher.ziel
    if ziel != bisher.ziel:
        found["ort"] = read_ort(part, known, ziel or "") or Found(None)
    elif ziel:
        found["ort"] = read_ort(changes.about_the_house(changes.requests(part)), known, ziel)

    if reply and bisher.anreise and bisher.abreise:
        found["termin"] = changes.of_termin(part, (bisher.anreise, bisher.abreise))
    else:
        termin = read_termin(part, _pieces(bisher))
        found |= {"termin": termin.period, "anreise": termin.anreise, "abreise": termin.abreise}
        nights = termin.naechte.value if termin.naechte else None
        if termin.period or termin.naechte:
            kept = kept.model_copy(update={"naechte": nights, "termine": termin.choices})

    count = (bisher.personen, bisher.personen_bis or bisher.personen) if bisher.personen else None
    moved = changes.of_personen(part, mentions, count) if count else None
    found["personen"] = moved if reply and count else moved or read_personen(part, mentions)
    personen = (
        found["personen"].value[0] if isinstance(found["personen"], Found) else bisher.personen
    )

    if reply and (bisher.einzelzimmer or not bisher.fehlend):
        rooms = changes.of_einzelzimmer(part, mentions, bisher.einzelzimmer, personen)
    else:
        rooms = read_einzelzimmer(part, mentions, personen)
    if not rooms and kept.alle_einzeln and personen:
        rooms = Found(ALL)
    if rooms:
        kept = kept.model_copy(update={"alle_einzeln": rooms.value == ALL and not personen})
        found["einzelzimmer"] = _counted(rooms, personen or 0)

    found["bus"] = changes.of_bus(part, bisher.bus) if reply else read_bus(part)
    return found | {"vorgemerkt": Found(kept)}


def _pieces(bisher: Anfrage) -> Termin:
    first, last, kept = bisher.anreise, bisher.abreise, bisher.vorgemerkt
    if first and last:
        return Termin()
    nights = None if kept.naechte is None else Found(kept.naechte)
    return Termin(None, first and Found(first), last and Found(last), nights, kept.termine)


def _counted(rooms: Found[int], personen: int) -> Found[int]:
    value = personen if rooms.value == ALL else rooms.value
    return Found(value, rooms.hits, tuple(_counted(rival, personen) for rival in rooms.rivals))


def _wishes(part: Part, bisher: Anfrage, reply: bool) -> _Findings:
    asked = changes.requests(part) if reply else part
    wishes = read_wishes(asked) | read_budget(asked)
    if reply:
        wishes = {
            feld: wish for feld, wish in wishes.items() if changes.is_wish(feld, wish, bisher)
        }
    if wishes.keys() & {"budget", "budget_gesamt"}:
        wishes = {"budget": Found(None), "budget_gesamt": Found(None), **wishes}
    return {
        **wishes,
        "unterkunft": read_unterkunft(
            changes.statements(part) if reply else part, bisher.unterkunft
        ),
        "abholort": read_abholort(changes.about_the_coach(asked) if reply else part),
        "buchung": None if bisher.buchung else read_buchung(part),
    }


def _sender(part: Part, nachricht: Nachricht, bisher: Anfrage, findings: _Findings) -> _Findings:
    """The first message has the fullest signature; a reply is often signed „Gesine“."""
    sender: _Findings = {**read_sender(part)}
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


def _checked(findings: _Findings, bisher: Anfrage, today: date) -> _Findings:
    """What must replace findings that cannot be right."""
    checked: _Findings = {}
    for feld in ("termin", "anreise", "abreise"):
        if isinstance(found := findings.get(feld), Found):
            first, last = found.value if feld == "termin" else (found.value, found.value)
            stays = feld == "termin" and first == bisher.anreise
            if reason := _impossible(first, last, first if stays else today):
                checked[feld] = Missing(reason, found.hits)
    personen, count = bisher.personen, findings.get("personen")
    if isinstance(count, Found):
        personen = count.value[0]
        if not 1 <= count.value[0] <= count.value[1] <= MAX_PERSONEN:
            reason = f"Wir können Reisen für 1 bis {MAX_PERSONEN} Personen anbieten."
            checked["personen"], personen = Missing(reason, count.hits), None
    rooms = findings.get("einzelzimmer")
    if not isinstance(rooms, Found):
        rooms = Found(bisher.einzelzimmer, count.hits if count else ())
    if rooms.value > (most := personen or MAX_PERSONEN):
        checked["einzelzimmer"] = Found(most, rooms.hits, (Found(most, rooms.hits),))
        if isinstance(count, Found) and personen and not bisher.personen:
            checked["personen"] = against(count, [Found((rooms.value,) * 2, rooms.hits)])
    elif personen and personen > rooms.value == bisher.einzelzimmer == bisher.personen:
        # Everyone had a single room, so the newcomers may want one too.
        checked["einzelzimmer"] = against(rooms, [replace(rooms, value=personen)])
    return checked


def _impossible(first: date, last: date, earliest: date) -> str | None:
    if first < earliest:
        return f"Der {first:%d.%m.%Y} liegt in der Vergangenheit."
    if last < first:
        return f"Die Abreise am {last:%d.%m.%Y} läge vor der Anreise am {first:%d.%m.%Y}."
    if (last - first).days > MAX_NAECHTE:
        return f"Reisen über mehr als {MAX_NAECHTE} Nächte bieten wir leider nicht an."
    return None


def _lesung(findings: _Findings, index: int, bisher: Anfrage) -> Lesung:
    before = dict(bisher) | dict(bisher.wuensche)
    werte: dict[str, Any] = {}
    zweifel: dict[str, str] = {}
    pruefen: dict[str, tuple[Kandidat, ...]] = {}
    belege: list[Beleg] = []
    # A single day comes after the period, so that it stands where the period is missing.
    for name, finding in sorted(findings.items(), key=lambda item: item[0] != "termin"):
        if not finding:
            continue
        missing = isinstance(finding, Missing)
        values = _werte(name, finding.value if isinstance(finding, Found) else None)
        for feld, value in values.items():
            werte[feld] = value
            zweifel.pop(feld, None)
            if feld == "personen_bis":
                continue
            if isinstance(finding, Missing):
                zweifel[feld] = finding.reason
            elif finding.rivals and _is_doubted(feld, name, finding):
                pruefen[feld] = tuple(_kandidaten(name, finding))
            # A value that is only confirmed is named just when that settles a doubt.
            settles = feld in bisher.pruefen and feld not in pruefen and not missing
            if value == before[feld] and not settles:
                del werte[feld]
            if feld in werte or feld in pruefen or missing or not index:
                spans = (hit.span for hit in finding.hits[:_MAX_BELEGE])
                belege += [Beleg(feld=feld, nachricht=index, start=a, end=b) for a, b in spans]
    if "personen_bis" in werte and werte["personen_bis"] == bisher.personen_bis:
        del werte["personen_bis"]
    return Lesung(
        werte=werte, zweifel=zweifel, pruefen=pruefen, belege=tuple(dict.fromkeys(belege))
    )


def _werte(name: str, value: object) -> dict[str, Any]:
    if name not in _WERTE:
        return {name: value}
    return _WERTE[name](value or (None, None))


def _is_doubted(feld: str, name: str, found: Found[Any]) -> bool:
    """A doubt about the period hangs on one of its days: the first, unless only the last differs."""
    if name != "termin":
        return True
    only_last = all(r.value[0] == found.value[0] and r.value != found.value for r in found.rivals)
    return only_last == (feld == "abreise")


def _kandidaten(name: str, found: Found[Any]) -> Iterator[Kandidat]:
    readings = {reading.value: reading for reading in reversed((found, *found.rivals))}
    order = dict.fromkeys(reading.value for reading in (found, *found.rivals))
    for value in [v for v in order if v == found.value or _possible(name, v)][:_MAX_KANDIDATEN]:
        werte = {
            f: v.isoformat() if isinstance(v, date) else v for f, v in _werte(name, value).items()
        }
        yield Kandidat(werte=werte, zitat=_zitat(readings[value].hits or found.rivals[0].hits))


def _possible(name: str, value: Any) -> bool:
    if name == "termin":
        return not _impossible(value[0], value[1], date.min)
    return name != "personen" or 1 <= value[0] <= value[1] <= MAX_PERSONEN


def _zitat(hits: tuple[Hit, ...]) -> str:
    """The clause or clauses around the words, as written."""
    if not hits:
        return ""
    said = hits[-1].through(hits[0])
    wide = Hit(said.sentence, said.start - len(said.lead), said.end + len(said.tail))
    return (wide if len(wide.text) <= _MAX_ZITAT else said).written[:_MAX_ZITAT].strip(" ,;\n")
