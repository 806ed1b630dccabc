"""Reads one message against the Anfrage as it stands."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.checks import MAX_PERSONEN, checked_dates, checked_personen
from orchestrator.intake.reader.counts import read_personen
from orchestrator.intake.reader.dates import Termin, read_termin
from orchestrator.intake.reader.destination import read_ziel
from orchestrator.intake.reader.finding import Doubt, Found
from orchestrator.intake.reader.gazetteer import Gazetteer, gazetteer
from orchestrator.intake.reader.layout import split
from orchestrator.intake.reader.lengths import implied_naechte
from orchestrator.intake.reader.people import people
from orchestrator.intake.reader.rooms import Share, read_beds, read_einzelzimmer
from orchestrator.intake.reader.sender import person, read_fragen, read_sender
from orchestrator.intake.reader.sentences import Hit, Part
from orchestrator.intake.reader.wishes import (
    as_fields,
    field_of,
    read_buchung,
    read_budget,
    read_wishes,
)
from orchestrator.trip.anfrage import Anfrage, Beleg, Nachricht, Vorgemerkt, Ziel
from orchestrator.trip.lesung import Lesung

_MAX_BELEGE = 12  # for each field

_Finding = Found[object] | Doubt | None


def read(
    nachricht: Nachricht, index: int, bisher: Anfrage, ziele: Sequence[Ziel], today: date
) -> Lesung:
    """What message number `index` changes in the Anfrage as it stands."""
    case = _Case(gazetteer(tuple(ziele)), bisher)
    quoted, own = split(nachricht.text, nachricht.received)
    # What a reply quotes is either in the case already or our own question.
    for part in (own,) if index else (quoted, own):
        if part:
            case.add(part, index)
    if own or not index:
        case.add_sender(own or quoted, nachricht.anzeigename)
    return case.lesung(today)


class _Case:
    def __init__(self, known: Gazetteer, bisher: Anfrage) -> None:
        self._bisher = bisher
        self._known = known
        self._fields: dict[str, _Finding] = {
            feld: Found(value) for feld in ("ziel", "name") if (value := getattr(bisher, feld))
        }
        nights = bisher.vorgemerkt.naechte
        self._termin = Termin(
            Found(bisher.anreise) if bisher.anreise else None,
            Found(bisher.abreise) if bisher.abreise else None,
            None if nights is None else Found(nights),
            bisher.vorgemerkt.termine,
        )
        self._day_trip = bisher.anreise is not None and bisher.anreise == bisher.abreise
        self._personen: Found[int] | Doubt | None = (
            Found(bisher.personen) if bisher.personen else None
        )
        self._einzelzimmer: Found[int | Share] = Found(bisher.einzelzimmer)
        self._wishes: dict[str, Found[bool]] = {}
        self._fragen: list[Hit] = []
        self._message_of: dict[str, int] = {}

    def add(self, part: Part, index: int) -> None:
        self._message_of[part[0].source.original] = index
        ziel, ort = read_ziel(part, self._known)
        earlier = self._fields.get("ziel")
        if ziel and not (
            isinstance(ziel, Found) and isinstance(earlier, Found) and ziel.value == earlier.value
        ):
            self._fields["ort"] = None
        self._update(
            {"ziel": ziel, "ort": ort, "bus": read_bus(part), "buchung": read_buchung(part)}
        )
        if budget := read_budget(part):
            self._fields |= {"budget": None, "budget_gesamt": None, **budget}
        self._termin = read_termin(part, self._termin)
        implied = implied_naechte(part)
        self._day_trip |= bool(implied and implied.value == 0)
        mentions = list(people(part))
        before = self._personen.value if isinstance(self._personen, Found) else None
        self._personen = read_personen(part, mentions, before) or self._personen or read_beds(part)
        self._einzelzimmer = read_einzelzimmer(part, mentions) or self._einzelzimmer
        self._wishes |= read_wishes(part, self._known)

    def add_sender(self, part: Part, anzeigename: str | None) -> None:
        sender = read_sender(part)
        if self._fields.get("name"):
            # The first message has the fullest signature; a reply is often signed „Gesine“.
            sender = {
                feld: found for feld, found in sender.items() if feld not in ("name", "anrede")
            }
        elif "name" not in sender and (name := person(anzeigename or "")):
            sender["name"] = Found(name)
        self._update(sender)
        self._fragen += read_fragen(part)

    def lesung(self, today: date) -> Lesung:
        anreise, abreise = checked_dates(self._termin, today, self._day_trip)
        singles = self._einzelzimmer.value
        if isinstance(singles, Share):
            singles = singles.of(self._personen.value) if isinstance(self._personen, Found) else 0
        personen = checked_personen(self._personen, singles)
        fields = self._fields | {
            "anreise": anreise,
            "abreise": abreise,
            "personen": personen,
            "einzelzimmer": Found(min(singles, MAX_PERSONEN), self._einzelzimmer.hits),
        }
        values = {
            feld: found.value if isinstance(found, Found) else None
            for feld, found in fields.items()
        }
        wanted = {name: found for name, found in self._wishes.items() if found.value}
        values |= {feld: value for feld, value in as_fields(list(wanted)).items() if value}
        nights = self._termin.naechte
        values["vorgemerkt"] = Vorgemerkt(
            naechte=nights.value if isinstance(nights, Found) and not abreise else None,
            termine=self._termin.choices,
        )
        before = dict(self._bisher) | dict(self._bisher.wuensche)
        werte = {feld: value for feld, value in values.items() if value != before[feld]}
        zweifel = {feld: found.reason for feld, found in fields.items() if isinstance(found, Doubt)}
        evidence = [*fields.items(), *((field_of(name), found) for name, found in wanted.items())]
        return Lesung(
            werte=werte,
            zweifel=zweifel,
            belege=tuple(dict.fromkeys(self._belege(evidence))),
            fragen=tuple(" ".join(hit.written.split()) for hit in self._fragen),
        )

    def _update(self, findings: Mapping[str, _Finding]) -> None:
        self._fields |= {feld: finding for feld, finding in findings.items() if finding}

    def _belege(self, evidence: list[tuple[str, _Finding]]) -> Iterator[Beleg]:
        for feld, finding in evidence:
            for hit in finding.hits[:_MAX_BELEGE] if finding else ():
                start, end = hit.span
                nachricht = self._message_of[hit.sentence.source.original]
                yield Beleg(feld=feld, nachricht=nachricht, start=start, end=end)
