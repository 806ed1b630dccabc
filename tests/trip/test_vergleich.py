from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import Plan
from orchestrator.trip.vergleich import vergleich


def in_doubt(*felder):
    return Entwurf(plan=Plan(anfrage=Anfrage(pruefen=dict.fromkeys(felder, ()))))


def test_settled_doubts_are_listed_in_the_order_of_the_fields():
    alt = in_doubt("bus", "personen", "abreise", "einzelzimmer", "ziel", "anreise")

    assert vergleich(alt, in_doubt("personen")).aenderungen == (
        "Geklärt: Ziel",
        "Geklärt: Anreise",
        "Geklärt: Abreise",
        "Geklärt: Einzelzimmer",
        "Geklärt: Bus",
    )
