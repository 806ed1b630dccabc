"""Where kalkulation stands, read off the calls that really ran."""

from dataclasses import dataclass
from functools import cached_property

from orchestrator.harness import Call, State
from servers.lieferanten.schema import Angebot, Art
from servers.rechner.schema import Preis

LESEN = "verfuegbarkeit_lesen"
RECHNEN = "preis_berechnen"
BUCHUNG = "buchung_lesen"
RESERVIEREN = "vorreservieren"


@dataclass(frozen=True)
class Befund:
    arten: list[Art]
    state: State

    def sent(self, tool: str) -> list[Call]:
        """The calls that passed the policy."""
        return [call for call in self.state.calls if call.tool == tool and call.sent is not None]

    def lookups(self, art: str) -> list[Call]:
        return [call for call in self.sent(LESEN) if call.arguments["art"] == art]

    @cached_property
    def offen(self) -> list[Art]:
        """Needs never looked up, or whose answer has expired. A failed lookup is not repeated."""
        return [art for art in self.arten if all(call.expired for call in self.lookups(art))]

    @cached_property
    def angebote(self) -> dict[Art, dict[str, Angebot]]:
        """The fresh offers by need and id, best first."""
        by_art: dict[Art, dict[str, Angebot]] = {}
        for fact in self.state.facts(LESEN):
            if "id" in fact.shown:
                by_art.setdefault(fact.value.art, {})[fact.shown["id"]] = fact.value
        return {art: by_art[art] for art in self.arten if art in by_art}

    @cached_property
    def preisruf(self) -> Call | None:
        """The last price, if it is fresh and covers every need that has offers."""
        priced = [call for call in self.sent(RECHNEN) if call.facts]
        return (
            priced[-1] if priced and priced[-1].arguments.keys() == self.angebote.keys() else None
        )

    @property
    def preis(self) -> Preis | None:
        return self.preisruf.facts[0].value if self.preisruf else None

    @property
    def kann_rechnen(self) -> bool:
        """A price that worked before stays, but a `rechner` that failed is not asked again."""
        return bool(self.angebote) and not any(call.failure for call in self.sent(RECHNEN))

    @cached_property
    def wahl(self) -> dict[Art, str]:
        """An id for each need with offers: as last priced or tried, or else the best fit."""
        last = self.preisruf or next(reversed(self.sent(RECHNEN)), None)
        named = last.arguments if last else {}
        return {
            art: named[art] if named.get(art) in angebote else next(iter(angebote))
            for art, angebote in self.angebote.items()
        }

    @property
    def gewaehlt(self) -> dict[Art, Angebot]:
        return {art: self.angebote[art][kennung] for art, kennung in self.wahl.items()}

    @property
    def haus(self) -> str | None:
        """The house of the earlier booking, once that was read."""
        return next((fact.shown["unterkunft"] for fact in self.state.facts(BUCHUNG)), None)

    @property
    def reservierbar(self) -> list[str]:
        """The priced and confirmed offers for which no hold was proposed yet."""
        proposed = {call.arguments["angebot"] for call in self.state.proposals}
        confirmed = [self.wahl[art] for art, a in self.gewaehlt.items() if a.status == "frei"]
        return [kennung for kennung in confirmed if kennung not in proposed] if self.preis else []
