"""A small catalogue, and a message read against it."""

from collections.abc import Sequence
from datetime import date

from orchestrator.intake.reader import read
from orchestrator.intake.requests import Fund, find_requests
from orchestrator.trip.anfrage import Anfrage, Nachricht, Ziel
from orchestrator.trip.lesung import merged
from servers.lieferanten.schema import Angebot

TODAY = date(2026, 12, 1)
ZIELE = [Ziel(name="Rügen", orte=("Binz", "Sassnitz", "Stralsund", "Putbus"))]
# Friday to Monday
TRIP = "Wir möchten vom 11. bis 14. Juni mit 34 Personen nach Rügen, 6 Einzelzimmer."


def angebot(name: str, ort: str = "", **fields: object) -> Angebot:
    common = {"lieferant": "eigen", "art": "programm", "status": "frei", "stand": None}
    own = {"id": name, "bezeichnung": name, "ort": ort, "anreise": TODAY, "abreise": TODAY}
    return Angebot.model_validate(common | own | {"tarife": []} | fields)


KATALOG = {
    "stralsund": angebot("Stadtführung Stralsund", "Stralsund"),
    "putbus": angebot("Stadtführung Putbus", "Putbus"),
    "schiff": angebot("Schifffahrt zur Kreideküste", "Sassnitz", stichworte=["Dampfer"]),
    "abendschiff": angebot("Abendschifffahrt mit Buffet", "Sassnitz"),
    "schloss": angebot("Jagdschloss Granitz mit Führung", "Binz"),
    "ozeaneum": angebot("Eintritt Ozeaneum", "Stralsund"),
    "oper": angebot("Führung Opernhaus", "Stralsund"),
    "brauerei": angebot("Brauereibesichtigung mit Verkostung", "Stralsund"),
    "kutsche": angebot("Kutschfahrt 1 Stunde", "Putbus"),
    "grosse_kutsche": angebot("Große Kutschfahrt 3 Stunden", "Putbus"),
    "rad": angebot("Geführte Radtour", "Binz"),
    "roland": angebot("Rasender Roland", "Binz"),
    "pfad": angebot("Baumwipfelpfad", "Binz"),
    "mittag": angebot("Mittagessen 2 Gänge", "Binz"),
    "abendessen": angebot("Abendessen 3-Gang-Menü", "Binz"),
    "kaffee": angebot("Kaffee und Kuchen", "Binz"),
    "leitung": angebot("Reiseleitung ganztägig"),
}
SHORT = {offer.id: short for short, offer in KATALOG.items()}
SIGNS = {"fest": "", "optional": "?", "abgelehnt": "-"}


def message(text: str, index: int = 0, bisher: Anfrage | None = None) -> tuple[Nachricht, Anfrage]:
    nachricht, bisher = Nachricht(text=text, received=TODAY), bisher or Anfrage()
    return nachricht, merged(bisher, read(nachricht, index, bisher, ZIELE, TODAY))


def letter(body: str) -> str:
    return f"Guten Tag,\n\n{body}\n\nViele Grüße\nAnna Brandt\nChor Harmonie, Tel. 0431 55501"


class Found:
    def __init__(self, text: str, funde: list[Fund]) -> None:
        self.funde = funde
        self.open = [text[fund.start : fund.end] for fund in funde if not fund.angebot]
        named = (SIGNS[f.haltung] + SHORT[f.angebot.id] for f in funde if f.angebot)
        self.offers = " ".join(named)
        """Such as „schiff ?rad -pfad“: firm, optional and declined."""


def enquiry(wishes: str, katalog: Sequence[Angebot] = tuple(KATALOG.values())) -> Found:
    nachricht, anfrage = message(letter(f"{TRIP}\n\n{wishes}"))
    anfrage = anfrage.model_copy(update={"personen": 34})  # whatever other numbers the wishes name
    return Found(nachricht.text, find_requests(nachricht, 0, anfrage, katalog))


def reply(body: str, plan: str = "schiff schloss brauerei stralsund ?pfad", **zitate: str) -> Found:
    nachricht, anfrage = message(letter(body), 1, message(TRIP)[1])
    im_plan = [(KATALOG[s.lstrip("?")], s[0] == "?", zitate.get(s, "")) for s in plan.split()]
    return Found(nachricht.text, find_requests(nachricht, 1, anfrage, [*KATALOG.values()], im_plan))
