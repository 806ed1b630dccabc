"""The trip that a complete Anfrage describes, and the needs that code derives from it."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import ceil

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.betrieb import Betrieb
from servers.lieferanten.schema import Angebot, Art, Bedarf

_DENIED = re.compile(r"\b(?:nicht|keine?|ohne|aufpreis|zuschlag|anfrage|optional|zubuchbar)\b")


@dataclass(frozen=True)
class Zimmerplan:
    einzel: int
    doppel: int = 0
    mehrbett: int = 0
    """People, not rooms."""
    ungerade: bool = False
    """One of the singles is ours, for a traveller left without a partner."""


@dataclass(frozen=True)
class Reise:
    anfrage: Anfrage
    betrieb: Betrieb
    ziel: str
    anreise: date
    abreise: date
    personen: int
    ohne: tuple[Art, ...]

    @classmethod
    def of(cls, anfrage: Anfrage, betrieb: Betrieb, ohne: tuple[Art, ...] = ()) -> "Reise":
        if not (anfrage.ziel and anfrage.anreise and anfrage.abreise and anfrage.personen):
            raise ValueError("an incomplete Anfrage gets a Rückfrage")
        return cls(
            anfrage, betrieb, anfrage.ziel, anfrage.anreise, anfrage.abreise, anfrage.personen, ohne
        )

    @property
    def naechte(self) -> int:
        return (self.abreise - self.anreise).days

    @property
    def abholort(self) -> str:
        return self.anfrage.wuensche.abholort or self.betrieb.firma.abholort

    @property
    def fahrer(self) -> int:
        return ceil(self.personen / self.betrieb.preise.busplaetze) if self.anfrage.bus else 0

    @cached_property
    def arten(self) -> list[Art]:
        needed: dict[Art, object] = {
            "unterkunft": self.naechte,
            "bus": self.anfrage.bus,
            "programm": self.anfrage.wuensche.programm,
        }
        return [art for art, wanted in needed.items() if wanted and art not in self.ohne]

    def zimmerplan(self, haus: Angebot | None) -> Zimmerplan:
        einzel = self.anfrage.einzelzimmer
        rest = self.personen - einzel
        if self.anfrage.wuensche.mehrbett and haus and bietet(haus, "mehrbett"):
            return Zimmerplan(einzel, mehrbett=rest)
        return Zimmerplan(einzel + rest % 2, rest // 2, ungerade=bool(rest % 2))

    def bedarf(self, art: Art, case_id: str, angebot: Angebot | None = None) -> Bedarf:
        """What a supplier is asked for. A house also has to take the drivers."""
        fahrer = self.fahrer if art == "unterkunft" else 0
        return Bedarf(
            art=art,
            ziel=self.ziel,
            anreise=self.anreise,
            abreise=self.abreise,
            personen=min(self.personen + fahrer, 1000),
            einzelzimmer=min(self.zimmerplan(angebot).einzel + fahrer, 1000)
            if art == "unterkunft"
            else 0,
            abholort=self.abholort if art == "bus" else None,
            fall=case_id,
        )


def bietet(angebot: Angebot, *words: str) -> bool:
    """Whether one of the words stands in the offer's name or features, and is not denied there."""
    texts = [text.casefold() for text in (angebot.bezeichnung, *angebot.merkmale)]
    stated = [text for text in texts if not _DENIED.search(text)]
    return any(word.casefold() in text for word in words for text in stated)
