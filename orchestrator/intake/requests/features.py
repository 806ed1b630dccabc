"""Judges an open request against a house or a coach."""

from typing import Literal

from servers.lieferanten.schema import Angebot


def erfuellt(zitat: str, angebot: Angebot) -> Literal["ganz", "teils", "nicht"]:
    names = (angebot.bezeichnung, *angebot.merkmale)
    return "teils" if any(name.lower() in zitat.lower() for name in names) else "nicht"
