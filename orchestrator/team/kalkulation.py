"""The agent that chooses lookups and offers. It passes ids; code binds everything else."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from orchestrator.harness import (
    Agent,
    Fact,
    Failure,
    Harness,
    Json,
    McpServer,
    State,
    Tool,
    ToolCall,
    closed,
    one_of,
)
from orchestrator.team.angebote import project_angebote
from orchestrator.team.befund import BUCHUNG, LESEN, RECHNEN, RESERVIEREN, Befund
from orchestrator.team.preis import preisauftrag, project_preis
from orchestrator.team.prompting import anfragetext, prompt
from orchestrator.trip.checks import vetted
from orchestrator.trip.entwurf import Auftrag, Wahl
from orchestrator.trip.reise import Reise
from orchestrator.trip.wuensche import over_budget, unerfuellt
from servers.buchungen.schema import Buchung
from servers.common.levels import Level
from servers.lieferanten.schema import Suche, Verfuegbarkeit

# A first choice, a cheaper one, and the way back if that did not help.
_PRICES_FOR_A_BUDGET = 3


@dataclass(frozen=True)
class Servers:
    lieferanten: McpServer
    rechner: McpServer
    buchungen: McpServer


@dataclass(frozen=True)
class Kalkulation:
    reise: Reise
    auftrag: Auftrag
    case_id: str
    servers: Servers
    harness: Harness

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
                "Fragt die Lieferanten nach Angeboten für einen Bedarf.",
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
                bind=self._bind_rechnen,
                project=lambda result, sent, _: project_preis(result, sent, self.reise),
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
            "kalkulation", prompt("kalkulation"), tools, self._steer, text_schema=lambda _: fertig
        )

    def befund(self, state: State | None = None) -> Befund:
        return Befund(self.reise.arten, state or self.harness.state(self.agent))

    async def run(self) -> None:
        """Let the model choose. If it leaves offers without a price, code prices them, once."""
        ended = any(e["kind"] == "end" for e in self.harness.trace.events)  # before a restart
        if not (ended and self.befund().preis):
            await self.harness.run(self.agent, self._task())
        await self._price("code")

    async def revise(self) -> None:
        """Read and price again what the clerk has chosen, without a model."""
        if self._buchung_schema(self.befund().state):
            nummer = {"nummer": self.reise.anfrage.buchung}
            await self.harness.call(self.agent, [ToolCall(BUCHUNG, nummer)], "code")
        lookups = [ToolCall(LESEN, {"art": art}) for art in self.befund().offen]
        await self.harness.call(self.agent, lookups, "code")
        await self._price("clerk")

    async def _price(self, chosen_by: Literal["code", "clerk"]) -> None:
        befund = self.befund()
        if befund.kann_rechnen and not befund.preis:
            call = ToolCall(RECHNEN, {str(art): kennung for art, kennung in befund.wahl.items()})
            await self.harness.call(self.agent, [call], chosen_by)

    def _steer(self, state: State) -> str | None:
        befund = self.befund(state)
        if (
            befund.kann_rechnen
            and not befund.preis
            and (not befund.offen or state.rounds_left == 1)
        ):
            return RECHNEN
        # A small model forgets the booking, and prices the first need over and over if it may.
        if befund.offen and not self.harness.model.capable:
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
        return self.harness.model.capable or (
            over_budget(befund.preis, self.reise.anfrage.wuensche)
            and len(befund.sent(RECHNEN)) < _PRICES_FOR_A_BUDGET
        )

    def _task(self) -> str:
        wuensche = self.reise.anfrage.wuensche
        wishes = [
            name for art in self.reise.arten for name in unerfuellt(art, None, wuensche, None)
        ]
        if wuensche.guenstig or wuensche.budget or wuensche.budget_gesamt:
            wishes.append("günstig" if wuensche.guenstig else "Budget einhalten")
        lines = [
            anfragetext(self.auftrag, self.harness.model.capable),
            f"Wünsche: {', '.join(wishes) or 'keine, also möglichst günstig'}",
            f"Bedarf: {', '.join(self.reise.arten)}",
        ]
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
        # A supplier that hangs costs one deadline in a run, however many needs it serves.
        hanging = {
            stoerung["lieferant"]
            for call in self.befund(state).sent(LESEN)
            for stoerung in (call.raw or {}).get("stoerungen", ())
            if stoerung["grund"] == "zeit"
        }
        bedarf = self.reise.bedarf(arguments["art"], self.case_id)
        return Suche(**dict(bedarf), auslassen=sorted(hanging)).model_dump(mode="json")

    def _project_lesen(self, result: Json, sent: Json, state: State) -> Iterator[Fact | Failure]:
        befund, bedarf = self.befund(state), Suche.model_validate(sent)
        wuensche, haus = self.reise.anfrage.wuensche, befund.haus
        return project_angebote(
            Verfuegbarkeit.model_validate(result),
            bedarf,
            self.reise.betrieb.preise.kurse,
            fehlt=lambda angebot: unerfuellt(bedarf.art, angebot, wuensche, haus),
            bevorzugt=lambda angebot: self.auftrag.wahl.get(bedarf.art) == Wahl.of(angebot),
            # An id is never used again, so an expired offer cannot be mistaken for a fresh one.
            first_id=100 * len(befund.lookups(bedarf.art)) + 1,
            capable=self.harness.model.capable,
        )

    def _rechnen_schema(self, state: State) -> Json | None:
        befund = self.befund(state)
        if not befund.kann_rechnen:
            return None
        return closed(**{art: one_of(angebote) for art, angebote in befund.angebote.items()})

    def _bind_rechnen(self, arguments: Json, state: State) -> Json:
        chosen = {art: each[arguments[art]] for art, each in self.befund(state).angebote.items()}
        return preisauftrag(self.reise, self.auftrag, chosen).model_dump(mode="json")

    def _reservieren_schema(self, state: State) -> Json | None:
        kennungen = self.befund(state).reservierbar if self.auftrag.holds else []
        return closed(angebot=one_of(kennungen)) if kennungen else None
