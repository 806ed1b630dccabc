"""The question back: it asks for what is missing and says what was understood.

Apart from the vetted name, it holds only our own words, dates and numbers.
"""

from collections.abc import Iterator, Sequence

from orchestrator.documents.briefkopf import anrede
from orchestrator.trip.anfrage import Anfrage, Ziel
from orchestrator.trip.german import liste, tag

_MAX_ZIELE = 12  # a longer list would drown the question
_DAYS = {"anreise", "abreise"}


def rueckfrage(anfrage: Anfrage, ziele: Sequence[Ziel], firma: str) -> str:
    questions = list(_questions(anfrage, ziele))
    needed = "eine Angabe" if len(questions) == 1 else "diese Angaben"
    paragraphs = [
        anrede(anfrage),
        f"vielen Dank für Ihre Anfrage. Für ein passendes Angebot brauchen wir noch {needed}:",
        "\n".join(f"- {question}" for question in questions),
    ]
    if understood := [f"- {line}" for line in _understood(anfrage)]:
        paragraphs += ["Das haben wir bereits notiert:", "\n".join(understood)]
    closing = "Eine kurze Antwort auf diese Nachricht genügt."
    if anfrage.fragen:
        closing += " Auf Ihre Fragen kommen wir dann gern zurück."
    return "\n\n".join([*paragraphs, closing, f"Mit freundlichen Grüßen\n{firma}"])


def _questions(anfrage: Anfrage, ziele: Sequence[Ziel]) -> Iterator[str]:
    def asked(question: str, *felder: str) -> str:
        reasons = dict.fromkeys(anfrage.zweifel[feld] for feld in felder if feld in anfrage.zweifel)
        return " ".join([*reasons, question])

    if anfrage.ziel is None:
        names = [ziel.name for ziel in ziele]
        offer = f" Zur Wahl stehen {liste(names)}." if 1 < len(names) <= _MAX_ZIELE else ""
        yield asked(f"Wohin soll die Reise gehen?{offer}", "ziel")
    if anfrage.anreise is None and anfrage.abreise is None:
        yield asked(
            "An welchem Tag möchten Sie anreisen, an welchem abreisen?", "anreise", "abreise"
        )
    elif anfrage.anreise is None:
        yield asked("An welchem Tag möchten Sie anreisen?", "anreise")
    elif anfrage.abreise is None:
        yield asked("An welchem Tag möchten Sie zurückreisen?", "abreise")
    if anfrage.personen is None:
        yield asked("Mit wie vielen Personen sollen wir rechnen (ohne Busfahrer)?", "personen")


def _understood(anfrage: Anfrage) -> Iterator[str]:
    wuensche = anfrage.wuensche
    # What is in doubt is the clerk's to settle, so the customer does not get it as a fact.
    doubted = {*anfrage.pruefen, *(_DAYS if _DAYS & anfrage.pruefen.keys() else ())}
    anfrage = anfrage.model_copy(update=dict.fromkeys(doubted))
    if anfrage.ziel:
        yield f"Reiseziel: {anfrage.ziel}" + (f" ({wuensche.ort})" if wuensche.ort else "")
    if anfrage.anreise:
        yield f"Anreise: {tag(anfrage.anreise)}"
    if anfrage.abreise:
        yield f"Abreise: {tag(anfrage.abreise)}"
    if anfrage.personen:
        bis = f" bis {anfrage.personen_bis}" if anfrage.personen_bis else ""
        yield f"Personen: {anfrage.personen}{bis}"
    if anfrage.einzelzimmer:
        yield f"Einzelzimmer: {anfrage.einzelzimmer}"
    if anfrage.bus is not None:
        yield f"Bus: {'gewünscht' if anfrage.bus else 'nicht gewünscht'}"
    if anfrage.unterkunft is False:
        yield "Unterkunft: nicht gewünscht"
    named = (
        wuensche.verpflegung,
        "Mehrbettzimmer" if wuensche.mehrbett else None,
        "Barrierefreiheit" if wuensche.barrierefrei else None,
    )
    if any(named):
        yield f"Wünsche: {', '.join(filter(None, named))}"
