import json
from datetime import date
from importlib.resources import files

from orchestrator.team.anfrage import Korrektur, Ziel
from orchestrator.team.mail import nachricht
from orchestrator.team.reader import read

SAMPLES = files("nordlicht.lab") / "samples"
TODAY = date(2026, 12, 25)
ZIELE = [
    Ziel(name=ziel["name"], orte=tuple(ziel["orte"]))
    for ziel in json.loads((SAMPLES / "ziele.json").read_text(encoding="utf-8"))
]
COMPLETE = "Wir möchten vom 11. bis 14. Juni mit 30 Personen nach Sylt."


def reading(*texts, ziele=ZIELE, **korrektur):
    return read([nachricht(text, TODAY) for text in texts], ziele, Korrektur(**korrektur), TODAY)
