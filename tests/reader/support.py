import json
from datetime import date
from importlib.resources import files

from orchestrator.intake.mail import nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import Korrektur, Ziel

SAMPLES = files("nordlicht.lab") / "samples"
TODAY = date(2026, 12, 25)
ZIELE = [
    Ziel(name=ziel["name"], orte=tuple(ziel["orte"]))
    for ziel in json.loads((SAMPLES / "ziele.json").read_text(encoding="utf-8"))
]
COMPLETE = "Wir möchten vom 11. bis 14. Juni mit 30 Personen nach Sylt."


def reading(*texts, ziele=ZIELE, **korrektur):
    return read([nachricht(text, TODAY) for text in texts], ziele, Korrektur(**korrektur), TODAY)
