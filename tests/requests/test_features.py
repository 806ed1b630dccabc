import pytest

from orchestrator.intake.requests import erfuellt
from tests.requests.support import angebot

HAUS = angebot(
    "Hotel Uferlinde",
    art="unterkunft",
    merkmale=[
        *("Frühstück", "Gruppenraum", "Probenraum", "Lage am Hafen", "ruhige Lage", "Strandlage"),
        *("kein Aufzug", "Sauna gegen Aufpreis", "Parkplatz", "WLAN"),
    ],
)
BUS = angebot("Reisebus 49 Plätze", art="bus", merkmale=["Klimaanlage", "WC", "Bordküche"])


@pytest.mark.parametrize(
    ("zitat", "offer", "verdict"),
    [
        ("Ein Gruppenraum wäre schön", HAUS, "ganz"),
        ("Wir brauchen einen Proberaum.", HAUS, "ganz"),
        ("Gibt es Parkplätze?", HAUS, "ganz"),
        ("gern wieder im Hotel Uferlinde", HAUS, "ganz"),
        ("Das Hotel sollte am Hafen liegen.", HAUS, "ganz"),
        ("Ein ruhiges Haus am Strand, mit WLAN", HAUS, "ganz"),
        ("Bitte einen Bus mit WC und Klimaanlage", BUS, "ganz"),
        ("Probenraum mit Klavier", HAUS, "teils"),
        ("zwei Gruppenräume", HAUS, "teils"),
        ("ein großer Gruppenraum", HAUS, "teils"),
        ("Ein Gruppenraum und eine Sauna", HAUS, "teils"),
        ("Ist der Parkplatz im Preis enthalten?", HAUS, "teils"),
        ("Frühstück schon um 6 Uhr", HAUS, "nicht"),
        ("Wir brauchen einen Aufzug", HAUS, "nicht"),
        ("Eine Sauna wäre schön", HAUS, "nicht"),
        ("ein Tagungsraum", HAUS, "nicht"),
        ("eine Hafenrundfahrt", HAUS, "nicht"),
        ("bitte nicht wieder ins Hotel Uferlinde", HAUS, "nicht"),
        ("ein schönes Hotel", HAUS, "nicht"),
        ("ein Reisebus mit Anhänger", BUS, "nicht"),
        ("", BUS, "nicht"),
    ],
)
def test_a_request_is_judged_by_name_and_features(zitat, offer, verdict):
    assert erfuellt(zitat, offer) == verdict
