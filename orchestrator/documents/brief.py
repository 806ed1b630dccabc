"""The letter to the customer. Code renders every fact in it; the text and the PDF share this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from orchestrator.documents import hinweise, preisblock
from orchestrator.documents.bausteine import als_nachtrag, wortlaut
from orchestrator.documents.briefkopf import anrede
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import anzahl, geld, liste, personenzahl, tag, zeitpunkt, zeitraum
from orchestrator.trip.plan import ARTEN, Wortlaut
from orchestrator.trip.reise import Reise
from orchestrator.trip.vergleich import reise_aenderungen
from orchestrator.trip.zimmer import Zimmerplan

Row = tuple[str, str]
_UNITS = {"unterkunft": "Einheiten", "bus": "Busse", "programm": "Gruppen"}


@dataclass(frozen=True)
class Leistung:
    titel: str
    details: str
    status: str
    bestaetigt: bool


@dataclass(frozen=True)
class Brief:
    betreff: str
    anrede: str
    wortlaut: Wortlaut
    nachtrag: list[str]
    reise: list[Row]
    leistungen: list[Leistung]
    preistitel: str
    preise: list[Row]
    """The last row is the sum due."""
    preishinweis: str
    vereinbart: list[Row]
    """For an amendment: the agreed sum, the new one and their difference."""
    staffeln: list[Row]
    """The bands over the customer's range, if they gave one."""
    vor_ort: list[str]
    optionen: list[Leistung]
    varianten: list[Row]
    """How each further variant differs, with its price. All the rest is variant A."""
    antworten: list[str]
    hinweise: list[str]
    auszuege: list[str]
    firma: str

    @property
    def fakten(self) -> str:
        """All that stands between the two pieces of prose."""
        blocks = {
            "Das ändert sich": _items(self.nachtrag),
            "Ihre Reise": _rows(self.reise),
            "Leistungen": _leistungen(self.leistungen),
            self.preistitel: [*_rows(self.preise), self.preishinweis],
            "Gegenüber unserer Vereinbarung": _rows(self.vereinbart),
            "Pro Person nach Gruppengröße": _rows(self.staffeln),
            "Vor Ort zu zahlen": _items(self.vor_ort),
            "Auf Wunsch zubuchbar": _leistungen(self.optionen),
            "Das ist Variante A. Ebenso möglich": _rows(self.varianten),
            "Zu Ihren Wünschen": _items(self.antworten),
            "Bitte beachten Sie": _items(self.hinweise),
        }
        texts = ("\n".join(filter(None, (t, *lines))) for t, lines in blocks.items() if lines)
        return "\n\n".join((*texts, *self.auszuege))

    @property
    def gruss(self) -> str:
        return f"Mit freundlichen Grüßen\n{self.firma}"

    @property
    def text(self) -> str:
        prose = self.wortlaut
        parts = (self.anrede, prose.einleitung, self.fakten, prose.schluss, self.gruss)
        return "\n\n".join(filter(None, parts))


def brief(entwurf: Entwurf, betrieb: Betrieb) -> Brief:
    reise = Reise.of(entwurf.plan, betrieb)
    prose = wortlaut(entwurf)
    titel = "Ihr Angebot" if entwurf.nachtrag is None else "Nachtrag zu Ihrer Reise"
    return Brief(
        betreff=f"{titel}: {liste(reise.ziele)}, {zeitraum(reise.anreise, reise.abreise)}",
        anrede=prose.anrede or anrede(entwurf.anfrage),
        wortlaut=prose if entwurf.nachtrag is None else als_nachtrag(prose),
        nachtrag=list(entwurf.nachtrag or ()),
        reise=list(_reise(reise, entwurf)),
        leistungen=[leistung(p, reise, entwurf) for p in entwurf.enthalten],
        preistitel="Teilpreis" if entwurf.preis and not entwurf.vollstaendig else "Preis",
        preise=list(preisblock.preise(entwurf)),
        preishinweis=preisblock.hinweis(entwurf),
        vereinbart=preisblock.nachtrag(entwurf),
        staffeln=preisblock.spanne(entwurf),
        vor_ort=list(preisblock.vor_ort(entwurf)),
        varianten=[(f"Variante {n}", _variante(entwurf, v)) for n, v in entwurf.varianten.items()],
        optionen=[_option(p, reise, entwurf) for p in entwurf.optionen],
        antworten=list(dict.fromkeys(each.antwort for each in entwurf.anliegen if each.antwort)),
        hinweise=hinweise.alle(reise, entwurf),
        auszuege=[f"Aus unseren Reisebedingungen: „{a.text}“" for a in entwurf.plan.auszuege],
        firma=betrieb.firma.name,
    )


def status(position: Position) -> str:
    if position.gebucht:
        return "für Sie fest gebucht"
    if position.reserviert:
        bis = position.reserviert_bis
        return f"für Sie vorreserviert bis {zeitpunkt(bis)}" if bis else "für Sie reserviert"
    if position.status == "confirmed" and position.angebot and position.angebot.stand:
        return f"verfügbar (Stand {zeitpunkt(position.angebot.stand)}), noch nicht reserviert"
    return "ausgebucht" if position.status == "sold_out" else "nicht bestätigt"


def _items(lines: list[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def _rows(rows: list[Row]) -> list[str]:
    return [f"- {label}: {value}" for label, value in rows]


def _leistungen(leistungen: list[Leistung]) -> list[str]:
    return [
        line
        for each in leistungen
        for line in (f"- {each.titel}", f"  {each.details}", f"  Status: {each.status}")
        if line.strip()
    ]


def zimmer(plan: Zimmerplan) -> str:
    parts = [
        plan.doppel and f"{plan.doppel} Doppelzimmer",
        plan.mehrbett and f"Mehrbettzimmer für {personenzahl(plan.mehrbett)}",
        plan.einzel and f"{plan.einzel} Einzelzimmer",
    ]
    return liste([each for each in parts if isinstance(each, str)])


def _the_house(entwurf: Entwurf) -> Position | None:
    """The one house, whose rooms are the trip's. Of several, each names its own."""
    haeuser = [each for each in entwurf.positionen if each.zimmer]
    return haeuser[0] if len(haeuser) == 1 and not haeuser[0].optional else None


def _reise(reise: Reise, entwurf: Entwurf) -> Iterator[Row]:
    yield "Reiseziel", liste(reise.ziele)
    if reise.naechte:
        yield "Anreise", tag(reise.anreise)
        yield "Abreise", f"{tag(reise.abreise)} ({anzahl(reise.naechte, 'Nacht', 'Nächte')})"
    else:
        yield "Tagesfahrt", tag(reise.anreise)
    gruppe = personenzahl(reise.personen, reise.hoechstens)
    if entwurf.preis and entwurf.preis.freiplaetze:
        gruppe += f", davon {anzahl(entwurf.preis.freiplaetze, 'Freiplatz', 'Freiplätze')}"
    yield "Gruppe", gruppe
    if (haus := _the_house(entwurf)) and haus.zimmer:
        ranged = reise.hoechstens > reise.personen and not haus.teilgruppe
        yield "Zimmer", zimmer(haus.zimmer) + f" (bei {reise.personen} Personen)" * ranged


def leistung(position: Position, reise: Reise, entwurf: Entwurf) -> Leistung:
    titel, angebot, bedarf = position.bezeichnung, position.angebot, position.bedarf
    if position.art != "programm" and titel != ARTEN[position.art]:
        titel = f"{ARTEN[position.art]}: {titel}"
    ort = angebot.ort if angebot and angebot.ort else bedarf.ziel * (bedarf.ziel != reise.ziel)
    if position.art == "unterkunft" and ort and ort not in titel:
        titel += f", {ort}"
    details = []
    if (bedarf.anreise, bedarf.abreise) != (reise.anreise, reise.abreise):
        one_day = bedarf.anreise == bedarf.abreise
        details.append(tag(bedarf.anreise) if one_day else zeitraum(bedarf.anreise, bedarf.abreise))
    if position.art == "programm" and ort and ort not in (*titel.split(), reise.ziel):
        details.append(ort)
    if position.teilgruppe:
        own = " mit eigenem Preis" * (position.im_preis and not position.optional)
        details.append(f"für {personenzahl(position.teilgruppe)}{own}")
    if position.anzahl > 1:
        ranged = reise.hoechstens > reise.personen and not position.teilgruppe
        details.append(f"{'bis zu ' * ranged}{position.anzahl} {_UNITS[position.art]}")
    if position.art == "bus":
        details.append(f"ab und bis {bedarf.abholort}" + f", bis {bedarf.km} km" * bool(bedarf.km))
    if position.zimmer and not _the_house(entwurf):
        details.append(zimmer(position.zimmer))
    details += angebot.merkmale if angebot else ()
    booked = any((b.position, b.wahl) == (position.id, position.wahl) for b in reise.plan.buchungen)
    if booked and not (position.gebucht or position.reserviert):
        details.append("die Buchung für den bisherigen Stand besteht")
    return Leistung(titel, ", ".join(details), status(position), position.status == "confirmed")


def _option(position: Position, reise: Reise, entwurf: Entwurf) -> Leistung:
    plain = leistung(position, reise, entwurf)
    details = filter(None, (plain.details, *preisblock.option(position, entwurf)))
    return replace(plain, details=", ".join(details))


def _variante(entwurf: Entwurf, other: Entwurf) -> str:
    parts = ["; ".join(reise_aenderungen(entwurf, other)) or "wie Variante A"]
    if preis := other.preis:
        titel = "Gesamt" if other.vollstaendig else "Teilpreis"
        parts.append(f"Pro Person {geld(preis.pro_person)}, {titel} {geld(preis.endbetrag)}")
    parts += [preisblock.hinweis(other).removesuffix(".")]
    parts += [f"{p.name}: {status(p)}" for p in other.positionen if p.status != "confirmed"]
    return ". ".join(filter(None, parts)) + "."
