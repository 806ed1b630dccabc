"""Turns a message into what it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from orchestrator.intake.reader.layout import split
from orchestrator.trip.anfrage import Anfrage, Nachricht
from servers.lieferanten.schema import Angebot


@dataclass(frozen=True)
class Fund:
    start: int
    end: int
    haltung: Literal["fest", "optional", "abgelehnt"]
    angebot: Angebot | None
    von: date | None = None
    bis: date | None = None
    personen: int | None = None


def find_requests(
    nachricht: Nachricht,
    index: int,
    anfrage: Anfrage,
    katalog: Sequence[Angebot],
    im_plan: Sequence[tuple[Angebot, bool]] = (),
) -> list[Fund]:
    funde = []
    for sentence in split(nachricht.text, nachricht.received)[1]:
        hit = sentence.whole
        named = [a for a in katalog if a.bezeichnung.split()[0] in hit.written]
        if named or sentence.text.endswith("?"):
            funde.append(Fund(*hit.span, "fest", named[0] if named else None))
    return funde


def has_requests(nachricht: Nachricht, index: int, anfrage: Anfrage) -> bool:
    return True
