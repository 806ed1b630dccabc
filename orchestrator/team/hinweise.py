"""What the clerk is told about a run that did not go the plain way."""

from collections.abc import Iterator

from orchestrator.harness import Trace
from orchestrator.team.befund import BUCHUNG, RECHNEN, Befund
from orchestrator.trip.entwurf import ARTEN, Auftrag, Entwurf, Wahl


def hinweise(entwurf: Entwurf, auftrag: Auftrag, befund: Befund) -> Iterator[str]:
    # Sums are what the reader gets wrong most often.
    summanden = [beleg for beleg in entwurf.anfrage.belege if beleg.feld == "personen"]
    if len(summanden) > 1 and auftrag.korrektur.personen is None:
        yield "Die Personenzahl ergibt sich aus mehreren Angaben. Bitte prüfen Sie sie."
    for position in entwurf.positionen:
        name = ARTEN[position.art]
        if position.grund:
            yield f"{name} nicht bestätigt. {position.grund}"
        if position.ez_offen and entwurf.preis and entwurf.preis.einzelzimmer:
            yield f"Für „{position.bezeichnung}“ ist kein EZ-Zuschlag bekannt; er fehlt im Preis."
        wahl = auftrag.wahl.get(position.art)
        if wahl and position.angebot and wahl != Wahl.of(position.angebot):
            yield f"{name}: Statt der bisherigen Wahl steht „{position.bezeichnung}“ im Entwurf."
    failed = {
        tool: c.failure for tool in (BUCHUNG, RECHNEN) for c in befund.sent(tool) if c.failure
    }
    if BUCHUNG in failed:
        yield f"Die frühere Buchung war nicht zu lesen. {failed[BUCHUNG].reason}"
    elif entwurf.anfrage.buchung and not befund.sent(BUCHUNG):
        yield f"Das Modell hat die Buchung {entwurf.anfrage.buchung} nicht gelesen."
    if befund.angebote and not entwurf.preis:
        why = failed[RECHNEN].reason if RECHNEN in failed else "Ein Angebot darin ist veraltet."
        yield f"Kein Preis vom Rechner. {why}"
    if entwurf.gewaehlt_von == "code":
        yield "Das Modell kam zu keinem Preis. Der Code hat das Günstigste gewählt, das passt."


def modellfehler(trace: Trace) -> Iterator[str]:
    """Each agent that was stopped, with its last error."""
    reasons: dict[str, str] = {}
    for event in trace.events:
        if event.get("error"):
            reasons[event["agent"]] = event["reason"]
        elif event.get("ending") == "capped":
            yield f"{event['agent']} hat alle Runden verbraucht."
        elif event.get("ending") == "aborted":
            agent = event["agent"]
            yield f"{agent} wurde nach Fehlern in Folge abgebrochen. Zuletzt: {reasons[agent]}"
