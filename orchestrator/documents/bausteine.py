"""The text blocks that a letter's prose is made of."""

import tomllib
from functools import cache
from importlib.resources import files

from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import Wortlaut


@cache
def bausteine() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("orchestrator.documents") / "bausteine.toml").read_text("utf-8"))


def standard() -> Wortlaut:
    einleitung, schluss = (bausteine()[part]["sachlich"] for part in ("einleitung", "schluss"))
    return Wortlaut(einleitung=einleitung, schluss=schluss, quelle="standard")


def wortlaut(entwurf: Entwurf) -> Wortlaut:
    """The draft's prose, unless it is a model's own and could gloss over what is missing."""
    prose = entwurf.wortlaut or standard()
    unsure = any(each.status != "confirmed" for each in entwurf.positionen)
    return standard() if prose.quelle == "modell" and unsure else prose


def als_nachtrag(prose: Wortlaut) -> Wortlaut:
    """The text blocks answer an enquiry. What a person or a model wrote stays."""
    own = bausteine()["nachtrag"]
    if prose.quelle in ("bausteine", "standard"):
        return prose.model_copy(update=own)
    if prose.einleitung in bausteine()["einleitung"].values():
        return prose.model_copy(update={"einleitung": own["einleitung"]})
    return prose
