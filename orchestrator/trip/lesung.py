"""What one message says about the Anfrage, and the Anfrage afterwards."""

from typing import Any

from orchestrator.trip.anfrage import Anfrage, Beleg, Kandidat, Wuensche
from servers.common.wire import Wire


class Lesung(Wire):
    werte: dict[str, Any] = {}
    """The fields of `Anfrage` and `Wuensche` that it sets, by name. None leaves a field open."""
    belege: tuple[Beleg, ...] = ()
    zweifel: dict[str, str] = {}
    pruefen: dict[str, tuple[Kandidat, ...]] = {}
    """It may doubt a field without setting it, when it may or may not have changed that field."""
    fragen: tuple[str, ...] = ()


def merged(anfrage: Anfrage, lesung: Lesung) -> Anfrage:
    """A field that is set anew loses its old words and doubts. All others stay as they are."""
    if not any(vars(lesung).values()):
        return anfrage
    named = lesung.werte.keys()
    wuensche = {feld: lesung.werte[feld] for feld in named & Wuensche.model_fields.keys()}
    return Anfrage.model_validate(
        {
            **dict(anfrage),
            **{feld: lesung.werte[feld] for feld in named - wuensche.keys()},
            "wuensche": dict(anfrage.wuensche) | wuensche,
            "belege": (*(b for b in anfrage.belege if b.feld not in named), *lesung.belege),
            "zweifel": {f: v for f, v in anfrage.zweifel.items() if f not in named}
            | lesung.zweifel,
            "pruefen": {f: v for f, v in anfrage.pruefen.items() if f not in named}
            | lesung.pruefen,
            "fragen": tuple(dict.fromkeys((*anfrage.fragen, *lesung.fragen))),
        }
    )
