"""The letter to the customer. Code renders every fact in it; the text and the PDF share this."""

from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.documents.bausteine import standard
from orchestrator.documents.rueckfrage import anrede
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import ARTEN, Entwurf, Position, Wortlaut
from orchestrator.trip.german import anzahl, geld, liste, tag, zeitpunkt, zeitraum
from orchestrator.trip.reise import Reise, Zimmerplan
from orchestrator.trip.wuensche import over_budget

Row = tuple[str, str]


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
    reise: list[Row]
    leistungen: list[Leistung]
    preistitel: str
    preise: list[Row]
    preishinweis: str
    hinweise: list[str]
    auszuege: list[str]
    firma: str

    @property
    def fakten(self) -> str:
        """All that stands between the two pieces of prose."""
        leistungen = [
            line
            for each in self.leistungen
            for line in (f"- {each.titel}", f"  {each.details}", f"  Status: {each.status}")
            if line.strip()
        ]
        blocks = [
            ["Ihre Reise", *_rows(self.reise)],
            ["Leistungen", *leistungen] if leistungen else [],
            [self.preistitel, *_rows(self.preise), self.preishinweis],
            ["Bitte beachten Sie", *(f"- {hinweis}" for hinweis in self.hinweise)],
            *([auszug] for auszug in self.auszuege),
        ]
        return "\n\n".join("\n".join(filter(None, block)) for block in blocks if block)

    @property
    def gruss(self) -> str:
        return f"Mit freundlichen Grüßen\n{self.firma}"

    @property
    def text(self) -> str:
        prose = self.wortlaut
        parts = (self.anrede, prose.einleitung, self.fakten, prose.schluss, self.gruss)
        return "\n\n".join(filter(None, parts))


def brief(entwurf: Entwurf, betrieb: Betrieb) -> Brief:
    reise = Reise.of(entwurf.anfrage, betrieb)
    wortlaut = entwurf.wortlaut or standard()
    if wortlaut.quelle == "modell" and any(p.status != "confirmed" for p in entwurf.positionen):
        wortlaut = standard()  # free prose could gloss over what is missing
    teilpreis = entwurf.preis and not entwurf.vollstaendig
    return Brief(
        betreff=f"Ihr Angebot: {reise.ziel}, {zeitraum(reise.anreise, reise.abreise)}",
        anrede=wortlaut.anrede or anrede(entwurf.anfrage),
        wortlaut=wortlaut,
        reise=list(_reise(reise, entwurf)),
        leistungen=[_leistung(position, reise) for position in entwurf.positionen],
        preistitel="Teilpreis" if teilpreis else "Preis",
        preise=list(_preise(entwurf)),
        preishinweis=_preishinweis(entwurf),
        hinweise=list(_hinweise(reise, entwurf)),
        auszuege=[f"Aus unseren Reisebedingungen: „{each.text}“" for each in entwurf.auszuege],
        firma=betrieb.firma.name,
    )


def status(position: Position) -> str:
    if position.reserviert:
        bis = position.reserviert_bis
        return f"für Sie vorreserviert bis {zeitpunkt(bis)}" if bis else "für Sie reserviert"
    if position.status == "confirmed" and position.angebot and position.angebot.stand:
        return f"verfügbar (Stand {zeitpunkt(position.angebot.stand)}), noch nicht reserviert"
    return "ausgebucht" if position.status == "sold_out" else "nicht bestätigt"


def _rows(rows: list[Row]) -> list[str]:
    return [f"- {label}: {value}" for label, value in rows]


def _zimmerplan(reise: Reise, entwurf: Entwurf) -> Zimmerplan | None:
    unterkunft = entwurf.position("unterkunft")
    return reise.zimmerplan(unterkunft.angebot) if unterkunft else None


def _reise(reise: Reise, entwurf: Entwurf) -> Iterator[Row]:
    yield "Reiseziel", reise.ziel
    if reise.naechte:
        yield "Anreise", tag(reise.anreise)
        yield "Abreise", f"{tag(reise.abreise)} ({anzahl(reise.naechte, 'Nacht', 'Nächte')})"
    else:
        yield "Tagesfahrt", tag(reise.anreise)
    gruppe = anzahl(reise.personen, "Person", "Personen")
    if entwurf.preis and entwurf.preis.freiplaetze:
        gruppe += f", davon {anzahl(entwurf.preis.freiplaetze, 'Freiplatz', 'Freiplätze')}"
    yield "Gruppe", gruppe
    if plan := _zimmerplan(reise, entwurf):
        zimmer = [
            plan.doppel and f"{plan.doppel} Doppelzimmer",
            plan.mehrbett and f"Mehrbettzimmer für {anzahl(plan.mehrbett, 'Person', 'Personen')}",
            plan.einzel and f"{plan.einzel} Einzelzimmer",
        ]
        yield "Zimmer", liste([each for each in zimmer if isinstance(each, str)])


def _leistung(position: Position, reise: Reise) -> Leistung:
    titel, details = ARTEN[position.art], []
    if position.art == "bus":
        details.append(f"ab und bis {reise.abholort}")
    if angebot := position.angebot:
        if angebot.bezeichnung != titel:
            titel += f": {angebot.bezeichnung}"
        if position.art == "unterkunft" and angebot.ort and angebot.ort not in titel:
            titel += f", {angebot.ort}"
        details += angebot.merkmale
    return Leistung(titel, ", ".join(details), status(position), position.status == "confirmed")


def _preise(entwurf: Entwurf) -> Iterator[Row]:
    if not (preis := entwurf.preis):
        return
    unterkunft = entwurf.position("unterkunft")
    rechnung = f"{preis.zahlende} × {geld(preis.pro_person)}"
    if unterkunft and unterkunft.angebot:
        reise = Reise.of(entwurf.anfrage, Betrieb())
        zimmer = (
            "Mehrbettzimmer" if reise.zimmerplan(unterkunft.angebot).mehrbett else "Doppelzimmer"
        )
        yield f"Pro Person im {zimmer}", geld(preis.pro_person)
        ohne = "auf Anfrage, im Preis nicht enthalten" if unterkunft.ez_offen else "entfällt"
        yield "Einzelzimmerzuschlag", geld(preis.ez_zuschlag) if preis.ez_zuschlag else ohne
        if preis.einzelzimmer and preis.ez_zuschlag:
            rechnung += f" + {preis.einzelzimmer} × {geld(preis.ez_zuschlag)}"
    else:
        yield "Pro Person", geld(preis.pro_person)
    yield "Gesamt", f"{geld(preis.gesamt)} ({rechnung})"


def _preishinweis(entwurf: Entwurf) -> str:
    if not entwurf.positionen:
        return "Sobald wir wissen, welche Leistungen Sie wünschen, nennen wir Ihnen einen Preis."
    if not entwurf.preis:
        return "Einen Preis können wir Ihnen noch nicht nennen."
    fehlt = [ARTEN[position.art] for position in entwurf.positionen if not position.angebot]
    return f"In diesem Teilpreis nicht enthalten: {liste(fehlt)}." if fehlt else ""


def _hinweise(reise: Reise, entwurf: Entwurf) -> Iterator[str]:
    def mit(status: str) -> list[str]:
        return [ARTEN[each.art] for each in entwurf.positionen if each.status == status]

    wuensche = reise.anfrage.wuensche
    if offen := mit("unconfirmed"):
        yield f"Noch nicht bestätigt: {liste(offen)}. Wir fragen nach und melden uns bei Ihnen."
    if voll := mit("sold_out"):
        yield f"Für Ihren Termin und Ihre Gruppengröße ausgebucht: {liste(voll)}."
    unerfuellt = [wunsch for position in entwurf.positionen for wunsch in position.unerfuellt]
    if not reise.naechte:
        unerfuellt += wuensche.sonstige
    if unerfuellt:
        yield f"Von Ihren Wünschen ist in diesem Angebot nicht enthalten: {liste(unerfuellt)}."
    if entwurf.preis and over_budget(entwurf.preis, wuensche):
        yield "Der Preis liegt über Ihrem Budget. Gern suchen wir mit Ihnen nach Einsparungen."
    if (plan := _zimmerplan(reise, entwurf)) and plan.ungerade:
        yield "Da in den Doppelzimmern eine Person übrig bleibt, erhält sie ein Einzelzimmer."
    if reise.anfrage.bus and not wuensche.abholort:
        yield f"Als Abholort haben wir {reise.abholort} angenommen. Ein anderer ist möglich."
    if reise.anfrage.bus is None:
        yield "An- und Abreise sind nicht enthalten. Gern bieten wir Ihnen einen Bus dazu an."
    yield "Dieses Angebot ist freibleibend."
