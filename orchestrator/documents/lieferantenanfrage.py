"""The words of our enquiry to a supplier. They name neither the customer nor our price."""

from collections.abc import Iterator

from orchestrator.documents.brief import Row
from orchestrator.trip.angebote import je_person
from orchestrator.trip.betrieb import Firma
from orchestrator.trip.entwurf import Position
from orchestrator.trip.german import anzahl, geld, personenzahl, tag, zeitraum
from servers.lieferanten.schema import Angebot, Einheit, Tarif

_EINHEITEN: dict[Einheit, str] = {
    "pro_person_nacht": "pro Person und Nacht",
    "pro_person": "pro Person",
    "pro_tag": "pro Tag",
    "pauschal": "pauschal",
}
_DAUER = {"pro_person_nacht": ("Nacht", "Nächte"), "pro_tag": ("Tag", "Tage")}


def betreff(position: Position) -> str:
    bedarf = position.bedarf
    return f"Gruppenanfrage: {position.bezeichnung}, {zeitraum(bedarf.anreise, bedarf.abreise)}"


def text(position: Position, firma: Firma, zeichen: str) -> str:
    return brief(
        firma,
        "für eine Reisegruppe fragen wir unverbindlich an:",
        [[*rows(position, priced=not position.getippt), ("Unser Zeichen", zeichen)]],
        "Bitte teilen Sie uns mit, ob Sie die Leistung zu diesem Termin anbieten können, "
        "zu welchem Bruttopreis, und bis wann Sie uns eine Option einräumen.",
    )


def brief(firma: Firma, opening: str, blocks: list[list[Row]], closing: str) -> str:
    gruss = ("Mit freundlichen Grüßen", firma.name, firma.anschrift, firma.telefon, firma.email)
    facts = ("\n".join(f"- {name}: {value}" for name, value in block) for block in blocks)
    paragraphs = ("Sehr geehrte Damen und Herren,", opening, *facts, closing)
    return "\n\n".join((*paragraphs, "\n".join(filter(None, gruss))))


def rows(position: Position, *, priced: bool = False) -> Iterator[Row]:
    bedarf, angebot = position.bedarf, position.angebot
    yield "Leistung", f"{position.anzahl} × " * (position.anzahl > 1) + position.bezeichnung
    yield "Reiseziel", bedarf.ziel
    if bedarf.abholort:
        yield "Ab und bis", bedarf.abholort
    if bedarf.anreise == bedarf.abreise:
        yield "Termin", tag(bedarf.anreise)
    elif bedarf.eintaegig:
        yield "Termin", f"ein Tag in der Zeit vom {zeitraum(bedarf.anreise, bedarf.abreise)}"
    else:
        yield "Anreise", tag(bedarf.anreise)
        yield "Abreise", tag(bedarf.abreise)
    einzel = f", davon {bedarf.einzelzimmer} im Einzelzimmer" if bedarf.einzelzimmer else ""
    yield "Gruppe", personenzahl(bedarf.personen) + einzel
    if bedarf.halbpension and angebot:
        yield "Verpflegung", "Halbpension"
    if bedarf.km:
        yield "Strecke", f"{bedarf.km} km"
    if priced and angebot and angebot.tarife:
        yield "Ihr Preis", "; ".join(_tarif(t, angebot, position.anzahl) for t in angebot.tarife)


def _tarif(tarif: Tarif, angebot: Angebot, units: int) -> str:
    waehrung = angebot.waehrung
    preis = f"{geld(tarif.betrag, waehrung)} {_EINHEITEN[tarif.einheit]}"
    if units > 1 and not je_person(tarif):
        preis = f"jeweils {preis}" if angebot.einheiten == 1 else f"{preis} für {angebot.einheiten}"
    if len(angebot.tarife) > 1 and (dauer := _DAUER.get(tarif.einheit)):
        preis += f" für {anzahl(tarif.anzahl, *dauer)}"
    if tarif.ez_zuschlag:
        preis += f", Einzelzimmerzuschlag {geld(tarif.ez_zuschlag, waehrung)}"
    if tarif.kinderpreis is not None and angebot.kind_bis is not None:
        preis += f", Kinder bis {angebot.kind_bis} Jahre {geld(tarif.kinderpreis, waehrung)}"
    return preis
