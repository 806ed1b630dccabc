"""Lays a case's messages and the clerk's correction over each other, field by field."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.checks import MAX_PERSONEN, checked_dates, checked_personen
from orchestrator.intake.reader.counts import read_personen
from orchestrator.intake.reader.dates import Termin, read_termin
from orchestrator.intake.reader.destination import NOT_SERVED, read_ziel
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
from orchestrator.trip.anfrage import Anfrage, Beleg, Korrektur, Nachricht, Wuensche, Ziel

_MAX_BELEGE = 12  # for each field

_Finding = Found[object] | Doubt | None


def read(
    nachrichten: Sequence[Nachricht], ziele: Sequence[Ziel], korrektur: Korrektur, today: date
) -> Anfrage:
    """Later messages override earlier ones, and the clerk overrides them all."""
    case = _Case(gazetteer(tuple(ziele)))
    for index, nachricht in enumerate(nachrichten):
        quoted, own = split(nachricht.text, nachricht.received)
        # What a reply quotes is either in the case already or our own question.
        for part in (own,) if index else (quoted, own):
            if part:
                case.add(part, index)
        if own or not index:
            case.add_sender(own or quoted, nachricht.anzeigename)
    case.correct(korrektur)
    return case.anfrage(today)


class _Case:
    def __init__(self, known: Gazetteer) -> None:
        self._known = known
        self._fields: dict[str, _Finding] = {}
        self._termin = Termin()
        self._day_trip = False
        self._personen: Found[int] | Doubt | None = None
        self._einzelzimmer: Found[int | Share] = Found(0)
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

    def correct(self, korrektur: Korrektur) -> None:
        if korrektur.ziel:
            place = self._known.lookup(korrektur.ziel)
            earlier = self._fields.get("ziel")
            if (
                not place
                or place.ort
                or not (isinstance(earlier, Found) and earlier.value == place.ziel)
            ):
                self._fields["ort"] = Found(place.ort) if place else None
            self._fields["ziel"] = Found(place.ziel) if place else Doubt(NOT_SERVED)
        if korrektur.anreise:
            self._termin = replace(self._termin, anreise=Found(korrektur.anreise))
        if korrektur.abreise:
            self._termin = replace(self._termin, abreise=Found(korrektur.abreise))
            self._day_trip = True  # a clerk who enters the same day twice means it
        if korrektur.personen:
            self._personen = Found(korrektur.personen)
        if korrektur.einzelzimmer is not None:
            self._einzelzimmer = Found(korrektur.einzelzimmer)
        if korrektur.bus is not None:
            self._fields["bus"] = Found(korrektur.bus)
        if korrektur.buchung:
            self._fields["buchung"] = Found(korrektur.buchung)

    def anfrage(self, today: date) -> Anfrage:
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
        values = {feld: found.value for feld, found in fields.items() if isinstance(found, Found)}
        wanted = {name: found for name, found in self._wishes.items() if found.value}
        wuensche = {feld: values.pop(feld) for feld in Wuensche.model_fields if feld in values}
        evidence = [*fields.items(), *((field_of(name), found) for name, found in wanted.items())]
        return Anfrage.model_validate(
            values
            | {
                "wuensche": Wuensche.model_validate(wuensche | as_fields(list(wanted))),
                "fragen": tuple(
                    dict.fromkeys(" ".join(hit.written.split()) for hit in self._fragen)
                ),
                "zweifel": {
                    feld: found.reason for feld, found in fields.items() if isinstance(found, Doubt)
                },
                "belege": tuple(dict.fromkeys(self._belege(evidence))),
            }
        )

    def _update(self, findings: Mapping[str, _Finding]) -> None:
        self._fields |= {feld: finding for feld, finding in findings.items() if finding}

    def _belege(self, evidence: list[tuple[str, _Finding]]) -> Iterator[Beleg]:
        for feld, finding in evidence:
            for hit in finding.hits[:_MAX_BELEGE] if finding else ():
                start, end = hit.span
                nachricht = self._message_of[hit.sentence.source.original]
                yield Beleg(feld=feld, nachricht=nachricht, start=start, end=end)
