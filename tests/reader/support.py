import json
from datetime import date
from importlib.resources import files

from orchestrator.intake.mail import nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import Anfrage, Ziel
from orchestrator.trip.lesung import merged

SAMPLES = files("nordlicht.lab") / "samples"
TODAY = date(2026, 12, 25)
ZIELE = [
    Ziel(name=ziel["name"], orte=tuple(ziel["orte"]))
    for ziel in json.loads((SAMPLES / "ziele.json").read_text(encoding="utf-8"))
]
COMPLETE = "Wir möchten vom 11. bis 14. Juni mit 30 Personen nach Sylt."


def reading(*texts, ziele=ZIELE):
    anfrage = Anfrage()
    for index, text in enumerate(texts):
        anfrage = merged(anfrage, read(nachricht(text, TODAY), index, anfrage, ziele, TODAY))
    return anfrage
