"""A plan whose Anfrage is complete, and what each of its needs asks of a supplier."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from math import ceil

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.angebote import bietet, deckt
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.plan import Buchung, Need, Plan, Wahl
from orchestrator.trip.zimmer import Zimmerplan, schlafsaal, zimmerplan
from servers.lieferanten.schema import Angebot, Art, Bedarf

Gewaehlt = Mapping[str, Angebot]
"""The chosen offers, by the id of their need."""


@dataclass(frozen=True)
class Reise:
    plan: Plan
    betrieb: Betrieb
    case_id: str | None
    ziel: str
    anreise: date
    abreise: date
    personen: int

    @classmethod
    def of(cls, plan: Plan, betrieb: Betrieb | None = None, case_id: str | None = None) -> "Reise":
        a = plan.anfrage
        if not (a.ziel and a.anreise and a.abreise and a.personen):
            raise ValueError("an incomplete Anfrage gets a Rückfrage")
        return cls(plan, betrieb or Betrieb(), case_id, a.ziel, a.anreise, a.abreise, a.personen)

    @property
    def anfrage(self) -> Anfrage:
        return self.plan.anfrage

    @property
    def naechte(self) -> int:
        return (self.abreise - self.anreise).days

    @property
    def hoechstens(self) -> int:
        """Suppliers are asked about the upper end of a range."""
        return self.anfrage.personen_bis or self.personen

    @property
    def abholort(self) -> str:
        return self.anfrage.wuensche.abholort or self.betrieb.firma.abholort

    @cached_property
    def needs(self) -> list[Need]:
        return self.plan.aktiv

    @property
    def ziele(self) -> list[str]:
        """In the order of the houses, for a round trip."""
        haeuser = [need.ziel or self.ziel for need in self.needs if need.art == "unterkunft"]
        return list(dict.fromkeys(haeuser if self.ziel in haeuser else [self.ziel, *haeuser]))

    @cached_property
    def haeuser(self) -> list[Need]:
        """The houses that are in the price."""
        return [need for need in self.needs if need.art == "unterkunft" and not need.optional]

    @property
    def betten(self) -> dict[date, int]:
        """For each night, how many of the group have a bed. Empty for a trip without any house."""
        nights = (self.anreise + timedelta(offset) for offset in range(self.naechte))
        return {
            night: sum(self.teilgruppe(haus) or self.personen for haus in self._in(night))
            for night in (nights if self.haeuser else ())
        }

    @property
    def naechte_ohne_haus(self) -> list[date]:
        return [night for night, betten in self.betten.items() if not betten]

    def tage(self, need: Need) -> tuple[date, date]:
        if need.art == "programm" and need.von:
            return need.von, need.bis or need.von
        return need.von or self.anreise, need.bis or self.abreise

    def neben(self, need: Need) -> list[Need]:
        """The other houses in the same nights, or the other coaches on the same days."""
        if need.art == "programm":
            return []
        (von, bis), day = self.tage(need), timedelta(need.art == "bus")
        same = (other for other in self.needs if other.art == need.art and other.id != need.id)
        return [o for o in same if self.tage(o)[0] < bis + day and von < self.tage(o)[1] + day]

    def teilgruppe(self, need: Need) -> int | None:
        """How many take part, unless everyone does."""
        if anderswo := self._anderswo(need):
            return self.personen - anderswo
        return need.personen if need.personen and need.personen < self.hoechstens else None

    def teilnehmer(self, need: Need) -> int:
        """The most who may take part."""
        return min(need.personen or self.hoechstens, self.hoechstens) - self._anderswo(need)

    def zimmer(self, haus: Need, angebot: Angebot | None, personen: int) -> Zimmerplan:
        wished = self.anfrage.wuensche.mehrbett
        shared = angebot and (schlafsaal(angebot) or (wished and bietet(angebot, "mehrbett")))
        einzel = self.anfrage.einzelzimmer if self._is_main(haus) else 0
        return zimmerplan(personen, einzel, mehrbett=bool(shared))

    def busse(self, haus: Need) -> list[Need]:
        """The coaches whose drivers sleep in this house, if only for some of its nights."""
        von, bis = self.tage(haus)
        return [
            bus
            for bus in self.needs
            if bus.art == "bus" and not bus.optional
            if max(von, self.tage(bus)[0]) < min(bis, self.tage(bus)[1])
            if self._is_main(haus) and not haus.optional
        ]

    def fahrer(self, bus: Need, angebot: Angebot | None) -> int:
        plaetze = (angebot and angebot.max_personen) or self.betrieb.preise.busplaetze
        return ceil(self.teilnehmer(bus) / plaetze)

    def bedarf(self, need: Need, gewaehlt: Gewaehlt) -> Bedarf:
        """What a supplier is asked for. A house also has to take the drivers."""
        personen, einzelzimmer, angebot = self.teilnehmer(need), 0, gewaehlt.get(need.id)
        if need.art == "unterkunft":
            fahrer = sum(self.fahrer(bus, gewaehlt.get(bus.id)) for bus in self.busse(need))
            einzelzimmer = self.zimmer(need, angebot, personen).einzel + fahrer
            personen += fahrer
        anreise, abreise = self.tage(need)
        return Bedarf(
            art=need.art,
            ziel=need.ziel or self.ziel,
            anreise=anreise,
            abreise=abreise,
            personen=min(personen, 1000),
            einzelzimmer=min(einzelzimmer, 1000),
            abholort=self.abholort if need.art == "bus" else None,
            fall=self.case_id,
            km=need.km if need.art == "bus" and (not angebot or angebot.pro_km) else None,
            halbpension=need.art == "unterkunft"
            and self.anfrage.wuensche.verpflegung in ("Halbpension", "Vollpension")
            and (not angebot or angebot.hp_zuschlag is not None),
            eintaegig=need.art == "programm" and not need.von and anreise < abreise,
        )

    def buchung(self, need: Need) -> Buchung | None:
        """The firm booking that covers this need as it is now."""
        own = [b for b in self.plan.buchungen if (b.position, b.wahl) == (need.id, need.wahl)]
        chosen = {each.id: each.angebot for each in self.needs if each.angebot} if own else {}
        return next((each for each in own if deckt(each.bedarf, self.bedarf(need, chosen))), None)

    def abgefragt(self, need: Need) -> bool:
        """No supplier is asked about a typed line, or about what is booked."""
        return not (need.getippt or self.buchung(need))

    def gruppen(self, art: Art) -> list[list[Need]]:
        """The needs of a kind that suppliers are asked about. Those in one list ask the same."""
        by_bedarf: dict[Bedarf, list[Need]] = {}
        for need in self.needs:
            if need.art == art and self.abgefragt(need):
                by_bedarf.setdefault(self.bedarf(need, {}), []).append(need)
        return list(by_bedarf.values())

    def termin(self, need: Need, angebot: Angebot) -> object:
        """Where, when and how. An offer's purchase price depends on nothing else."""
        bedarf = self.bedarf(need, {need.id: angebot})
        return bedarf.model_dump(exclude={"personen", "einzelzimmer", "fall"})

    def umfang(self, gewaehlt: Gewaehlt) -> object:
        """What is sold, to how many. While that stays the same, an agreed price stands."""
        positionen = {
            need.id: (
                Wahl.of(angebot),
                self.termin(need, angebot),
                self.teilgruppe(need),
                need.optional,
            )
            for need in self.needs
            if (angebot := gewaehlt.get(need.id))
        }
        gruppe = self.personen, self.hoechstens, self.anfrage.einzelzimmer, self.anfrage.kinder
        return gruppe, self.plan.marge, self.plan.freiplaetze, positionen

    def _in(self, night: date) -> list[Need]:
        return [haus for haus in self.haeuser if self.tage(haus)[0] <= night < self.tage(haus)[1]]

    def _anderswo(self, haus: Need) -> int:
        """A house without a number of its own takes those who do not sleep in another."""
        if haus.art != "unterkunft" or haus.personen or haus.optional or len(self.haeuser) < 2:
            return 0
        von, bis = self.tage(haus)
        nights = (von + timedelta(offset) for offset in range((bis - von).days))
        others = min((sum(h.personen or 0 for h in self._in(n)) for n in nights), default=0)
        return others if others < self.personen else 0

    def _is_main(self, haus: Need) -> bool:
        """Singles and drivers sleep where everyone does, or else in the first house of a night."""
        if not self.teilgruppe(haus):
            return True
        same = self._in(self.tage(haus)[0])
        return all(map(self.teilgruppe, same)) and same[:1] == [haus]
