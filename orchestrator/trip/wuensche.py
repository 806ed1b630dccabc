"""Which of the customer's wishes an offer meets."""

from collections.abc import Iterator

from orchestrator.trip.anfrage import Wuensche
from orchestrator.trip.angebote import bietet
from orchestrator.trip.zimmer import schlafsaal
from servers.lieferanten.schema import Angebot, Art
from servers.rechner.schema import Preis

BARRIEREFREI = {"unterkunft": "barrierefreie Unterkunft", "bus": "barrierefreier Bus"}
DASSELBE_HAUS = "dasselbe Haus wie bei Ihrer früheren Reise"
DOPPELZIMMER = "Doppelzimmer"
UNVERZICHTBAR = {*BARRIEREFREI.values(), DOPPELZIMMER}
"""Nobody saves on these to keep a budget."""
_VERPFLEGUNG = ("Frühstück", "Halbpension", "Vollpension")


def unerfuellt(
    art: Art, angebot: Angebot | None, wuensche: Wuensche, haus: str | None
) -> dict[str, int]:
    """The wishes for this need that the offer leaves open, each with its weight.

    `haus` is the house of an earlier booking that the customer refers to.
    """
    unmet = {
        wunsch: weight
        for wunsch, weight, words in _wuensche(art, wuensche, haus)
        if not (angebot and (bietet(angebot, *words) or _lies_in(angebot, words[0])))
    }
    # A group that has not asked for shared rooms expects not to get them.
    if art == "unterkunft" and angebot and schlafsaal(angebot) and not wuensche.mehrbett:
        unmet[DOPPELZIMMER] = 7
    return unmet


def over_budget(preis: Preis, wuensche: Wuensche) -> bool:
    limits = ((preis.pro_person, wuensche.budget), (preis.endbetrag, wuensche.budget_gesamt))
    return any(budget is not None and amount > budget for amount, budget in limits)


def _wuensche(
    art: Art, wuensche: Wuensche, haus: str | None
) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each wish as the letter names it, its weight, and the words of an offer that meet it."""
    if wuensche.barrierefrei and art in BARRIEREFREI:
        yield BARRIEREFREI[art], 16, ("barrierefrei", "rollstuhl", "stufenlos")
    if art != "unterkunft":
        return
    if haus:
        yield DASSELBE_HAUS, 8, (haus,)
    if wuensche.ort:
        yield f"Unterkunft in {wuensche.ort}", 4, (wuensche.ort,)
    if wuensche.verpflegung:
        yield wuensche.verpflegung, 2, _VERPFLEGUNG[_VERPFLEGUNG.index(wuensche.verpflegung) :]
    if wuensche.mehrbett:
        yield "Mehrbettzimmer", 5, ("mehrbett",)


def _lies_in(angebot: Angebot, ort: str) -> bool:
    return ort.casefold() in angebot.ort.casefold()
