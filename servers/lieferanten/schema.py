"""What goes over the wire to and from the `lieferanten` server."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AwareDatetime, Field, model_validator

from servers.common.errors import ErrorClass
from servers.common.wire import Amount, Wire

Art = Literal["unterkunft", "bus", "programm"]
Einheit = Literal["pro_person_nacht", "pro_person", "pro_tag", "pauschal"]
Preisbasis = Literal[Einheit, "pro_zimmer_nacht", "pro_km"]
"""What a sheet may state. An offer has its price in an `Einheit`."""
PREISBASEN: dict[Preisbasis, str] = {
    "pro_person_nacht": "pro Person und Nacht",
    "pro_zimmer_nacht": "pro Zimmer und Nacht",
    "pro_person": "pro Person",
    "pro_tag": "pro Tag",
    "pro_km": "pro km",
    "pauschal": "pauschal",
}
Grund = Literal["nicht_erreichbar", "zeit", "abgelehnt", "unlesbar", "zu_gross"]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]

RESERVIERUNG_URI = "nordlicht://reservierungen/{lieferant}/{schluessel}"


class Bedarf(Wire):
    """Eine Leistung, die eine Gruppe braucht."""

    art: Art
    ziel: Name
    anreise: date
    abreise: date
    personen: int = Field(ge=1, le=1000)
    einzelzimmer: int = Field(default=0, ge=0, le=1000)
    abholort: Name | None = None
    fall: Name | None = None
    """Der Vorgang, für den gefragt wird. Was für ihn vorreserviert ist, zählt als frei."""
    eintaegig: bool = False
    """Gebraucht wird einer der Tage, und welcher, ist offen. Es gilt der teuerste."""
    km: int | None = Field(default=None, ge=1, le=100_000)
    """Die ganze Strecke eines Busses, für einen Preis pro Kilometer."""
    halbpension: bool = False
    """Ein Haus, das sie gegen Zuschlag anbietet, rechnet diesen ein."""

    @model_validator(mode="after")
    def _stimmig(self) -> Self:
        if not 0 <= (self.abreise - self.anreise).days <= 60:
            raise ValueError("Die Abreise muss 0 bis 60 Tage nach der Anreise liegen")
        if self.einzelzimmer > self.personen:
            raise ValueError("Es gibt mehr Einzelzimmer als Personen")
        return self


class Suche(Bedarf):
    """Ein Bedarf, zu dem die Lieferanten befragt werden."""

    weitere: list[Bedarf] = Field(default=[], max_length=50)
    """Andere Bedarfe, nach denen im selben Aufruf gefragt wird."""
    bevorzugt: list[Name] = Field(default=[], max_length=100)
    """Kennungen von Angeboten, die keiner Obergrenze zum Opfer fallen."""
    auslassen: list[Name] = Field(default=[], max_length=100)
    """Lieferanten, die nicht gefragt, sondern gleich als gestört gemeldet werden."""


class Tarif(Wire):
    """Ein Einkaufspreis, brutto. Ein Aufenthalt über zwei Saisons hat zwei."""

    betrag: Amount
    einheit: Einheit
    anzahl: int = Field(default=1, ge=1, le=61)
    """Nächte bei pro_person_nacht, Tage bei pro_tag, sonst 1."""
    ez_zuschlag: Amount | None = None
    """Je Einzelzimmer, in derselben Einheit wie der Betrag. Leer heißt unbekannt."""
    kinderpreis: Amount | None = None
    """Statt des Betrags, für ein Kind bis zum Alter `kind_bis` des Angebots."""


class Angebot(Wire):
    """Was ein Lieferant meldet, ungeprüft. Ob es frisch und plausibel ist, prüft der Aufrufer."""

    id: Name
    """Bleibt für dasselbe Haus, Fahrzeug oder Programm eines Lieferanten gleich."""
    lieferant: Name
    art: Art
    bezeichnung: str
    ort: str = ""
    beschreibung: str = ""
    merkmale: list[str] = Field(default=[])
    """Etwa Frühstück, Halbpension, Vollpension, barrierefrei, Mehrbettzimmer."""
    stichworte: list[str] = Field(default=[])
    """Andere Wörter, mit denen Kunden nach dieser Leistung fragen."""
    anreise: date
    abreise: date
    status: Literal["frei", "ausgebucht", "auf_anfrage"]
    """auf_anfrage: Der Preis ist bekannt, die Verfügbarkeit nicht."""
    stand: AwareDatetime | None
    """Der Zeitstempel des Lieferanten, oder der Beginn der Abfrage, wenn er keine führt."""
    waehrung: str = "EUR"
    tarife: list[Tarif]
    freiplatz_ab: int | None = Field(default=None, ge=2)
    """Jede so vielte Person ist beim Lieferanten frei."""
    drittland: bool = False
    """Die Leistung wird außerhalb der EU erbracht."""
    max_personen: int | None = Field(default=None, ge=1)
    """So viele nimmt ein Bus oder ein Führer. Ein Preis pro Tag oder Gruppe gilt je Einheit."""
    einheiten: int = Field(default=1, ge=1)
    """Für so viele Busse oder Führer zusammen gelten die Tarife."""
    anpassbar: bool = False
    """Der Lieferant kann Termin und Personenzahl einer Vorreservierung ändern."""
    eigen: bool = False
    """Aus den eigenen Preislisten. Das setzt der Server, nie ein Lieferant."""
    pro_km: Amount | None = None
    """Der Preis je Kilometer. Nennt der Bedarf keine Strecke, sind die Tarife leer."""
    hp_zuschlag: Amount | None = None
    """Je Person und Nacht. In den Tarifen steht er, wenn der Bedarf Halbpension verlangt."""
    kurtaxe: Amount | None = None
    """Je Person und Nacht, vor Ort zu zahlen. Sie steht nicht in den Tarifen."""
    kind_bis: int | None = Field(default=None, ge=0, le=25)
    warnung: str | None = Field(default=None, max_length=300)
    """Was an einem eigenen Tarif auffällt, etwa ein Preis weit außerhalb seiner Art."""


class Stoerung(Wire):
    """Ein Lieferant, von dem keine brauchbare Antwort kam."""

    lieferant: Name
    fehler: ErrorClass
    grund: Grund
    http_status: int | None = None
    """Der Fehlercode, wenn der Lieferant mit einem geantwortet hat."""


class Antwort(Wire):
    """Was alle Lieferanten einer Art zu einem Bedarf melden."""

    angebote: list[Angebot]
    stoerungen: list[Stoerung]


class Verfuegbarkeit(Antwort):
    """Die Antworten aller Lieferanten dieser Art."""

    stand: AwareDatetime
    """Der Beginn der Abfrage."""
    weitere: list[Antwort] = Field(default=[])
    """Zu den weiteren Bedarfen der Suche, in ihrer Reihenfolge."""


class Vorreservierung(Wire):
    """Genau das, was festgehalten werden soll."""

    lieferant: Name
    angebot: Name
    bedarf: Bedarf
    bis: AwareDatetime
    """Das gewünschte Ende. Der Lieferant darf es kürzen."""


class Anpassung(Wire):
    """Eine bestehende Vorreservierung, und der Bedarf, für den sie nun gelten soll."""

    lieferant: Name
    schluessel: Name
    bedarf: Bedarf


class Loesung(Wire):
    """Die Vorreservierung, die zurückgegeben werden soll."""

    lieferant: Name
    schluessel: Name


class Reservierung(Wire):
    """Was der Lieferant unter einem Schlüssel führt."""

    schluessel: Name
    """Die Kennung der Freigabe, mit der vorreserviert wurde."""
    status: Literal["held", "released", "expired", "refused", "not_found"]
    referenz: str | None = None
    bis: AwareDatetime | None = None
    """Bei held das Ende; leer, wenn die Reservierung nicht verfällt."""
    anpassung: Name | None = None
    """Die Kennung der Freigabe, mit der sie zuletzt angepasst wurde."""


class Tarifzeile(Wire):
    """Eine Zeile einer Preisliste: der Einkaufspreis einer Leistung in einer Saison."""

    ziel: str
    art: Art
    bezeichnung: str
    von: date
    bis: date
    """Der letzte Tag der Saison. Eine Nacht zählt zu dem Tag, an dem sie beginnt."""
    preis: Amount
    einheit: Preisbasis
    ort: str = ""
    ez_zuschlag: Amount | None = None
    kontingent: int | None = None
    """Personen je Tag, über die wir selbst verfügen. Leer heißt: auf Anfrage."""
    freiplatz_ab: int | None = None
    waehrung: str = "EUR"
    drittland: bool = False
    merkmale: tuple[str, ...] = ()
    max_personen: int | None = None
    stichworte: tuple[str, ...] = ()
    kurtaxe: Amount | None = None
    hp_zuschlag: Amount | None = None
    kinderpreis: Amount | None = None
    kind_bis: int | None = None
    beschreibung: str = ""


class Preisliste(NamedTuple):
    zeilen: Sequence[Tarifzeile]
    ungenutzt: Sequence[str] = ()
    """The titles of the columns that were not read."""


class Auftrag(Wire):
    """Ob neue Tarife gespeichert werden, und was an ihnen bestätigt ist."""

    speichern: Literal["nie", "bestaetigt", "immer"] = "immer"
    """bestaetigt: nur, wenn kein auffälliger Preis unbestätigt bleibt."""
    preise: bool = False
    """Die auffälligen Preise stimmen."""
    kontingent: bool = False
    """Was auch ein anderer Lieferant führt, hat hier ein zweites Kontingent."""


class Vergleich(Wire):
    """Eine neue Zeile neben der, die sie ersetzt."""

    id: str
    neu: Tarifzeile
    alt: Tarifzeile | None
    warnung: str | None


class Bericht(Wire):
    """Was ein Import oder eine Korrektur ändert."""

    lieferant: str
    gespeichert: bool
    gelesen: int
    geaendert: int
    preise: int
    """So viele Zeilen haben einen auffälligen Preis."""
    doppelt: dict[str, int]
    """Andere Lieferanten, und wie viele dieser Leistungen sie mit Kontingent führen."""
    vergleiche: list[Vergleich]
    """Höchstens 200: erst die auffälligen, dann die geänderten."""
    hinweise: list[str]


class Auswahl(Wire):
    """Gespeicherte Tarife, auf die alles Genannte zutrifft."""

    lieferant: str = ""
    suche: str = ""
    """Wörter aus Lieferant, Ziel, Ort, Art und Bezeichnung."""
    offen: bool = False
    """Nur die mit einer unbestätigten Warnung."""
    ids: tuple[str, ...] = ()


class Tarifstand(Wire):
    """Eine gespeicherte Saison."""

    id: str
    lieferant: str
    zeile: Tarifzeile
    gehalten: int
    """So viele Personen sind am vollsten Tag auf dem Kontingent vorreserviert."""
    warnung: str | None


class Tarifseite(Wire):
    items: list[Tarifstand]
    total: int


class Liste(Wire):
    """Die Tarife eines Lieferanten, gezählt."""

    lieferant: str
    zeilen: int
    offen: int
    ohne_kurs: list[str]


class Loeschung(Wire):
    zeilen: int
    hinweise: list[str]
