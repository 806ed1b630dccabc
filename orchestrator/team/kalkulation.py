"""The agent that chooses lookups and offers. It passes ids; code binds everything else."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Literal

from orchestrator.harness import (
    Agent,
    Fact,
    Failure,
    Harness,
    Json,
    State,
    Tool,
    ToolCall,
    closed,
    one_of,
)
from orchestrator.harness.events import Called, Ended, pick
from orchestrator.models.profiles import Profile, profile_of
from orchestrator.team.angebote import Auslage, sparsamstes
from orchestrator.team.auskunft import by_need
from orchestrator.team.befund import Befund
from orchestrator.team.events import Planned
from orchestrator.team.preis import project_preis
from orchestrator.team.prompting import anfragetext, prompt
from orchestrator.team.tools import BUCHUNG, LESEN, RECHNEN, RESERVIEREN, Servers
from orchestrator.trip.change import Change, apply
from orchestrator.trip.checks import vetted
from orchestrator.trip.entwurf import Auftrag
from orchestrator.trip.fristen import Fristen, fristen
from orchestrator.trip.reise import Reise
from orchestrator.trip.vereinbarung import Vereinbarung
from orchestrator.trip.wuensche import over_budget, unerfuellt
from servers.buchungen.schema import Buchung
from servers.common.clock import today
from servers.common.levels import Level
from servers.lieferanten.schema import Suche, Verfuegbarkeit

# A first choice, a cheaper one, and the way back if that did not help.
_PRICES_FOR_A_BUDGET = 3


@dataclass(frozen=True)
class Kalkulation:
    reise: Reise
    auftrag: Auftrag
    servers: Servers
    harness: Harness
    name: str = "kalkulation"
    """Its calls are kept under this name. Code prices a variant under another."""
    _last: list[Befund] = field(default_factory=list, init=False)

    @cached_property
    def agent(self) -> Agent:
        tools = [
            Tool(
                BUCHUNG,
                "Liest die frühere Buchung, um dasselbe Haus zu bevorzugen.",
                self._buchung_schema,
                self.servers.buchungen,
                project=self._project_buchung,
            ),
            Tool(
                LESEN,
                "Fragt die Lieferanten nach Angeboten für eine Art von Bedarf.",
                self._lesen_schema,
                self.servers.lieferanten,
                bind=self._bind_lesen,
                project=self._project_lesen,
                perishable=True,
            ),
            Tool(
                RECHNEN,
                "Berechnet den Verkaufspreis für je ein Angebot.",
                self._rechnen_schema,
                self.servers.rechner,
                bind=lambda arguments, state: self.befund(state).preisauftrag(arguments),
                project=lambda result, sent, state: project_preis(result, sent, self.befund(state)),
            ),
            Tool(
                RESERVIEREN,
                "Bittet um die Freigabe, ein gewähltes Angebot vorzureservieren.",
                self._reservieren_schema,
                level=Level.A2,
            ),
        ]
        fertig = one_of(["fertig"])
        return Agent(
            self.name, prompt("kalkulation"), tools, self._steer, text_schema=lambda _: fertig
        )

    @cached_property
    def _vereinbarung(self) -> Vereinbarung:
        return Vereinbarung(self.auftrag.vereinbart, self.reise.betrieb)

    @cached_property
    def _fristen(self) -> Fristen:
        agreed, day = self.auftrag.vereinbart, today(self.harness.clock)
        return fristen(
            self.reise.betrieb, self.reise.anreise, day, agreed.fristen if agreed else None
        )

    @property
    def _ended(self) -> bool:
        """The round that matches requests has an end of its own, before the plan."""
        marks = pick(self.harness.trace.events, Planned, Ended)
        return bool(marks) and isinstance(marks[-1], Ended)

    @property
    def _profile(self) -> Profile:
        return profile_of(self.harness.model)

    def befund(self, state: State | None = None) -> Befund:
        """A round asks many times about one state, so the last answer is kept."""
        state = state or self.harness.state(self.agent)
        if not self._last or self._last[0].state != state:
            self._last[:] = [Befund(self.reise, self._vereinbarung, self._fristen, state)]
        return self._last[0]

    def mit(self, change: Change) -> "Kalkulation":
        """With requests or doubts added to the plan. Its calls stand, since no need changes."""
        return replace(self, reise=replace(self.reise, plan=apply(self.reise.plan, change)))

    async def run(self) -> None:
        """Let the model choose. If it leaves offers without a price, code prices them, once."""
        if not (self._ended and self.befund().preis):  # it may have, before a restart
            await self.harness.run(self.agent, self._task())
        await self._price("code")
        await self._house_the_drivers("code")

    async def revise(self) -> None:
        """Read and price again without a model. Where there is a choice, code makes it."""
        if self._buchung_schema(self.befund().state):
            nummer = {"nummer": self.reise.anfrage.buchung}
            await self.harness.call(self.agent, [ToolCall(BUCHUNG, nummer)], "code")
        lookups = [ToolCall(LESEN, {"art": art}) for art in self.befund().offen]
        await self.harness.call(self.agent, lookups, "code")
        await self._price("clerk")
        befund = self.befund()
        thrifty = {
            need.id: sparsamstes([fact.shown for fact in befund.facts(need) if "id" in fact.shown])
            for need in self.reise.needs
            if need.id in befund.angebote
        }
        for wahl in (thrifty, befund.wahl):  # and back again, if saving does not help
            if thrifty != befund.wahl and self._over_budget(self.befund()):
                await self.harness.call(self.agent, [ToolCall(RECHNEN, wahl)], "clerk")
        await self._house_the_drivers("clerk")

    async def _price(self, chosen_by: Literal["code", "clerk"]) -> None:
        befund = self.befund()
        if befund.kann_rechnen and not befund.preis:
            await self.harness.call(self.agent, [ToolCall(RECHNEN, befund.wahl)], chosen_by)

    async def _house_the_drivers(self, chosen_by: Literal["code", "clerk"]) -> None:
        """The houses were asked before the coaches were known, and those may bring more drivers."""
        if self.befund().mehr_fahrer:
            await self.harness.call(self.agent, [ToolCall(LESEN, {"art": "unterkunft"})], "code")
            await self._price(chosen_by)

    def _over_budget(self, befund: Befund) -> bool:
        """Nothing is given up for a price that is partly last week's."""
        preis = befund.preis if befund.kann_rechnen and not befund.veraltet else None
        return preis is not None and over_budget(preis, self.reise.anfrage.wuensche)

    def _steer(self, state: State) -> str | None:
        befund = self.befund(state)
        unpriced = befund.angebote and befund.kann_rechnen and not befund.preis
        if unpriced and (not befund.offen or state.rounds_left == 1):
            return RECHNEN
        # A small model forgets the booking, and prices the first need over and over if it may.
        if befund.offen and not self._profile.writes:
            if self._buchung_schema(state):
                return BUCHUNG
            if befund.angebote:
                return LESEN
        if befund.offen:
            return "required"
        return "auto" if self._reservieren_schema(state) or self._may_choose_again(befund) else None

    def _may_choose_again(self, befund: Befund) -> bool:
        """A small model gets another round only with a reason, since a round costs seconds."""
        alternatives = any(len(angebote) > 1 for angebote in befund.angebote.values())
        if not (befund.preis and befund.kann_rechnen and alternatives):
            return False
        return self._profile.writes or (
            self._over_budget(befund) and len(befund.sent(RECHNEN)) < _PRICES_FOR_A_BUDGET
        )

    def _task(self) -> str:
        wuensche, arten = self.reise.anfrage.wuensche, self.befund().arten
        wishes = [name for art in arten for name in unerfuellt(art, None, wuensche, None)]
        if wuensche.guenstig or wuensche.budget or wuensche.budget_gesamt:
            wishes.append("günstig" if wuensche.guenstig else "Budget einhalten")
        lines = [
            f"Wünsche: {', '.join(wishes) or 'keine, also möglichst günstig'}",
            f"Bedarf: {', '.join(arten)}",
        ]
        if self._profile.offers > 1:  # the customer's words only help to weigh offers
            lines.insert(0, anfragetext(self.auftrag, self._profile.excerpt))
        if self.auftrag.holds:
            lines.append("Bitte nach dem Preis die gewählten Angebote vorreservieren.")
        return "\n".join(lines)

    def _buchung_schema(self, state: State) -> Json | None:
        nummer = self.reise.anfrage.buchung
        unread = nummer and not self.befund(state).sent(BUCHUNG)
        return closed(nummer=one_of([nummer])) if nummer and unread else None

    def _project_buchung(self, result: Json, *_: object) -> Iterator[Fact]:
        buchung = Buchung.model_validate(result)
        yield Fact({"ziel": vetted(buchung.ziel), "unterkunft": vetted(buchung.unterkunft)})

    def _lesen_schema(self, state: State) -> Json | None:
        offen = self.befund(state).offen
        return closed(art=one_of(offen)) if offen else None

    def _bind_lesen(self, arguments: Json, state: State) -> Json:
        """The model's one call for a kind asks about each of its needs."""
        # A supplier that hangs costs one deadline in a run, however many needs it serves.
        hanging = {
            stoerung["lieferant"]
            for event in pick(self.harness.trace.events, Called)
            if event.tool == LESEN
            for stoerung in (event.raw or {}).get("stoerungen", ())
            if stoerung["grund"] == "zeit"
        }
        gruppen, gewaehlt = self.reise.gruppen(arguments["art"]), self.befund(state).gewaehlt
        # Not by the need's own choice: should that be gone, the answer has to serve for another.
        first, *weitere = (
            self.reise.bedarf(needs[0], {k: v for k, v in gewaehlt.items() if k != needs[0].id})
            for needs in gruppen
        )
        named = {need.angebot.id for needs in gruppen for need in needs if need.angebot}
        suche = Suche(
            **dict(first), weitere=weitere, bevorzugt=sorted(named), auslassen=sorted(hanging)
        )
        return suche.model_dump(mode="json")

    def _project_lesen(self, result: Json, sent: Json, state: State) -> Iterator[Fact | Failure]:
        befund, reise = self.befund(state), self.reise
        suche, antwort = Suche.model_validate(sent), Verfuegbarkeit.model_validate(result)
        # An id is never used again, so an expired offer cannot be mistaken for a fresh one.
        numbers = count(100 * len(befund.lookups(suche.art)) + 1)
        auslage = Auslage(reise, befund.haus, numbers, self._profile, antwort.stand)
        # As of the lookup, so that a restart sees the same. The harness judges each fact anew.
        for needs, found in by_need(reise, suche, antwort, antwort.stand, self.harness.limits):
            yield from found.failures
            for need in needs:
                # A programme item is what was asked for, so no other can stand in for it.
                fest = need.art == "programm" or self._vereinbarung.gilt(reise, need)
                yield from auslage.facts(need, found, fest=fest)

    def _rechnen_schema(self, state: State) -> Json | None:
        befund = self.befund(state)
        # Before any lookup there may be kept offers to price. That is left to code, afterwards.
        asking = befund.offen and not befund.angebote and not self._ended
        if asking or not befund.kann_rechnen:
            return None
        return closed(**{need: one_of(angebote) for need, angebote in befund.angebote.items()})

    def _reservieren_schema(self, state: State) -> Json | None:
        kennungen = self.befund(state).reservierbar if self.auftrag.holds else []
        return closed(angebot=one_of(kennungen)) if kennungen else None
