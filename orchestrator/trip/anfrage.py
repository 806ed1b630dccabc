"""What a customer wrote, and what code understood of it."""

from datetime import date
from typing import Literal

from servers.common.wire import Amount, Wire

MAX_CHARACTERS = 50_000

Verpflegung = Literal["Frühstück", "Halbpension", "Vollpension"]
Gruppenart = Literal[
    "schule", "senioren", "musik", "sport", "firma", "gemeinde", "privat", "verein"
]


class Ziel(Wire):
    """A destination that we serve, with the places that count as part of it."""

    name: str
    orte: tuple[str, ...] = ()
    leistungen: tuple[str, ...] = ()
    """The names of its houses and programme, which hint at it where a text does not name it."""


class Anhang(Wire):
    name: str
    gelesen: bool = False
    """Whether its text is part of the message's."""
    grund: str | None = None
    """Why it was not read."""


class Weiterleitung(Wire):
    """What a colleague wrote above a forward. It is for the clerk, and is not read."""

    von: str
    notiz: str


class Nachricht(Wire):
    """One message from the customer: the enquiry or a later reply."""

    text: str
    """Starts with the line `Betreff: …` if the message had a subject."""
    received: date
    absender: str | None = None
    """The address to reply to."""
    anzeigename: str | None = None
    """The name beside that address, unvetted."""
    message_id: str | None = None
    references: tuple[str, ...] = ()
    """The Message-IDs of the mails before it, oldest first."""
    kopie: tuple[str, ...] = ()
    """The addresses that it had in copy."""
    anhaenge: tuple[Anhang, ...] = ()
    weitergeleitet: tuple[Weiterleitung, ...] = ()


class Beleg(Wire):
    """The words that a field came from: `nachrichten[nachricht].text[start:end]`."""

    feld: str
    nachricht: int
    start: int
    end: int


class Wuensche(Wire):
    ort: str | None = None
    """The named place within the destination."""
    abholort: str | None = None
    budget: Amount | None = None
    """Euros per person."""
    budget_gesamt: Amount | None = None
    """Euros for the whole group."""
    verpflegung: Verpflegung | None = None
    mehrbett: bool = False
    barrierefrei: bool = False
    guenstig: bool = False
    programm: tuple[str, ...] = ()
    """Only in stored runs of the first release: nouns such as Stadtführung."""
    sonstige: tuple[str, ...] = ()
    """Likewise: other wishes, such as Tagungsraum."""


class Kandidat(Wire):
    """One way to read a field that is in doubt."""

    werte: dict[str, str | int | bool | None]
    """The correction that settles it this way, such as `{"personen": 35, "personen_bis": 40}`."""
    zitat: str
    gefunden_von: Literal["code", "modell"] = "code"


class Vorgemerkt(Wire):
    """What the customer said that only a later message can complete."""

    naechte: int | None = None
    """The length of a stay that has no dates yet."""
    termine: tuple[tuple[date, date], ...] = ()
    """Alternatives left open, for a reply that picks one."""
    alle_einzeln: bool = False
    """Everyone wants a single room, so the rooms follow the head count."""


class Anfrage(Wire):
    ziel: str | None = None
    anreise: date | None = None
    abreise: date | None = None
    personen: int | None = None
    """The lower end, if the customer gave a range."""
    personen_bis: int | None = None
    einzelzimmer: int = 0
    bus: bool | None = None
    unterkunft: bool | None = None
    """False if the group stays the night and wants no house from us."""
    wuensche: Wuensche = Wuensche()
    buchung: str | None = None
    """An earlier booking that the enquiry refers to."""
    name: str | None = None
    """The writer as they signed, with any title: „Dr. Annegret Wulfken“."""
    anrede: Literal["Frau", "Herr"] | None = None
    """Only where the text says so; never guessed from a first name."""
    gruppe: str | None = None
    gruppenart: Gruppenart | None = None
    kinder: tuple[int, ...] = ()
    """The age of each child among `personen`, as the clerk entered it."""
    anschrift: str | None = None
    """The customer's postal address, in lines."""
    empfaenger: str | None = None
    """The address that the offer goes to, if the clerk has set one."""
    kopie: tuple[str, ...] | None = None
    """Likewise, those who get it in copy."""
    fragen: tuple[str, ...] = ()
    """Side questions, verbatim: „Bis wann können wir kostenlos stornieren?“"""
    zweifel: dict[str, str] = {}
    """For a field left empty although the text speaks of it: why, as a sentence to the customer."""
    pruefen: dict[str, tuple[Kandidat, ...]] = {}
    """For a field that was read but is in doubt: the readings among which the clerk chooses."""
    vorgemerkt: Vorgemerkt = Vorgemerkt()
    belege: tuple[Beleg, ...] = ()

    @property
    def fehlend(self) -> list[str]:
        """The fields without which there is a Rückfrage instead of an offer."""
        needed = ("ziel", "anreise", "abreise", "personen")
        return [feld for feld in needed if getattr(self, feld) is None]
