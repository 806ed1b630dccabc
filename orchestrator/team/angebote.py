"""What a model sees of the suppliers' answers, and in which order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from orchestrator.harness import Fact, Failure, Json
from orchestrator.intake.requests import erfuellt
from orchestrator.models.profiles import Profile
from orchestrator.team.auskunft import Auskunft
from orchestrator.team.befund import Treffer
from orchestrator.trip.plan import Need, Wahl
from orchestrator.trip.reise import Reise
from orchestrator.trip.wuensche import UNVERZICHTBAR, unerfuellt
from servers.lieferanten.schema import Angebot

_MERIT = {"ganz": 3, "teils": 1, "nicht": 0}
_RANKED_REQUESTS = 30


@dataclass(frozen=True)
class Auslage:
    """The offers of one lookup, as facts. The model sees a rank, never our cost."""

    reise: Reise
    haus: str | None
    """The house of an earlier booking."""
    numbers: Iterator[int]
    profile: Profile
    """A small model sees less, since each token that it reads costs time."""
    stand: datetime
    _first: dict[str, Wahl | None] = field(default_factory=dict, init=False)
    """The best fit of each need so far, which a need beside it cannot have too."""

    def facts(self, need: Need, found: Auskunft, *, fest: bool) -> Iterator[Fact]:
        """A need that has its offer shows that one alone, and nothing if it could not be read.

        Others are shown only once it is gone, and never for a need that is `fest`.
        """
        own = found.find(need.wahl) if need.wahl else None
        if isinstance(own, Failure):
            return
        if own and own.status != "ausgebucht":
            yield self._offer(need, own, found.offen.index(own) + 1)
        elif fest and (need.wahl or found.offen):
            yield self._nothing(need, own)
        else:
            choice = list(self._choice(need, found))
            offered = (Wahl.of(fact.value.angebot) for fact in choice if "id" in fact.shown)
            self._first[need.id] = next(offered, None)
            yield from choice

    def _choice(self, need: Need, found: Auskunft) -> Iterator[Fact]:
        """Best fit first, then cheapest first. Where the fit differs, `passrang` says so."""
        zitate = [each.zitat for each in self.reise.plan.anliegen if each.offen][:_RANKED_REQUESTS]

        def misfit(angebot: Angebot) -> tuple[int, bool]:
            merit = sum(_MERIT[erfuellt(zitat, angebot)] for zitat in zitate)
            return sum(self._fehlt(angebot).values()) - merit, angebot.status != "frei"

        taken = {self._first.get(other.id, other.wahl) for other in self.reise.neben(need)}
        ranked = sorted((misfit(each), rang, each) for rang, each in enumerate(found.offen, 1))
        fits = sorted({fit for fit, _, _ in ranked})
        shown: Counter[str] = Counter()
        # The cheapest is added for a budget's sake. A model that has no choice need not read.
        wuensche = self.reise.anfrage.wuensche
        cheapest = self.profile.offers > 1 or wuensche.budget or wuensche.budget_gesamt
        for fit, preisrang, angebot in ranked:
            if Wahl.of(angebot) in taken:
                continue
            if shown[angebot.lieferant] < self.profile.offers or (preisrang == 1 and cheapest):
                shown[angebot.lieferant] += 1
                passrang = fits.index(fit) + 1 if len(fits) > 1 else 0
                yield self._offer(need, angebot, preisrang, passrang)
        # A supplier with nothing to show is sold out, which is an answer.
        for angebot in {a.lieferant: a for a in found.voll if a.lieferant not in shown}.values():
            yield self._nothing(need, angebot)
        if not (shown or found.voll or found.maengel):
            yield self._nothing(need, None)

    def _fehlt(self, angebot: Angebot) -> dict[str, int]:
        return unerfuellt(angebot.art, angebot, self.reise.anfrage.wuensche, self.haus)

    def _offer(self, need: Need, angebot: Angebot, preisrang: int, passrang: int = 0) -> Fact:
        fields = {
            "id": f"{need.art[0].upper()}{next(self.numbers)}",
            "fuer": need.id != need.art and need.id,
            "bezeichnung": angebot.bezeichnung,
            "ort": angebot.art == "unterkunft" and angebot.ort,
            "merkmale": self.profile.writes and angebot.merkmale[:8],
            "status": angebot.status == "auf_anfrage" and "nicht bestätigt",
            "passrang": passrang,
            "preisrang": preisrang,
            "fehlt": list(self._fehlt(angebot)),
        }
        shown = {name: value for name, value in fields.items() if value}
        return Fact(shown, angebot.stand, Treffer(need.id, angebot))

    def _nothing(self, need: Need, voll: Angebot | None) -> Fact:
        shown = {"art": need.id, "status": "ausgebucht" if voll else "kein Angebot"}
        return Fact(shown, voll.stand if voll else self.stand, Treffer(need.id, voll))


def passendstes(shown: Sequence[Json]) -> str:
    """The id of the cheapest among a need's offers that fit best."""
    return str(min(shown, key=lambda each: (each.get("passrang", 1), each["preisrang"]))["id"])


def sparsamstes(shown: Sequence[Json]) -> str:
    """The id of the cheapest among a need's offers that lacks nothing essential."""

    def thrift(angebot: Json) -> tuple[int, int]:
        return len(UNVERZICHTBAR & {*angebot.get("fehlt", ())}), angebot["preisrang"]

    return str(min(shown, key=thrift)["id"])
