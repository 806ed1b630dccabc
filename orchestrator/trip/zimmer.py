"""Who sleeps where."""

from orchestrator.trip.angebote import bietet
from servers.common.wire import Wire
from servers.lieferanten.schema import Angebot


class Zimmerplan(Wire):
    einzel: int
    doppel: int = 0
    mehrbett: int = 0
    """People, not rooms."""
    ungerade: bool = False
    """One of the singles is ours, for a traveller left without a partner."""


def schlafsaal(haus: Angebot) -> bool:
    """Whether the house's price is for a bed in a shared room, and for nothing else."""
    return bietet(haus, "mehrbett", "schlafsa") and not bietet(haus, "doppelzimmer")


def zimmerplan(personen: int, einzel: int, *, mehrbett: bool) -> Zimmerplan:
    einzel = min(einzel, personen)
    rest = personen - einzel
    if mehrbett:
        return Zimmerplan(einzel=einzel, mehrbett=rest)
    return Zimmerplan(einzel=einzel + rest % 2, doppel=rest // 2, ungerade=bool(rest % 2))
