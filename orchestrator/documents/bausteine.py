"""The text blocks that a letter's prose is made of."""

import tomllib
from functools import cache
from importlib.resources import files

from orchestrator.trip.plan import Wortlaut


@cache
def bausteine() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("orchestrator.documents") / "bausteine.toml").read_text("utf-8"))


def standard() -> Wortlaut:
    einleitung, schluss = (bausteine()[part]["sachlich"] for part in ("einleitung", "schluss"))
    return Wortlaut(einleitung=einleitung, schluss=schluss, quelle="standard")
