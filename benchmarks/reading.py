"""Shows that reading time grows linearly: ten times the text should take ten times as long."""

import json
import time
from datetime import date
from importlib.resources import files
from statistics import median

from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import MAX_CHARACTERS, Anfrage, Nachricht, Ziel

_SAMPLES = files("nordlicht.lab") / "samples"
_TODAY = date(2026, 12, 25)
_ZIELE = [
    Ziel(name=z["name"], orte=tuple(z["orte"]))
    for z in json.loads((_SAMPLES / "ziele.json").read_bytes())
]
_ENQUIRIES = [
    json.loads(line)["text"] for line in (_SAMPLES / "anfragen.jsonl").read_bytes().splitlines()
]
_SETTLED = Anfrage(
    ziel="Sylt", anreise=date(2027, 6, 11), abreise=date(2027, 6, 14), personen=30, einzelzimmer=6
)
_REPEATED = {
    "enquiries": "\n".join(_ENQUIRIES[:8]),
    "one word": "a",
    "digits": "1",
    "spaces": " \t",
    "line breaks": "\n",
    "quote marks": "> ",
    "dots": "1.",
    "date ranges": "vom 1.5. bis 3.5. oder ",
    "single dates": "Anreise am 1. Mai, ",
    "sums": "2 Kinder und ",
    "totals": "Wir sind 20. ",
    "articles": "die Frau und ",
    "rooms": "für 2 Lehrer je 1 EZ ",
    "places": "nach Sylt oder Rom ",
    "fillers": "sind wir ca. ca. ",
    "form labels": "Name:\n",
    "dot leaders": "Ziel ........ ",
    "questions": "> Wie viele?\n17\n",
    "odd nouns": "19 Jecke und ein Narr, ",
    "wishes": "Halbpension ab Kiel, kein Hotel, ",
    "coaches": "Bus ",
    "changes": "2 mehr, ein EZ weniger, eine Woche später. ",
    "headers": "Von: a\nGesendet: b\n",
}


def _seconds(text: str, index: int = 0, repeats: int = 2) -> float:
    nachricht, bisher = Nachricht(text=text, received=_TODAY), _SETTLED if index else Anfrage()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        read(nachricht, index, bisher, _ZIELE, _TODAY)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print(f"median enquiry: {1000 * median(_seconds(text) for text in _ENQUIRIES):.1f} ms\n")
    print(f"{'text':14}{'5,000':>10}{'50,000':>10}{'ratio':>8}{'as a reply':>20}{'ratio':>8}")
    for name, unit in _REPEATED.items():
        text = (unit * (MAX_CHARACTERS // len(unit) + 1))[:MAX_CHARACTERS]
        row = f"{name:14}"
        for index in (0, 1):
            short, long = _seconds(text[: MAX_CHARACTERS // 10], index), _seconds(text, index)
            row += f"{1000 * short:7.0f} ms{1000 * long:7.0f} ms{long / short:8.1f}"
        print(row, flush=True)


if __name__ == "__main__":
    main()
