"""Where kalkulation stands, read off the calls that really ran."""

from dataclasses import dataclass
from functools import cached_property

from orchestrator.harness import Call, Fact, Json, State
from orchestrator.team.tools import BUCHUNG, LESEN, RECHNEN
from orchestrator.trip.angebote import uebertragen
from orchestrator.trip.fristen import Fristen
from orchestrator.trip.plan import Need, Wahl
from orchestrator.trip.preisauftrag import preisauftrag
from orchestrator.trip.reise import Gewaehlt, Reise
from orchestrator.trip.vereinbarung import Vereinbarung
from servers.lieferanten.schema import Angebot, Art
from servers.rechner.schema import Preis


@dataclass(frozen=True)
class Treffer:
    """What a lookup's fact is to code. Without an offer: no supplier has one."""

    need: str
    angebot: Angebot | None


@dataclass(frozen=True)
class Befund:
    reise: Reise
    vereinbarung: Vereinbarung
    fristen: Fristen
    state: State

    def sent(self, tool: str) -> list[Call]:
        """The calls that passed the policy."""
        return [call for call in self.state.calls if call.tool == tool and call.sent is not None]

    def lookups(self, art: str) -> list[Call]:
        return [call for call in self.sent(LESEN) if call.arguments["art"] == art]

    def facts(self, need: Need) -> list[Fact]:
        """What is still fresh of the last answer about this need."""
        last = self.lookups(need.art)[-1:]
        return [fact for call in last for fact in call.facts if fact.value.need == need.id]

    @cached_property
    def arten(self) -> list[Art]:
        return list(
            dict.fromkeys(need.art for need in self.reise.needs if self.reise.abgefragt(need))
        )

    @cached_property
    def offen(self) -> list[Art]:
        """Kinds never looked up, or whose answer has expired. A failed lookup is not repeated."""
        unasked = [art for art in self.arten if all(call.expired for call in self.lookups(art))]
        return [*unasked, "unterkunft"] if self.mehr_fahrer else unasked

    @cached_property
    def mehr_fahrer(self) -> bool:
        """Whether the coaches that were priced bring more drivers than a house was asked about."""
        last = self.lookups("unterkunft")[-1:]
        if not (self.sent(RECHNEN) and last and last[0].facts and (sent := last[0].sent)):
            return False
        asked = [sent, *sent.get("weitere", ())]
        needed = [self.reise.bedarf(g[0], self.gewaehlt) for g in self.reise.gruppen("unterkunft")]
        return any(
            now.personen > then["personen"] for now, then in zip(needed, asked, strict=False)
        )

    @cached_property
    def angebote(self) -> dict[str, dict[str, Angebot]]:
        """The fresh offers by need and id, best first."""
        found = {
            need.id: {f.shown["id"]: f.value.angebot for f in self.facts(need) if "id" in f.shown}
            for need in self.reise.needs
        }
        return {need_id: angebote for need_id, angebote in found.items() if angebote}

    @cached_property
    def ungelesen(self) -> dict[str, Angebot]:
        """What is priced without a fresh offer: what is typed or booked, or is never swapped."""
        return {
            need.id: uebertragen(need.angebot, self.reise.bedarf(need, {need.id: need.angebot}))
            for need in self.reise.needs
            if need.angebot
            and (need.angebot.tarife or need.angebot.pro_km)
            and need.id not in self.angebote
            if not self.facts(need) or self.vereinbarung.gilt(self.reise, need)
        }

    @cached_property
    def wahl(self) -> dict[str, str]:
        """An id for each need with offers: as last priced or tried, or else the best fit."""
        priced = [call for call in self.sent(RECHNEN) if call.facts] or self.sent(RECHNEN)
        named = self._offers(priced[-1]) if priced else {}
        return {
            need_id: min(angebote, key=lambda id: Wahl.of(angebote[id]) != named.get(need_id))
            for need_id, angebote in self.angebote.items()
        }

    @cached_property
    def gewaehlt(self) -> Gewaehlt:
        return self.mit(self.wahl)

    def mit(self, wahl: Json) -> Gewaehlt:
        return self.ungelesen | {need: self.angebote[need][id] for need, id in wahl.items()}

    def preisauftrag(self, wahl: Json) -> Json:
        kalkuliert = self.vereinbarung.kalkuliert(self.reise, self.mit(wahl))
        agreed = {"bisher": self.vereinbarung.endbetrag, "angezahlt": self.vereinbarung.anzahlung}
        bound = preisauftrag(self.reise, kalkuliert, anzahlung=self.fristen.anzahlung, **agreed)
        return bound.model_dump(mode="json")

    @cached_property
    def vereinbarter_preis(self) -> Preis | None:
        return self.vereinbarung.preis(self.reise, self.gewaehlt)

    @cached_property
    def preisruf(self) -> Call | None:
        """The last price, if it is fresh and is for all that there is to price now."""
        last = next((call for call in reversed(self.sent(RECHNEN)) if call.facts), None)
        current = last and last.arguments == self.wahl and last.sent == self.preisauftrag(self.wahl)
        return last if current else None

    @property
    def preis(self) -> Preis | None:
        calculated: Preis | None = self.preisruf.facts[0].value if self.preisruf else None
        return self.vereinbarter_preis or calculated

    @property
    def gewaehlt_von(self) -> str | None:
        """Who first had these offers priced. Code may have had them priced again since."""
        chosen = self.preisruf and self._offers(self.preisruf)
        same = (call for call in self.sent(RECHNEN) if call.facts and self._offers(call) == chosen)
        return next((call.chosen_by for call in same), None)

    @property
    def hat_leistung(self) -> bool:
        """Options alone make no price."""
        included = (self.gewaehlt.get(need.id) for need in self.reise.needs if not need.optional)
        return any(angebot and angebot.tarife for angebot in included)

    @property
    def kann_rechnen(self) -> bool:
        """A price that worked before stays, but a `rechner` that failed is not asked again."""
        failed = any(call.failure for call in self.sent(RECHNEN))
        return self.hat_leistung and not failed and not self.vereinbarter_preis

    @property
    def veraltet(self) -> bool:
        """2.6-05: the price rests on an offer that was not read now, so no model may see it."""
        return any(
            need.id in self.ungelesen and self.reise.abgefragt(need) for need in self.reise.needs
        )

    @property
    def haus(self) -> str | None:
        """The house of the earlier booking, once that was read."""
        return next((fact.shown["unterkunft"] for fact in self.state.facts(BUCHUNG)), None)

    @property
    def reservierbar(self) -> list[str]:
        """The priced and confirmed offers that are not held, and for which no hold was proposed."""
        proposed = {call.arguments["angebot"] for call in self.state.proposals}
        wanted = [need.id for need in self.reise.needs if not (need.optional or need.gehalten)]
        fresh = [self.wahl[id] for id in wanted if id in self.wahl and self._is_free(id)]
        return [kennung for kennung in fresh if kennung not in proposed] if self.preis else []

    def _is_free(self, need_id: str) -> bool:
        return self.gewaehlt[need_id].status == "frei"

    def _offers(self, priced: Call) -> dict[str, Wahl]:
        """What a price call named. A lookup since then has given the same offers other ids."""
        by_id = {f.shown["id"]: f.value for f in self.state.facts(LESEN) if "id" in f.shown}
        named = (by_id[id] for id in priced.arguments.values() if id in by_id)
        return {treffer.need: Wahl.of(treffer.angebot) for treffer in named}
