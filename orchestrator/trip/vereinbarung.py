"""What the customer has accepted, and how much of it stands in a later revision."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from orchestrator.trip.angebote import konditionen
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import Need, Wahl
from orchestrator.trip.reise import Gewaehlt, Reise
from servers.lieferanten.schema import Angebot
from servers.rechner.schema import Preis


@dataclass(frozen=True)
class Vereinbarung:
    entwurf: Entwurf | None
    """None unless the case is accepted. Then nothing stands."""
    betrieb: Betrieb

    @property
    def endbetrag(self) -> Decimal | None:
        return self.entwurf.preis.endbetrag if self.entwurf and self.entwurf.preis else None

    @property
    def anzahlung(self) -> Decimal | None:
        zahlplan = self.entwurf.preis.zahlplan if self.entwurf and self.entwurf.preis else None
        return zahlplan.anzahlung if zahlplan else None

    def unveraendert(self, reise: Reise, gewaehlt: Gewaehlt) -> bool:
        return self._reise is not None and self._reise.umfang(self._offers) == reise.umfang(
            gewaehlt
        )

    def preis(self, reise: Reise, gewaehlt: Gewaehlt) -> Preis | None:
        """The agreed price, while the trip is the agreed one."""
        if not (self.entwurf and self.entwurf.preis and self.unveraendert(reise, gewaehlt)):
            return None
        return self.entwurf.preis.model_copy(update={"nachtrag": None})

    def gilt(self, reise: Reise, need: Need) -> bool:
        """Whether the need is as agreed, for no more people. Then it is not even sold out away.

        One that was accepted without an offer stays without, until the clerk names one.
        """
        then = self._reise and self._reise.plan.need(need.id)
        if self.entwurf and (shown := self.entwurf.position(need.id)) and not shown.angebot:
            return not need.angebot
        if not (self._reise and then and need.angebot and self._agreed(reise, need, need.angebot)):
            return False
        return reise.teilnehmer(need) <= self._reise.teilnehmer(then)

    def kalkuliert(self, reise: Reise, gewaehlt: Gewaehlt) -> Gewaehlt:
        """A position whose offer and days are unchanged keeps its agreed purchase price."""
        return {
            need.id: agreed if agreed and konditionen(agreed) != konditionen(angebot) else angebot
            for need in reise.needs
            if (angebot := gewaehlt.get(need.id))
            for agreed in [self._agreed(reise, need, angebot)]
        }

    def _agreed(self, reise: Reise, need: Need, angebot: Angebot) -> Angebot | None:
        then, agreed = self._reise and self._reise.plan.need(need.id), self._offers.get(need.id)
        if not (self._reise and then and agreed and Wahl.of(agreed) == Wahl.of(angebot)):
            return None
        return agreed if self._reise.termin(then, agreed) == reise.termin(need, angebot) else None

    @cached_property
    def _reise(self) -> Reise | None:
        return Reise.of(self.entwurf.plan, self.betrieb) if self.entwurf else None

    @cached_property
    def _offers(self) -> dict[str, Angebot]:
        positionen = self.entwurf.positionen if self.entwurf else ()
        return {p.id: angebot for p in positionen if (angebot := p.kalkuliert or p.angebot)}
