"""What the clerk is told about a run that did not go the plain way."""

import re
from collections.abc import Iterator, Sequence

from orchestrator.harness import Failure, Trace
from orchestrator.harness.events import Called, Ended, Replied, pick
from orchestrator.team.befund import Befund
from orchestrator.team.tools import BUCHUNG, RECHNEN
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.plan import Need
from orchestrator.trip.stimmig import bettenlage
from orchestrator.trip.wuensche import DOPPELZIMMER

_CHILDREN = re.compile(r"kind|schüler|klasse|jugend|enkel|familie|jährig", re.IGNORECASE)


def hinweise(entwurf: Entwurf, befund: Befund, nachrichten: Sequence[Nachricht]) -> Iterator[str]:
    for need, position in zip(befund.reise.needs, entwurf.positionen, strict=True):
        yield from _position(need, position, befund)
    yield from bettenlage(befund.reise)
    for buchung in entwurf.plan.buchungen:
        booked = entwurf.position(buchung.position)
        if not (booked and booked.wahl == buchung.wahl and booked.bedarf == buchung.bedarf):
            name = buchung.angebot.bezeichnung
            yield f"„{name}“ ist anders fest gebucht. Bitte ändern oder stornieren Sie das dort."
    priced = entwurf.preis.kinder if entwurf.preis else []
    mentioned = (_CHILDREN.search(each.text) for each in nachrichten)
    if priced and not entwurf.anfrage.kinder and any(mentioned):
        yield "Es gibt Kinderpreise. Reisen Kinder mit, tragen Sie bitte ihr Alter ein."
    failed = {t: c.failure for t in (BUCHUNG, RECHNEN) for c in befund.sent(t) if c.failure}
    if BUCHUNG in failed:
        yield f"Die frühere Buchung war nicht zu lesen. {failed[BUCHUNG].reason}"
    elif entwurf.anfrage.buchung and not befund.sent(BUCHUNG):
        yield f"Das Modell hat die Buchung {entwurf.anfrage.buchung} nicht gelesen."
    if befund.hat_leistung and not entwurf.preis:
        why = failed[RECHNEN].reason if RECHNEN in failed else "Ein Angebot darin ist veraltet."
        yield f"Kein Preis vom Rechner. {why}"
    if entwurf.gewaehlt_von == "code" and any(len(a) > 1 for a in befund.angebote.values()):
        yield "Das Modell kam zu keinem Preis. Der Code hat das Günstigste gewählt, das passt."


def _position(need: Need, position: Position, befund: Befund) -> Iterator[str]:
    name, angebot = position.bezeichnung, position.angebot
    if position.grund:
        yield f"{position.name} nicht bestätigt. {position.grund}"
    if position.ez_offen and position.zimmer and position.zimmer.einzel:
        yield f"Für „{name}“ ist kein EZ-Zuschlag bekannt; er fehlt im Preis."
    if need.wahl and angebot and need.wahl != position.wahl:
        yield f"„{need.bezeichnung}“ ist so nicht mehr zu haben. Im Entwurf steht „{name}“."
    if angebot and position.status == "sold_out":
        yield f"„{name}“ ist vereinbart, aber beim Lieferanten ausgebucht."
    if angebot and not position.im_preis:
        yield f"„{name}“ kostet je Kilometer. Bitte tragen Sie die Strecke ein; sie fehlt im Preis."
    if angebot and angebot.warnung:
        yield f"„{name}“: {angebot.warnung}"
    if position.kalkuliert:
        yield f"„{name}“ hat jetzt einen anderen Einkaufspreis. Gerechnet ist der vereinbarte."
    for bus in befund.reise.busse(need) if need.art == "unterkunft" else ():
        von, bis = befund.reise.tage(bus)
        if position.bedarf.anreise < von or bis < position.bedarf.abreise:
            yield f"Der Bus bleibt kürzer. Sein Fahrer ist in „{name}“ für alle Nächte gerechnet."
    plaetze = befund.reise.betrieb.preise.busplaetze
    unsized = angebot and need.art == "bus" and not angebot.max_personen
    if unsized and position.bedarf.personen > plaetze:
        yield (
            f"Für „{name}“ fehlt die Angabe „max. Personen“. Gerechnet ist ein Bus für "
            f"{position.bedarf.personen} Personen; bitte prüfen Sie, ob er reicht."
        )
    if DOPPELZIMMER in position.unerfuellt:
        yield f"„{name}“ hat nur Mehrbettzimmer, nach denen nicht gefragt war. Der Brief nennt sie."


def modellfehler(trace: Trace) -> Iterator[str]:
    """Each agent that was stopped, with its last error."""
    reasons: dict[str, str] = {}
    for event in pick(trace.events, Replied, Called, Ended):
        match event:
            case Replied(failure=Failure() as failure) | Called(failure=Failure() as failure):
                reasons[event.agent] = failure.reason
            case Ended(agent=agent, ending="capped"):
                yield f"{agent} hat alle Runden verbraucht."
            case Ended(agent=agent, ending="aborted"):
                yield f"{agent} wurde nach Fehlern in Folge abgebrochen. Zuletzt: {reasons[agent]}"
